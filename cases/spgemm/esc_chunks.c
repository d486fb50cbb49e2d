// Counts the products, cuts A into chunks of rows whose products fit, and joins the pieces of C.
#include "esc_chunks.h"

esc_chunker spgemm_esc_chunker(hx_arena *arena, hx_device *device, size_t value_bytes,
                               size_t product_bytes, uint32_t chunk_products)
{
    hx_program *program = hx_program_load(device, "cases/spgemm/kernels/esc_chunks.cl", "");
    return (esc_chunker){
        .arena = arena,
        .device = device,
        .scan = hx_scan_new(arena, device),
        .analyse_entries = hx_program_kernel(program, "analyse_entries"),
        .analyse_rows = hx_program_kernel(program, "analyse_rows"),
        .join_starts = hx_program_kernel(program, "compress_join_starts"),
        .value_bytes = value_bytes,
        .product_bytes = product_bytes,
        .chunk_products = chunk_products,
    };
}

hx_buffer *spgemm_esc_words(const esc_chunker *chunker, size_t count)
{
    return hx_buffer_scratch(chunker->device, count * sizeof(uint32_t));
}

uint32_t spgemm_esc_read_word(const hx_buffer *words, size_t index)
{
    uint32_t word = 0;
    hx_buffer_read(words, index * sizeof word, &word, sizeof word);
    return word;
}

void spgemm_esc_allocate(const esc_chunker *chunker, device_csr *c, uint32_t nnz)
{
    c->nnz = nnz;
    c->columns = spgemm_esc_words(chunker, nnz);
    c->values = hx_buffer_scratch(chunker->device, nnz * chunker->value_bytes);
}

hx_pairs spgemm_esc_sort(const hx_sort *sort, const hx_sort_job *job)
{
    const hx_pairs sorted = hx_sort_run(sort, job);
    if (sorted.keys != job->input.keys) {
        spgemm_esc_release(job->input);
    }
    return sorted;
}

void spgemm_esc_release(hx_pairs pairs)
{
    hx_buffer_release(pairs.keys);
    hx_buffer_release(pairs.values);
}

// Fills in `offsets` and `row_products`, and returns the number of products.
static uint64_t count_products(const esc_chunker *chunker, hx_buffer *offsets,
                               hx_buffer *row_products, const device_csr *a, const device_csr *b)
{
    uint32_t words[2];
    hx_buffer *total = spgemm_esc_words(chunker, HX_COUNT(words));
    hx_buffer_clear(total);
    HX_LAUNCH(chunker->analyse_entries, hx_shape_cover(a->nnz, ESC_GROUP_SIZE),
              hx_arg_buffer(offsets), hx_arg_u32(a->nnz), hx_arg_buffer(a->columns),
              hx_arg_buffer(b->starts));
    hx_scan_run(chunker->scan, offsets, offsets, a->nnz);
    HX_LAUNCH(chunker->analyse_rows, hx_shape_cover(a->rows, ESC_GROUP_SIZE),
              hx_arg_buffer(row_products), hx_arg_buffer(total), hx_arg_u32(a->rows),
              hx_arg_buffer(a->starts), hx_arg_buffer(offsets));
    hx_buffer_read(total, 0, words, sizeof words);
    hx_buffer_release(total);
    return (uint64_t)words[1] << 32 | words[0];
}

// Half of the free memory is for a chunk's work space, and the rest for C.
static uint32_t products_that_fit(const esc_chunker *chunker)
{
    if (chunker->chunk_products > 0) {
        return chunker->chunk_products;
    }
    const size_t in_memory =
        hx_device_available_bytes(chunker->device) / 2 / chunker->product_bytes;
    const size_t in_buffer =
        hx_device_describe(chunker->device)->max_buffer_bytes / 2 / sizeof(uint64_t);
    const size_t products = in_memory < in_buffer ? in_memory : in_buffer;
    return products < HX_SORT_MAX_COUNT ? (uint32_t)products : HX_SORT_MAX_COUNT - 1;
}

// Moves `chunk` on to the rows after it that fit, and at least one.
static void advance(esc_chunk *chunk, const uint32_t *row_products, uint32_t limit)
{
    chunk->first_row += chunk->rows;
    chunk->rows = 1;
    chunk->products = row_products[chunk->first_row];
    if (chunk->products >= HX_SORT_MAX_COUNT) {
        hx_skip("row %u has %u products, and the sort takes fewer than %u", chunk->first_row + 1,
                chunk->products, HX_SORT_MAX_COUNT);
    }
    for (uint32_t row = chunk->first_row + 1;
         row < chunk->a->rows && chunk->products + row_products[row] <= limit; row++) {
        chunk->products += row_products[row];
        chunk->rows++;
    }
}

// Stacks the pieces into `c`, and releases them.
static void join(const esc_chunker *chunker, device_csr *c, const device_csr *pieces, size_t count)
{
    uint32_t row = 0;
    uint32_t entry = 0;
    for (const device_csr *piece = pieces; piece < pieces + count; piece++) {
        HX_LAUNCH(chunker->join_starts, hx_shape_cover((uint64_t)piece->rows + 1, ESC_GROUP_SIZE),
                  hx_arg_buffer(c->starts), hx_arg_u32(row), hx_arg_u32(entry),
                  hx_arg_buffer(piece->starts), hx_arg_u32(piece->rows));
        hx_buffer_copy(c->columns, entry * sizeof(uint32_t), piece->columns, 0,
                       piece->nnz * sizeof(uint32_t));
        hx_buffer_copy(c->values, entry * chunker->value_bytes, piece->values, 0,
                       piece->nnz * chunker->value_bytes);
        hx_buffer_release(piece->starts);
        hx_buffer_release(piece->columns);
        hx_buffer_release(piece->values);
        row += piece->rows;
        entry += piece->nnz;
    }
}

static device_csr multiply_chunks(const esc_chunker *chunker, esc_chunk_method *method,
                                  const void *state, esc_chunk chunk)
{
    const uint32_t rows = chunk.a->rows;
    hx_arena *arena = hx_arena_new(chunker->arena);
    uint32_t *row_products = hx_alloc(arena, rows, sizeof *row_products);
    hx_buffer_read(chunk.row_products, 0, row_products, rows * sizeof *row_products);

    device_csr *pieces = NULL;
    size_t count = 0;
    uint64_t nnz = 0;
    for (; chunk.first_row + chunk.rows < rows; count++) {
        advance(&chunk, row_products, products_that_fit(chunker));
        pieces = hx_resize(arena, pieces, count + 1, sizeof *pieces);
        pieces[count] = method(state, &chunk);
        nnz += pieces[count].nnz;
        if (nnz > SPGEMM_MAX_INDEX) {
            hx_skip("the product has more than %u entries, the limit", SPGEMM_MAX_INDEX);
        }
    }

    device_csr c = {.rows = rows, .cols = chunk.b->cols};
    c.starts = spgemm_esc_words(chunker, (size_t)rows + 1);
    spgemm_esc_allocate(chunker, &c, (uint32_t)nnz);
    join(chunker, &c, pieces, count);
    hx_arena_free(arena);
    return c;
}

device_csr spgemm_esc_in_chunks(const esc_chunker *chunker, esc_chunk_method *method,
                                const void *state, const device_csr *a, const device_csr *b)
{
    hx_buffer *offsets = spgemm_esc_words(chunker, (size_t)a->nnz + 1);
    hx_buffer *row_products = spgemm_esc_words(chunker, a->rows);
    const uint64_t products = count_products(chunker, offsets, row_products, a, b);

    esc_chunk chunk = {.a = a, .b = b, .offsets = offsets, .row_products = row_products};
    device_csr c;
    if (products <= products_that_fit(chunker)) {
        chunk.rows = a->rows;
        chunk.products = (uint32_t)products;
        c = method(state, &chunk);
    } else {
        c = multiply_chunks(chunker, method, state, chunk);
    }
    hx_buffer_release(offsets);
    hx_buffer_release(row_products);
    return c;
}
