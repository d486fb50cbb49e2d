// The textbook's recursive prefilter, which shares no step with the device's. Each axis keeps one
// coefficient beyond each end.
#include "spline.h"

#include "stencil.h"

#include <math.h>

#define POLE (-0.2679491924311227) // sqrt(3) - 2
// Samples after which the recursion has forgotten its start, to double precision.
#define RUN_UP 28

static void padded_size(const interp_field *field, uint32_t size[3])
{
    for (uint32_t axis = 0; axis < 3; axis++) {
        size[axis] = field->size[axis] + (axis < field->form.dims ? 2 : 0);
    }
}

// Sample i stands at first[(i + 1) * stride], and gives way to its coefficient.
static void filter_line(const interp_field *field, uint32_t axis, double *first, size_t stride)
{
    const int64_t size = field->size[axis];
    double before[RUN_UP];
    double after[RUN_UP];
    for (int64_t k = 0; k < RUN_UP; k++) {
        before[k] = interp_field_has(field, axis, -1 - k)
                        ? first[(interp_field_fold(field, axis, -1 - k) + 1) * stride]
                        : 0;
        after[k] = interp_field_has(field, axis, size + k)
                       ? first[(interp_field_fold(field, axis, size + k) + 1) * stride]
                       : 0;
    }
    double running = 0;
    for (int k = RUN_UP - 1; k >= 0; k--) {
        running = before[k] + POLE * running;
    }
    first[0] = running;
    for (size_t i = 1; i <= (size_t)size; i++) {
        running = first[i * stride] += POLE * running;
    }
    for (int k = 0; k < RUN_UP; k++) {
        running = after[k] += POLE * running;
    }
    running = 0;
    for (int k = RUN_UP - 1; k >= 0; k--) {
        running = POLE * (running - 6 * after[k]);
    }
    first[((size_t)size + 1) * stride] = running;
    for (size_t i = (size_t)size + 1; i-- > 0;) {
        running = first[i * stride] = POLE * (running - 6 * first[i * stride]);
    }
}

interp_spline interp_spline_fit(hx_arena *arena, const interp_field *field, uint32_t width)
{
    uint32_t size[3];
    padded_size(field, size);
    const size_t count = interp_grid_count(size) * width;
    const size_t channels = field->form.channels;
    double *all = hx_alloc(arena, count, sizeof *all);
#pragma omp parallel for collapse(2) if (count > 65536)
    for (uint32_t z = 0; z < field->size[2]; z++) {
        for (uint32_t y = 0; y < field->size[1]; y++) {
            const float *from = field->texels + interp_grid_index(field->size, 0, y, z) * channels +
                                channels - width;
            double *to = all + width * interp_grid_index(size, 1, y + (field->form.dims > 1),
                                                         z + (field->form.dims > 2));
            for (size_t x = 0; x < field->size[0]; x++) {
                for (size_t channel = 0; channel < width; channel++) {
                    to[x * width + channel] = (double)from[x * channels + channel];
                }
            }
        }
    }
    size_t stride = width;
    for (uint32_t axis = 0; axis < field->form.dims && axis < 3; stride *= size[axis++]) {
#pragma omp parallel for if (count > 65536)
        for (size_t line = 0; line < count / size[axis]; line++) {
            filter_line(field, axis, all + line / stride * stride * size[axis] + line % stride,
                        stride);
        }
    }
    double largest = 0;
#pragma omp parallel for reduction(max : largest) if (count > 65536)
    for (size_t i = 0; i < count; i++) {
        largest = fabs(all[i]) > largest ? fabs(all[i]) : largest;
    }
    return (interp_spline){.coefficients = all, .width = width, .largest = largest, .gain = 1};
}

static void add_tap(interp_stencil *along, int64_t index, double share, double weight, double slope)
{
    along->index[along->taps] = (uint32_t)(index + 1);
    along->weight[along->taps] = share * weight;
    along->slope[along->taps++] = share * slope;
}

// Where samples no longer change, the coefficients' differences fall by POLE from each to the next.
static void add_coefficient(const interp_field *field, uint32_t axis, int64_t index, double weight,
                            double slope, interp_stencil *along)
{
    const int64_t size = field->size[axis];
    const hk_boundary boundary = field->form.boundary;
    if ((index >= 0 && index < size) || boundary == HK_BOUNDARY_REPEAT ||
        boundary == HK_BOUNDARY_MIRROR) {
        add_tap(along, interp_field_fold(field, axis, index), 1, weight, slope);
        return;
    }
    const int64_t kept = index < 0 ? -1 : size;
    const double decay = pow(POLE, fabs((double)(index - kept)));
    if (boundary == HK_BOUNDARY_BORDER) {
        add_tap(along, kept, decay, weight, slope);
        return;
    }
    const double onward = POLE * (1 - decay) / (1 - POLE);
    add_tap(along, kept, 1 + onward, weight, slope);
    add_tap(along, index < 0 ? 0 : size - 1, -onward, weight, slope);
}

void interp_spline_at(const interp_field *field, const int64_t index[3], const double fraction[3],
                      bool force, double *value)
{
    interp_array array = {.doubles = field->spline.coefficients, .width = field->spline.width};
    padded_size(field, array.size);
    interp_stencil along[3];
    for (uint32_t axis = 0; axis < 3; axis++) {
        if (axis >= field->form.dims) {
            interp_stencil_single(&along[axis]);
            continue;
        }
        const double t = fraction[axis];
        const double gain = axis == 0 ? field->spline.gain / 6 : 1.0 / 6;
        const double weight[4] = {(1 - t) * (1 - t) * (1 - t), (3 * t - 6) * t * t + 4,
                                  ((3 - 3 * t) * t + 3) * t + 1, t * t * t};
        const double slope[4] = {-3 * (1 - t) * (1 - t), (9 * t - 12) * t, (6 - 9 * t) * t + 3,
                                 3 * t * t};
        along[axis].taps = 0;
        for (int tap = 0; tap < 4; tap++) {
            add_coefficient(field, axis, index[axis] - 1 + tap, gain * weight[tap],
                            gain * slope[tap], &along[axis]);
        }
    }
    if (force) {
        interp_stencil_force(&array, along, &field->gradient, value);
    } else {
        interp_stencil_sum(&array, along, value);
    }
}
