// Right: draws with the library's device functions.

#include "library/include/harness/rng.h"

kernel void rng(global const uint2 *bounds, global uint *out, uint bounds_step, uint n,
                uint threads, ulong seed, ulong subsequence)
{
    const uint t = get_global_id(0);
    const uint packed = n / threads / 4 * 4;
    hk_random random = hk_random_open(seed, subsequence + t, 0);
    for (ulong k = 0; t < threads && k * threads + t < n; k++) {
        const uint2 own = bounds[t * bounds_step];
        out[k < packed ? 4 * threads * (k / 4) + 4 * t + k % 4 : k * threads + t] =
            hk_random_between(&random, own.x, own.y);
    }
}
