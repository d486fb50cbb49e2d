// The generators on the host, a word at a time: the reference for every device's output.
#ifndef RNG_REFERENCE_H
#define RNG_REFERENCE_H

#include "kernels/seeding.h"
#include "kernels/xorwow.h"
#include "mrg32k3a.h"

#include <harness.h>

typedef enum rng_family {
    RNG_XORWOW,
    RNG_PHILOX,
    RNG_MRG32K3A,
} rng_family;

// A family with its skip-ahead matrices, where it has any.
typedef struct rng_engine {
    rng_family family;
    const rng_xorwow_jump *xorwow_jumps; // RNG_XORWOW_JUMPS of them
    const rng_mrg_jumps *mrg_jumps;
} rng_engine;

typedef struct rng_stream {
    rng_family family;
    union {
        rng_xorwow xorwow;
        rng_mrg mrg;
        struct {
            hk_philox state;
            uint32_t words[4]; // the latest block
            uint32_t used;     // how many of them have been drawn
        } philox;
    };
} rng_stream;

rng_engine rng_engine_new(hx_arena *arena, rng_family family);

// The stream that curand_init gives for this origin.
rng_stream rng_stream_open(const rng_engine *engine, rng_origin origin);
// Moves to the same offset in the next subsequence, at less cost than opening it.
void rng_stream_next_subsequence(const rng_engine *engine, rng_stream *stream);

static inline uint32_t rng_stream_next(rng_stream *stream)
{
    if (stream->family == RNG_XORWOW) {
        return rng_xorwow_next(&stream->xorwow);
    }
    if (stream->family == RNG_MRG32K3A) {
        return rng_mrg_next(&stream->mrg);
    }
    if (stream->philox.used == 4) {
        hk_philox_next4(&stream->philox.state, stream->philox.words);
        stream->philox.used = 0;
    }
    return stream->philox.words[stream->philox.used++];
}

#endif
