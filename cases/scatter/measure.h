// The case's hooks that run a variant and comment on the results.
#ifndef SCATTER_MEASURE_H
#define SCATTER_MEASURE_H

#include "variants.h"

void scatter_measure_method(hx_trial *trial, const scatter_problem *problem,
                            const scatter_method *method);
// Runs the scatter_method that is the variant's `config`.
void scatter_measure(hx_trial *trial, const void *prepared);
void scatter_remark(const hx_table *rows);

#endif
