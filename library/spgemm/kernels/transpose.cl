// The two ends of a transposition. Between them, a stable sort orders the entries by column.
//
// Example defines: REAL=float GROUP=256 EACH=4

#include "search.cl"

// The row of each entry, for EACH entries a work item.
__kernel GROUP_SIZE_IS(GROUP) void expand_rows(const uint rows, const uint entries,
                                               __global const uint *restrict starts,
                                               __global uint *restrict row_of)
{
    const uint first = (uint)get_global_id(0) * EACH;
    uint row = 0;
    for (uint entry = first; entry < min(entries, first + EACH); entry++) {
        if (starts[row + 1] <= entry) {
            row = starts[row + 2] > entry ? row + 1
                                          : lower_bound(starts, row + 2, rows, entry + 1) - 1;
        }
        row_of[entry] = row;
    }
}

// `places` has each sorted entry's place in the matrix. The values may be null.
__kernel GROUP_SIZE_IS(GROUP) void compress_columns(
    const uint cols, const uint entries, __global const uint *restrict sorted_columns,
    __global const uint *restrict places, __global const uint *restrict row_of,
    __global const REAL *restrict values, __global uint *restrict to_starts,
    __global uint *restrict to_columns, __global REAL *restrict to_values)
{
    const uint index = (uint)get_global_id(0);
    if (index < entries) {
        to_columns[index] = row_of[places[index]];
        if (values != 0) {
            to_values[index] = values[places[index]];
        }
    }
    if (index <= cols) {
        to_starts[index] = lower_bound(sorted_columns, 0, entries, index);
    }
}
