// Each group sums into bins of its own in local memory, and adds them to the result at the end.
// Example defines: F32 GROUP=256
#include "hot.cl"

// Adds the items that fall in this group's bins.
static inline void add_quad(LOCAL sum_type *copy, const uint copy_bits, const uint first_bin,
                            const uint width, const quad *items, const scale by)
{
    four_adds adds;
    UNROLLED
    for (uint i = 0; i < 4; i++) {
        const uint bin = items->key[i] - first_bin;
        adds.at[i] = bin << copy_bits;
        adds.term[i] = to_sum(items->value[i], by);
        adds.due[i] = bin < width;
    }
    // Few bins make equal neighbours common.
    if (copy_bits > 0) {
        UNROLLED
        for (uint i = 1; i < 4; i++) {
            if (items->key[i] == items->key[i - 1]) {
                adds.term[i] += adds.term[i - 1];
                adds.due[i - 1] = false;
            }
        }
    }
    make_local_adds(copy, &adds);
}

static inline void add_uncovered(__global sum_type *sums, const uint covered, const quad *items,
                                 const scale by)
{
    UNROLLED
    for (uint i = 0; i < 4; i++) {
        if (items->key[i] >= covered && items->key[i] != SCATTER_NO_KEY) {
            global_add(sums + items->key[i], to_sum(items->value[i], by));
        }
    }
}

// Few bins are kept in 2^copy_bits copies, side by side, so that lanes meet in neither a bin nor a
// bank. Many bins are cut into slices: neighbouring groups then read the same items, all but one of
// them from the cache, and each keeps those of its slice. They take turns to add the items that
// no slice covers to global memory.
__kernel GROUP_SIZE_IS(GROUP) void scatter_private(ITEM_PARAMETERS, const uint bins,
                                                   const uint slices, const uint slice_bins,
                                                   const uint copy_bits, TABLE_PARAMETER)
{
    __local sum_type hot_totals[SCATTER_HOT_KEYS];
    follow_earlier();
    let_next_start();
    if (plan->route != SCATTER_PRIVATE || !uses_word(plan, count, word)) {
        return;
    }
    TABLE_DECLARE(sum_type, table);
    const uint id = get_local_id(0);
    const uint slice = (uint)get_group_id(0) % slices;
    const uint reader = (uint)get_group_id(0) / slices;
    const uint first_bin = slice * slice_bins;
    const uint width = min(slice_bins, bins - first_bin);
    const scale by = scale_of(plan, count, word);
    hot_keys hot;
    hot_start(&hot, hot_totals, plan);
    for (uint i = id; i < width << copy_bits; i += GROUP) {
        table[i] = 0;
    }
    barrier(CLK_LOCAL_MEM_FENCE);

    LOCAL sum_type *copy = table + (id & ((1u << copy_bits) - 1));
    const uint tile = 4 * BATCH * GROUP;
    const uint step = (uint)get_num_groups(0) / slices * tile;
    const uint covered = slices * slice_bins;
    uint turn = slice;
    for (uint first = reader * tile + 4 * id; first < count; first += step) {
        LOAD_QUADS(items, BATCH, first, 4 * GROUP, false);
        UNROLLED
        for (uint q = 0; q < BATCH; q++) {
            if (hot_any(&hot)) {
                hot_take(&hot, &items[q], by);
            }
            add_quad(copy, copy_bits, first_bin, width, &items[q], by);
            if (covered < bins && turn == 0) {
                add_uncovered(sums, covered, &items[q], by);
            }
        }
        turn = turn > 0 ? turn - 1 : slices - 1;
    }
    hot_finish(&hot, hot_totals, sums, plan, slice == 0);

    for (uint bits = copy_bits; bits-- > 0;) {
        for (uint i = id; i < width << bits; i += GROUP) {
            const uint at = (i >> bits << copy_bits) + (i & ((1u << bits) - 1));
            table[at] += table[at + (1u << bits)];
        }
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    for (uint bin = id; bin < width; bin += GROUP) {
        flush_sum(sums, first_bin + bin, table[bin << copy_bits]);
    }
}
