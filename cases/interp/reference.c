// Interpolation in double precision, from the float32 samples and coordinates that a device gets.
#include "reference.h"

#include "spline.h"
#include "stencil.h"

#include <math.h>

// Samples, after which one's weight in a spline is below 2^-28.
#define SPLINE_REACH 16
#define STEPS INTERP_MODEL_STEPS

// A point's cell: the sample at or before it along each axis, and the way from there to the next.
typedef struct cell {
    int64_t index[3];
    double fraction[3];
} cell;

static cell locate(const interp_field *field, const float *point)
{
    cell found = {0};
    for (uint32_t axis = 0; axis < field->form.dims; axis++) {
        const double position = (double)point[axis] * field->size[axis] - 0.5;
        const double below = floor(position);
        found.index[axis] = (int64_t)below;
        found.fraction[axis] = position - below;
    }
    return found;
}

static void stencil_along(const interp_field *field, interp_scheme scheme, const cell *at,
                          uint32_t axis, interp_stencil *along)
{
    const double t = at->fraction[axis];
    along->taps = scheme == INTERP_LINEAR ? 2 : 4;
    if (scheme == INTERP_LINEAR) {
        along->weight[0] = 1 - t;
        along->weight[1] = t;
    } else {
        along->weight[0] = (-t * t * t + 2 * t * t - t) / 2;
        along->weight[1] = (3 * t * t * t - 5 * t * t + 2) / 2;
        along->weight[2] = (-3 * t * t * t + 4 * t * t + t) / 2;
        along->weight[3] = (t * t * t - t * t) / 2;
    }
    for (int tap = 0; tap < along->taps; tap++) {
        const int64_t index = at->index[axis] + 1 - along->taps / 2 + tap;
        along->index[tap] = interp_field_fold(field, axis, index);
        along->weight[tap] *= interp_field_has(field, axis, index);
    }
}

// Bit `axis` of `corner` selects the far side of the cell.
static void add_corner(const interp_field *field, const cell *at, unsigned corner, double weight,
                       double sum[4])
{
    uint32_t index[3];
    for (uint32_t axis = 0; axis < 3; axis++) {
        index[axis] = interp_field_fold(field, axis, at->index[axis] + (corner >> axis & 1));
        weight *= interp_field_has(field, axis, at->index[axis] + (corner >> axis & 1));
    }
    const size_t channels = field->form.channels;
    const float *texel =
        field->texels + interp_grid_index(field->size, index[0], index[1], index[2]) * channels;
    for (size_t channel = 0; channel < channels; channel++) {
        sum[channel] += weight * (double)texel[channel];
    }
}

static void separable(const interp_field *field, interp_scheme scheme, const cell *at,
                      double sum[4])
{
    const interp_array array = interp_array_of(field);
    interp_stencil along[3];
    for (uint32_t axis = 0; axis < 3; axis++) {
        if (axis < field->form.dims) {
            stencil_along(field, scheme, at, axis, &along[axis]);
        } else {
            interp_stencil_single(&along[axis]);
        }
    }
    interp_stencil_sum(&array, along, sum);
}

// Walks from the near corner to the far one, along the axes in order of falling fraction.
static void simplex(const interp_field *field, const cell *at, double sum[4])
{
    unsigned corner = 0;
    double previous = 1;
    for (uint32_t step = 0; step < field->form.dims; step++) {
        unsigned next = 0;
        double largest = -1;
        for (uint32_t axis = 0; axis < field->form.dims; axis++) {
            if (!(corner >> axis & 1) && at->fraction[axis] > largest) {
                largest = at->fraction[axis];
                next = axis;
            }
        }
        add_corner(field, at, corner, previous - largest, sum);
        corner |= 1U << next;
        previous = largest;
    }
    add_corner(field, at, corner, previous, sum);
}

double interp_model_step(double size)
{
    return size <= 8192 ? 0x1p-21 : 0x1p-22;
}

static int share(int weight, int fraction)
{
    return (weight * fraction + STEPS / 2) / STEPS;
}

// NVIDIA's filter, in its own integers: see "The 8-bit model" in docs/cases/interp.md.
static void model8(const interp_field *field, const float *point, double sum[4])
{
    cell at = {0};
    int steps[3] = {0};
    for (uint32_t axis = 0; axis < field->form.dims; axis++) {
        const double size = field->size[axis];
        const double fixed =
            floor((double)point[axis] / interp_model_step(size)) * interp_model_step(size);
        double position = floor((fixed * size - 0.5) * STEPS + 0.5);
        if (field->form.boundary == HK_BOUNDARY_CLAMP) {
            position = fmin(fmax(position, 0), (size - 1) * STEPS);
        }
        at.index[axis] = (int64_t)floor(position / STEPS);
        steps[axis] = (int)((int64_t)position - at.index[axis] * STEPS);
    }
    for (unsigned first = 0; first < 8; first += 4) {
        const int layer = first == 0 ? STEPS - steps[2] : steps[2];
        const int right = share(layer, steps[0]);
        const int left_front = share(layer - right, STEPS - steps[1]);
        const int right_back = share(right, steps[1]);
        const int weight[4] = {left_front, right - right_back, layer - right - left_front,
                               right_back};
        for (unsigned corner = 0; corner < 4; corner++) {
            add_corner(field, &at, first + corner, (double)weight[corner] / STEPS, sum);
        }
    }
}

interp_field interp_scheme_prepare(hx_arena *arena, const interp_field *field, interp_scheme scheme)
{
    interp_field prepared = *field;
    if (interp_scheme_is_spline(scheme)) {
        prepared.spline =
            interp_spline_fit(arena, field, scheme == INTERP_BSPLINE ? field->form.channels : 1);
    }
    return prepared;
}

void interp_scheme_at(const interp_field *field, interp_scheme scheme, const float *point,
                      double *value)
{
    const cell at = locate(field, point);
    double sum[4] = {0};
    if (scheme == INTERP_SIMPLEX) {
        simplex(field, &at, sum);
    } else if (scheme == INTERP_MODEL8) {
        model8(field, point, sum);
    } else if (interp_scheme_is_spline(scheme)) {
        interp_spline_at(field, at.index, at.fraction, scheme == INTERP_BSPLINE_FORCE, sum);
    } else {
        separable(field, scheme, &at, sum);
    }
    for (uint32_t channel = 0; channel < field->form.channels; channel++) {
        value[channel] = sum[channel];
    }
}

double *interp_scheme_evaluate(hx_arena *arena, const interp_field *field, interp_scheme scheme,
                               const interp_points *points)
{
    const size_t channels = field->form.channels;
    double *values = hx_alloc(arena, points->count * channels, sizeof *values);
#pragma omp parallel for
    for (size_t i = 0; i < points->count; i++) {
        interp_scheme_at(field, scheme, interp_points_at(points, i), values + i * channels);
    }
    return values;
}

bool interp_scheme_reads(const interp_field *field, interp_scheme scheme, const float *point,
                         const uint32_t sample[3])
{
    const cell at = locate(field, point);
    const int reach = interp_scheme_is_spline(scheme) ? SPLINE_REACH : 2;
    bool reads = true;
    for (uint32_t axis = 0; reads && axis < field->form.dims; axis++) {
        reads = false;
        for (int tap = 1 - reach; tap <= reach; tap++) {
            reads = reads || interp_field_fold(field, axis, at.index[axis] + tap) == sample[axis];
        }
    }
    return reads;
}
