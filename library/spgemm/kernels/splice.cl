// Rows that are mostly one long row of B, as beside a circuit's rail or a graph's hub. That row is
// sorted already, so it is copied, and only the other products are hashed, sorted and spliced in.
//
// Example defines: REAL=float TEAM=64 TEAMS=1 RESIDENT=1

#include "team.cl"

#include "add.cl"
#include "bitonic.cl"
#include "search.cl"
#include "walk.cl"

#include "table.cl"

// The entries of the long row that a work item has in flight.
#define COPY_BATCH 4U

__kernel GROUP_SIZE_AND_COUNT(GROUP, RESIDENT) void count_splice(JOB_PARAMETERS)
{
    __local uint long_entries[TEAMS];
    TEAM_BEGIN;
    const uint products = summaries[summary_index(by_entry, row, in.begin)].products;
    const table rest = table_open(us, SPLICE_REST(kinds[row] - KIND_LONG), room.slots);
    LOCAL uint *keys = rest.keys + room.slots;
    insert_products(us, in, rest, false, products / 2, long_entries + team_in_group());
    team_sync(us);
    const uint count = list_keys(us, rest, keys);
    // NOLINTNEXTLINE(*.CallAndMessage): another work item may have written it.
    const range copied = named_row(in, long_entries[team_in_group()]);
    uint added = 0;
    for (uint i = team_rank(); i < count; i += TEAM) {
        const uint at = lower_bound(b_columns, copied.begin, copied.end - 1, keys[i]);
        added += b_columns[at] != keys[i] ? 1U : 0U;
    }
    added = team_sum(us, added);
    if (team_rank() == 0) {
        c_starts[row] = copied.end - copied.begin + added;
    }
}

// The other products, by column. Both lists have one more element, for the end.
typedef struct splice {
    table rest;
    LOCAL uint *sorted;
    LOCAL uint *added; // before each: the columns that the long row lacks
    uint count;
    range copied;
    __global uint *c_columns; // of this row
    __global REAL *c_values;
} splice;

static inline void store_added(const team us, const operands in, const splice row)
{
    uint added = 0;
    uint base = 0;
    do {
        const uint i = base + team_rank();
        const uint column = i < row.count ? row.sorted[i] : NONE;
        const uint at = column != NONE
                            ? lower_bound(in.b_columns, row.copied.begin, row.copied.end, column)
                            : 0U;
        const bool lacked = column != NONE && (at == row.copied.end || in.b_columns[at] != column);
        uint total;
        const uint before = added + team_scan(us, lacked ? 1U : 0U, &total);
        if (i <= row.count) {
            row.sorted[i] = column;
            row.added[i] = before;
        }
        if (lacked) {
            row.c_columns[at - row.copied.begin + before] = column;
            row.c_values[at - row.copied.begin + before] =
                row.rest.sums[table_find(row.rest, column)];
        }
        added += total;
        base += TEAM;
        team_sync(us);
    } while (base <= row.count);
}

static inline void store_copied(const operands in, const splice row, const REAL factor)
{
    const uint length = row.copied.end - row.copied.begin;
    uint next = 0; // the first of the others that is not before the column
#pragma unroll 1
    for (uint first = team_rank(); first < length; first += COPY_BATCH * TEAM) {
        uint columns[COPY_BATCH];
        REAL values[COPY_BATCH];
#pragma unroll
        for (uint i = 0; i < COPY_BATCH; i++) {
            const uint at = row.copied.begin + min(first + i * TEAM, length - 1);
            columns[i] = in.b_columns[at];
            values[i] = factor * in.b_values[at];
        }
#pragma unroll
        for (uint i = 0; i < COPY_BATCH; i++) {
            if (row.sorted[next] < columns[i]) {
                next++;
            }
            if (row.sorted[next] < columns[i]) {
                next += count_through(row.sorted + next, row.count - next, columns[i] - 1);
            }
            if (row.sorted[next] == columns[i]) {
                values[i] += row.rest.sums[table_find(row.rest, columns[i])];
            }
            if (first + i * TEAM < length) {
                row.c_columns[first + i * TEAM + row.added[next]] = columns[i];
                row.c_values[first + i * TEAM + row.added[next]] = values[i];
            }
        }
    }
}

__kernel GROUP_SIZE_AND_COUNT(GROUP, RESIDENT) void compute_splice(JOB_PARAMETERS)
{
    __local uint long_entries[TEAMS];
    TEAM_BEGIN;
    const uint products = summaries[summary_index(by_entry, row, in.begin)].products;
    splice made;
    made.rest =
        table_open(us, SPLICE_REST(kinds[original_row(kinds, row)] - KIND_LONG), room.slots);
    made.sorted = (LOCAL uint *)(made.rest.sums + room.slots);
    made.added = made.sorted + room.columns;
    made.c_columns = c_columns + c_starts[row];
    made.c_values = c_values + c_starts[row];
    team_clear_sums(made.rest.sums, made.rest.slots);
    insert_products(us, in, made.rest, true, products / 2, long_entries + team_in_group());
    team_sync(us);
    made.count = list_keys(us, made.rest, made.sorted);
    team_sort(us, made.sorted, made.count);
    const uint entry = long_entries[team_in_group()];
    made.copied = named_row(in, entry);
    store_added(us, in, made);
    store_copied(in, made, a_values[entry]);
}
