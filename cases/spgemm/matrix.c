// Builds CSR matrices on the host from entries in any order.
#include "matrix.h"

#include <stdlib.h>
#include <string.h>

enum {
    DIGIT_BITS = 11,
    DIGITS = 1 << DIGIT_BITS,
    FIRST_CAPACITY = 1024
};

void spgemm_entries_add(entry_list *list, uint32_t row, uint32_t col, double value)
{
    if (list->count == list->capacity) {
        list->capacity = list->capacity ? 2 * list->capacity : FIRST_CAPACITY;
        list->entries = hx_resize(list->arena, list->entries, list->capacity, sizeof(matrix_entry));
    }
    list->entries[list->count++] = (matrix_entry){row, col, value};
}

// The entry's place in the dense matrix, row after row.
static uint64_t position(const entry_list *list, const matrix_entry *entry)
{
    return (uint64_t)entry->row * list->cols + entry->col;
}

static bool is_sorted(const entry_list *list)
{
    for (size_t i = 1; i < list->count; i++) {
        if (position(list, &list->entries[i - 1]) > position(list, &list->entries[i])) {
            return false;
        }
    }
    return true;
}

static void sort_by_digit(const entry_list *list, const matrix_entry *from, matrix_entry *to,
                          unsigned shift)
{
    size_t next[DIGITS + 1] = {0};
    for (size_t i = 0; i < list->count; i++) {
        next[(position(list, &from[i]) >> shift) % DIGITS + 1]++;
    }
    for (size_t digit = 1; digit < DIGITS; digit++) {
        next[digit] += next[digit - 1];
    }
    for (size_t i = 0; i < list->count; i++) {
        to[next[(position(list, &from[i]) >> shift) % DIGITS]++] = from[i];
    }
}

// A radix sort: stable, and with no table as long as a dimension.
static void sort_entries(entry_list *list)
{
    hx_arena *scratch = hx_arena_new(list->arena);
    matrix_entry *from = list->entries;
    matrix_entry *to = hx_alloc(scratch, list->count, sizeof *to);
    const uint64_t last = (uint64_t)list->rows * list->cols - 1;
    for (unsigned shift = 0; shift < 64 && last >> shift; shift += DIGIT_BITS) {
        sort_by_digit(list, from, to, shift);
        matrix_entry *sorted = to;
        to = from;
        from = sorted;
    }
    if (from != list->entries) {
        memcpy(list->entries, from, list->count * sizeof *from);
    }
    hx_arena_free(scratch);
}

void spgemm_entries_merge(entry_list *list)
{
    if (!is_sorted(list)) {
        sort_entries(list);
    }
    matrix_entry *entries = list->entries;
    size_t kept = 0;
    for (size_t i = 0; i < list->count; i++) {
        if (kept > 0 && position(list, &entries[kept - 1]) == position(list, &entries[i])) {
            entries[kept - 1].value += entries[i].value;
        } else {
            entries[kept++] = entries[i];
        }
    }
    list->count = kept;
}

static int by_column(const void *left, const void *right)
{
    const uint32_t x = ((const matrix_entry *)left)->col;
    const uint32_t y = ((const matrix_entry *)right)->col;
    return (x > y) - (x < y);
}

void spgemm_entries_sort_row(matrix_entry *row, size_t count)
{
    qsort(row, count, sizeof *row, by_column);
}

// Merging first keeps an entry that was drawn twice within the range of values.
void spgemm_entries_randomise(entry_list *list, uint64_t stream)
{
    spgemm_entries_merge(list);
    for (size_t i = 0; i < list->count; i++) {
        list->entries[i].value = 0.5 + hx_random_unit(stream, i);
    }
}

host_csr spgemm_csr_from_entries(hx_arena *arena, entry_list *list)
{
    spgemm_entries_merge(list);
    const host_csr matrix = {
        .rows = list->rows,
        .cols = list->cols,
        .nnz = (uint32_t)list->count,
        .starts = hx_alloc(arena, (size_t)list->rows + 1, sizeof(uint32_t)),
        .columns = hx_alloc(arena, list->count, sizeof(uint32_t)),
        .values = hx_alloc(arena, list->count, sizeof(double)),
    };
    for (size_t i = 0; i < list->count; i++) {
        matrix.starts[list->entries[i].row + 1]++;
        matrix.columns[i] = list->entries[i].col;
        matrix.values[i] = list->entries[i].value;
    }
    for (uint32_t row = 0; row < matrix.rows; row++) {
        matrix.starts[row + 1] += matrix.starts[row];
    }
    return matrix;
}

host_csr spgemm_csr_transpose(hx_arena *arena, const host_csr *matrix)
{
    // The starts stand one place on while they are the cursors.
    const host_csr to = {
        .rows = matrix->cols,
        .cols = matrix->rows,
        .nnz = matrix->nnz,
        .starts = hx_alloc(arena, (size_t)matrix->cols + 2, sizeof(uint32_t)),
        .columns = hx_alloc(arena, matrix->nnz, sizeof(uint32_t)),
        .values = hx_alloc(arena, matrix->nnz, sizeof(double)),
        .unrounded = matrix->unrounded ? hx_alloc(arena, matrix->nnz, sizeof(double)) : NULL,
    };
    for (uint32_t k = 0; k < matrix->nnz; k++) {
        to.starts[matrix->columns[k] + 2]++;
    }
    for (uint32_t row = 1; row < to.rows; row++) {
        to.starts[row + 1] += to.starts[row];
    }
    for (uint32_t row = 0; row < matrix->rows; row++) {
        for (uint32_t k = matrix->starts[row]; k < matrix->starts[row + 1]; k++) {
            const uint32_t place = to.starts[matrix->columns[k] + 1]++;
            to.columns[place] = row;
            to.values[place] = matrix->values[k];
            if (to.unrounded) {
                to.unrounded[place] = matrix->unrounded[k];
            }
        }
    }
    return to;
}

size_t spgemm_csr_bytes(const host_csr *matrix, bool f64)
{
    return ((size_t)matrix->rows + 1) * sizeof(uint32_t) +
           matrix->nnz * (sizeof(uint32_t) + spgemm_value_bytes(f64));
}
