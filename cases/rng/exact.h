// What a mapping makes of all 2^32 words.
#ifndef RNG_EXACT_H
#define RNG_EXACT_H

#include "kernels/tally.h"
#include "sample.h"

typedef struct rng_exact {
    rng_range range;
    rng_tally tally;
    uint64_t losses[RNG_LOSSES];
    uint64_t *counts; // words for each value; NULL above RNG_LISTED_VALUES
    bool pairs;       // the counts are of the 2^64 pairs of words
} rng_exact;

// By bisection for the float mappings, and by arithmetic for the others.
rng_exact rng_exact_derive(hx_arena *arena, rng_mapping mapping, rng_range range);

// By trying every word from `first_word` up, with a counter for each value.
rng_exact rng_exact_try(hx_arena *arena, rng_mapping mapping, rng_range range, uint32_t first_word);
// The same on a device, which needs 64-bit atomics.
rng_exact rng_exact_count(hx_arena *arena, hx_device *device, rng_mapping mapping, rng_range range,
                          uint32_t first_word);

// Where `auto` takes pairs: for the values from this offset up, by arithmetic and on a device.
rng_exact rng_exact_derive_pairs(rng_range range, uint32_t first_offset);
rng_exact rng_exact_count_pairs(hx_device *device, rng_range range, uint32_t first_offset);

// Fails at the first figure that differs.
void rng_exact_expect(const rng_exact *expected, const rng_exact *actual);

// The largest difference between a value's chance and a fair one, relative to the fair one.
double rng_exact_bias(const rng_exact *exact);

static inline uint64_t rng_exact_never_drawn(const rng_exact *exact)
{
    return exact->tally.smallest == 0 ? exact->tally.smallest_values : 0;
}

#endif
