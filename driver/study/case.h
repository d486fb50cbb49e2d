// A study file as a case, and each combination of a variant's macros as one of its variants.
#ifndef DRIVER_STUDY_CASE_H
#define DRIVER_STUDY_CASE_H

#include "file.h"

// The `hard` of a battery's point that is only for Oclgrind.
#define STUDY_RACES "races"

typedef struct study_case {
    hx_case front;
    study_file *file;
    uint64_t seed;   // of the run
    strings options; // that changed the file's macros or arrays, as words of a command
    strings battery; // its sweeps
} study_case;

// The `config` of a study's variant.
typedef struct study_variant {
    user_kernel front;
    const study_case *study;
    const recipe *from;
    strings chosen; // a value for each number of its first pass
} study_variant;

// Every study has these, and then a column for each macro.
extern const hx_metric study_metrics[];

// In case.c. Fills in the rest of the case from `file`. Each set is NAME=V,V.
void case_complete(hx_arena *arena, study_case *study, const strings *sets);
// NULL for any other case, and for a study that is only known from a run.
const study_case *case_as_study(const hx_case *known);

// In variants.c. Binds each variant at the point with these values, which finds its faults.
void variants_add(hx_arena *arena, study_case *study, const strings *values);
// In battery.c. `values` are the smallest of the run.
strings battery_sweeps(hx_arena *arena, const study_case *study, const strings *values);
// In trial.c.
const void *trial_prepare_study(hx_point *point);
void trial_run_study(hx_trial *trial, const void *prepared);

#endif
