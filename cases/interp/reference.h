// The CPU references: each interpolation scheme in double precision.
#ifndef INTERP_REFERENCE_H
#define INTERP_REFERENCE_H

#include "points.h"

typedef enum interp_scheme {
    INTERP_LINEAR,  // order 2
    INTERP_SIMPLEX, // order 2: six tetrahedra, or two triangles, around a cell's main diagonal
    INTERP_CUBIC,   // order 3: Catmull-Rom
    INTERP_BSPLINE, // order 4: the interpolating cubic B-spline of each channel
    INTERP_BSPLINE_FORCE, // that of the potential, and its gradient as the force, of order 3
    INTERP_MODEL8,        // linear, with a texture unit's 8-bit weights
} interp_scheme;

// Variants are judged against all but the last.
#define INTERP_JUDGED_SCHEMES INTERP_MODEL8

static inline bool interp_scheme_is_spline(interp_scheme scheme)
{
    return scheme == INTERP_BSPLINE || scheme == INTERP_BSPLINE_FORCE;
}

// The field with what the scheme derives from its samples, as the functions below need it.
interp_field interp_scheme_prepare(hx_arena *arena, const interp_field *field,
                                   interp_scheme scheme);
// Writes the field's channels to `value`.
void interp_scheme_at(const interp_field *field, interp_scheme scheme, const float *point,
                      double *value);
double *interp_scheme_evaluate(hx_arena *arena, const interp_field *field, interp_scheme scheme,
                               const interp_points *points);
// Whether this sample changes its value there by more than float's rounding.
bool interp_scheme_reads(const interp_field *field, interp_scheme scheme, const float *point,
                         const uint32_t sample[3]);

// The texture unit has this many steps across a cell,
#define INTERP_MODEL_STEPS 256
// and cuts a coordinate down to a multiple of this, on an axis of `size` samples.
double interp_model_step(double size);

#endif
