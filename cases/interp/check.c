// The bounds, the comparison, and the runs that catch a kernel that keeps its last answer.
#include "check.h"

#include <float.h>
#include <math.h>
#include <string.h>

#define UNIT_ROUNDOFF ((double)FLT_EPSILON / 2)
// Of a position in cells: wrapping the coordinate, the spacing, scaling by it, and the half cell.
#define COORDINATE_ROUNDINGS 4

// The largest component of the force that a slope of 1 along every axis can give.
static double force_per_slope(const interp_field *field)
{
    double largest = 0;
    for (int i = 0; i < 3; i++) {
        double sum = 0;
        for (uint32_t axis = 0; axis < field->form.dims; axis++) {
            sum += fabs(field->gradient.vector[axis][i]);
        }
        largest = fmax(largest, sum);
    }
    return largest;
}

double interp_rounding_bound(const interp_field *field, interp_scheme scheme)
{
    const double dims = field->form.dims;
    double roundings = scheme == INTERP_CUBIC ? 20 * dims * pow(1.25, dims - 1) : 7 * dims;
    double magnitude = field->scale;
    if (interp_scheme_is_spline(scheme)) {
        roundings = 14 * dims * (1 + pow(1.55, dims - 1));
        roundings *= scheme == INTERP_BSPLINE_FORCE ? fmax(1, 3 * force_per_slope(field)) : 1;
        magnitude = field->spline.largest;
    }
    // A device may flush a subnormal number to zero wherever it rounds.
    return roundings * (magnitude * UNIT_ROUNDOFF + (double)FLT_MIN);
}

// The most that a scheme's value changes over a cell, over the largest difference between samples.
static double steepness(interp_scheme scheme)
{
    if (interp_scheme_is_spline(scheme)) {
        return 8;
    }
    return scheme == INTERP_CUBIC ? 3 : 1;
}

double interp_weight_bound(const interp_field *field)
{
    double fractions = 0;
    double largest = 0;
    for (uint32_t axis = 0; axis < field->form.dims; axis++) {
        const double size = field->size[axis];
        fractions +=
            field->jump[axis] * (1.0 / INTERP_MODEL_STEPS + size * interp_model_step(size));
        largest = fmax(largest, field->jump[axis]);
    }
    const double splits = field->form.dims == 3 ? 6 : 2;
    return fractions + splits * largest / (2 * INTERP_MODEL_STEPS);
}

// What `x * nx - 0.5f` in float may add. Beyond a clamped edge or a border the value soon settles.
static double coordinate_bound(const interp_field *field, interp_scheme scheme, const float *point)
{
    const hk_boundary boundary = field->form.boundary;
    double bound = 0;
    for (uint32_t axis = 0; axis < field->form.dims; axis++) {
        const double given = fmax(1, fabs((double)point[axis]));
        const double boxes = boundary == HK_BOUNDARY_CLAMP    ? 1
                             : boundary == HK_BOUNDARY_BORDER ? fmin(given, 2)
                                                              : given;
        bound += field->jump[axis] * field->size[axis] * boxes;
    }
    return COORDINATE_ROUNDINGS * UNIT_ROUNDOFF * steepness(scheme) * bound;
}

// At a point whose position in cells is exact.
static double blend_bound(const interp_method *method, const interp_field *field)
{
    return interp_rounding_bound(field, method->scheme) +
           (method->coarse ? steepness(method->scheme) * interp_weight_bound(field) : 0);
}

double interp_error_bound(const interp_method *method, const interp_field *field,
                          const interp_points *points)
{
    double added = 0;
    // Ours keep the fraction's low bits, and are held to that.
    if (method->storage == INTERP_USERS) {
#pragma omp parallel for reduction(max : added) if (points->count > 65536)
        for (size_t i = 0; i < points->count; i++) {
            added =
                fmax(added, coordinate_bound(field, method->scheme, interp_points_at(points, i)));
        }
    }
    return blend_bound(method, field) + added;
}

// A far point's wide bound must not excuse a near one.
static void check_each_point(const interp_launch *launch, const float *actual)
{
    const interp_field *field = launch->field;
    const double blend = blend_bound(launch->method, field);
    for (size_t i = 0; i < launch->positions->count * field->form.channels; i++) {
        const float *point = interp_points_at(launch->positions, i / field->form.channels);
        const double tolerance = blend + coordinate_bound(field, launch->method->scheme, point);
        if (fabs((double)actual[i] - launch->expected[i]) > tolerance) {
            hx_fail("values[%zu]: expected %.9g, actual %.9g, tolerance %.3g", i,
                    launch->expected[i], (double)actual[i], tolerance);
        }
    }
}

hx_error interp_check_values(const interp_launch *launch)
{
    const interp_field *field = launch->field;
    const float *actual = hx_buffer_fetch(launch->values);
    const hx_error error = hx_expect_f32(
        "values", launch->expected, actual, launch->positions->count * field->form.channels,
        interp_error_bound(launch->method, field, launch->positions));
    const double inside = blend_bound(launch->method, field) +
                          coordinate_bound(field, launch->method->scheme, (const float[3]){0});
    if (launch->method->storage == INTERP_USERS && error.max > inside) {
        check_each_point(launch, actual);
    }
    return error;
}

// A launch with inputs and answers of its own, which the steps below change together.
typedef struct rerun {
    interp_launch launch;
    interp_field field;
    interp_points positions;
    float *texels; // NULL for a texture, which cannot be written again
    double *expected;
} rerun;

static void run(void *state)
{
    const interp_launch *launch = state;
    interp_sampler_launch(launch->sampler, launch->points, launch->positions->count,
                          launch->values);
}

static void check(void *state)
{
    interp_check_values(state);
}

// Each point takes the next one's place and the field changes sign, so the answers cost nothing.
static void change_all(hx_arena *arena, rerun *self, const interp_launch *first)
{
    const size_t count = first->positions->count;
    const size_t channels = self->field.form.channels;
    const size_t point_bytes = interp_points_stride(first->positions) * sizeof(float);
    const double sign = first->sampler->plain ? -1 : 1;
    self->positions = interp_points_new(arena, first->positions->dims, count);
    self->expected = hx_alloc(arena, count * channels, sizeof *self->expected);
#pragma omp parallel for if (count > 65536)
    for (size_t i = 0; i < count; i++) {
        const size_t from = i > 0 ? i - 1 : count - 1;
        memcpy(interp_points_at(&self->positions, i), interp_points_at(first->positions, from),
               point_bytes);
        for (size_t channel = 0; channel < channels; channel++) {
            self->expected[i * channels + channel] =
                sign * first->expected[from * channels + channel];
        }
    }
    self->launch.field = &self->field;
    self->launch.positions = &self->positions;
    self->launch.expected = self->expected;
    hx_buffer_write(first->points, 0, self->positions.coordinates, count * point_bytes);
    if (first->sampler->plain) {
        const size_t floats = interp_field_bytes(&self->field) / sizeof(float);
        self->texels = hx_alloc(arena, floats, sizeof *self->texels);
#pragma omp parallel for if (floats > 1 << 20)
        for (size_t i = 0; i < floats; i++) {
            self->texels[i] = -first->field->texels[i];
        }
        self->field.texels = self->texels;
        self->field.spline.gain = -1;
        interp_sampler_write(arena, first->sampler, &self->field, 0, floats / channels);
    }
}

static void answer_again(const rerun *self, size_t index)
{
    interp_scheme_at(&self->field, self->launch.method->scheme,
                     interp_points_at(&self->positions, index),
                     self->expected + index * self->field.form.channels);
}

static void move_point(const rerun *self, size_t index, const uint32_t sample[3])
{
    double at[3];
    for (uint32_t axis = 0; axis < 3; axis++) {
        at[axis] = (sample[axis] + 0.625) / self->field.size[axis];
    }
    interp_points_set(&self->positions, index, at);
    const size_t bytes = interp_points_stride(&self->positions) * sizeof(float);
    hx_buffer_write(self->launch.points, index * bytes, interp_points_at(&self->positions, index),
                    bytes);
    answer_again(self, index);
}

// Its last channel goes to the far end of the field's range.
static void change_sample(hx_arena *arena, rerun *self, const uint32_t sample[3])
{
    interp_field *field = &self->field;
    const size_t index = interp_grid_index(field->size, sample[0], sample[1], sample[2]);
    float *last = &self->texels[(index + 1) * field->form.channels - 1];
    *last = -copysignf((float)field->scale, *last);
    interp_sampler_write(arena, self->launch.sampler, field, index, 1);
    *field = interp_scheme_prepare(arena, field, self->launch.method->scheme);
    for (uint32_t axis = 0; axis < 3; axis++) {
        field->jump[axis] = 2 * field->scale;
    }
#pragma omp parallel for if (self->positions.count > 65536)
    for (size_t i = 0; i < self->positions.count; i++) {
        if (interp_scheme_reads(field, self->launch.method->scheme,
                                interp_points_at(&self->positions, i), sample)) {
            answer_again(self, i);
        }
    }
}

void interp_check_other_inputs(hx_trial *trial, const interp_launch *launch)
{
    hx_arena *arena = hx_arena_new(hx_trial_arena(trial));
    rerun self = {.launch = *launch, .field = *launch->field};
    const hx_work work = {.state = &self.launch, .run = run, .check = check};
    change_all(arena, &self, launch);
    hx_trial_check(trial, &work, "with other values in the same buffers");

    // A point in the second half moves beside the sample that changes next.
    const uint64_t seed = ~hx_point_seed(hx_trial_point(trial));
    const size_t count = self.positions.count;
    uint32_t sample[3];
    for (uint32_t axis = 0; axis < 3; axis++) {
        sample[axis] = hx_random_below(seed, axis, self.field.size[axis]);
    }
    move_point(&self, count - 1 - hx_random(seed, 3) % ((count + 1) / 2), sample);
    hx_trial_check(trial, &work, "after one point changed");
    if (self.texels) {
        change_sample(arena, &self, sample);
        hx_trial_check(trial, &work, "after one sample changed");
    }
    hx_arena_free(arena);
}
