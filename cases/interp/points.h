// Query points, as the kernels read them: a float4 each in 3D, a float2 in 2D, a float in 1D.
#ifndef INTERP_POINTS_H
#define INTERP_POINTS_H

#include "field.h"

// The farthest point, in cells. Its index fits an int, and float still tells its cell.
#define INTERP_FARTHEST 0x1p18

typedef struct interp_points {
    size_t count;
    uint32_t dims;
    float *coordinates;
    const double (*exact)[3]; // of the user's own, before they became floats; else NULL
} interp_points;

interp_points interp_points_new(hx_arena *arena, uint32_t dims, size_t count);

// Uniform over the box.
interp_points interp_points_random(hx_arena *arena, uint32_t dims, size_t count, uint64_t seed);
// A raster scan of a lattice with about `count` sites, each point anywhere within its site.
interp_points interp_points_ordered(hx_arena *arena, uint32_t dims, size_t count, uint64_t seed);
// Short trajectories, one after another, which may leave the box.
interp_points interp_points_walk(hx_arena *arena, const interp_field *field, size_t count,
                                 uint64_t seed);
// The user's own, in the coordinates of `grid`, or of a built-in field's box if that is NULL.
interp_points interp_points_read(hx_arena *arena, const interp_field *field,
                                 const interp_grid *grid, const char *path);
// All of `points` if there are at most `limit`, and else that many drawn at random.
interp_points interp_points_sample(hx_arena *arena, const interp_points *points, size_t limit,
                                   uint64_t seed);

static inline size_t interp_points_stride(const interp_points *points)
{
    return points->dims == 3 ? 4 : points->dims;
}

static inline size_t interp_points_bytes(const interp_points *points)
{
    return points->count * interp_points_stride(points) * sizeof(float);
}

static inline float *interp_points_at(const interp_points *points, size_t index)
{
    return points->coordinates + index * interp_points_stride(points);
}

static inline void interp_points_set(const interp_points *points, size_t index, const double at[3])
{
    float *point = interp_points_at(points, index);
    for (uint32_t axis = 0; axis < points->dims && axis < 3; axis++) {
        point[axis] = (float)at[axis];
    }
}

// As the user gave it, with 0 along the axes that it lacks.
static inline void interp_points_get(const interp_points *points, size_t index, double at[3])
{
    for (uint32_t axis = 0; axis < 3; axis++) {
        at[axis] = 0;
        if (axis < points->dims) {
            at[axis] = points->exact ? points->exact[index][axis]
                                     : (double)interp_points_at(points, index)[axis];
        }
    }
}

#endif
