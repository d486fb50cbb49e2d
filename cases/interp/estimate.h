// What a field most likely is between its samples, where only those are known.
#ifndef INTERP_ESTIMATE_H
#define INTERP_ESTIMATE_H

#include "field.h"

// The field's channels at `at`, which lies within the outermost samples unless the field repeats.
void interp_estimate_at(const interp_field *field, const double at[3], double *value);

#endif
