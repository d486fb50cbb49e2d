// One bin: a plain sum, with an atomic for each group. `keys` is null where none is padding.
// Example defines: F32 GROUP=256
#ifndef FIXED

#include "items.cl"

#define REDUCED_QUADS (2u * BATCH)

static inline sum_type sum_of_quad(__global const uint *keys, __global const value_type *values,
                                   const uint at)
{
    const uint4 key = keys != 0 ? load_words(keys + at, false) : make_uint4(0u, 0u, 0u, 0u);
    value_type value[4] = {1, 1, 1, 1};
    if (has_values(values)) {
        load_four_values(value, values + at, false);
    }
    return ((key.x == 0 ? value[0] : 0) + (key.y == 0 ? value[1] : 0)) +
           ((key.z == 0 ? value[2] : 0) + (key.w == 0 ? value[3] : 0));
}

static inline sum_type sum_of_lanes(const subgroup sg, sum_type sum)
{
    UNROLLED
    for (uint step = SUBGROUP_SIZE / 2; step != 0; step /= 2) {
        sum += shuffle_sum(sg, sum, subgroup_lane() ^ step);
    }
    return sum;
}

__kernel GROUP_SIZE_IS(GROUP) void scatter_reduced(__global const uint *restrict keys,
                                                   __global const value_type *restrict values,
                                                   const uint count, __global sum_type *sums)
{
    SUBGROUP_DECLARE(sg, GROUP);
    __local sum_type partial[GROUP / SUBGROUP_SIZE];
    const uint stride = 4 * (uint)get_global_size(0);
    const uint whole = count & ~3u;
    const uint last = whole + (uint)get_global_id(0);
    sum_type sum = last < count && (keys == 0 || keys[last] == 0) ? value_at(values, last) : 0;
    uint at = 4 * (uint)get_global_id(0);
    for (; at + (REDUCED_QUADS - 1) * stride < whole; at += REDUCED_QUADS * stride) {
        UNROLLED
        for (uint q = 0; q < REDUCED_QUADS; q++) {
            sum += sum_of_quad(keys, values, at + q * stride);
        }
    }
    for (; at < whole; at += stride) {
        sum += sum_of_quad(keys, values, at);
    }
    sum = sum_of_lanes(sg, sum);
    if (subgroup_lane() == 0) {
        partial[subgroup_index()] = sum;
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    sum = sum_of_lanes(sg, subgroup_lane() < GROUP / SUBGROUP_SIZE ? partial[subgroup_lane()] : 0);
    if (get_local_id(0) == 0) {
        flush_sum(sums, 0, sum);
    }
}

#endif
