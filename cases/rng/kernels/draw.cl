// Each thread draws integers in its own range from its own stream, by any of the mappings.
//
// PHILOX, XORWOW or CURAND_STATE selects the generator. Its file defines the type `stream` and
//   stream_open(s, states, thread, origin)   returns how many words at the start are to be dropped
//   stream_next4(s, words)
//
// Example defines: XORWOW=1

#include "mapping.h"
#include "seeding.h"

#if defined(PHILOX)
#include "stream_philox.cl"
#elif defined(XORWOW)
#include "stream_xorwow.cl"
#else
#include "stream_curand.cl"
#endif

typedef struct mapper {
    rng_mapping mapping;
    rng_range range;
} mapper;

#define mapper_value(by, word) ((uint)rng_map((by).mapping, (by).range, word))
#define mapper_rejects(by, word) rng_rejects((by).mapping, (by).range, word)
#define mapper_ever_rejects(by) ((by).mapping == RNG_REJECTION)

#include "library/rng/kernels/fours.cl"

static inline __attribute__((always_inline)) void
draw_by(__global uint *out, const rng_team team, const uint thread, stream *source,
        const uint dropped, const rng_mapping mapping, const rng_range range)
{
    const mapper by = {mapping, range};
    draw_all(out, team.threads, team.draws, team.longer, thread, source, dropped, by);
}

// `bounds` holds min and max: one pair for each thread, or one for all if `bounds_step` is 0.
__kernel void rng_draw(__global uint *restrict out, __global const uint2 *restrict bounds,
                       const uint bounds_step, const uint bounds_are_signed,
                       __global const stream *restrict states, const ulong seed,
                       const ulong subsequence, const ulong offset, const rng_team team,
                       const uint mapping)
{
    const uint thread = (uint)get_global_id(0);
    if (thread >= team.threads) {
        return;
    }
    const uint2 own = bounds[thread * bounds_step];
    const rng_range range =
        rng_range_from(bounds_are_signed ? (long)as_int(own.x) : (long)own.x, own.y - own.x);
    const rng_origin first = {seed, subsequence, offset};
    stream source;
    const uint dropped =
        stream_open(&source, states, thread, rng_thread_origin(first, team, thread));

    // A copy of the loop for each mapping, so that it holds no choice between them.
    switch (mapping) {
    case RNG_FLOAT_RECIPE:
        draw_by(out, team, thread, &source, dropped, RNG_FLOAT_RECIPE, range);
        break;
    case RNG_FLOAT_NAIVE:
        draw_by(out, team, thread, &source, dropped, RNG_FLOAT_NAIVE, range);
        break;
    case RNG_FLOAT_CEIL:
        draw_by(out, team, thread, &source, dropped, RNG_FLOAT_CEIL, range);
        break;
    case RNG_MODULO:
        draw_by(out, team, thread, &source, dropped, RNG_MODULO, range);
        break;
    case RNG_MULTIPLY_SHIFT:
        draw_by(out, team, thread, &source, dropped, RNG_MULTIPLY_SHIFT, range);
        break;
    default:
        draw_by(out, team, thread, &source, dropped, RNG_REJECTION, range);
    }
}
