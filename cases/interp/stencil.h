// Weighted sums over a box of samples, in double precision: what the separable references share.
#ifndef INTERP_STENCIL_H
#define INTERP_STENCIL_H

#include "field.h"

#define INTERP_MAX_TAPS 12

// The samples that a scheme reads along one axis.
typedef struct interp_stencil {
    int taps;
    uint32_t index[INTERP_MAX_TAPS];
    double weight[INTERP_MAX_TAPS];
    double slope[INTERP_MAX_TAPS]; // the weight's derivative, per cell
} interp_stencil;

// Samples of `width` numbers each, which are floats or else doubles.
typedef struct interp_array {
    const float *floats;
    const double *doubles;
    uint32_t size[3];
    uint32_t width;
} interp_array;

static inline interp_array interp_array_of(const interp_field *field)
{
    return (interp_array){.floats = field->texels,
                          .size = {field->size[0], field->size[1], field->size[2]},
                          .width = field->form.channels};
}

// For an axis that the field lacks.
static inline void interp_stencil_single(interp_stencil *along)
{
    along->taps = 1;
    along->index[0] = 0;
    along->weight[0] = 1;
    along->slope[0] = 0;
}

// Writes the array's `width` sums.
void interp_stencil_sum(const interp_array *array, const interp_stencil along[3], double *value);
// Writes minus the gradient of the last of those sums, and then that sum.
void interp_stencil_force(const interp_array *array, const interp_stencil along[3],
                          const interp_basis *gradient, double value[4]);

#endif
