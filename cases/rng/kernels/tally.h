// The extremes among the counts of a range's values. Host and kernels.
#ifndef RNG_TALLY_H
#define RNG_TALLY_H

#include "common.h"

// All zeros when it is empty.
typedef struct rng_tally {
    rng_u64 smallest;        // words that give the rarest value
    rng_u64 smallest_values; // values that are as rare
    rng_u64 largest;
    rng_u64 largest_values;
} rng_tally;

// The words that give no value in the range.
enum {
    RNG_BELOW,
    RNG_ABOVE,
    RNG_REJECTED,
    RNG_LOSSES
};

static inline void rng_tally_merge(rng_tally *tally, const rng_tally other)
{
    if (other.smallest_values == 0) {
        return;
    }
    if (tally->smallest_values == 0 || other.smallest < tally->smallest) {
        tally->smallest = other.smallest;
        tally->smallest_values = 0;
    }
    if (other.largest > tally->largest) {
        tally->largest = other.largest;
        tally->largest_values = 0;
    }
    tally->smallest_values += other.smallest == tally->smallest ? other.smallest_values : 0U;
    tally->largest_values += other.largest == tally->largest ? other.largest_values : 0U;
}

// Adds values that `count` words give each.
static inline void rng_tally_add(rng_tally *tally, const rng_u64 count, const rng_u64 values)
{
    const rng_tally alike = {count, values, count, values};
    rng_tally_merge(tally, alike);
}

#endif
