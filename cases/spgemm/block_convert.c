// Converts between CSR and BSR on the device.
#include "block.h"

#include <harness/primitives.h>

enum {
    GROUP_SIZE = 256,
    TEAM = 32
};

struct bsr_converter {
    hx_device *device;
    bsr_format format;
    hx_scan *scan;
    hx_kernel *mark_blocks;
    hx_kernel *list_blocks;
    hx_kernel *fill_blocks;
    hx_kernel *multiply_masks;
    hx_kernel *count_strips;
    hx_kernel *unpack_blocks;
};

bsr_converter *spgemm_bsr_converter(hx_trial *trial, bsr_format format)
{
    hx_device *device = hx_trial_device(trial);
    hx_program *program =
        hx_program_load(device, "cases/spgemm/kernels/block_convert.cl", "REAL=%s BLOCK=%u TEAM=%d",
                        format.f64 ? "double" : "float", format.size, TEAM);
    bsr_converter *converter = hx_alloc(hx_trial_arena(trial), 1, sizeof *converter);
    *converter = (bsr_converter){
        .device = device,
        .format = format,
        .scan = hx_scan_new(hx_trial_arena(trial), device),
        .mark_blocks = hx_program_kernel(program, "convert_mark_blocks"),
        .list_blocks = hx_program_kernel(program, "convert_list_blocks"),
        .fill_blocks = hx_program_kernel(program, "convert_fill_blocks"),
        .multiply_masks = hx_program_kernel(program, "convert_multiply_masks"),
        .count_strips = hx_program_kernel(program, "convert_count_strips"),
        .unpack_blocks = hx_program_kernel(program, "convert_unpack_blocks"),
    };
    return converter;
}

// A team for each row, and one for the end of the row starts.
static hx_shape teams(uint32_t rows)
{
    return hx_shape_cover(((uint64_t)rows + 1) * TEAM, GROUP_SIZE);
}

// Room for `count` uint and their total.
static hx_buffer *new_counts(const bsr_converter *converter, uint32_t count)
{
    return hx_buffer_scratch(converter->device, ((size_t)count + 1) * sizeof(uint32_t));
}

// Replaces counts by the sums before them, and returns the total.
static uint32_t sum_counts(const bsr_converter *converter, hx_buffer *counts, uint32_t count)
{
    uint32_t total = 0;
    hx_scan_run(converter->scan, counts, counts, count);
    hx_buffer_read(counts, count * sizeof total, &total, sizeof total);
    return total;
}

static hx_buffer *empty_masks(const bsr_converter *converter, uint32_t blocks)
{
    hx_buffer *masks = hx_buffer_scratch(converter->device, blocks * sizeof(uint64_t));
    hx_buffer_clear(masks);
    return masks;
}

static device_csr find_blocks(const bsr_converter *converter, const device_csr *matrix)
{
    const uint32_t size = converter->format.size;
    hx_buffer *ranks = new_counts(converter, matrix->nnz);
    HX_LAUNCH(converter->mark_blocks, teams(matrix->rows), hx_arg_buffer(ranks),
              hx_arg_u32(matrix->rows), hx_arg_buffer(matrix->starts),
              hx_arg_buffer(matrix->columns));
    device_csr blocks = {.rows = matrix->rows / size, .cols = matrix->cols / size};
    blocks.nnz = sum_counts(converter, ranks, matrix->nnz);
    blocks.starts = new_counts(converter, blocks.rows);
    blocks.columns = hx_buffer_scratch(converter->device, blocks.nnz * sizeof(uint32_t));
    HX_LAUNCH(converter->list_blocks, teams(matrix->rows), hx_arg_buffer(blocks.starts),
              hx_arg_buffer(blocks.columns), hx_arg_buffer(ranks), hx_arg_u32(matrix->rows),
              hx_arg_buffer(matrix->starts), hx_arg_buffer(matrix->columns));
    hx_buffer_release(ranks);
    return blocks;
}

device_bsr spgemm_bsr_from_csr(const bsr_converter *converter, const device_csr *matrix)
{
    const bsr_format format = converter->format;
    device_bsr bsr = {.blocks = find_blocks(converter, matrix)};
    bsr.blocks.values =
        hx_buffer_scratch(converter->device, bsr.blocks.nnz * bsr_block_bytes(format));
    if ((uint64_t)bsr.blocks.nnz * format.size * format.size > matrix->nnz) {
        bsr.masks = empty_masks(converter, bsr.blocks.nnz);
        hx_buffer_clear(bsr.blocks.values);
    }
    HX_LAUNCH(converter->fill_blocks, teams(matrix->rows), hx_arg_buffer(bsr.blocks.values),
              hx_arg_buffer(bsr.masks), hx_arg_buffer(bsr.blocks.starts),
              hx_arg_buffer(bsr.blocks.columns), hx_arg_u32(matrix->rows),
              hx_arg_buffer(matrix->starts), hx_arg_buffer(matrix->columns),
              hx_arg_buffer(matrix->values));
    return bsr;
}

static hx_buffer *multiply_masks(const bsr_converter *converter, const device_csr *c,
                                 const device_bsr *a, const device_bsr *b)
{
    hx_buffer *masks = empty_masks(converter, c->nnz);
    HX_LAUNCH(converter->multiply_masks, teams(c->rows), hx_arg_buffer(masks), hx_arg_u32(c->rows),
              hx_arg_buffer(c->starts), hx_arg_buffer(c->columns), hx_arg_buffer(a->blocks.starts),
              hx_arg_buffer(a->blocks.columns), hx_arg_buffer(a->masks),
              hx_arg_buffer(b->blocks.starts), hx_arg_buffer(b->blocks.columns),
              hx_arg_buffer(b->masks));
    return masks;
}

device_csr spgemm_bsr_product_to_csr(const bsr_converter *converter, const device_csr *c,
                                     const device_bsr *a, const device_bsr *b)
{
    const uint32_t size = converter->format.size;
    if ((uint64_t)c->nnz * size * size > SPGEMM_MAX_INDEX) {
        hx_skip("the product's blocks have more than %u places, the limit", SPGEMM_MAX_INDEX);
    }
    const uint32_t strips = c->nnz * size;
    device_csr csr = {.rows = c->rows * size, .cols = c->cols * size, .nnz = strips * size};
    hx_buffer *masks = NULL;
    hx_buffer *before = NULL;
    if (a->masks != NULL || b->masks != NULL) {
        masks = multiply_masks(converter, c, a, b);
        before = new_counts(converter, strips);
        HX_LAUNCH(converter->count_strips, teams(csr.rows), hx_arg_buffer(before),
                  hx_arg_u32(csr.rows), hx_arg_buffer(c->starts), hx_arg_buffer(masks));
        csr.nnz = sum_counts(converter, before, strips);
    }
    csr.starts = new_counts(converter, csr.rows);
    csr.columns = hx_buffer_scratch(converter->device, csr.nnz * sizeof(uint32_t));
    csr.values =
        hx_buffer_scratch(converter->device, csr.nnz * spgemm_value_bytes(converter->format.f64));
    HX_LAUNCH(converter->unpack_blocks, teams(csr.rows), hx_arg_buffer(csr.starts),
              hx_arg_buffer(csr.columns), hx_arg_buffer(csr.values), hx_arg_u32(csr.rows),
              hx_arg_buffer(c->starts), hx_arg_buffer(c->columns), hx_arg_buffer(c->values),
              hx_arg_buffer(masks), hx_arg_buffer(before));
    if (masks != NULL) {
        hx_buffer_release(masks);
        hx_buffer_release(before);
    }
    return csr;
}
