// Sparse matrices on the host: a list of entries to build one, and CSR to use it.
#ifndef SPGEMM_MATRIX_H
#define SPGEMM_MATRIX_H

#include "product.h"

// Each row's columns are ascending and distinct.
typedef struct host_csr {
    uint32_t rows;
    uint32_t cols;
    uint32_t nnz;
    uint32_t *starts;  // rows + 1
    uint32_t *columns; // nnz
    double *values;    // nnz
    double *unrounded; // what they were before they were rounded to float, or NULL
} host_csr;

typedef struct matrix_entry {
    uint32_t row; // from 0
    uint32_t col;
    double value;
} matrix_entry;

// Entries in any order. Its memory follows their number, not the dimensions.
typedef struct entry_list {
    hx_arena *arena; // owns `entries`
    uint32_t rows;
    uint32_t cols;
    size_t count;
    size_t capacity;
    matrix_entry *entries;
} entry_list;

void spgemm_entries_add(entry_list *list, uint32_t row, uint32_t col, double value);
// Sorts by row, then column, and sums duplicates in the order in which they were added.
void spgemm_entries_merge(entry_list *list);
// A list that is made row by row, each sorted, is spared that sort.
void spgemm_entries_sort_row(matrix_entry *row, size_t count);
// Merges the list, and gives it values that are uniform in [0.5, 1.5).
void spgemm_entries_randomise(entry_list *list, uint64_t stream);

// Merges the list, which holds at most SPGEMM_MAX_INDEX entries, and copies it into `arena`.
host_csr spgemm_csr_from_entries(hx_arena *arena, entry_list *list);
host_csr spgemm_csr_transpose(hx_arena *arena, const host_csr *matrix);
// The size of a matrix in CSR on the device.
size_t spgemm_csr_bytes(const host_csr *matrix, bool f64);

static inline size_t spgemm_value_bytes(bool f64)
{
    return f64 ? sizeof(double) : sizeof(float);
}

static inline const float *spgemm_float_values(hx_arena *arena, const host_csr *matrix)
{
    float *values = hx_alloc(arena, matrix->nnz, sizeof *values);
    for (uint32_t k = 0; k < matrix->nnz; k++) {
        values[k] = (float)matrix->values[k];
    }
    return values;
}

// As the device takes them.
static inline const void *spgemm_typed_values(hx_arena *arena, const host_csr *matrix, bool f64)
{
    return f64 ? (const void *)matrix->values : spgemm_float_values(arena, matrix);
}

#endif
