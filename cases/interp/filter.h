// A filter's own resolution, from a sweep between a texel of 0 and a texel of 1.
#ifndef INTERP_FILTER_H
#define INTERP_FILTER_H

#include "variants.h"

// The sweep takes the fractions i / INTERP_SWEEP, both ends included.
#define INTERP_SWEEP 16384U

typedef struct interp_filter {
    const float *values;  // one for each fraction
    uint32_t levels;      // distinct values
    double error;         // the largest, as a share of the cell
    bool linear;          // false if it has fewer than three levels or does not rise from 0 to 1
    bool exact;           // no steps show
    const char *rounding; // nearest, down, up, uneven; none if exact; "not linear"
} interp_filter;

interp_filter interp_filter_classify(const float *values);
interp_filter interp_filter_sweep(hx_arena *arena, hx_device *device, const hx_variant *variant,
                                  interp_form form);

#endif
