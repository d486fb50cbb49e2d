// Judges a variant's values: against the reference within a derived bound, and on other inputs.
#ifndef INTERP_CHECK_H
#define INTERP_CHECK_H

#include "variants.h"

// One launch, and what it must give.
typedef struct interp_launch {
    const interp_method *method;
    const interp_sampler *sampler;
    const interp_field *field;      // prepared for the scheme
    const interp_points *positions; // on the host
    const double *expected;
    hx_buffer *points;
    hx_buffer *values;
} interp_launch;

// Absolute bounds, derived in docs/cases/interp.md: on the scheme's rounding error in float32, on
// what 8-bit weights add to that, and on all of a method's error at any of these points.
double interp_rounding_bound(const interp_field *field, interp_scheme scheme);
double interp_weight_bound(const interp_field *field);
double interp_error_bound(const interp_method *method, const interp_field *field,
                          const interp_points *points);

// Fails unless each value keeps the bound at its own point.
hx_error interp_check_values(const interp_launch *launch);
// Runs it on other points and samples in the same buffers, and leaves those there.
void interp_check_other_inputs(hx_trial *trial, const interp_launch *launch);

#endif
