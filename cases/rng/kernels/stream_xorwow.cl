// XORWOW for draw.cl, and the kernels that set up its states.

#include "seeding.h"
#include "xorwow.h"

typedef rng_xorwow stream;

// Any origin, for the first `count` threads: a matrix product for each bit that is set in it.
__kernel void rng_set_up(__global stream *restrict states, const uint count, const ulong seed,
                         const ulong subsequence, const ulong offset, const rng_team team,
                         __global const rng_xorwow_jump *restrict jumps)
{
    const uint thread = (uint)get_global_id(0);
    if (thread < count) {
        const rng_origin first = {seed, subsequence, offset};
        const rng_origin origin = rng_thread_origin(first, team, thread);
        stream state = rng_xorwow_seed(origin.seed);
        rng_xorwow_skip(&state, jumps, origin.subsequence, origin.offset);
        states[thread] = state;
    }
}

// Extends 2^`known_log2` consecutive subsequences to `count` of them, at one product each.
__kernel void rng_spread(__global stream *states, const uint count, const uint known_log2,
                         __global const rng_xorwow_jump *restrict jumps)
{
    const uint known = 1u << known_log2;
    const uint thread = (uint)get_global_id(0);
    if (thread < known) {
        stream state = states[thread];
        for (uint next = thread + known; next < count; next += known) {
            rng_xorwow_apply(&state, jumps + RNG_XORWOW_SUBSEQUENCE_LOG2 + known_log2);
            states[next] = state;
        }
    }
}

static inline uint stream_open(stream *source, __global const stream *states, const uint thread,
                               const rng_origin origin)
{
    *source = states[thread];
    return 0;
}

static inline void stream_next4(stream *source, uint words[4])
{
#pragma unroll
    for (uint i = 0; i < 4; i++) {
        words[i] = rng_xorwow_next(source);
    }
}
