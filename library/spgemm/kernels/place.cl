// What the kernels that compute short rows share: their arguments, and the places of the rows in C.

// Each subgroup takes `spans` of `span` rows. Without `span_sums` it reads `c_starts`. With them C
// has only short rows, and it sums their `counts`, and writes `c_starts` if it `lays_out`.
// NOLINTBEGIN(readability-non-const-parameter)
#define SHORT_PARAMETERS                                                                           \
    const uint rows, const uint span, const uint spans, const uint lays_out,                       \
        __global const uint *restrict a_starts, __global const uint *restrict a_columns,           \
        __global const REAL *restrict a_values, __global const uint *restrict b_starts,            \
        __global const uint *restrict b_columns, __global const REAL *restrict b_values,           \
        __global const ushort *restrict kinds, __global const ushort *restrict counts,             \
        __global const uint *restrict span_sums, __global const pass_totals *restrict totals,      \
        __global uint *restrict c_starts, __global uint *restrict c_columns,                       \
        __global REAL *restrict c_values
// NOLINTEND(readability-non-const-parameter)

#define GROUP (SUBGROUPS * SUBGROUP_SIZE)

typedef struct span_cursor {
    uint first; // row of the next sheaf
    uint end;
    uint before; // entries of C
} span_cursor;

static inline span_cursor open_span(const subgroup sg, const uint rows, const uint span,
                                    const uint spans, __global const uint *span_sums,
                                    __global const pass_totals *totals)
{
    const uint number = ((uint)get_group_id(0) * SUBGROUPS + subgroup_index()) * spans;
    const uint earlier = span_sums != 0 && number * span < rows ? number : 0U;
    uint sum = 0;
    for (uint i = subgroup_lane(); i < earlier / BUNDLE_SPANS; i += SUBGROUP_SIZE) {
        sum += totals->bundles[i].sums[SUM_ENTRIES];
    }
#pragma unroll
    for (uint i = 0; i < BUNDLE_SPANS; i += SUBGROUP_SIZE) {
        const uint other = earlier / BUNDLE_SPANS * BUNDLE_SPANS + i + subgroup_lane();
        sum += other < earlier ? span_sums[other] : 0U;
    }
    const span_cursor at = {number * span, min(rows, (number + spans) * span),
                            subgroup_sum(sg, sum)};
    return at;
}

// The entries of C for this lane's row of the next sheaf, if that is short.
static inline range place_sheaf(const subgroup sg, span_cursor *at, const uint rows,
                                const bool summed, const bool lays_out,
                                __global const ushort *counts, __global uint *c_starts)
{
    const uint row = at->first + subgroup_lane();
    const uint count = row < at->end ? counts[row] : 0U;
    const uint through = at->before + subgroup_scan(sg, count);
    at->before = subgroup_shuffle(sg, through, SUBGROUP_SIZE - 1);
    at->first += SUBGROUP_SIZE;
    const uint start = !summed && row < at->end ? c_starts[row] : through - count;
    if (lays_out && row < at->end) {
        c_starts[row] = start;
        if (row + 1 == rows) {
            c_starts[rows] = through;
        }
    }
    const range entries = {start, start + count};
    return entries;
}
