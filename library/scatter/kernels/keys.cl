// Work on the keys alone: validating them, narrowing them, and bringing equal ones together.
// A key is the first of `key_words` words, which also holds for -1.
#include "plan.h"

// Lowers `first` to the first item whose key is neither -1 nor below `bins`.
__kernel void scatter_find_bad_key(__global const uint *restrict keys, const uint key_words,
                                   const uint count, const uint bins, __global uint *first)
{
    const size_t i = get_global_id(0);
    if (i < count) {
        const uint key = keys[i * key_words];
        const uint extension = key == SCATTER_NO_KEY ? key : 0u;
        if ((key >= bins && key != SCATTER_NO_KEY) ||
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

// The next three are a counting sort that keeps no order. Padding counts as bin number `bins`.
__kernel void scatter_rank(__global const uint *restrict keys, const uint key_words,
                           const uint count, const uint bins, __global uint *counts,
                           __global uint *restrict ranks)
{
    const size_t i = get_global_id(0);
    const uint bin = i < count ? min(keys[i * key_words], bins) : SCATTER_NO_KEY;
#ifdef HX_SUBGROUPS
    // Equal keys in a subgroup share one atomic.
    SUBGROUP_DECLARE(sg, SCATTER_PLAIN_GROUP);
    const uint peers = subgroup_match(sg, bin);
    const uint before = popcount(peers & subgroup_lanes_before());
    const uint first = before == 0 && i < count ? atomic_add(counts + bin, popcount(peers)) : 0u;
    const uint rank = subgroup_shuffle(sg, first, lowest_bit(peers)) + before;
#else
    const uint rank = i < count ? atomic_inc(counts + bin) : 0u;
#endif
    if (i < count) {
        ranks[i] = rank;
    }
}

// Turns the counts into starts, four to a work item. The word after them counts what is given out.
__kernel GROUP_SIZE_IS(SCATTER_PLAIN_GROUP) void scatter_allot(__global uint4 *counts)
{
    __local uint group_items;
    __local uint group_start;
    const uint4 own = counts[get_global_id(0)];
    const uint items = own.x + own.y + own.z + own.w;
    if (get_local_id(0) == 0) {
        group_items = 0;
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    const uint before = atomic_add(&group_items, items);
    barrier(CLK_LOCAL_MEM_FENCE);
    if (get_local_id(0) == 0) {
        group_start = atomic_add((__global uint *)(counts + get_global_size(0)), group_items);
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    const uint start = group_start + before;
    if (items > 0) {
        counts[get_global_id(0)] =
            make_uint4(start, start + own.x, start + own.x + own.y, start + items - own.w);
    }
}

__kernel void scatter_place(__global const uint *restrict keys, const uint key_words,
                            const uint count, const uint bins, __global const uint *restrict starts,
                            __global const uint *restrict ranks,
                            __global uint *restrict grouped_keys, __global uint *restrict order)
{
    const size_t i = get_global_id(0);
    if (i < count) {
        const uint key = keys[i * key_words];
        const uint place = starts[min(key, bins)] + ranks[i];
        grouped_keys[place] = key;
        order[place] = (uint)i;
    }
}
