// Expand, sort, compress in its textbook form. A product's key is its row within the chunk, above
// the `column_bits` of its column.
//
// Example defines: REAL=double

#include "library/spgemm/kernels/search.cl"

// A work item takes an entry of A, and writes its products with a whole row of B.
__kernel void
expand_entries(__global ulong *restrict keys, __global REAL *restrict values, const uint first_row,
               const uint rows, const uint column_bits, const __global uint *restrict offsets,
               const __global uint *restrict a_starts, const __global uint *restrict a_columns,
               const __global REAL *restrict a_values, const __global uint *restrict b_starts,
               const __global uint *restrict b_columns, const __global REAL *restrict b_values)
{
    const __global uint *starts = a_starts + first_row;
    const uint entry = starts[0] + (uint)get_global_id(0);
    if (entry >= starts[rows]) {
        return;
    }
    const ulong row = lower_bound(starts, 0, rows, entry + 1) - 1;
    const REAL scale = a_values[entry];
    const uint end = b_starts[a_columns[entry] + 1];
    uint product = offsets[entry] - offsets[starts[0]];
    for (uint i = b_starts[a_columns[entry]]; i < end; i++, product++) {
        keys[product] = row << column_bits | b_columns[i];
        values[product] = scale * b_values[i];
    }
}

__kernel void compress_mark_runs(__global uint *restrict marks, const __global ulong *restrict keys,
                                 const uint products)
{
    const uint product = get_global_id(0);
    if (product < products) {
        marks[product] = product == 0 || keys[product] != keys[product - 1];
    }
}

// `ranks` has the number of runs that begin before each product.
__kernel void compress_sum_runs(__global uint *restrict c_columns, __global REAL *restrict c_values,
                                const __global uint *restrict ranks,
                                const __global ulong *restrict keys,
                                const __global REAL *restrict values, const uint products,
                                const uint column_bits)
{
    const uint first = get_global_id(0);
    if (first >= products || ranks[first] == ranks[first + 1]) {
        return;
    }
    const ulong key = keys[first];
    REAL sum = values[first];
    for (uint product = first + 1; product < products && keys[product] == key; product++) {
        sum += values[product];
    }
    c_columns[ranks[first]] = (uint)key & ((1u << column_bits) - 1u);
    c_values[ranks[first]] = sum;
}

// Sorting moves no product out of its row's range.
__kernel void compress_row_starts(__global uint *restrict c_starts,
                                  const __global uint *restrict ranks, const uint first_row,
                                  const uint rows, const __global uint *restrict offsets,
                                  const __global uint *restrict a_starts)
{
    const uint row = get_global_id(0);
    if (row <= rows) {
        c_starts[row] = ranks[offsets[a_starts[first_row + row]] - offsets[a_starts[first_row]]];
    }
}
