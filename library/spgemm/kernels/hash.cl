// Rows with few products for their window: a hash table in local memory, then a sort of its keys.
//
// Example defines: REAL=float TEAM=64 TEAMS=1 RESIDENT=1

#include "team.cl"

#include "add.cl"
#include "bitonic.cl"
#include "walk.cl"

#include "table.cl"

__kernel GROUP_SIZE_AND_COUNT(GROUP, RESIDENT) void count_hash(JOB_PARAMETERS)
{
    TEAM_BEGIN;
    const uint products = summaries[summary_index(by_entry, row, in.begin)].products;
    const table columns = table_open(us, products, room.slots);
    const uint count = team_sum(us, insert_products(us, in, columns, false, NONE, 0));
    if (team_rank() == 0) {
        c_starts[row] = count;
    }
}

__kernel GROUP_SIZE_AND_COUNT(GROUP, RESIDENT) void compute_hash(JOB_PARAMETERS)
{
    TEAM_BEGIN;
    const uint start = c_starts[row];
    const uint count = c_starts[row + 1] - start;
    const table columns = table_open(us, count, room.slots);
    LOCAL uint *sorted = (LOCAL uint *)(columns.sums + room.slots);
    team_clear_sums(columns.sums, columns.slots);
    insert_products(us, in, columns, true, NONE, 0);
    team_sync(us);
    list_keys(us, columns, sorted);
    team_sort(us, sorted, count);
#pragma unroll 1
    for (uint i = team_rank(); i < count; i += TEAM) {
        const uint column = sorted[i];
        c_columns[start + i] = column;
        c_values[start + i] = columns.sums[table_find(columns, column)];
    }
}
