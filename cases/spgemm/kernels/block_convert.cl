// Conversions between CSR and BSR. TEAM work items share a row. A mask is two words a block, with
// a byte for each of its rows; a null `masks` means that every block is full.
//
// Example defines: REAL=double BLOCK=3 TEAM=32

#include "library/spgemm/kernels/search.cl"

static inline uint team_row(void)
{
    return get_global_id(0) / TEAM;
}

static inline uint team_member(void)
{
    return get_local_id(0) % TEAM;
}

static inline uint mask_row(const __global uint *masks, const uint block, const uint row)
{
    return masks ? masks[2 * block + row / 4] >> row % 4 * 8 & 0xffu : (1u << BLOCK) - 1u;
}

static inline void mask_add(__global uint *masks, const uint block, const uint row, const uint bits)
{
    atomic_or(&masks[2 * block + row / 4], bits << row % 4 * 8);
}

static inline size_t value_index(const uint block, const uint row, const uint column)
{
    return (size_t)block * (BLOCK * BLOCK) + row % BLOCK * BLOCK + column % BLOCK;
}

// Marks the first entry of each block.
__kernel void convert_mark_blocks(__global uint *restrict marks, const uint rows,
                                  const __global uint *restrict starts,
                                  const __global uint *restrict columns)
{
    const uint row = team_row();
    if (row >= rows) {
        return;
    }
    for (uint entry = starts[row] + team_member(); entry < starts[row + 1]; entry += TEAM) {
        const uint left = columns[entry] / BLOCK * BLOCK;
        bool first = entry == starts[row] || columns[entry - 1] < left;
        for (uint above = row / BLOCK * BLOCK; first && above < row; above++) {
            const uint found = lower_bound(columns, starts[above], starts[above + 1], left);
            first = found == starts[above + 1] || columns[found] >= left + BLOCK;
        }
        marks[entry] = first;
    }
}

// `ranks` has the marks before each entry. A block follows those marked to its left in any row.
__kernel void convert_list_blocks(__global uint *restrict block_starts,
                                  __global uint *restrict block_columns,
                                  const __global uint *restrict ranks, const uint rows,
                                  const __global uint *restrict starts,
                                  const __global uint *restrict columns)
{
    const uint row = team_row();
    if (row <= rows && row % BLOCK == 0 && team_member() == 0) {
        block_starts[row / BLOCK] = ranks[starts[row]];
    }
    if (row >= rows || ranks[starts[row]] == ranks[starts[row + 1]]) {
        return;
    }
    const uint top = row / BLOCK * BLOCK;
    for (uint entry = starts[row] + team_member(); entry < starts[row + 1]; entry += TEAM) {
        if (ranks[entry] == ranks[entry + 1]) {
            continue;
        }
        uint block = ranks[starts[top]];
        for (uint other = top; other < top + BLOCK; other++) {
            const uint first = starts[other];
            const uint end = starts[other + 1];
            if (ranks[first] != ranks[end]) {
                block += ranks[lower_bound(columns, first, end, columns[entry])] - ranks[first];
            }
        }
        block_columns[block] = columns[entry] / BLOCK;
    }
}

// With `masks`, they and the blocks start as zero.
__kernel void convert_fill_blocks(__global REAL *restrict block_values, __global uint *masks,
                                  const __global uint *restrict block_starts,
                                  const __global uint *restrict block_columns, const uint rows,
                                  const __global uint *restrict starts,
                                  const __global uint *restrict columns,
                                  const __global REAL *restrict values)
{
    const uint row = team_row();
    if (row >= rows) {
        return;
    }
    const uint first = block_starts[row / BLOCK];
    const uint end = block_starts[row / BLOCK + 1];
    for (uint entry = starts[row] + team_member(); entry < starts[row + 1]; entry += TEAM) {
        const uint column = columns[entry];
        uint block = first + (entry - starts[row]) / BLOCK;
        if (masks) {
            block = lower_bound(block_columns, block, end, column / BLOCK);
            mask_add(masks, block, row % BLOCK, 1u << column % BLOCK);
        }
        block_values[value_index(block, row, column)] = values[entry];
    }
}

// The Boolean product of the factors' masks. A team takes a row of blocks.
__kernel void convert_multiply_masks(
    __global uint *c_masks, const uint block_rows, const __global uint *restrict c_starts,
    const __global uint *restrict c_columns, const __global uint *restrict a_starts,
    const __global uint *restrict a_columns, const __global uint *restrict a_masks,
    const __global uint *restrict b_starts, const __global uint *restrict b_columns,
    const __global uint *restrict b_masks)
{
    const uint block_row = team_row();
    if (block_row >= block_rows) {
        return;
    }
    for (uint a = a_starts[block_row]; a < a_starts[block_row + 1]; a++) {
        const uint end = b_starts[a_columns[a] + 1];
        for (uint b = b_starts[a_columns[a]] + team_member(); b < end; b += TEAM) {
            const uint c =
                lower_bound(c_columns, c_starts[block_row], c_starts[block_row + 1], b_columns[b]);
            for (uint row = 0; row < BLOCK; row++) {
                uint bits = 0;
                for (uint k = 0; k < BLOCK; k++) {
                    bits |= mask_row(a_masks, a, row) >> k & 1u ? mask_row(b_masks, b, k) : 0u;
                }
                mask_add(c_masks, c, row, bits);
            }
        }
    }
}

// A strip is one row of one block. Strips are numbered in the order of CSR.
static inline uint first_strip(const __global uint *block_starts, const uint row)
{
    const uint first = block_starts[row / BLOCK];
    return row % BLOCK == 0 ? first * BLOCK
                            : first * BLOCK + row % BLOCK * (block_starts[row / BLOCK + 1] - first);
}

__kernel void convert_count_strips(__global uint *restrict entries, const uint rows,
                                   const __global uint *restrict block_starts,
                                   const __global uint *restrict masks)
{
    const uint row = team_row();
    if (row >= rows) {
        return;
    }
    const uint first = block_starts[row / BLOCK];
    for (uint i = team_member(); first + i < block_starts[row / BLOCK + 1]; i += TEAM) {
        entries[first_strip(block_starts, row) + i] =
            popcount(mask_row(masks, first + i, row % BLOCK));
    }
}

// `before` has the entries before each strip, and is null if `masks` is.
__kernel void convert_unpack_blocks(__global uint *restrict starts, __global uint *restrict columns,
                                    __global REAL *restrict values, const uint rows,
                                    const __global uint *restrict block_starts,
                                    const __global uint *restrict block_columns,
                                    const __global REAL *restrict block_values,
                                    const __global uint *restrict masks,
                                    const __global uint *restrict before)
{
    const uint row = team_row();
    if (row > rows) {
        return;
    }
    const uint strip = first_strip(block_starts, row);
    if (team_member() == 0) {
        starts[row] = before ? before[strip] : strip * BLOCK;
    }
    if (row == rows) {
        return;
    }
    const uint first = block_starts[row / BLOCK];
    const uint places = (block_starts[row / BLOCK + 1] - first) * BLOCK;
    for (uint place = team_member(); place < places; place += TEAM) {
        const uint block = first + place / BLOCK;
        const uint bits = mask_row(masks, block, row % BLOCK);
        const uint bit = 1u << place % BLOCK;
        if (bits & bit) {
            const uint entry = before ? before[strip + place / BLOCK] + popcount(bits & (bit - 1u))
                                      : strip * BLOCK + place;
            columns[entry] = block_columns[block] * BLOCK + place % BLOCK;
            values[entry] = block_values[value_index(block, row, place)];
        }
    }
}
