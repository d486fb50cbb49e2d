// hk_validate_sparse: checks the structure that a product trusts.
#include "product.h"

#define GROUP_SIZE 64U
#define GROUPS_PER_UNIT 32U

static void *set_up(hx_arena *arena, hx_device *device, const uint64_t unused)
{
    (void)arena, (void)unused;
    return hx_program_kernel(
        hx_program_load(device, "library/spgemm/kernels/validate.cl", "%s", ""),
        "find_sparse_faults");
}

static uint32_t word_at(const hx_buffer *words, const uint32_t index)
{
    uint32_t word = 0;
    hx_buffer_read(words, index * sizeof word, &word, sizeof word);
    return word;
}

static HX_NORETURN void reject_start(const device_csr *matrix, const uint32_t row)
{
    const uint32_t start = word_at(matrix->starts, row);
    if (row > 0 && start < word_at(matrix->starts, row - 1)) {
        hx_reject("starts[%u] is %u, less than the one before it", row, start);
    }
    hx_reject("starts[%u] is %u, but the starts must run from 0 to the %u entries", row, start,
              matrix->nnz);
}

static HX_NORETURN void reject_column(const device_csr *matrix, const uint32_t entry)
{
    const uint32_t column = word_at(matrix->columns, entry);
    if (column >= matrix->cols) {
        hx_reject("columns[%u] is %u, which is not below %u", entry, column, matrix->cols);
    }
    hx_reject("columns[%u] is %u and follows %u in its row: sort each row and sum its duplicates",
              entry, column, word_at(matrix->columns, entry - 1));
}

static void validate(hx_device *device, const void *arguments)
{
    const device_csr matrix = spgemm_input(device, "matrix", arguments, 0);
    uint32_t first[2]; // start and column
    hx_buffer *found = hx_buffer_scratch(device, sizeof first);
    const uint64_t groups = (uint64_t)hx_device_describe(device)->compute_units * GROUPS_PER_UNIT;
    hx_buffer_fill(found, 0, UINT32_MAX, sizeof first);
    HX_LAUNCH(call_state(device, set_up, 0), hx_shape_groups(groups, GROUP_SIZE),
              hx_arg_buffer(matrix.starts), hx_arg_buffer(matrix.columns), hx_arg_u32(matrix.rows),
              hx_arg_u32(matrix.cols), hx_arg_u32(matrix.nnz), hx_arg_buffer(found));
    hx_buffer_read(found, 0, first, sizeof first);
    if (first[0] != UINT32_MAX) {
        reject_start(&matrix, first[0]);
    }
    if (first[1] != UINT32_MAX) {
        reject_column(&matrix, first[1]);
    }
}

hk_status hk_validate_sparse(hk_handle *handle, const hk_sparse *matrix)
{
    return call_run(handle, validate, matrix);
}
