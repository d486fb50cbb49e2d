// Rows with few products: list them, sort them by column, and sum each column's neighbours.
// Unlike a hash table this needs almost no atomics, and few of its accesses collide in a bank.
//
// Example defines: REAL=float TEAM=64 TEAMS=1 RESIDENT=1

#include "team.cl"

#include "add.cl"
#include "bitonic.cl"
#include "walk.cl"

// A key is the column within the row's window, above the product's place in the list.
static inline uint key_column(const uint key)
{
    return key >> SORT_PLACE_BITS;
}

static inline uint key_place(const uint key)
{
    return key & ((1U << SORT_PLACE_BITS) - 1);
}

static inline void list_products(const team us, const operands in, const uint first_column,
                                 LOCAL uint *keys, LOCAL REAL *products)
{
    uint listed = 0;
    for (uint base = in.begin; base < in.end; base += TEAM) {
        const uint entry = base + team_rank();
        const REAL factor = factor_of(in, entry);
        walk w = walk_begin(us, named_row(in, entry), factor, true);
        while (walk_continues(&w)) {
            const uint first_place = listed + w.at + subgroup_lane();
            batch next;
            walk_batch(us, in, &w, true, &next);
#pragma unroll
            for (uint i = 0; i < BATCH; i++) {
                const uint place = first_place + i * SUBGROUP_SIZE;
                if (next.columns[i] != NONE) {
                    keys[place] = (next.columns[i] - first_column) << SORT_PLACE_BITS | place;
                    products[place] = batch_product(us, &next, i);
                }
            }
        }
        listed += w.total;
    }
    team_sync(us);
}

// Each work item sums a stretch of the sorted products. It stores the columns that end in its
// stretch, and then adds what it has of one that goes on.
static inline void sum_columns(const team us, LOCAL const uint *keys, LOCAL const REAL *products,
                               const uint total, LOCAL uint *columns, LOCAL REAL *sums)
{
    // An odd stride keeps the lanes in different banks.
    const uint each = (total + TEAM - 1) / TEAM | 1U;
    const uint begin = min(total, team_rank() * each);
    const uint end = min(total, begin + each);
    uint lasts = 0;
    uint column = begin < total ? key_column(keys[begin]) : NONE;
#pragma unroll 1
    for (uint i = begin; i < end; i++) {
        const uint next = i + 1 < total ? key_column(keys[i + 1]) : NONE;
        lasts |= (next != column ? 1U : 0U) << (i - begin);
        column = next;
    }
    uint count;
    uint slot = team_scan(us, popcount(lasts), &count);
    REAL sum = 0;
#pragma unroll 1
    for (uint i = begin; i < end; i++, lasts >>= 1) {
        const uint key = keys[i];
        sum += products[key_place(key)];
        if (lasts & 1U) {
            columns[slot] = key_column(key);
            sums[slot++] = sum;
            sum = 0;
        }
    }
    team_sync(us);
    if (sum != 0) {
        local_add(sums + slot, sum);
    }
    team_sync(us);
}

__kernel GROUP_SIZE_AND_COUNT(GROUP, RESIDENT) void compute_sort(JOB_PARAMETERS)
{
    TEAM_BEGIN;
    const row_summary summary = summaries[summary_index(by_entry, row, in.begin)];
    const uint first_column = summary.first_word * WORD_BITS;
    const range out = row_range(c_starts, row);
    const uint count = out.end - out.begin;
    LOCAL uint *keys = team_space(us);
    LOCAL REAL *products = (LOCAL REAL *)(keys + room.slots);
    LOCAL REAL *sums = products + room.slots;
    LOCAL uint *columns = (LOCAL uint *)(sums + room.columns);

    list_products(us, in, first_column, keys, products);
    team_sort(us, keys, summary.products);
    const bool distinct = count == summary.products;
    if (!distinct) {
        sum_columns(us, keys, products, summary.products, columns, sums);
    }
#pragma unroll 1
    for (uint i = team_rank(); i < count; i += TEAM) {
        c_columns[out.begin + i] = first_column + (distinct ? key_column(keys[i]) : columns[i]);
        c_values[out.begin + i] = distinct ? products[key_place(keys[i])] : sums[i];
    }
}
