// Each thread draws in its own range from its own subsequence, by hk_uniform_next4.

#include "rng.cl"

// It gives finished values, so there is nothing left to map or to reject.
typedef struct stream {
    hk_philox philox;
    hk_range range;
} stream;
typedef uint mapper;

#define stream_next4(source, values) hk_uniform_next4(&(source)->philox, (source)->range, values)
#define mapper_value(by, value) (value)
#define mapper_rejects(by, value) never()
#define mapper_ever_rejects(by) never()

static inline bool never(void)
{
    return false;
}

#include "fours.cl"

// The range is `common`, unless `bounds_differ`.
__kernel void rng_auto(__global uint *restrict out, __global const uint2 *restrict bounds,
                       const uint bounds_differ, const uint2 common, const ulong seed,
                       const ulong subsequence, const ulong offset, const uint threads,
                       const uint draws, const uint longer)
{
    const uint thread = (uint)get_global_id(0);
    if (thread >= threads) {
        return;
    }
    const uint2 own = bounds_differ ? bounds[thread] : common;
    stream source = {{seed, offset / 4, subsequence + thread}, hk_range_of(own.x, own.y)};
    draw_all(out, threads, draws, longer, thread, &source, (uint)offset % 4, 0);
}
