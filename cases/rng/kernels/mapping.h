// The ways from a random 32-bit word to an integer in a range. Host and kernels.
#ifndef RNG_MAPPING_H
#define RNG_MAPPING_H

#include "common.h"

typedef enum rng_mapping {
    RNG_FLOAT_RECIPE,
    RNG_FLOAT_NAIVE,
    RNG_FLOAT_CEIL,
    RNG_MODULO,
    RNG_MULTIPLY_SHIFT,
    RNG_REJECTION,
    RNG_AUTO, // to one word it does what rejection does; some ranges take pairs of words
} rng_mapping;

typedef struct rng_range {
    rng_i64 min;
    rng_u32 span;      // max - min, so that all 2^32 values fit
    rng_u32 threshold; // 2^32 modulo the number of values: the words left over by an even share
} rng_range;

static inline rng_range rng_range_from(const rng_i64 min, const rng_u32 span)
{
    const rng_range range = {min, span, span == 0xffffffffU ? 0U : ~span % (span + 1U)};
    return range;
}

static inline rng_u64 rng_range_size(const rng_range range)
{
    return (rng_u64)range.span + 1U;
}

// What curand_uniform makes of a word: a float in (0, 1]. The product is exact, so it may be fused.
static inline float rng_uniform(const rng_u32 word)
{
    return (float)word * 0x1p-32F + 0x1p-33F;
}

// The high half is the offset into the range, and the low half the position within that value.
static inline rng_u64 rng_scale(const rng_range range, const rng_u32 word)
{
    return hk_multiply_wide(word, range.span) + word;
}

static inline hk_range rng_library_range(const rng_range range)
{
    const hk_range same = {(rng_u32)range.min, range.span, range.threshold};
    return same;
}

static inline bool rng_takes_pairs(const rng_mapping mapping, const rng_range range)
{
    return mapping == RNG_AUTO && hk_range_takes_pairs(rng_library_range(range));
}

// Whether the mapping discards the word, for another to be drawn in its place.
static inline bool rng_rejects(const rng_mapping mapping, const rng_range range, const rng_u32 word)
{
    return (mapping == RNG_REJECTION || mapping == RNG_AUTO) &&
           (rng_u32)rng_scale(range, word) < range.threshold;
}

// The float mappings never decrease as the word grows, and can give a value outside the range.
static inline rng_i64 rng_map(const rng_mapping mapping, const rng_range range, const rng_u32 word)
{
    const float size = (float)rng_range_size(range);
    switch (mapping) {
#ifdef RNG_HAS_DOUBLE
    case RNG_FLOAT_RECIPE: {
        const float scaled = (float)((double)rng_uniform(word) * ((double)range.span + 0.999999));
        return (rng_i64)unfused_add(scaled, (float)range.min);
    }
#endif
    case RNG_FLOAT_NAIVE:
        return (rng_i64)unfused_add(unfused_mul(rng_uniform(word), size), (float)range.min);
    case RNG_FLOAT_CEIL:
        return range.min - 1 + (rng_i64)rng_ceil(rng_uniform(word) * size);
    case RNG_MODULO:
        return range.min + (range.span == 0xffffffffU ? word : word % (range.span + 1U));
    default:
        return range.min + (rng_i64)(rng_scale(range, word) >> 32);
    }
}

#endif
