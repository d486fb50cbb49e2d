// Errors against the true field: the analytic one, or an estimate from a file's samples.
#ifndef INTERP_TRUTH_H
#define INTERP_TRUTH_H

#include "reference.h"

// The field's channels at each point. NaN where there is no true value: beyond the outermost
// samples at a border, a mirror, or the seam of a field that repeats but is not periodic.
double *interp_truth_evaluate(hx_arena *arena, const interp_field *field,
                              const interp_points *points);
// The scheme's own error, absolute, away from any edge. NaN if no point lies there.
hx_error interp_grid_error(hx_arena *parent, const interp_field *field, interp_scheme scheme,
                           const interp_points *points);

// Each is NaN if no point gives it.
typedef struct interp_true_errors {
    double total; // the largest, absolute
    double edge;  // the same, of the points less than two cells inside the outermost samples
    // Of a point's largest error over the largest magnitude at its cell's corners.
    double local_median;
    double local_p99;
} interp_true_errors;

// Of a variant's values. Where there is no true value the scheme's stands in, unless there is none
// anywhere.
interp_true_errors interp_true_errors_of(hx_arena *parent, const interp_field *field,
                                         const interp_points *points, const double *truth,
                                         const double *scheme, const float *values);

#endif
