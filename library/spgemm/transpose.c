// The transpose of a matrix in CSR, by a stable sort of its entries' columns.
#include "product.h"

#include <harness/primitives.h>

#define GROUP 256U
#define EACH 4U

typedef struct transposer {
    hx_kernel *expand_rows;
    hx_kernel *compress_columns;
    const hx_sort *sort;
} transposer;

static void *set_up(hx_arena *arena, hx_device *device, const uint64_t f64)
{
    hx_program *program =
        hx_program_load(device, "library/spgemm/kernels/transpose.cl", "REAL=%s GROUP=%u EACH=%u",
                        f64 ? "double" : "float", GROUP, EACH);
    transposer *state = hx_alloc(arena, 1, sizeof *state);
    *state = (transposer){hx_program_kernel(program, "expand_rows"),
                          hx_program_kernel(program, "compress_columns"),
                          hx_sort_new(arena, device, sizeof(uint32_t), sizeof(uint32_t))};
    return state;
}

device_csr spgemm_transpose(hx_device *device, const bool f64, const device_csr *matrix,
                            hx_buffer **places)
{
    const size_t entries = call_count(matrix->nnz, HX_SORT_MAX_COUNT - 1, "entries to transpose");
    const size_t start_bytes = ((size_t)matrix->cols + 1) * sizeof(uint32_t);
    const device_csr to = {
        .rows = matrix->cols,
        .cols = matrix->rows,
        .nnz = matrix->nnz,
        .starts = hx_buffer_scratch(device, start_bytes),
        .columns = hx_buffer_scratch(device, entries * sizeof(uint32_t)),
        .values = places ? NULL : hx_buffer_scratch(device, entries * spgemm_real_bytes(f64)),
    };
    if (entries == 0) {
        hx_buffer_fill(to.starts, 0, 0, start_bytes);
        return to;
    }
    const transposer *state = call_state(device, set_up, f64);
    const hx_sort_job job = {.input = {.keys = matrix->columns},
                             .count = to.nnz,
                             .bits = 32U - (uint32_t)__builtin_clz((to.rows - 1) | 1U),
                             .keep_input = true};
    const hx_pairs sorted = hx_sort_run(state->sort, &job);
    hx_buffer *row_of = hx_buffer_scratch(device, entries * sizeof(uint32_t));
    HX_LAUNCH(state->expand_rows, hx_shape_cover((entries + EACH - 1) / EACH, GROUP),
              hx_arg_u32(matrix->rows), hx_arg_u32(to.nnz), hx_arg_buffer(matrix->starts),
              hx_arg_buffer(row_of));
    HX_LAUNCH(state->compress_columns,
              hx_shape_cover(entries > to.rows ? entries : to.rows + 1, GROUP), hx_arg_u32(to.rows),
              hx_arg_u32(to.nnz), hx_arg_buffer(sorted.keys), hx_arg_buffer(sorted.values),
              hx_arg_buffer(row_of), hx_arg_buffer(places ? NULL : matrix->values),
              hx_arg_buffer(to.starts), hx_arg_buffer(to.columns), hx_arg_buffer(to.values));
    hx_buffer_release(row_of);
    hx_buffer_release(sorted.keys);
    if (places) {
        *places = sorted.values;
    } else {
        hx_buffer_release(sorted.values);
    }
    return to;
}
