// Wrong: it takes 1,024 entries of a row of A at most.
#define SCRATCH_BYTES (nnz_a * sizeof(uint))
#define NONE UINT_MAX

// Puts each entry from `first` to `end` at the start of its row, and returns the least column.
uint start_row(global const uint *a_columns, global const uint *b_starts,
               global const uint *b_columns, global uint *cursors, uint first, uint end)
{
    uint least = NONE;
    for (uint k = first; k < end; k++) {
        cursors[k] = b_starts[a_columns[k]];
        if (cursors[k] < b_starts[a_columns[k] + 1]) {
            least = min(least, b_columns[cursors[k]]);
        }
    }
    return least;
}

kernel void spgemm_count(global const uint *a_starts, global const uint *a_columns,
                         global const uint *b_starts, global const uint *b_columns,
                         global uint *counts, uint rows, uint cols, uint nnz_a,
                         global uint *cursors)
{
    const size_t row = get_global_id(0);
    if (row >= rows) {
        return;
    }
    const uint first = a_starts[row];
    const uint end = min(a_starts[row + 1], first + 1024);
    uint count = 0;
    for (uint column = start_row(a_columns, b_starts, b_columns, cursors, first, end);
         column != NONE; count++) {
        uint least = NONE;
        for (uint k = first; k < end; k++) {
            const uint stop = b_starts[a_columns[k] + 1];
            uint at = cursors[k];
            if (at < stop && b_columns[at] == column) {
                cursors[k] = ++at;
            }
            least = min(least, at < stop ? b_columns[at] : NONE);
        }
        column = least;
    }
    counts[row] = count;
}

kernel void spgemm_fill(global const uint *a_starts, global const uint *a_columns,
                        global const VALUE *a_values, global const uint *b_starts,
                        global const uint *b_columns, global const VALUE *b_values,
                        global const uint *c_starts, global uint *c_columns, global VALUE *c_values,
                        uint rows, uint cols, uint nnz_a, uint nnz_c, global uint *cursors)
{
    const size_t row = get_global_id(0);
    if (row >= rows) {
        return;
    }
    const uint first = a_starts[row];
    const uint end = min(a_starts[row + 1], first + 1024);
    uint column = start_row(a_columns, b_starts, b_columns, cursors, first, end);
    for (uint entry = c_starts[row]; column != NONE; entry++) {
        uint least = NONE;
        VALUE sum = 0;
        for (uint k = first; k < end; k++) {
            const uint stop = b_starts[a_columns[k] + 1];
            uint at = cursors[k];
            if (at < stop && b_columns[at] == column) {
                sum += a_values[k] * b_values[at];
                cursors[k] = ++at;
            }
            least = min(least, at < stop ? b_columns[at] : NONE);
        }
        c_columns[entry] = column;
        c_values[entry] = sum;
        column = least;
    }
}
