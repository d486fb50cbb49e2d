// Counts the products of each entry and row of A, and joins the chunks of C.

__kernel void analyse_entries(__global uint *restrict products, const uint a_nnz,
                              const __global uint *restrict a_columns,
                              const __global uint *restrict b_starts)
{
    const uint entry = get_global_id(0);
    if (entry < a_nnz) {
        products[entry] = b_starts[a_columns[entry] + 1] - b_starts[a_columns[entry]];
    }
}

// A row has no more products than B has entries, so offsets that wrap still give its count. The
// total has 64 bits, as a low and a high word, since not every device has 64-bit atomics.
__kernel void analyse_rows(__global uint *restrict products, __global uint *restrict total,
                           const uint rows, const __global uint *restrict a_starts,
                           const __global uint *restrict offsets)
{
    __local uint low;
    __local uint high;
    const uint id = get_local_id(0);
    if (id == 0) {
        low = 0;
        high = 0;
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    const uint row = get_global_id(0);
    if (row < rows) {
        const uint count = offsets[a_starts[row + 1]] - offsets[a_starts[row]];
        products[row] = count;
        if (atomic_add(&low, count) > UINT_MAX - count) {
            atomic_inc(&high);
        }
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    if (id == 0) {
        const bool carries = atomic_add(&total[0], low) > UINT_MAX - low;
        atomic_add(&total[1], high + carries);
    }
}

__kernel void compress_join_starts(__global uint *restrict starts, const uint first_row,
                                   const uint first_entry,
                                   const __global uint *restrict chunk_starts, const uint rows)
{
    const uint row = get_global_id(0);
    if (row <= rows) {
        starts[first_row + row] = first_entry + chunk_starts[row];
    }
}
