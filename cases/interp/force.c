// Central differences of the interpolated potential, on the device and on the CPU.
#include "force.h"

#include "tally.h"

#include <string.h>

#define MAX_CENTRES 4096U
// The two points of a difference lie a tenth of a cell apart, which is no whole number of steps.
#define HALF_SPAN 0.05

// For each centre and axis, a point before it and a point after it.
static interp_points make_pairs(hx_arena *arena, const interp_field *field,
                                const interp_points *centres, size_t count)
{
    const uint32_t dims = field->form.dims;
    const interp_points pairs = interp_points_new(arena, dims, count * dims * 2);
    for (size_t i = 0; i < pairs.count; i++) {
        const size_t axis = i / 2 % dims;
        float *point = interp_points_at(&pairs, i);
        memcpy(point, interp_points_at(centres, i / 2 / dims), dims * sizeof *point);
        point[axis] += (float)((i % 2 ? HALF_SPAN : -HALF_SPAN) / field->size[axis]);
    }
    return pairs;
}

// The length of the gradient, in space, of the potentials at one centre's pairs.
static double force_magnitude(const interp_field *field, const interp_points *pairs, size_t centre,
                              const double *potentials)
{
    double force[3] = {0};
    for (size_t axis = 0; axis < field->form.dims; axis++) {
        const size_t before = (centre * field->form.dims + axis) * 2;
        const double cells =
            field->size[axis] * ((double)interp_points_at(pairs, before + 1)[axis] -
                                 (double)interp_points_at(pairs, before)[axis]);
        const double change = (potentials[before + 1] - potentials[before]) / cells;
        for (int i = 0; i < 3; i++) {
            force[i] -= change * field->gradient.vector[axis][i];
        }
    }
    return sqrt(interp_dot(force, force));
}

hx_error interp_force_error(hx_arena *arena, const interp_sampler *sampler,
                            const interp_field *field, interp_scheme scheme,
                            const interp_points *centres)
{
    const size_t channels = field->form.channels;
    const size_t count = centres->count < MAX_CENTRES ? centres->count : MAX_CENTRES;
    const interp_points pairs = make_pairs(arena, field, centres, count);
    const float *actual = interp_sampler_evaluate(arena, sampler, &pairs);
    const double *expected = interp_scheme_evaluate(arena, field, scheme, &pairs);

    double *potentials = hx_alloc(arena, pairs.count, sizeof *potentials);
    double *errors = hx_alloc(arena, pairs.count, sizeof *errors);
    bool varies = false; // by more than the reference's own rounding
    for (size_t i = 0; i < pairs.count; i++) {
        const size_t last = i * channels + channels - 1;
        potentials[i] = expected[last];
        errors[i] = (double)actual[last] - expected[last];
        varies = varies || fabs(potentials[i] - potentials[0]) > 1e-12 * fabs(potentials[0]);
    }
    double largest = 0;
    for (size_t i = 0; i < count; i++) {
        largest = fmax(largest, force_magnitude(field, &pairs, i, potentials));
    }
    interp_tally tally = {0};
    for (size_t i = 0; varies && largest > 0 && i < count; i++) {
        interp_tally_add(&tally, force_magnitude(field, &pairs, i, errors) / largest);
    }
    return interp_tally_error(&tally);
}
