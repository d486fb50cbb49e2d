// Compares a device's draws with the host's, bit for bit.
#ifndef RNG_REFERENCE_H
#define RNG_REFERENCE_H

#include "input.h"

// Fails at the first difference.
void rng_reference_check(const rng_input *input, rng_mapping mapping, const uint32_t *actual);

#endif
