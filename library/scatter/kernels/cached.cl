// Common keys are summed in registers and local memory, and the rest by global atomics.
// Example defines: F32 GROUP=256
#include "hot.cl"

// Marks a slot's key as its latest visitor rather than its owner. SCATTER_NO_KEY has this bit too.
#define VISITOR 0x80000000u

// The multiplier differs by group, so that no two common keys collide everywhere.
static inline uint slot_for(const uint key, const uint multiplier, const uint slots)
{
    const uint mixed = key * multiplier;
    return mul_hi((mixed ^ (mixed >> 15)) * 0x9e3779b1u, slots);
}

// Whether `key` owns the slot, whose word was `seen`. A key that visits a free slot twice running
// keeps it, which rare keys seldom do.
static inline bool claim(volatile LOCAL uint *word, const uint seen, const uint key)
{
    if (!(seen & VISITOR)) {
        return seen == key;
    }
    const uint wanted = seen == (key | VISITOR) ? key : key | VISITOR;
    const uint found = atomic_cmpxchg(word, seen, wanted);
    return (found == seen ? wanted : found) == key;
}

static inline void add_through_cache(LOCAL sum_type *table, volatile LOCAL uint *owners,
                                     const uint slots, __global sum_type *sums,
                                     const uint first_bin, const uint window_bins,
                                     const quad *items, const scale by)
{
    const uint multiplier = scatter_hash((uint)get_group_id(0) + 1u) | 1u;
    four_adds adds;
    bool inside[4];
    uint seen[4];
    UNROLLED
    for (uint i = 0; i < 4; i++) {
        adds.at[i] = slot_for(items->key[i], multiplier, slots);
        inside[i] = items->key[i] - first_bin < window_bins;
        seen[i] = inside[i] ? peek(owners + adds.at[i]) : 0u;
    }
    UNROLLED
    for (uint i = 0; i < 4; i++) {
        const uint key = items->key[i];
        adds.term[i] = to_sum(items->value[i], by);
        adds.due[i] = inside[i] && claim(owners + adds.at[i], seen[i], key);
        if (inside[i] && !adds.due[i]) {
            global_add(sums + key, adds.term[i]);
        }
    }
    make_local_adds(table, &adds);
}

// Global atomics are fast only on sums that are in the last-level cache. So many bins are cut into
// windows, and for one window after another `readers` groups read all the items and keep its own.
// The table holds a sum and a key for each slot.
__kernel GROUP_SIZE_IS(GROUP) void scatter_cached(ITEM_PARAMETERS, const uint window_bins,
                                                  const uint readers, const uint slots,
                                                  TABLE_PARAMETER)
{
    __local sum_type hot_totals[SCATTER_HOT_KEYS];
    follow_earlier();
    let_next_start();
    if (plan->route != SCATTER_CACHED || !uses_word(plan, count, word)) {
        return;
    }
    TABLE_DECLARE(sum_type, table);
    LOCAL uint *owners = (LOCAL uint *)(table + slots);
    const uint id = get_local_id(0);
    const uint first_bin = (uint)get_group_id(0) / readers * window_bins;
    const scale by = scale_of(plan, count, word);
    hot_keys hot;
    hot_start(&hot, hot_totals, plan);
    for (uint slot = id; slot < slots; slot += GROUP) {
        table[slot] = 0;
        owners[slot] = SCATTER_NO_KEY;
    }
    barrier(CLK_LOCAL_MEM_FENCE);

    const uint tile = 4 * BATCH * GROUP;
    for (uint first = (uint)get_group_id(0) % readers * tile + 4 * id; first < count;
         first += readers * tile) {
        LOAD_QUADS(items, BATCH, first, 4 * GROUP, true);
        UNROLLED
        for (uint q = 0; q < BATCH; q++) {
            if (hot_any(&hot)) {
                hot_take(&hot, &items[q], by);
            }
            add_through_cache(table, owners, slots, sums, first_bin, window_bins, &items[q], by);
        }
    }
    hot_finish(&hot, hot_totals, sums, plan, first_bin == 0);
    for (uint slot = id; slot < slots; slot += GROUP) {
        flush_sum(sums, owners[slot], table[slot]);
    }
}
