// What every variant runs, and what the summary then says.
#ifndef INTERP_TRIAL_H
#define INTERP_TRIAL_H

#include "sampler.h"

void interp_trial_run_method(hx_trial *trial, const void *prepared, const interp_method *method);
// With the method that is the variant's `config`.
void interp_trial_run(hx_trial *trial, const void *prepared);
void interp_remark(const hx_table *rows);

#endif
