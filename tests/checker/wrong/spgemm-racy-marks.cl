// Wrong: work items set bits of one word with no atomic.
#define GROUP_SIZE 32
#define GROUPS min(rows, 16)
#define SCRATCH_BYTES (16 * (cols / 32 + 1) * sizeof(uint))

void mark(global const uint *a_starts, global const uint *a_columns, global const uint *b_starts,
          global const uint *b_columns, global uint *marks, uint words, uint row)
{
    for (uint w = get_local_id(0); w < words; w += GROUP_SIZE) {
        marks[w] = 0;
    }
    barrier(CLK_GLOBAL_MEM_FENCE);
    for (uint k = a_starts[row] + get_local_id(0); k < a_starts[row + 1]; k += GROUP_SIZE) {
        for (uint at = b_starts[a_columns[k]]; at < b_starts[a_columns[k] + 1]; at++) {
            marks[b_columns[at] / 32] |= 1u << b_columns[at] % 32;
        }
    }
    barrier(CLK_GLOBAL_MEM_FENCE);
}

kernel void spgemm_count(global const uint *a_starts, global const uint *a_columns,
                         global const uint *b_starts, global const uint *b_columns,
                         global uint *counts, uint rows, uint cols, uint nnz_a, global uint *scratch)
{
    const uint words = cols / 32 + 1;
    global uint *marks = scratch + get_group_id(0) * words;
    for (uint row = get_group_id(0); row < rows; row += get_num_groups(0)) {
        mark(a_starts, a_columns, b_starts, b_columns, marks, words, row);
        if (get_local_id(0) == 0) {
            uint count = 0;
            for (uint w = 0; w < words; w++) {
                count += popcount(marks[w]);
            }
            counts[row] = count;
        }
        barrier(CLK_GLOBAL_MEM_FENCE);
    }
}

kernel void spgemm_fill(global const uint *a_starts, global const uint *a_columns,
                        global const VALUE *a_values, global const uint *b_starts,
                        global const uint *b_columns, global const VALUE *b_values,
                        global const uint *c_starts, global uint *c_columns, global VALUE *c_values,
                        uint rows, uint cols, uint nnz_a, uint nnz_c, global uint *scratch)
{
    const uint words = cols / 32 + 1;
    global uint *marks = scratch + get_group_id(0) * words;
    for (uint row = get_group_id(0); row < rows; row += get_num_groups(0)) {
        mark(a_starts, a_columns, b_starts, b_columns, marks, words, row);
        if (get_local_id(0) == 0) {
            uint entry = c_starts[row];
            for (uint w = 0; w < words; w++) {
                for (uint bits = marks[w]; bits != 0; bits &= bits - 1) {
                    c_columns[entry] = 32 * w + popcount(~bits & (bits - 1));
                    c_values[entry++] = 0;
                }
            }
        }
        barrier(CLK_GLOBAL_MEM_FENCE);
        for (uint k = a_starts[row]; k < a_starts[row + 1]; k++) {
            const uint stop = b_starts[a_columns[k] + 1];
            for (uint at = b_starts[a_columns[k]] + get_local_id(0); at < stop; at += GROUP_SIZE) {
                uint low = c_starts[row];
                for (uint high = c_starts[row + 1]; high - low > 1;) {
                    const uint middle = (low + high) / 2;
                    if (c_columns[middle] <= b_columns[at]) {
                        low = middle;
                    } else {
                        high = middle;
                    }
                }
                c_values[low] += a_values[k] * b_values[at];
            }
            barrier(CLK_GLOBAL_MEM_FENCE); // the next row of B may share a column
        }
    }
}
