// P^T * (A * P). The rows of a left factor may be in any order, so P is transposed without a sort.
#include "product.h"

#include <harness/primitives.h>

#define SMALL_GROUP 256U
#define LARGE_GROUP 512U
// The entries that a group gathers by column.
#define BATCH 2048U

typedef struct transposer {
    hx_kernel *count_columns;
    hx_kernel *expand_columns;
    const hx_scan *scan;
    uint32_t group_size;
} transposer;

static void *set_up(hx_arena *arena, hx_device *device, const uint64_t f64)
{
    const hx_device_info *info = hx_device_describe(device);
    const uint32_t size =
        info->gpu && info->max_group_size >= LARGE_GROUP ? LARGE_GROUP : SMALL_GROUP;
    hx_program *program =
        hx_program_load(device, "library/spgemm/kernels/transpose_unsorted.cl",
                        "REAL=%s GROUP=%u EACH=%u", f64 ? "double" : "float", size, BATCH / size);
    transposer *state = hx_alloc(arena, 1, sizeof *state);
    *state = (transposer){hx_program_kernel(program, "count_columns"),
                          hx_program_kernel(program, "expand_columns"), hx_scan_new(arena, device),
                          size};
    return state;
}

// The entries are placed on a lane of their own.
static device_csr transpose_unsorted(hx_device *device, const bool f64, const device_csr *from)
{
    const transposer *kernels = call_state(device, set_up, f64);
    const device_csr to = {
        .rows = from->cols,
        .cols = from->rows,
        .nnz = from->nnz,
        .starts = hx_buffer_scratch(device, ((size_t)from->cols + 2) * sizeof(uint32_t)),
        .columns = hx_buffer_scratch(device, from->nnz * sizeof(uint32_t)),
        .values = hx_buffer_scratch(device, from->nnz * spgemm_real_bytes(f64)),
    };
    hx_buffer_clear(to.starts);
    if (to.nnz == 0) {
        return to;
    }
    HX_LAUNCH(kernels->count_columns,
              hx_shape_groups((to.nnz + BATCH - 1) / BATCH, kernels->group_size),
              hx_arg_u32(to.nnz), hx_arg_buffer(from->columns), hx_arg_buffer(to.starts));
    hx_scan_run(kernels->scan, to.starts, to.starts, to.rows + 1);

    // Mean rows nearly fill a batch.
    const uint64_t filling = (uint64_t)from->rows * (BATCH - BATCH / 8) / from->nnz + 1;
    const uint32_t span = filling < BATCH / 2 ? (uint32_t)filling : BATCH / 2;
    hx_shape shape = hx_shape_groups((from->rows - 1) / span + 1, kernels->group_size);
    shape.lane = 1;
    HX_LAUNCH(kernels->expand_columns, shape, hx_arg_u32(from->rows), hx_arg_u32(span),
              hx_arg_buffer(from->starts), hx_arg_buffer(from->columns),
              hx_arg_buffer(from->values), hx_arg_buffer(to.starts), hx_arg_buffer(to.columns),
              hx_arg_buffer(to.values));
    return to;
}

device_csr spgemm_rap(hx_device *device, const bool f64, const device_csr *a, const device_csr *p)
{
    const device_csr restriction = transpose_unsorted(device, f64, p);
    const device_csr inner = spgemm_csr(device, f64, a, p);
    return spgemm_csr(device, f64, &restriction, &inner);
}
