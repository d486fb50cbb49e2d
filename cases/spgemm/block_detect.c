// Finds the block size of two scalar matrices.
#include "block.h"

#include <math.h>

enum {
    LARGEST_SIZE = 8
};

static const uint32_t sizes[] = {LARGEST_SIZE, 6, 4, 3, 2};

// Merges the rows of one block row, and counts the block columns that they touch.
static uint32_t count_row_blocks(const host_csr *matrix, uint32_t block_row, uint32_t size)
{
    const uint32_t *starts = matrix->starts + (size_t)block_row * size;
    uint32_t next[LARGEST_SIZE];
    for (uint32_t row = 0; row < size; row++) {
        next[row] = starts[row];
    }
    uint32_t block_end = 0;
    for (uint32_t blocks = 0;; blocks++) {
        uint32_t lowest = UINT32_MAX;
        for (uint32_t row = 0; row < size; row++) {
            while (next[row] < starts[row + 1] && matrix->columns[next[row]] < block_end) {
                next[row]++;
            }
            if (next[row] < starts[row + 1] && matrix->columns[next[row]] < lowest) {
                lowest = matrix->columns[next[row]];
            }
        }
        if (lowest == UINT32_MAX) {
            return blocks;
        }
        block_end = (lowest / size + 1) * size;
    }
}

// The share of the touched blocks' places that hold an entry.
static double fill_of(const host_csr *matrix, uint32_t size)
{
    uint64_t blocks = 0;
#pragma omp parallel for reduction(+ : blocks) if (matrix->nnz > 1U << 16)
    for (uint32_t block_row = 0; block_row < matrix->rows / size; block_row++) {
        blocks += count_row_blocks(matrix, block_row, size);
    }
    return blocks == 0 ? 1 : matrix->nnz / (double)(blocks * size * size);
}

static bool is_finite(const host_csr *matrix)
{
    for (uint32_t k = 0; k < matrix->nnz; k++) {
        if (!isfinite(matrix->values[k])) {
            return false;
        }
    }
    return true;
}

block_choice spgemm_block_detect(hx_arena *arena, const host_csr *a, const host_csr *b)
{
    // Padding times infinity would put NaN into entries that it has no part in.
    const bool may_pad = is_finite(a) && is_finite(b);
    uint32_t best_size = 0;
    double best_fill = 0;
    for (size_t i = 0; i < HX_COUNT(sizes); i++) {
        const uint32_t size = sizes[i];
        if (a->rows % size != 0 || a->cols % size != 0 || b->cols % size != 0) {
            continue;
        }
        const double fill = b == a ? fill_of(a, size) : fmin(fill_of(a, size), fill_of(b, size));
        if (fill >= (may_pad ? SPGEMM_BLOCK_MIN_FILL : 1)) {
            return (block_choice){.size = size};
        }
        if (fill > best_fill) {
            best_size = size;
            best_fill = fill;
        }
    }
    if (best_size == 0) {
        return (block_choice){
            .reason =
                hx_format(arena, "no block size: none of 2, 3, 4, 6 and 8 divides %u, %u and %u",
                          a->rows, a->cols, b->cols)};
    }
    return (block_choice){
        .reason = hx_format(
            arena, "no block size: blocks of %u come nearest, %.0f%% full where %.0f%% is needed%s",
            best_size, floor(100 * best_fill), may_pad ? 100 * SPGEMM_BLOCK_MIN_FILL : 100,
            may_pad ? "" : " with values that are not finite")};
}
