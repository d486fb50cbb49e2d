// What every variant runs, and what the summary then says.
#ifndef INTERP_MEASURE_H
#define INTERP_MEASURE_H

#include "variants.h"

// `user` is NULL for a variant of the case's own.
void interp_measure_method(hx_trial *trial, const void *prepared, const interp_method *method,
                           hx_user *user);
// With the method that is the variant's `config`.
void interp_measure(hx_trial *trial, const void *prepared);
void interp_remark(const hx_table *rows);

#endif
