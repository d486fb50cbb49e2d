// One work item for each item, adding straight to global memory.
// Example defines: F32
#include "items.cl"

#ifndef FIXED

// The mistake: another work item can write between this one's read and its write.
__kernel void scatter_racy(ITEM_PARAMETERS)
{
    const size_t i = get_global_id(0);
    if (i < count) {
        sums[keys[i]] += values[i];
    }
}

__kernel void scatter_atomic(ITEM_PARAMETERS)
{
    const size_t i = get_global_id(0);
    if (i < count) {
        global_add(sums + keys[i], values[i]);
    }
}

static inline void cas_add(__global sum_type *address, const sum_type term)
{
#if defined(F32)
    cas_global_add_f32(address, term);
#elif defined(F64)
    cas_global_add_f64(address, term);
#else
    uint seen = 0;
    uint assumed;
    do {
        assumed = seen;
        seen = atomic_cmpxchg(address, assumed, assumed + term);
    } while (seen != assumed);
#endif
}

__kernel void scatter_cas(ITEM_PARAMETERS)
{
    const size_t i = get_global_id(0);
    if (i < count) {
        cas_add(sums + keys[i], values[i]);
    }
}

#endif

__kernel void scatter_subgroup(ITEM_PARAMETERS)
{
    SUBGROUP_DECLARE(sg, SUBGROUP_SIZE);
    const size_t i = get_global_id(0);
    const uint key = i < count ? keys[i] : SCATTER_NO_KEY;
    const value_type value = i < count ? in_scale_of_bin(values[i], key, plan, count, heights) : 0;
    const sum_type term =
        uses_word(plan, count, word) ? to_sum(value, scale_of(plan, count, word)) : 0;
    flush_sum(sums, key, sum_of_equal_keys(sg, key, term));
}
