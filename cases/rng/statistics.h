// Writes the metrics and series of a mapping's draws and of its exact bias.
#ifndef RNG_STATISTICS_H
#define RNG_STATISTICS_H

#include "problem.h"

// `values` are the device's draws, already checked.
void rng_report_statistics(hx_trial *trial, const rng_input *input, rng_mapping mapping,
                           const uint32_t *values);

#endif
