// The CPU references: each interpolation scheme in double precision.
#ifndef INTERP_REFERENCE_H
#define INTERP_REFERENCE_H

#include "points.h"

typedef enum interp_scheme {
    INTERP_LINEAR,  // order 2
    INTERP_SIMPLEX, // order 2: six tetrahedra, or two triangles, around a cell's main diagonal
    INTERP_CUBIC,   // order 3: Catmull-Rom
    INTERP_MODEL8,  // linear, with a texture unit's 8-bit weights
    INTERP_QUINTIC, // order 6: Lagrange, which stands in for an unknown true field
} interp_scheme;

// Variants are judged against the first three.
#define INTERP_JUDGED_SCHEMES 3

// Writes the field's channels to `value`.
void interp_scheme_at(const interp_field *field, interp_scheme scheme, const float *point,
                      double *value);
double *interp_scheme_evaluate(hx_arena *arena, const interp_field *field, interp_scheme scheme,
                               const interp_points *points);
// Whether the scheme reads no sample beyond the grid's edges there.
bool interp_scheme_inside(const interp_field *field, interp_scheme scheme, const float *point);
// Whether it reads this sample there.
bool interp_scheme_reads(const interp_field *field, interp_scheme scheme, const float *point,
                         const uint32_t sample[3]);

// The texture unit has this many steps across a cell,
#define INTERP_MODEL_STEPS 256
// and cuts a coordinate down to a multiple of this, on an axis of `size` samples.
double interp_model_step(double size);

#endif
