// Errors against the true field: the analytic one, or an estimate from a file's samples.
#ifndef INTERP_TRUTH_H
#define INTERP_TRUTH_H

#include "reference.h"

// The field's channels at each point. NaN across the seam of a field that repeats but is not
// periodic, where there is no true value.
double *interp_truth_evaluate(hx_arena *arena, const interp_field *field,
                              const interp_points *points);
// The scheme's own error, absolute, away from any edge. NaN if no point lies there.
hx_error interp_grid_error(hx_arena *parent, const interp_field *field, interp_scheme scheme,
                           const interp_points *points);
// The largest error of `count` values, over the data's largest magnitude. Where there is no true
// value the scheme's stands in, and if there is none anywhere the result is NaN.
double interp_total_error(const interp_field *field, const double *truth, const double *scheme,
                          const float *values, size_t count);

#endif
