// The commonest keys are summed in registers. A float add in local memory is a compare-and-swap
// loop, so one key with a tenth of the items would otherwise set the pace of the whole group.
#ifndef SCATTER_HOT_CL
#define SCATTER_HOT_CL

#include "items.cl"

typedef struct hot_keys {
    uint key[SCATTER_HOT_KEYS];
    sum_type sum[SCATTER_HOT_KEYS];
} hot_keys;

// `totals` has a sum for each hot key, and needs a barrier before hot_finish.
static inline void hot_start(hot_keys *hot, LOCAL sum_type *totals,
                             __global const scatter_plan *plan)
{
    UNROLLED
    for (uint h = 0; h < SCATTER_HOT_KEYS; h++) {
        hot->key[h] = plan->hot[h];
        hot->sum[h] = 0;
    }
    if (get_local_id(0) < SCATTER_HOT_KEYS) {
        totals[get_local_id(0)] = 0;
    }
}

static inline bool hot_any(const hot_keys *hot)
{
    return hot->key[0] != SCATTER_NO_KEY;
}

// Takes the items with hot keys out of the quad.
static inline void hot_take(hot_keys *hot, quad *items, const scale by)
{
    UNROLLED
    for (uint i = 0; i < 4; i++) {
        const sum_type term = to_sum(items->value[i], by);
        bool taken = false;
        UNROLLED
        for (uint h = 0; h < SCATTER_HOT_KEYS; h++) {
            if (items->key[i] == hot->key[h]) {
                hot->sum[h] += term;
                taken = true;
            }
        }
        items->key[i] = taken ? SCATTER_NO_KEY : items->key[i];
    }
}

// Adds the group's hot sums to their bins. Of the groups that read the same items, only one
// `reports`. It holds a barrier.
static inline void hot_finish(const hot_keys *hot, LOCAL sum_type *totals, __global sum_type *sums,
                              __global const scatter_plan *plan, const bool reports)
{
    UNROLLED
    for (uint h = 0; h < SCATTER_HOT_KEYS; h++) {
        if (!reports || hot->key[h] == SCATTER_NO_KEY) {
            continue;
        }
        sum_type sum = hot->sum[h];
#ifdef HX_SUBGROUPS
        SUBGROUP_DECLARE(sg, GROUP);
        for (uint step = 1; step < SUBGROUP_SIZE; step *= 2) {
            sum += shuffle_sum(sg, sum, subgroup_lane() ^ step);
        }
        sum = subgroup_lane() == 0 ? sum : 0;
#endif
        if (sum != 0) {
            local_add(totals + h, sum);
        }
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    if (get_local_id(0) < SCATTER_HOT_KEYS) {
        flush_sum(sums, plan->hot[get_local_id(0)], totals[get_local_id(0)]);
    }
}

#endif
