// Samples a built-in field, or turns a user's grid into texels.
#include "field.h"

#include <math.h>
#include <string.h>

// Leaves float32 room for differences and for a cubic's overshoot.
#define MAX_MAGNITUDE 1e37

static double largest_difference(const float *a, const float *b, size_t count)
{
    float largest = 0;
    for (size_t i = 0; i < count; i++) {
        const float difference = fabsf(a[i] - (b ? b[i] : 0));
        largest = difference > largest ? difference : largest;
    }
    return (double)largest;
}

static const float *row_of(const interp_field *field, int64_t y, int64_t z)
{
    const size_t first = interp_grid_index(field->size, 0, interp_field_fold(field, 1, y),
                                           interp_field_fold(field, 2, z));
    return field->texels + first * field->form.channels;
}

static void measure(interp_field *field)
{
    const size_t channels = field->form.channels;
    const size_t length = field->size[0] * channels;
    const size_t after_last = interp_field_fold(field, 0, field->size[0]) * channels;
    double scale = 0;
    double along_x = 0;
    double along_y = 0;
    double along_z = 0;
#pragma omp parallel for collapse(2) reduction(max : scale, along_x, along_y, along_z)
    for (int64_t z = 0; z < field->size[2]; z++) {
        for (int64_t y = 0; y < field->size[1]; y++) {
            const float *row = row_of(field, y, z);
            const float *last = row + length - channels;
            scale = fmax(scale, largest_difference(row, NULL, length));
            along_x = fmax(along_x, largest_difference(row, row + channels, length - channels));
            along_x = fmax(along_x, largest_difference(last, row + after_last, channels));
            along_y = fmax(along_y, largest_difference(row, row_of(field, y + 1, z), length));
            along_z = fmax(along_z, largest_difference(row, row_of(field, y, z + 1), length));
        }
    }
    field->scale = scale > 0 ? scale : 1;
    const double drop = field->form.boundary == HK_BOUNDARY_BORDER ? scale : 0;
    field->jump[0] = fmax(along_x, drop);
    field->jump[1] = fmax(along_y, drop);
    field->jump[2] = fmax(along_z, drop);
}

static interp_field empty_field(interp_form form, const uint32_t size[3])
{
    return (interp_field){
        .form = form,
        .size = {size[0], form.dims > 1 ? size[1] : 1, form.dims == 3 ? size[2] : 1},
        .gradient = {{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}}};
}

interp_field interp_field_from_texels(interp_form form, const uint32_t size[3], const float *texels)
{
    interp_field field = empty_field(form, size);
    field.texels = texels;
    measure(&field);
    return field;
}

void interp_field_truth(const interp_field *field, const double at[3], double *value)
{
    double position[3];
    for (uint32_t axis = 0; axis < 3; axis++) {
        position[axis] = axis < field->form.dims ? at[axis] * INTERP_BOX : 0;
    }
    double all[4];
    field->analytic->at(position, all);
    for (uint32_t axis = field->form.dims; axis < 3; axis++) {
        all[axis] = 0;
    }
    memcpy(value, all + 4 - field->form.channels, field->form.channels * sizeof *value);
}

// Calls `sample` for each texel, from many threads. Returns false if a value is too large.
static bool fill(hx_arena *arena, interp_field *field, const void *source,
                 void (*sample)(const interp_field *, const void *, const uint32_t[3], double *))
{
    const uint32_t channels = field->form.channels;
    float *texels = hx_alloc(arena, interp_field_bytes(field), 1);
    bool fits = true;
    double magnitude = 0;
    double rounding = 0;
#pragma omp parallel for collapse(2) reduction(&& : fits) reduction(max : magnitude, rounding)
    for (uint32_t z = 0; z < field->size[2]; z++) {
        for (uint32_t y = 0; y < field->size[1]; y++) {
            float *texel = texels + interp_grid_index(field->size, 0, y, z) * channels;
            for (uint32_t x = 0; x < field->size[0]; x++, texel += channels) {
                double value[4] = {0};
                sample(field, source, (const uint32_t[]){x, y, z}, value);
                for (uint32_t channel = 0; channel < channels; channel++) {
                    fits = fits && fabs(value[channel]) <= MAX_MAGNITUDE;
                    texel[channel] = fits ? (float)value[channel] : 0;
                    magnitude = fmax(magnitude, fabs(value[channel]));
                    rounding = fmax(rounding, fabs(value[channel] - (double)texel[channel]));
                }
            }
        }
    }
    field->texels = texels;
    measure(field);
    field->magnitude = magnitude;
    field->rounding = rounding;
    return fits;
}

static void sample_analytic(const interp_field *field, const void *source, const uint32_t index[3],
                            double *value)
{
    (void)source;
    double at[3];
    for (int axis = 0; axis < 3; axis++) {
        at[axis] = (index[axis] + 0.5) / field->size[axis];
    }
    interp_field_truth(field, at, value);
}

interp_field interp_field_from_analytic(hx_arena *arena, interp_form form, const uint32_t size[3],
                                        const interp_analytic *analytic)
{
    interp_field field = empty_field(form, size);
    field.analytic = analytic;
    field.conservative = form.channels == 4;
    for (int axis = 0; axis < 3; axis++) {
        field.gradient.vector[axis][axis] = field.size[axis] / INTERP_BOX;
    }
    fill(arena, &field, NULL, sample_analytic);
    return field;
}

static const double *stored(const interp_field *field, const interp_grid *grid,
                            const uint32_t index[3])
{
    const uint32_t y = field->form.dims > 1 ? index[1] : grid->size[1] / 2;
    const uint32_t z = field->form.dims == 3 ? index[2] : grid->size[2] / 2;
    return grid->samples + interp_grid_index(grid->size, index[0], y, z) * grid->components;
}

// The change over one cell along an axis: central, but one-sided at an edge that does not repeat.
static double difference(const interp_field *field, const interp_grid *grid,
                         const uint32_t index[3], uint32_t axis)
{
    uint32_t before[3] = {index[0], index[1], index[2]};
    uint32_t after[3] = {index[0], index[1], index[2]};
    before[axis] = interp_field_fold(field, axis, (int64_t)index[axis] - 1);
    after[axis] = interp_field_fold(field, axis, (int64_t)index[axis] + 1);
    const bool central = before[axis] != index[axis] && after[axis] != index[axis];
    return (*stored(field, grid, after) - *stored(field, grid, before)) / (central ? 2 : 1);
}

static void sample_grid(const interp_field *field, const void *source, const uint32_t index[3],
                        double *value)
{
    const interp_grid *grid = source;
    const double *sample = stored(field, grid, index);
    if (field->form.channels == 1) {
        value[0] = sample[grid->components - 1];
    } else if (grid->components > 1) {
        memcpy(value, sample, grid->components * sizeof *value);
    } else {
        for (uint32_t axis = 0; axis < field->form.dims; axis++) {
            const double change = difference(field, grid, index, axis);
            for (int i = 0; i < 3; i++) {
                value[i] -= change * field->gradient.vector[axis][i];
            }
        }
        value[3] = *sample;
    }
}

interp_field interp_field_from_grid(hx_arena *arena, interp_form form, const interp_grid *grid,
                                    const char *name)
{
    if (form.dims > interp_grid_dims(grid)) {
        hx_reject("%s: the grid is a %s, so it needs dims=%u", name,
                  interp_grid_dims(grid) == 2 ? "plane" : "line", interp_grid_dims(grid));
    }
    if (form.channels == 1 && grid->components == 3) {
        hx_reject("%s: the grid holds a force and no potential, so it needs channels=4", name);
    }
    interp_field field = empty_field(form, grid->size);
    field.conservative = form.channels == 4 && grid->components == 1;
    const bool repeat = form.boundary == HK_BOUNDARY_REPEAT;
    for (uint32_t axis = 0; repeat && grid->ends_repeat && axis < form.dims; axis++) {
        field.size[axis] -= field.size[axis] > 1;
    }
    field.gradient = interp_basis_dual_within(&grid->step, form.dims);
    if (!fill(arena, &field, grid, sample_grid)) {
        hx_reject("%s: a value or force is above %g, too large to interpolate in float32", name,
                  MAX_MAGNITUDE);
    }
    return field;
}
