// The orders in which a program may visit a field, and a user's own points.
#include "points.h"

#include "formats/positions.h"

#include <math.h>
#include <string.h>

#define WALK_STEPS 16U
// A step's largest component, in cells.
#define WALK_SPEED 0.5

static double unit(uint64_t seed, size_t index, uint32_t axis)
{
    return hx_random_unit(seed, 3 * index + axis);
}

interp_points interp_points_new(hx_arena *arena, uint32_t dims, size_t count)
{
    interp_points points = {.count = count, .dims = dims};
    points.coordinates = hx_alloc(arena, interp_points_bytes(&points), 1);
    return points;
}

interp_points interp_points_random(hx_arena *arena, uint32_t dims, size_t count, uint64_t seed)
{
    const interp_points points = interp_points_new(arena, dims, count);
#pragma omp parallel for
    for (size_t i = 0; i < count; i++) {
        const double at[3] = {unit(seed, i, 0), unit(seed, i, 1), unit(seed, i, 2)};
        interp_points_set(&points, i, at);
    }
    return points;
}

interp_points interp_points_ordered(hx_arena *arena, uint32_t dims, size_t count, uint64_t seed)
{
    const size_t side = (size_t)llround(pow((double)count, 1.0 / dims));
    size_t sites[3] = {dims > 1 ? side : 1, dims > 2 ? side : 1, 1};
    const size_t layer = sites[0] * sites[1];
    sites[dims - 1] = (count + layer - 1) / layer;

    const interp_points points = interp_points_new(arena, dims, count);
#pragma omp parallel for
    for (size_t i = 0; i < count; i++) {
        double at[3];
        size_t rest = i;
        for (uint32_t axis = 0; axis < 3; rest /= sites[axis++]) {
            at[axis] = ((double)(rest % sites[axis]) + unit(seed, i, axis)) / (double)sites[axis];
        }
        interp_points_set(&points, i, at);
    }
    return points;
}

interp_points interp_points_walk(hx_arena *arena, const interp_field *field, size_t count,
                                 uint64_t seed)
{
    const uint64_t velocities = hx_random(seed, 0);
    const uint64_t starts = hx_random(seed, 1);
    const interp_points points = interp_points_new(arena, field->form.dims, count);
#pragma omp parallel for
    for (size_t i = 0; i < count; i++) {
        const size_t walker = i / WALK_STEPS;
        double at[3];
        for (uint32_t axis = 0; axis < 3; axis++) {
            const double velocity = WALK_SPEED * (2 * unit(velocities, walker, axis) - 1);
            at[axis] = unit(starts, walker, axis) +
                       (double)(i % WALK_STEPS) * velocity / field->size[axis];
        }
        interp_points_set(&points, i, at);
    }
    return points;
}

// A plane or a line that is tilted in space takes all three coordinates, and projects them.
static uint32_t columns_for(const interp_field *field, const interp_grid *grid)
{
    const uint32_t dims = field->form.dims;
    for (uint32_t i = 0; grid && i < 3 * dims; i++) {
        if (i % 3 >= dims && grid->step.vector[i / 3][i % 3] != 0) {
            return 3;
        }
    }
    return dims;
}

// An equivalent coordinate, near enough to the box for a float to hold it well.
static double brought_near(const interp_field *field, uint32_t axis, double coordinate)
{
    if (field->form.boundary == HK_BOUNDARY_REPEAT) {
        return coordinate - floor(coordinate);
    }
    if (field->form.boundary == HK_BOUNDARY_MIRROR) {
        return coordinate - 2 * rint(coordinate / 2);
    }
    const double reach = INTERP_FARTHEST / field->size[axis];
    return fmin(fmax(coordinate, -reach), 1 + reach);
}

interp_points interp_points_read(hx_arena *arena, const interp_field *field,
                                 const interp_grid *grid, const char *path)
{
    const interp_positions own =
        interp_positions_read(arena, hx_file_open(arena, path), columns_for(field, grid));
    interp_points points = interp_points_new(arena, field->form.dims, own.count);
    for (size_t i = 0; i < own.count; i++) {
        double offset[3] = {own.at[i][0], own.at[i][1], own.at[i][2]};
        if (grid) {
            interp_shaper_apply(&grid->shaper, offset);
            for (int k = 0; k < 3; k++) {
                offset[k] -= grid->origin[k];
            }
        }
        for (uint32_t axis = 0; axis < field->form.dims; axis++) {
            // A file's origin is its first sample, and a box starts half a cell before that.
            const double cells =
                interp_dot(field->gradient.vector[axis], offset) + (grid ? 0.5 : 0);
            if (!isfinite(cells)) {
                hx_reject("%s: point %zu, counted from 0, is too far from the grid", path, i);
            }
            own.at[i][axis] = brought_near(field, axis, cells / field->size[axis]);
        }
        interp_points_set(&points, i, own.at[i]);
    }
    points.exact = (const double(*)[3])own.at;
    return points;
}

interp_points interp_points_sample(hx_arena *arena, const interp_points *points, size_t limit,
                                   uint64_t seed)
{
    if (points->count <= limit) {
        return *points;
    }
    const interp_points sample = interp_points_new(arena, points->dims, limit);
    for (size_t i = 0; i < limit; i++) {
        memcpy(interp_points_at(&sample, i),
               interp_points_at(points, hx_random(seed, i) % points->count),
               points->dims * sizeof(float));
    }
    return sample;
}
