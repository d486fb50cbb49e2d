// What `auto` draws, on the host: the reference for every device's output.
#ifndef RNG_TWIN_H
#define RNG_TWIN_H

#include "kernels/mapping.h"
#include "kernels/seeding.h"

typedef struct rng_twin {
    hk_philox at; // the block of the latest draw
    uint32_t used;
    rng_range range;
    uint32_t first_words[2][4]; // of that block's first attempt
} rng_twin;

// The origin's offset counts draws.
rng_twin rng_twin_open(rng_origin origin, rng_range range);
int64_t rng_twin_next(rng_twin *twin);

#endif
