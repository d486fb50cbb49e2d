// Interpolation in double precision, from the float32 samples and coordinates that a device gets.
#include "reference.h"

#include <math.h>

#define MAX_TAPS 6
#define STEPS INTERP_MODEL_STEPS

// A point's cell: the sample at or before it along each axis, and the way from there to the next.
typedef struct cell {
    int64_t index[3];
    double fraction[3];
} cell;

// The samples that a scheme reads along one axis.
typedef struct stencil {
    int taps;
    uint32_t index[MAX_TAPS];
    double weight[MAX_TAPS];
} stencil;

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

static int tap_count(interp_scheme scheme)
{
    if (scheme == INTERP_QUINTIC) {
        return 6;
    }
    return scheme == INTERP_CUBIC ? 4 : 2;
}

// Lagrange's weights at `position`, for samples at 0, 1 and so on.
static void weigh_polynomial(int taps, double position, double *weight)
{
    for (int tap = 0; tap < taps; tap++) {
        weight[tap] = 1;
        for (int other = 0; other < taps; other++) {
            weight[tap] *= other == tap ? 1 : (position - other) / (tap - other);
        }
    }
}

static stencil stencil_along(const interp_field *field, interp_scheme scheme, const cell *at,
                             uint32_t axis)
{
    const int64_t size = field->size[axis];
    const double t = at->fraction[axis];
    stencil along = {.taps = tap_count(scheme)};
    int64_t first = at->index[axis] - (along.taps / 2 - 1);
    if (scheme == INTERP_LINEAR) {
        along.weight[0] = 1 - t;
        along.weight[1] = t;
    } else if (scheme == INTERP_CUBIC) {
        along.weight[0] = (-t * t * t + 2 * t * t - t) / 2;
        along.weight[1] = (3 * t * t * t - 5 * t * t + 2) / 2;
        along.weight[2] = (-3 * t * t * t + 4 * t * t + t) / 2;
        along.weight[3] = (t * t * t - t * t) / 2;
    } else if (field->form.repeat) {
        weigh_polynomial(along.taps, (double)(at->index[axis] - first) + t, along.weight);
    } else {
        // Copies of the edge are no samples of the true field, so the stencil stays within the
        // grid.
        along.taps = size < along.taps ? (int)size : along.taps;
        first = (int64_t)fmin(fmax((double)first, 0), (double)(size - along.taps));
        const double position = fmin(fmax((double)at->index[axis] + t, 0), (double)(size - 1));
        weigh_polynomial(along.taps, position - (double)first, along.weight);
    }
    for (int tap = 0; tap < along.taps; tap++) {
        along.index[tap] = interp_field_fold(field, axis, first + tap);
    }
    return along;
}

static void add_texel(const interp_field *field, size_t index, double weight, double sum[4])
{
    if (field->form.channels == 1) {
        sum[0] += weight * (double)field->texels[index];
        return;
    }
    for (size_t channel = 0; channel < 4; channel++) {
        sum[channel] += weight * (double)field->texels[4 * index + channel];
    }
}

// Bit `axis` of `corner` selects the far side of the cell.
static void add_corner(const interp_field *field, const cell *at, unsigned corner, double weight,
                       double sum[4])
{
    uint32_t index[3];
    for (uint32_t axis = 0; axis < 3; axis++) {
        index[axis] = interp_field_fold(field, axis, at->index[axis] + (corner >> axis & 1));
    }
    add_texel(field, interp_grid_index(field->size, index[0], index[1], index[2]), weight, sum);
}

static void separable(const interp_field *field, interp_scheme scheme, const cell *at,
                      double sum[4])
{
    stencil along[3] = {[2] = {.taps = 1, .weight = {1}}};
    for (uint32_t axis = 0; axis < field->form.dims; axis++) {
        along[axis] = stencil_along(field, scheme, at, axis);
    }
    for (int z = 0; z < along[2].taps; z++) {
        for (int y = 0; y < along[1].taps; y++) {
            const size_t row =
                interp_grid_index(field->size, 0, along[1].index[y], along[2].index[z]);
            const double weight = along[2].weight[z] * along[1].weight[y];
            for (int x = 0; x < along[0].taps; x++) {
                add_texel(field, row + along[0].index[x], weight * along[0].weight[x], sum);
            }
        }
    }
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
        if (!field->form.repeat) {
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

void interp_scheme_at(const interp_field *field, interp_scheme scheme, const float *point,
                      double *value)
{
    const cell at = locate(field, point);
    double sum[4] = {0};
    if (scheme == INTERP_SIMPLEX) {
        simplex(field, &at, sum);
    } else if (scheme == INTERP_MODEL8) {
        model8(field, point, sum);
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

bool interp_scheme_inside(const interp_field *field, interp_scheme scheme, const float *point)
{
    const cell at = locate(field, point);
    const int reach = tap_count(scheme) / 2;
    bool inside = true;
    for (uint32_t axis = 0; axis < field->form.dims; axis++) {
        inside =
            inside && at.index[axis] >= reach - 1 && at.index[axis] + reach < field->size[axis];
    }
    return inside;
}

bool interp_scheme_reads(const interp_field *field, interp_scheme scheme, const float *point,
                         const uint32_t sample[3])
{
    const cell at = locate(field, point);
    const int reach = tap_count(scheme) / 2;
    bool reads = true;
    for (uint32_t axis = 0; reads && axis < field->form.dims; axis++) {
        reads = false;
        for (int tap = 1 - reach; tap <= reach; tap++) {
            reads = reads || interp_field_fold(field, axis, at.index[axis] + tap) == sample[axis];
        }
    }
    return reads;
}
