// Tolerances, and the comparison of an output with its truth.
#ifndef DRIVER_STUDY_CHECK_H
#define DRIVER_STUDY_CHECK_H

#include "layout.h"

// An element may err by the sum of these.
typedef struct tolerance {
    double absolute;
    double relative;   // to its own truth
    double of_largest; // magnitude in the truth
    double ulps;       // of the output's type, at its truth
} tolerance;

typedef struct output_errors {
    double largest; // over the truth's largest magnitude
    double rms;     // the same
    double absolute;
    double ulps;
} output_errors;

// For an output whose type is known. The variant's lines go before those of [expect].
tolerance check_tolerance(hx_arena *arena, const layout *names, const recipe *from,
                          const array_slot *output);
// Fails with the first element that errs by more. Raises `worst` to the errors that it found.
void check_output(hx_arena *arena, const array_slot *output, const numbers *truth,
                  const void *actual, const tolerance *allowed, output_errors *worst);

#endif
