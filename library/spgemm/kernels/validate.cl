// Lowers first[0] to the first start that is wrong, and first[1] to the first column. It follows no
// index, so it stays within the arrays whatever they hold.

#include "search.cl"

__kernel void find_sparse_faults(const __global uint *restrict starts,
                                 const __global uint *restrict columns, const uint rows,
                                 const uint cols, const uint nnz, __global uint *first)
{
    for (uint row = get_global_id(0); row <= rows; row += get_global_size(0)) {
        const uint start = starts[row];
        const bool in_order = row == 0 ? start == 0 : start >= starts[row - 1];
        if (!in_order || start > nnz || (row == rows && start != nnz)) {
            atomic_min(first, row);
            break;
        }
    }
    for (uint k = get_global_id(0); k < nnz; k += get_global_size(0)) {
        // A column may fail to rise only where a row starts.
        if (columns[k] >= cols || (k > 0 && columns[k] <= columns[k - 1] &&
                                   starts[lower_bound(starts, 0, rows, k)] != k)) {
            atomic_min(first + 1, k);
            break;
        }
    }
}
