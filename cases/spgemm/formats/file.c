// Chooses the reader for a file, holds it to the limits, and prints what it saw.
#include "file.h"

#include "readers.h"

#include <inttypes.h>
#include <math.h>

// CSR spends memory on every row, even an empty one, so a long dimension must come with entries.
#define FREE_DIMENSION (UINT64_C(1) << 23)
#define DIMENSION_PER_ENTRY UINT64_C(64)

void spgemm_file_check_entries(const matrix_file *into, uint64_t entries)
{
    if (entries > SPGEMM_MAX_INDEX) {
        hx_file_reject(into->file,
                       "with its symmetry expanded, the matrix exceeds the limit of %u "
                       "(2^31 - 1) entries",
                       SPGEMM_MAX_INDEX);
    }
}

void spgemm_file_add(matrix_file *into, const uint32_t row, const uint32_t col, const double value)
{
    spgemm_file_check_entries(into, into->list.count + 1);
    spgemm_entries_add(&into->list, row, col, value);
}

void spgemm_file_check_dimensions(const matrix_file *into, const uint64_t entries)
{
    const uint64_t longest = FREE_DIMENSION + DIMENSION_PER_ENTRY * entries;
    if (into->for_csr && (into->list.rows > longest || into->list.cols > longest)) {
        hx_file_reject(into->file,
                       "%" PRIu32 " x %" PRIu32 " is too large for %" PRIu64 " entries: the limit "
                       "on a dimension is %" PRIu64 " plus %" PRIu64 " for each entry; renumber "
                       "the rows and columns that are in use",
                       into->list.rows, into->list.cols, entries, FREE_DIMENSION,
                       DIMENSION_PER_ENTRY);
    }
}

bool spgemm_file_recognises(hx_file *file)
{
    return spgemm_npz_recognises(file) || spgemm_market_recognises(file) ||
           spgemm_edges_recognises(file);
}

static matrix_file read_file(hx_arena *arena, hx_file *file, const bool for_csr)
{
    matrix_file read = {.file = file, .for_csr = for_csr, .list.arena = arena};
    if (spgemm_npz_recognises(file) || hx_file_has_extension(file, ".npz")) {
        spgemm_npz_read(&read);
    } else if (spgemm_market_recognises(file)) {
        spgemm_market_read(&read);
    } else {
        spgemm_edges_read(&read); // which alone has no signature
    }
    return read;
}

host_csr spgemm_file_load(hx_arena *arena, const char *path)
{
    hx_arena *scratch = hx_arena_new(arena);
    matrix_file read = read_file(scratch, hx_file_open(scratch, path), true);
    const host_csr matrix = spgemm_csr_from_entries(arena, &read.list);
    hx_arena_free(scratch);
    return matrix;
}

static void print_statistics(const entry_list *list)
{
    long double sum = 0;
    long double sum_abs = 0;
    size_t zeros = 0;
    size_t in_row = 0;
    size_t max_row = 0;
    for (size_t i = 0; i < list->count; i++) {
        const matrix_entry *entry = &list->entries[i];
        sum += (long double)entry->value;
        sum_abs += (long double)fabs(entry->value);
        zeros += entry->value == 0;
        in_row = i > 0 && entry[-1].row == entry->row ? in_row + 1 : 1;
        max_row = in_row > max_row ? in_row : max_row;
    }
    printf("rows=%" PRIu32 "\ncols=%" PRIu32 "\nnnz=%zu\n", list->rows, list->cols, list->count);
    printf("sum=%s\n", hx_text_from_number((double)sum).text);
    printf("sum_abs=%s\n", hx_text_from_number((double)sum_abs).text);
    printf("explicit_zeros=%zu\nmax_row=%zu\n", zeros, max_row);
}

void spgemm_file_inspect(hx_arena *arena, hx_file *file)
{
    matrix_file read = read_file(arena, file, false);
    const size_t expanded = read.list.count;
    spgemm_entries_merge(&read.list);
    printf("header=%s\n", read.header);
    print_statistics(&read.list);
    printf("stored=%" PRIu64 "\nduplicates=%zu\n", read.stored, expanded - read.list.count);
}
