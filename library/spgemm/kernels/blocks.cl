// The values of a BSR product whose pattern is known. A group sums a window of up to `capacity`
// blocks of one row of C in local memory. It takes A's blocks one at a time, and a work item takes
// STRIP columns of a block of B. A row of B has distinct columns, so the sums need no atomics, and
// their order is fixed.
//
// Example defines: REAL=double BLOCK=6 STRIP=2 BATCH=32

#include "search.cl"

#define BLOCK_VALUES (BLOCK * BLOCK)
#define STRIPS (BLOCK / STRIP)

// STRIP adjacent values of a block's row. The alignment lets the compiler move them in pairs.
typedef struct __attribute__((aligned(sizeof(REAL) * (2 - STRIP % 2)))) {
    REAL at[STRIP];
} strip;

typedef struct {
    strip at[BLOCK][STRIPS];
} dense_block;

typedef struct {
    uint row;
    uint start; // its first block of C
    uint count; // may be 0
    bool whole; // whether it is all of its row
} window;

// The last `rows` groups take each row's first window. Group g before them takes the later window
// that starts among blocks g * capacity and the next `capacity`, if there is one.
static inline window own_window(const __global uint *c_starts, const uint rows, const uint capacity)
{
    const uint later_groups = get_num_groups(0) - rows;
    const uint group = get_group_id(0);
    window own;
    uint end;
    if (group >= later_groups) {
        own.row = group - later_groups;
        own.start = c_starts[own.row];
        end = c_starts[own.row + 1];
    } else {
        own.row = lower_bound(c_starts, 0, rows, group * capacity + 1) - 1;
        const uint into_row = group * capacity - c_starts[own.row];
        own.start = c_starts[own.row] + (into_row + capacity - 1) / capacity * capacity;
        end = into_row == 0 ? own.start : max(c_starts[own.row + 1], own.start);
    }
    own.count = min(end - own.start, capacity);
    own.whole = own.count == c_starts[own.row + 1] - c_starts[own.row];
    return own;
}

// Adds one strip of each row of a * b.
static inline void add_strips(LOCAL dense_block *sums, const __global dense_block *a,
                              const __global dense_block *b, const uint which)
{
    strip from_b[BLOCK];
#pragma unroll
    for (uint k = 0; k < BLOCK; k++) {
        from_b[k] = b->at[k][which];
    }
#pragma unroll
    for (uint row = 0; row < BLOCK; row++) {
        strip sum = sums->at[row][which];
#pragma unroll
        for (uint k = 0; k < BLOCK; k++) {
            const strip from_a = a->at[row][k / STRIP];
#pragma unroll
            for (uint i = 0; i < STRIP; i++) {
                sum.at[i] += from_a.at[k % STRIP] * from_b[k].at[i];
            }
        }
        sums->at[row][which] = sum;
    }
}

__kernel void
compute_blocks(__global REAL *restrict c_values, const __global uint *restrict c_starts,
               const __global uint *restrict c_columns, const uint rows, const uint capacity,
               const __global uint *restrict a_starts, const __global uint *restrict a_columns,
               const __global dense_block *restrict a_values,
               const __global uint *restrict b_starts, const __global uint *restrict b_columns,
               const __global dense_block *restrict b_values, LOCAL_BLOCK memory)
{
    __local uint2 spans[BATCH]; // for each of a batch of A's blocks: B's blocks within the window
    LOCAL REAL *sums = local_block(REAL, memory);
    LOCAL uint *columns = (LOCAL uint *)(sums + (size_t)capacity * BLOCK_VALUES);
    const uint id = get_local_id(0);
    const uint step = get_local_size(0);
    const window own = own_window(c_starts, rows, capacity);
    for (uint i = id; i < own.count * BLOCK_VALUES; i += step) {
        sums[i] = 0;
    }
    for (uint i = id; i < own.count; i += step) {
        columns[i] = c_columns[own.start + i];
    }

    const uint end = own.count > 0 ? a_starts[own.row + 1] : 0u;
    for (uint batch = a_starts[own.row]; batch < end; batch += BATCH) {
        const uint count = min(end - batch, (uint)BATCH);
        if (id < count) {
            uint from = b_starts[a_columns[batch + id]];
            uint to = b_starts[a_columns[batch + id] + 1];
            if (!own.whole) {
                from = lower_bound(b_columns, from, to, c_columns[own.start]);
                to = lower_bound(b_columns, from, to, c_columns[own.start + own.count - 1] + 1);
            }
            spans[id] = make_uint2(from, to - from);
        }
        barrier(CLK_LOCAL_MEM_FENCE);
        for (uint i = 0; i < count; i++) {
            const uint2 span = spans[i];
            for (uint item = id; item < span.y * STRIPS; item += step) {
                const uint b = span.x + item / STRIPS;
                const uint slot = last_at_most(columns, own.count, b_columns[b]);
                add_strips((LOCAL dense_block *)sums + slot, a_values + batch + i, b_values + b,
                           item % STRIPS);
            }
            barrier(CLK_LOCAL_MEM_FENCE);
        }
    }

    for (uint i = id; i < own.count * BLOCK_VALUES; i += step) {
        c_values[(size_t)own.start * BLOCK_VALUES + i] = sums[i];
    }
}
