// cuRAND's device API for draw.cl, on CUDA only. CURAND_STATE is the type of its state, and
// STATE_BYTES the room that the host gives each one: 0 for Philox, which starts in registers.

#ifdef HX_CUDA

#include "seeding.h"

// cuRAND's headers bring their own.
#undef UINT_MAX
#undef LONG_MAX
#undef ULONG_MAX
#include <curand_kernel.h>

typedef CURAND_STATE stream;

#if STATE_BYTES == 0

static inline uint stream_open(stream *source, const stream *, const uint, const rng_origin origin)
{
    curand_init(origin.seed, origin.subsequence, origin.offset, source);
    return 0;
}

static inline void stream_next4(stream *source, uint words[4])
{
    const uint4 block = curand4(source);
    words[0] = block.x;
    words[1] = block.y;
    words[2] = block.z;
    words[3] = block.w;
}

#else

static_assert(sizeof(stream) <= STATE_BYTES, "cuRAND's state has grown");

extern "C" __global__ void rng_set_up(stream *states, const uint count, const ulong seed,
                                      const ulong subsequence, const ulong offset,
                                      const rng_team team, const void *)
{
    const uint thread = (uint)get_global_id(0);
    if (thread < count) {
        const rng_origin origin = rng_thread_origin({seed, subsequence, offset}, team, thread);
        stream state;
        curand_init(origin.seed, origin.subsequence, origin.offset, &state);
        states[thread] = state;
    }
}

static inline uint stream_open(stream *source, const stream *states, const uint thread,
                               const rng_origin)
{
    *source = states[thread];
    return 0;
}

static inline void stream_next4(stream *source, uint words[4])
{
#pragma unroll
    for (uint i = 0; i < 4; i++) {
        words[i] = curand(source);
    }
}

#endif
#endif
