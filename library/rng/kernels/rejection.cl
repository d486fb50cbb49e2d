// Each thread draws in its own range from its own subsequence of Philox.

#include "rng.cl"

typedef hk_philox stream;
typedef hk_range mapper;

#define stream_next4 hk_philox_next4
#define mapper_value hk_range_value
#define mapper_rejects hk_range_rejects
#define mapper_ever_rejects(range) true

#include "fours.cl"

// The range is `common`, unless `bounds_differ`.
__kernel void rng_rejection(__global uint *restrict out, __global const uint2 *restrict bounds,
                            const uint bounds_differ, const uint2 common, const ulong seed,
                            const ulong subsequence, const ulong offset, const uint threads,
                            const uint draws, const uint longer)
{
    const uint thread = (uint)get_global_id(0);
    if (thread >= threads) {
        return;
    }
    const uint2 own = bounds_differ ? bounds[thread] : common;
    hk_philox source = {seed, offset / 4, subsequence + thread};
    draw_all(out, threads, draws, longer, thread, &source, (uint)offset % 4,
             hk_range_of(own.x, own.y));
}
