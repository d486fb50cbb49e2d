// Work on the keys alone: validating and narrowing them.
// A key is the first of `key_words` words, which also holds for -1.
#include "plan.h"

// Lowers `first` to the first item whose key is not below `bins`, nor -1 where that is allowed.
__kernel void scatter_find_bad_key(__global const uint *restrict keys, const uint key_words,
                                   const uint count, const uint bins, const uint unpadded,
                                   __global uint *first)
{
    const size_t i = get_global_id(0);
    if (i < count) {
        const uint key = keys[i * key_words];
        const uint extension = key == SCATTER_NO_KEY ? key : 0u;
        if ((key >= bins && (unpadded || key != SCATTER_NO_KEY)) ||
            (key_words > 1 && keys[i * key_words + 1] != extension)) {
            atomic_min(first, (uint)i);
        }
    }
}

__kernel void scatter_narrow(__global const uint *restrict keys, const uint count,
                             __global uint *restrict narrow)
{
    const size_t i = get_global_id(0);
    if (i < count) {
        narrow[i] = keys[2 * i];
    }
}
