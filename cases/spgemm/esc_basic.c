// `esc-basic`: a work item for each entry of A, and one global sort by row and column.
#include "esc.h"
#include "esc_chunks.h"

typedef struct basic {
    esc_chunker chunker;
    hx_sort *sort;
    hx_kernel *expand;
    hx_kernel *mark_runs;
    hx_kernel *sum_runs;
    hx_kernel *row_starts;
} basic;

void *spgemm_esc_basic_new(hx_arena *arena, hx_device *device, bool f64, uint32_t chunk_products)
{
    const size_t value_bytes = f64 ? sizeof(double) : sizeof(float);
    // Two copies for the sort, and a rank.
    const size_t product_bytes = 2 * (sizeof(uint64_t) + value_bytes) + sizeof(uint32_t);
    hx_program *program = hx_program_load(device, "cases/spgemm/kernels/esc_basic.cl", "REAL=%s",
                                          f64 ? "double" : "float");
    basic *method = hx_alloc(arena, 1, sizeof *method);
    *method = (basic){
        .chunker = spgemm_esc_chunker(arena, device, value_bytes, product_bytes, chunk_products),
        .sort = hx_sort_new(arena, device, sizeof(uint64_t), value_bytes),
        .expand = hx_program_kernel(program, "expand_entries"),
        .mark_runs = hx_program_kernel(program, "compress_mark_runs"),
        .sum_runs = hx_program_kernel(program, "compress_sum_runs"),
        .row_starts = hx_program_kernel(program, "compress_row_starts"),
    };
    return method;
}

static hx_pairs expand(const basic *method, const esc_chunk *chunk, uint32_t column_bits)
{
    const esc_chunker *chunker = &method->chunker;
    const device_csr *a = chunk->a;
    const device_csr *b = chunk->b;
    const hx_pairs products = {
        .keys = hx_buffer_scratch(chunker->device, chunk->products * sizeof(uint64_t)),
        .values = hx_buffer_scratch(chunker->device, chunk->products * chunker->value_bytes),
    };
    HX_LAUNCH(method->expand, hx_shape_cover(a->nnz, ESC_GROUP_SIZE), hx_arg_buffer(products.keys),
              hx_arg_buffer(products.values), hx_arg_u32(chunk->first_row), hx_arg_u32(chunk->rows),
              hx_arg_u32(column_bits), hx_arg_buffer(chunk->offsets), hx_arg_buffer(a->starts),
              hx_arg_buffer(a->columns), hx_arg_buffer(a->values), hx_arg_buffer(b->starts),
              hx_arg_buffer(b->columns), hx_arg_buffer(b->values));
    return products;
}

static device_csr compress(const basic *method, const esc_chunk *chunk, hx_pairs sorted,
                           uint32_t column_bits)
{
    const esc_chunker *chunker = &method->chunker;
    const hx_shape each_product = hx_shape_cover(chunk->products, ESC_GROUP_SIZE);
    hx_buffer *ranks = spgemm_esc_words(chunker, (size_t)chunk->products + 1);
    HX_LAUNCH(method->mark_runs, each_product, hx_arg_buffer(ranks), hx_arg_buffer(sorted.keys),
              hx_arg_u32(chunk->products));
    hx_scan_run(chunker->scan, ranks, ranks, chunk->products);

    device_csr c = {.rows = chunk->rows, .cols = chunk->b->cols};
    c.starts = spgemm_esc_words(chunker, (size_t)c.rows + 1);
    HX_LAUNCH(method->row_starts, hx_shape_cover((uint64_t)c.rows + 1, ESC_GROUP_SIZE),
              hx_arg_buffer(c.starts), hx_arg_buffer(ranks), hx_arg_u32(chunk->first_row),
              hx_arg_u32(c.rows), hx_arg_buffer(chunk->offsets), hx_arg_buffer(chunk->a->starts));
    spgemm_esc_allocate(chunker, &c, spgemm_esc_read_word(ranks, chunk->products));
    HX_LAUNCH(method->sum_runs, each_product, hx_arg_buffer(c.columns), hx_arg_buffer(c.values),
              hx_arg_buffer(ranks), hx_arg_buffer(sorted.keys), hx_arg_buffer(sorted.values),
              hx_arg_u32(chunk->products), hx_arg_u32(column_bits));
    hx_buffer_release(ranks);
    return c;
}

static device_csr multiply_chunk(const void *state, const esc_chunk *chunk)
{
    const basic *method = state;
    const uint32_t column_bits = esc_index_bits(chunk->b->cols);
    const hx_pairs sorted =
        spgemm_esc_sort(method->sort, &(hx_sort_job){
                                          .input = expand(method, chunk, column_bits),
                                          .count = chunk->products,
                                          .bits = esc_index_bits(chunk->rows) + column_bits,
                                      });
    const device_csr c = compress(method, chunk, sorted, column_bits);
    spgemm_esc_release(sorted);
    return c;
}

static device_csr multiply(void *state, const device_csr *a, const device_csr *b)
{
    const basic *method = state;
    return spgemm_esc_in_chunks(&method->chunker, multiply_chunk, method, a, b);
}

static void *setup(hx_trial *trial, bool f64)
{
    return spgemm_esc_basic_new(hx_trial_arena(trial), hx_trial_device(trial), f64, 0);
}

const spgemm_method spgemm_esc_basic = {.setup = setup, .multiply = multiply};
