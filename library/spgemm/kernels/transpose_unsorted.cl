// A transposition that leaves each row in any order, and so needs no sort.
//
// Column c is counted in starts[c + 1], so that after a scan that is its start, and after its
// entries are placed, the start of the next. A group first gathers a batch's entries by column, so
// that neighbouring rows share their atomics on global memory and their stores coalesce.
//
// Example defines: REAL=float GROUP=256 EACH=8

#include "search.cl"

#define NONE 0xffffffffU
#define BATCH (GROUP * EACH)

// Each slot serves the first column that asks for it.
typedef struct tally {
    LOCAL uint *columns;
    LOCAL uint *counts;
} tally;

// Loads a batch. Gives each entry's rank in its slot, or NONE if another column has that.
static inline __attribute__((always_inline)) void tally_batch(const tally slots,
                                                              __global const uint *columns,
                                                              const uint first, const uint end,
                                                              uint own[EACH], uint ranks[EACH])
{
#pragma unroll
    for (uint i = 0; i < EACH; i++) {
        const uint at = i * GROUP + (uint)get_local_id(0);
        own[i] = first + at < end ? columns[first + at] : NONE;
        slots.columns[at] = NONE;
        slots.counts[at] = 0;
    }
    barrier(CLK_LOCAL_MEM_FENCE);
#pragma unroll
    for (uint i = 0; i < EACH; i++) {
        const uint seen =
            own[i] != NONE ? atomic_cmpxchg(slots.columns + own[i] % BATCH, NONE, own[i]) : 0U;
        ranks[i] =
            seen == NONE || seen == own[i] ? atomic_inc(slots.counts + own[i] % BATCH) : NONE;
    }
    barrier(CLK_LOCAL_MEM_FENCE);
}

__kernel GROUP_SIZE_IS(GROUP) void count_columns(const uint entries,
                                                 __global const uint *restrict columns,
                                                 __global uint *to_starts)
{
    __local uint slot_columns[BATCH];
    __local uint slot_counts[BATCH];
    const tally slots = {slot_columns, slot_counts};
    uint own[EACH];
    uint ranks[EACH];
    tally_batch(slots, columns, (uint)get_group_id(0) * BATCH, entries, own, ranks);
#pragma unroll
    for (uint i = 0; i < EACH; i++) {
        const uint slot = i * GROUP + (uint)get_local_id(0);
        if (slot_counts[slot] != 0) {
            atomic_add(to_starts + slot_columns[slot] + 1, slot_counts[slot]);
        }
        if (own[i] != NONE && ranks[i] == NONE) {
            atomic_inc(to_starts + own[i] + 1);
        }
    }
}

// A group takes `span` rows, at most half a batch.
__kernel GROUP_SIZE_IS(GROUP) void expand_columns(
    const uint rows, const uint span, __global const uint *restrict starts,
    __global const uint *restrict columns, __global const REAL *restrict values,
    __global uint *to_starts, __global uint *restrict to_columns, __global REAL *restrict to_values)
{
    SUBGROUP_DECLARE(sg, GROUP);
    __local uint slot_columns[BATCH]; // then each slot's place in the transpose
    __local uint slot_counts[BATCH];  // then its place in the batch
    __local uint own_starts[BATCH / 2];
    __local uint sums[GROUP / SUBGROUP_SIZE];
    const tally slots = {slot_columns, slot_counts};
    const uint rank = (uint)get_local_id(0);
    const uint first_row = (uint)get_group_id(0) * span;
    const uint count = min(span, rows - first_row);
    for (uint row = rank; row < count; row += GROUP) {
        own_starts[row] = starts[first_row + row];
    }
    const uint end = starts[first_row + count];
    uint first = starts[first_row];
    do {
        uint own[EACH];
        uint ranks[EACH];
        tally_batch(slots, columns, first, end, own, ranks);
        REAL moved[EACH];
        uint bases[EACH];
        uint places[EACH];
        uint sum = 0;
#pragma unroll
        for (uint i = 0; i < EACH; i++) {
            const uint slot = i * GROUP + rank;
            bases[i] = slot_counts[slot] != 0
                           ? atomic_add(to_starts + slot_columns[slot] + 1, slot_counts[slot])
                           : 0U;
            const bool alone = own[i] != NONE && ranks[i] == NONE;
            places[i] = alone ? atomic_inc(to_starts + own[i] + 1) : 0U;
            sum += slot_counts[slot] + (alone ? 1U : 0U);
        }
        uint total;
        uint before = group_scan_before(sg, sums, sum, &total);
#pragma unroll
        for (uint i = 0; i < EACH; i++) {
            const uint taken = slot_counts[i * GROUP + rank];
            slot_counts[i * GROUP + rank] = before;
            slot_columns[i * GROUP + rank] = bases[i];
            before += taken;
        }
        barrier(CLK_LOCAL_MEM_FENCE);
#pragma unroll
        for (uint i = 0; i < EACH; i++) {
            if (ranks[i] != NONE) {
                places[i] = slot_columns[own[i] % BATCH] + ranks[i];
                ranks[i] += slot_counts[own[i] % BATCH];
            } else if (own[i] != NONE) {
                ranks[i] = before++;
            }
        }
        barrier(CLK_LOCAL_MEM_FENCE);

        // The slots now hold the entries in order: each one's place, and its row and number.
#pragma unroll
        for (uint i = 0; i < EACH; i++) {
            if (own[i] != NONE) {
                const uint at = i * GROUP + rank;
                slot_columns[ranks[i]] = places[i];
                slot_counts[ranks[i]] = last_at_most(own_starts, count, first + at) * BATCH + at;
            }
        }
        barrier(CLK_LOCAL_MEM_FENCE);
#pragma unroll
        for (uint i = 0; i < EACH; i++) {
            const uint at = i * GROUP + rank;
            moved[i] = at < total ? values[first + slot_counts[at] % BATCH] : (REAL)0;
        }
#pragma unroll
        for (uint i = 0; i < EACH; i++) {
            const uint at = i * GROUP + rank;
            if (at < total) {
                to_columns[slot_columns[at]] = first_row + slot_counts[at] / BATCH;
                to_values[slot_columns[at]] = moved[i];
            }
        }
        first += BATCH;
    } while (first < end);
}
