// The shortest rows, where neighbours name neighbouring rows of B: a lane merges each.
//
// Example defines: REAL=float SUBGROUPS=1 RESIDENT=1

#include "rows.cl"
#include "sheaf.cl"

#include "place.cl"
#include "ways.cl"

// Stores straight to C would not coalesce, so entries are gathered in local memory. Room for whole
// rows would leave too little cache for B, so a row gives ROUND entries at a time.
#define ROUND 13U
#define ROOM (ROUND * SUBGROUP_SIZE)

typedef struct stage {
    LOCAL uint *columns;
    LOCAL REAL *sums;
    LOCAL uchar *lanes; // that each entry is from
    LOCAL uint *shifts; // for each lane: from a slot here to its place in C
} stage;

// Or else zero. NVIDIA's compiler would load the array's own address under the same condition.
static inline REAL value_if(const bool wanted, __global const REAL *address)
{
#if defined(HX_PTX) && defined(F64)
    double value = 0;
    __asm__("{ .reg .pred p; setp.ne.u32 p, %1, 0; @p ld.global.nc.f64 %0, [%2]; }"
            : "+d"(value)
            : "r"((uint)wanted), "l"(address));
    return value;
#else
    return wanted ? *address : (REAL)0;
#endif
}

// If the weights are `finite`, a way that lacks the column can add its weight times zero.
WAYS_FUNCTION void merge_entries(ways *from, const factors in, const REAL weights[MERGE_WAYS],
                                 const stage staged, const range slots, const bool finite,
                                 const uint count)
{
#pragma unroll 1
    for (uint slot = slots.begin; slot < slots.end; slot++) {
        const uint column = least_head(from, count);
        REAL values[MERGE_WAYS];
        bool hits[MERGE_WAYS];
#pragma unroll
        for (uint way = 0; way < count; way++) {
            hits[way] = from->heads[way] == column;
            values[way] = value_if(hits[way], in.b_values + from->at[way]);
            pass_head(from, in, column, way);
        }
        REAL sum = 0;
#pragma unroll
        for (uint way = 0; way < count; way++) {
            sum = finite || hits[way] ? sum + weights[way] * values[way] : sum;
        }
        staged.columns[slot] = column;
        staged.sums[slot] = sum;
        staged.lanes[slot] = (uchar)subgroup_lane();
    }
}

WAYS_FUNCTION void merge_sheaf(const subgroup sg, const factors in, const stage staged,
                               const range row, const range room, __global uint *c_columns,
                               __global REAL *c_values, const uint count)
{
    range out = room;
    REAL weights[MERGE_WAYS];
#pragma unroll
    for (uint way = 0; way < count; way++) {
        weights[way] = row.begin + way < row.end ? (in.a_values + row.begin)[way] : (REAL)0;
    }
    REAL probe = 0;
#pragma unroll
    for (uint way = 0; way < count; way++) {
        probe += weights[way] * 0;
    }
    ways from;
    open_ways(&from, in, row, count);
    load_heads(&from, in, count);
    do {
        const uint given = min(out.end - out.begin, ROUND);
        const uint through = subgroup_scan(sg, given);
        const range slots = {through - given, through};
        const uint total = subgroup_shuffle(sg, through, SUBGROUP_SIZE - 1);
        staged.shifts[subgroup_lane()] = out.begin - slots.begin;
        out.begin += given;
        if (!MAY_IDLE && probe == 0) { // PoCL 5 crashes on two such loops between barriers
            merge_entries(&from, in, weights, staged, slots, true, count);
        } else {
            merge_entries(&from, in, weights, staged, slots, false, count);
        }
        subgroup_sync(sg);
#pragma unroll 2
        for (uint slot = subgroup_lane(); slot < total; slot += SUBGROUP_SIZE) {
            const uint at = slot + staged.shifts[staged.lanes[slot]];
            c_columns[at] = staged.columns[slot];
            c_values[at] = staged.sums[slot];
        }
        subgroup_sync(sg);
    } while (subgroup_any(sg, out.begin < out.end));
}

__kernel GROUP_SIZE_AND_COUNT(GROUP, RESIDENT) void compute_merge(SHORT_PARAMETERS)
{
    SUBGROUP_DECLARE(sg, GROUP);
    __local uint columns[SUBGROUPS][ROOM];
    __local REAL sums[SUBGROUPS][ROOM];
    __local uchar lanes[SUBGROUPS][ROOM];
    __local uint shifts[SUBGROUPS][SUBGROUP_SIZE];
    const uint part = subgroup_index();
    const stage staged = {columns[part], sums[part], lanes[part], shifts[part]};
    const factors in = {a_columns, a_values, b_starts, b_columns, b_values};

    span_cursor at = open_span(sg, rows, span, spans, span_sums, totals);
    WHILE_TOGETHER (at.first < at.end) {
        const uint row = at.first + subgroup_lane();
        const uint kind = row < at.end ? kinds[row] : 0U;
        range entries = row_or_none(a_starts, row, at.end);
        range out = place_sheaf(sg, &at, rows, span_sums != 0, lays_out, counts, c_starts);
        if (kind >= KIND_LONG || (kind & KIND_MERGES) == 0) {
            entries.end = entries.begin;
            out.end = out.begin;
        }
        const uint length = subgroup_max(sg, entries.end - entries.begin);
        if (MAY_IDLE || length != 0) {
            WITH_WAYS(length, merge_sheaf(sg, in, staged, entries, out, c_columns, c_values, count))
        }
    }
}
