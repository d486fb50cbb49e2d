// Marsaglia's XORWOW, seeded and divided into subsequences as in cuRAND. Host and kernels.
#ifndef RNG_XORWOW_H
#define RNG_XORWOW_H

#include "common.h"

#define RNG_XORWOW_WORDS 5
#define RNG_XORWOW_NIBBLES (RNG_XORWOW_WORDS * 8)
#define RNG_XORWOW_INCREMENT 362437U
// A subsequence is 2^67 words long.
#define RNG_XORWOW_SUBSEQUENCE_LOG2 67
#define RNG_XORWOW_JUMPS (RNG_XORWOW_SUBSEQUENCE_LOG2 + 64)

typedef struct rng_xorwow {
    rng_u32 bits[RNG_XORWOW_WORDS]; // the xorshift part, whose step is linear over GF(2)
    rng_u32 counter;                // added to each word
} rng_xorwow;

// A skip-ahead matrix, stored as its product with each value of each nibble of the state. That
// takes a quarter of the steps that single bits would, and a warp's reads share one cache line.
typedef struct rng_xorwow_jump {
    rng_u32 product[RNG_XORWOW_NIBBLES][RNG_XORWOW_WORDS][16];
} rng_xorwow_jump;

static inline rng_xorwow rng_xorwow_seed(const rng_u64 seed)
{
    const rng_u32 low = ((rng_u32)seed ^ 0xaad26b49U) * 1099087573U;
    const rng_u32 high = ((rng_u32)(seed >> 32) ^ 0xf7dcefddU) * 2591861531U;
    const rng_xorwow state = {
        {123456789U + low, 362436069U ^ low, 521288629U + high, 88675123U ^ high, 5783321U + low},
        6615241U + low + high,
    };
    return state;
}

static inline rng_u32 rng_xorwow_next(rng_xorwow *state)
{
    const rng_u32 oldest = state->bits[0] ^ (state->bits[0] >> 2);
    const rng_u32 newest = state->bits[4];
    state->bits[0] = state->bits[1];
    state->bits[1] = state->bits[2];
    state->bits[2] = state->bits[3];
    state->bits[3] = newest;
    state->bits[4] = newest ^ (newest << 4) ^ oldest ^ (oldest << 1);
    state->counter += RNG_XORWOW_INCREMENT;
    return state->bits[4] + state->counter;
}

// Multiplies the linear part by a matrix.
static inline void rng_xorwow_apply(rng_xorwow *state, RNG_GLOBAL const rng_xorwow_jump *jump)
{
    rng_xorwow result = {{0}, state->counter};
    RNG_UNROLL
    for (int word = 0; word < RNG_XORWOW_WORDS; word++) {
        for (int nibble = 0; nibble < 8; nibble++) {
            const rng_u32 value = (state->bits[word] >> (4 * nibble)) & 15U;
            RNG_UNROLL
            for (int i = 0; i < RNG_XORWOW_WORDS; i++) {
                result.bits[i] ^= jump->product[8 * word + nibble][i][value];
            }
        }
    }
    *state = result;
}

// Applies `jumps[0]` `times` over, given that each later matrix is the square of the one before.
static inline void rng_xorwow_repeat(rng_xorwow *state, RNG_GLOBAL const rng_xorwow_jump *jumps,
                                     rng_u64 times)
{
    for (; times != 0; times >>= 1, jumps++) {
        if (times & 1U) {
            rng_xorwow_apply(state, jumps);
        }
    }
}

// `jumps[k]` skips 2^k words. A whole subsequence leaves the 32-bit counter as it was.
static inline void rng_xorwow_skip(rng_xorwow *state, RNG_GLOBAL const rng_xorwow_jump *jumps,
                                   const rng_u64 subsequences, const rng_u64 words)
{
    rng_xorwow_repeat(state, jumps + RNG_XORWOW_SUBSEQUENCE_LOG2, subsequences);
    rng_xorwow_repeat(state, jumps, words);
    state->counter += RNG_XORWOW_INCREMENT * (rng_u32)words;
}

#endif
