// Lagrange interpolation of degree 11, which errs far less than any cubic on what a grid resolves.
// A force that was derived from the potential is the gradient of that polynomial.
#include "estimate.h"

#include "stencil.h"

#include <math.h>

// At an edge the stencil is one-sided, and more taps than this would magnify a file's noise.
#define FEWEST_TAPS 6
// Detail of two or three cells is damped by the polynomial about as much as by a cubic spline,
// whose error would then not show. There the terms of rising degree shrink slowly, so this many
// more of the last one stand in for the rest. On smooth data that term is negligible.
#define FURTHER_TERMS 6

// For samples at 0, 1 and so on. Each weight is a product over the taps before it and those after.
static void weigh_polynomial(double position, interp_stencil *along)
{
    static const double inverse[INTERP_MAX_TAPS] = {0,       1,       1.0 / 2,  1.0 / 3,
                                                    1.0 / 4, 1.0 / 5, 1.0 / 6,  1.0 / 7,
                                                    1.0 / 8, 1.0 / 9, 1.0 / 10, 1.0 / 11};
    const int taps = along->taps;
    along->weight[0] = 1;
    along->slope[0] = 0;
    for (int tap = 1; tap < taps; tap++) {
        const double offset = position - (tap - 1);
        along->weight[tap] = along->weight[tap - 1] * offset * inverse[tap];
        along->slope[tap] =
            (along->slope[tap - 1] * offset + along->weight[tap - 1]) * inverse[tap];
    }
    double product = 1;
    double change = 0;
    for (int tap = taps - 2; tap >= 0; tap--) {
        const double offset = tap + 1 - position;
        change = (change * offset - product) * inverse[taps - 1 - tap];
        product *= offset * inverse[taps - 1 - tap];
        along->slope[tap] = along->slope[tap] * product + along->weight[tap] * change;
        along->weight[tap] *= product;
    }
}

static void add_further_terms(double position, interp_stencil *along)
{
    interp_stencil lower = {.taps = along->taps - 2};
    weigh_polynomial(position - 1, &lower);
    for (int tap = 0; tap < along->taps; tap++) {
        const bool shared = tap > 0 && tap <= lower.taps;
        along->weight[tap] +=
            FURTHER_TERMS * (along->weight[tap] - (shared ? lower.weight[tap - 1] : 0));
        along->slope[tap] +=
            FURTHER_TERMS * (along->slope[tap] - (shared ? lower.slope[tap - 1] : 0));
    }
}

// What a boundary puts beyond an edge are no samples of the true field, so the stencil stays
// within.
static void stencil_along(const interp_field *field, uint32_t axis, double coordinate,
                          interp_stencil *along)
{
    const double size = field->size[axis];
    const double position = coordinate * size - 0.5;
    double taps = INTERP_MAX_TAPS;
    double first = floor(position) + 1 - taps / 2;
    if (field->form.boundary != HK_BOUNDARY_REPEAT) {
        const double room = fmin(floor(position) + 1, size - 1 - floor(position));
        taps = fmin(fmax(2 * room, FEWEST_TAPS), fmin(taps, size));
        first = fmin(fmax(floor(position) + 1 - floor(taps / 2), 0), size - taps);
    }
    along->taps = (int)taps;
    weigh_polynomial(position - first, along);
    if (along->taps > FEWEST_TAPS) {
        add_further_terms(position - first, along);
    }
    for (int tap = 0; tap < along->taps; tap++) {
        along->index[tap] = interp_field_fold(field, axis, (int64_t)first + tap);
    }
}

void interp_estimate_at(const interp_field *field, const double at[3], double *value)
{
    const interp_array array = interp_array_of(field);
    interp_stencil along[3];
    for (uint32_t axis = 0; axis < 3; axis++) {
        if (axis < field->form.dims) {
            stencil_along(field, axis, at[axis], &along[axis]);
        } else {
            interp_stencil_single(&along[axis]);
        }
    }
    if (field->conservative) {
        interp_stencil_force(&array, along, &field->gradient, value);
    } else {
        interp_stencil_sum(&array, along, value);
    }
}
