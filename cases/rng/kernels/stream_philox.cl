// Philox for draw.cl. A stream is no more than its origin, so no state is stored.

#include "seeding.h"

typedef hk_philox stream;

static inline uint stream_open(stream *source, __global const stream *states, const uint thread,
                               const rng_origin origin)
{
    source->seed = origin.seed;
    source->block = origin.offset / 4;
    source->subsequence = origin.subsequence;
    return (uint)origin.offset % 4;
}

#define stream_next4 hk_philox_next4
