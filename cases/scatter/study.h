// The case's hooks that run a variant and comment on the results.
#ifndef SCATTER_STUDY_H
#define SCATTER_STUDY_H

#include "engine.h"

void scatter_study_method(hx_trial *trial, const scatter_problem *problem,
                          const scatter_method *method);
// Runs the scatter_method that is the variant's `config`.
void scatter_study(hx_trial *trial, const void *prepared);
void scatter_remark(const hx_table *rows);

#endif
