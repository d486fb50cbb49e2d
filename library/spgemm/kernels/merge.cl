// The shortest rows: one work item merges a row's few sorted rows of B, their heads in registers.
// The team here is only the group that writes its rows out together.
//
// Example defines: REAL=float TEAM=64 TEAMS=1 RESIDENT=1

#include "team.cl"

typedef struct ways {
    uint at[MERGE_WAYS];
    uint ends[MERGE_WAYS];
    uint heads[MERGE_WAYS]; // the column at `at`, or NONE
} ways;

static inline void load_head(ways *from, __global const uint *b_columns, const uint way)
{
    from->heads[way] = from->at[way] < from->ends[way] ? b_columns[from->at[way]] : NONE;
}

static inline void open_ways(ways *from, const uint begin, const uint end,
                             __global const uint *a_columns, __global const uint *b_starts,
                             __global const uint *b_columns)
{
    uint b_rows[MERGE_WAYS];
#pragma unroll
    for (uint way = 0; way < MERGE_WAYS; way++) {
        b_rows[way] = begin + way < end ? a_columns[begin + way] : NONE;
    }
#pragma unroll
    for (uint way = 0; way < MERGE_WAYS; way++) {
        const range none = {0, 0};
        const range named = b_rows[way] != NONE ? row_range(b_starts, b_rows[way]) : none;
        from->at[way] = named.begin;
        from->ends[way] = named.end;
    }
#pragma unroll
    for (uint way = 0; way < MERGE_WAYS; way++) {
        load_head(from, b_columns, way);
    }
}

static inline uint least_head(const ways *from)
{
    uint least = NONE;
#pragma unroll
    for (uint way = 0; way < MERGE_WAYS; way++) {
        least = min(least, from->heads[way]);
    }
    return least;
}

static inline void pass_column(ways *from, __global const uint *b_columns, const uint column)
{
#pragma unroll
    for (uint way = 0; way < MERGE_WAYS; way++) {
        if (from->heads[way] == column) {
            from->at[way]++;
            load_head(from, b_columns, way);
        }
    }
}

__kernel GROUP_SIZE_AND_COUNT(GROUP, RESIDENT) void count_merge(JOB_PARAMETERS)
{
    if (get_global_id(0) >= list_count) {
        return;
    }
    const uint row = list[list_first + get_global_id(0)];
    ways from;
    open_ways(&from, a_starts[row], a_starts[row + 1], a_columns, b_starts, b_columns);
    uint count = 0;
    for (uint column = least_head(&from); column != NONE; column = least_head(&from)) {
        pass_column(&from, b_columns, column);
        count++;
    }
    c_starts[row] = count;
}

// The rows are gathered in local memory, since stores straight to C would not coalesce.
__kernel GROUP_SIZE_AND_COUNT(GROUP, RESIDENT) void compute_merge(JOB_PARAMETERS)
{
    SUBGROUP_DECLARE(sg, GROUP);
    __local uint team_sums[2 * GROUP / SUBGROUP_SIZE];
    const team us = team_at(sg, team_sums, local_block(uchar, memory), room.bytes);
    LOCAL uint *columns = team_space(us);
    LOCAL REAL *sums = (LOCAL REAL *)(columns + room.slots);
    LOCAL uchar *owners = (LOCAL uchar *)(sums + room.slots);

    const bool listed = get_global_id(0) < list_count;
    const uint row = listed ? list[list_first + get_global_id(0)] : 0U;
    const uint begin = a_starts[row];
    const uint end = listed ? a_starts[row + 1] : begin;
    const uint start = c_starts[row];
    const uint count = listed ? c_starts[row + 1] - start : 0U;
    uint total;
    const uint first = team_scan(us, count, &total);
    us.shifts[team_rank()] = start - first;

    REAL factors[MERGE_WAYS];
#pragma unroll
    for (uint way = 0; way < MERGE_WAYS; way++) {
        factors[way] = begin + way < end ? a_values[begin + way] : (REAL)0;
    }
    ways from;
    open_ways(&from, begin, end, a_columns, b_starts, b_columns);
    for (uint slot = first; slot < first + count; slot++) {
        const uint column = least_head(&from);
        REAL values[MERGE_WAYS];
        bool hits[MERGE_WAYS];
#pragma unroll
        for (uint way = 0; way < MERGE_WAYS; way++) {
            hits[way] = from.heads[way] == column;
            values[way] = hits[way] ? b_values[from.at[way]] : (REAL)0;
        }
        pass_column(&from, b_columns, column);
        REAL sum = 0;
#pragma unroll
        for (uint way = 0; way < MERGE_WAYS; way++) {
            sum = hits[way] ? sum + factors[way] * values[way] : sum;
        }
        columns[slot] = column;
        sums[slot] = sum;
        owners[slot] = (uchar)team_rank();
    }
    team_sync(us);
    for (uint slot = team_rank(); slot < total; slot += TEAM) {
        const uint at = slot + us.shifts[owners[slot]];
        c_columns[at] = columns[slot];
        c_values[at] = sums[slot];
    }
}
