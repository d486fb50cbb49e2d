// What the analysis records about rows, and the other kernels read.

#include "layout.h"

#define NONE 0xffffffffU
#define WORD_BITS 32U

typedef struct range {
    uint begin;
    uint end;
} range;

static inline range row_range(__global const uint *starts, const uint row)
{
    const range entries = {(starts + row)[0], (starts + row)[1]};
    return entries;
}

// A run is up to RUN_ROWS consecutive rows of A with the same columns, and so the same columns in
// C. Each long row has a byte with the size of its run and its own distance from the first row.
static inline uchar run_pack(const uint size, const uint offset)
{
    return (uchar)(size << 3 | offset);
}

static inline uint run_size(const uint run)
{
    return run >> 3 & 7U;
}

static inline uint run_offset(const uint run)
{
    return run & 7U;
}

// No row at a multiple of this counts as repeated, which bounds the search for the original.
#define RUN_FENCE 120U

static inline uint original_row(__global const ushort *kinds, uint row)
{
    while (kinds[row] == KIND_REPEATED) {
        row--;
    }
    return row;
}

// Where A has fewer entries than rows, a summary is filed under its row's first entry, so that
// empty rows take no memory.
static inline uint summary_index(const uint by_entry, const uint row, const uint first_entry)
{
    return by_entry ? first_entry : row;
}

// How many of `count` ascending values are at most `key`.
static inline uint count_through(LOCAL const uint *values, uint count, const uint key)
{
    uint low = 0;
    while (count > 0) {
        const uint step = count / 2;
        const bool right = values[low + step] <= key;
        low += right ? step + 1 : 0U;
        count = right ? count - step - 1 : step;
    }
    return low;
}

static inline uint highest_bit(const uint word)
{
    return WORD_BITS - 1 - clz(word);
}

static inline uint power_of_two_from(const uint count)
{
    return count <= 1 ? 1U : 1U << (32 - clz(count - 1));
}
