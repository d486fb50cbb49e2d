// Where each thread's stream begins. Host and kernels.
#ifndef RNG_SEEDING_H
#define RNG_SEEDING_H

#include "common.h"

// What differs from one thread to the next.
typedef enum rng_seeding {
    RNG_BY_SUBSEQUENCE,
    RNG_BY_OFFSET, // the threads draw consecutive pieces of one stream
    // The same with room for rejected words: 64 words a draw, too few with a chance below 2^-64.
    RNG_BY_WIDE_OFFSET,
    RNG_BY_SEED,
    RNG_ALIKE, // nothing: the classic mistake
} rng_seeding;

// The arguments of curand_init.
typedef struct rng_origin {
    rng_u64 seed;
    rng_u64 subsequence;
    rng_u64 offset;
} rng_origin;

// How threads share the draws.
typedef struct rng_team {
    rng_u32 threads;
    rng_u32 draws;   // by each thread
    rng_u32 longer;  // so many threads, from the first, make one draw more
    rng_u32 seeding; // an rng_seeding
} rng_team;

static inline rng_origin rng_thread_origin(rng_origin first, const rng_team team,
                                           const rng_u32 thread)
{
    if (team.seeding == RNG_BY_SUBSEQUENCE) {
        first.subsequence += thread;
    } else if (team.seeding == RNG_BY_SEED) {
        first.seed += thread;
    } else if (team.seeding != RNG_ALIKE) {
        const rng_u64 earlier = thread * team.draws + (thread < team.longer ? thread : team.longer);
        first.offset += team.seeding == RNG_BY_WIDE_OFFSET ? 64 * earlier : earlier;
    }
    return first;
}

#endif
