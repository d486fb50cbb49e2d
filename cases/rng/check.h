// Compares a device's draws with the host's, bit for bit.
#ifndef RNG_CHECK_H
#define RNG_CHECK_H

#include "problem.h"

// Fails at the first difference.
void rng_check(const rng_input *input, rng_mapping mapping, const uint32_t *actual);

#endif
