// One launch with next to no set-up, for items too few to pay for a sample of the keys. A group
// whose keys repeat sums them in a table in local memory. If that is hashed, its first item with
// some key goes straight to its bin, and the later ones meet in the slot.
//
// Example defines: F32
#include "items.cl"

#define BATCH_ITEMS 4u
#define FEW_SLOTS 128u
// With fewer runs than this in a subgroup, summing them is faster than an atomic for each item.
#define FEW_RUNS_OF_LANES 8u

typedef struct merge_table {
    LOCAL sum_type *sums;
    LOCAL uint *owners;
    uint slots;
    uint bits; // of the hash, or 0 where each bin has its own slot
} merge_table;

#ifdef HX_SUBGROUPS

// Leaves the sum of each run in its first lane, and no key in the others.
static inline void sum_runs(const subgroup sg, const uint starts, uint *key, sum_type *term)
{
    const uint lane = subgroup_lane();
    const uint later = lowest_bit(starts >> lane >> 1 | 0x80000000u >> lane);
    UNROLLED
    for (uint step = 1; step < SUBGROUP_SIZE; step *= 2) {
        const sum_type rest = shuffle_sum(sg, *term, lane + step);
        *term += step <= later ? rest : 0;
    }
    *key = starts >> lane & 1u ? *key : SCATTER_NO_KEY;
}

#endif

#if defined(HX_SUBGROUPS) && defined(SUM_BITS)

// Lanes with one slot would take turns at the compare-and-swap, so they first sum their terms.
// Finding them takes a step for each slot, so with many slots only those do that have lost a turn.
static inline void add_to_slot(const merge_table table, const uint slot, sum_type term, bool due)
{
    SUBGROUP_DECLARE(sg, SUBGROUP_SIZE);
    if (due && table.slots > FEW_SLOTS) {
        volatile LOCAL SUM_BITS *word = (volatile LOCAL SUM_BITS *)(table.sums + slot);
        const SUM_BITS seen = peek_bits(word);
        due = swap_in_sum(word, seen, term) != seen;
    }
    if (popcount(subgroup_ballot(sg, due)) > 2) {
        term = sum_of_equal_keys(sg, due ? slot : SCATTER_NO_KEY, due ? term : 0);
    }
    if (due && term != 0) {
        local_add(table.sums + slot, term);
    }
}

#else

static inline void add_to_slot(const merge_table table, const uint slot, const sum_type term,
                               const bool due)
{
    if (due) {
        local_add(table.sums + slot, term);
    }
}

#endif

static inline void merge_item(const merge_table table, __global sum_type *sums, uint key,
                              sum_type term)
{
#ifdef HX_SUBGROUPS
    SUBGROUP_DECLARE(sg, SUBGROUP_SIZE);
    const uint before = subgroup_shuffle(sg, key, subgroup_lane() - 1);
    const uint starts = subgroup_ballot(sg, key != before) | 1u;
    const bool ascends = subgroup_ballot(sg, key < before) <= 1u;
    if (popcount(starts) < FEW_RUNS_OF_LANES) {
        sum_runs(sg, starts, &key, &term);
    }
    // Ascending keys do not come back, and their atomics travel together.
    if (ascends && starts != 1u && (table.bits != 0 || starts != ~0u)) {
        if (key != SCATTER_NO_KEY) {
            global_add(sums + key, term);
        }
        return;
    }
#endif
    uint slot = key;
    bool due = key != SCATTER_NO_KEY;
    if (table.bits != 0) {
        slot = scatter_slot(key, table.bits);
        if (due && atomic_cmpxchg(table.owners + slot, SCATTER_NO_KEY, key) != key) {
            global_add(sums + key, term);
            due = false;
        }
    }
    add_to_slot(table, slot, term, due);
}

// Whether it is worth setting up the table: at least `least` of the group's keys equal one of two
// others, far enough off not to be in a short run. It holds a barrier.
static inline bool keys_repeat(const uint key, const uint least)
{
#ifdef HX_PTX
    SUBGROUP_DECLARE(sg, SUBGROUP_SIZE);
    const uint near = subgroup_shuffle(sg, key, (uint)get_local_id(0) + 12);
    const uint far = subgroup_shuffle(sg, key, (uint)get_local_id(0) + 15);
    uint repeats;
    __asm__ volatile("{ .reg .pred p; setp.ne.u32 p, %1, 0; bar.red.popc.u32 %0, 0, p; }"
                     : "=r"(repeats)
                     : "r"((uint)((key == near || key == far) && key != SCATTER_NO_KEY)));
    return repeats >= least;
#else
    return true;
#endif
}

// A work item loads `batch` items at a time. Only with BATCH_ITEMS does it load more than once.
static inline void merge_items(const scatter_merging shape, const uint batch, LOCAL_BLOCK block,
                               ITEM_PARAMETERS)
{
    LOCAL sum_type *memory = local_block(sum_type, block);
    const merge_table table = {memory, (LOCAL uint *)(memory + shape.slots), shape.slots,
                               shape.bits};
    const uint id = get_local_id(0);
    const uint size = get_local_size(0);
    const uint begin = (uint)get_group_id(0) * shape.share;
    const uint end = !uses_word(plan, count, word) ? 0u
                     : batch < BATCH_ITEMS         ? count
                                                   : min(begin + shape.share, count);
    const scale by = scale_of(plan, count, word);
    uint first = begin;
    do {
        uint key[BATCH_ITEMS];
        sum_type term[BATCH_ITEMS];
        UNROLLED
        for (uint i = 0; i < batch; i++) {
            const uint at = first + i * size + id;
            key[i] = at < end ? keys[at] : SCATTER_NO_KEY;
            term[i] = to_sum(
                in_scale_of_bin(at < end ? value_at(values, at) : 0, key[i], plan, count, heights),
                by);
        }
        // The limit is 0 or above every key. With a plain branch, or a constant, the compiler moves
        // these adds to the end of the code, where they miss the instruction cache.
        const uint limit = batch == BATCH_ITEMS || keys_repeat(key[0], shape.least_repeats)
                               ? 0u
                               : shape.count | 0x80000000u;
        UNROLLED
        for (uint i = 0; i < batch; i++) {
            if (key[i] < limit) {
                global_add(sums + key[i], term[i]);
            }
        }
        if (limit != 0) {
            return;
        }
        if (first == begin) {
            ROLLED
            for (uint slot = id; slot < table.slots; slot += size) {
                table.sums[slot] = 0;
                if (table.bits != 0) {
                    table.owners[slot] = SCATTER_NO_KEY;
                }
            }
            barrier(CLK_LOCAL_MEM_FENCE);
        }
        UNROLLED
        for (uint i = 0; i < batch; i++) {
            merge_item(table, sums, key[i], term[i]);
        }
        first += batch * size;
    } while (batch == BATCH_ITEMS && first < end);
    barrier(CLK_LOCAL_MEM_FENCE);
    ROLLED
    for (uint slot = id; slot < table.slots; slot += size) {
        flush_sum(sums, table.bits != 0 ? table.owners[slot] : slot, table.sums[slot]);
    }
}

// Each argument costs the host time, so these take only those that they use.
#ifdef FIXED
#define FIXED_PARAMETERS                                                                           \
    , __global const scatter_plan *plan, __global const uint *restrict heights, const uint word
#define FIXED_ARGUMENTS plan, heights, word
#else
#define FIXED_PARAMETERS
#define FIXED_ARGUMENTS 0, 0, 0
#endif

// One item for each work item has the shortest code, which is most of the time of a small launch.
#define MERGED_KERNEL(name, batch)                                                                 \
    __kernel void name(const scatter_merging shape, __global const uint *restrict keys,            \
                       __global const value_type *restrict values, __global sum_type *sums,        \
                       LOCAL_BLOCK memory FIXED_PARAMETERS)                                        \
    {                                                                                              \
        merge_items(shape, batch, memory, keys, values, shape.count, sums, FIXED_ARGUMENTS);       \
    }

MERGED_KERNEL(scatter_merged_one, 1u)
MERGED_KERNEL(scatter_merged_two, 2u)
MERGED_KERNEL(scatter_merged_many, BATCH_ITEMS)
