// What both forms of expand, sort, compress share: counting products, and working in chunks.
#ifndef SPGEMM_ESC_CHUNKS_H
#define SPGEMM_ESC_CHUNKS_H

#include "product.h"

#include <harness/primitives.h>

// For every kernel that holds no tile.
#define ESC_GROUP_SIZE 256U

// Consecutive rows of A, to be multiplied by B.
typedef struct esc_chunk {
    const device_csr *a;
    const device_csr *b;
    const hx_buffer *offsets;      // products before each entry of A, modulo 2^32
    const hx_buffer *row_products; // for each row of A
    uint32_t first_row;
    uint32_t rows;
    uint32_t products;
} esc_chunk;

typedef struct esc_chunker {
    hx_arena *arena;
    hx_device *device;
    hx_scan *scan;
    hx_kernel *analyse_entries;
    hx_kernel *analyse_rows;
    hx_kernel *join_starts;
    size_t value_bytes;
    size_t product_bytes;    // the most work space that a product takes
    uint32_t chunk_products; // 0 for as many as fit
} esc_chunker;

esc_chunker spgemm_esc_chunker(hx_arena *arena, hx_device *device, size_t value_bytes,
                               size_t product_bytes, uint32_t chunk_products);

// Returns a chunk's rows of C as a matrix of their own, and leaves no other scratch in use.
typedef device_csr esc_chunk_method(const void *state, const esc_chunk *chunk);

device_csr spgemm_esc_in_chunks(const esc_chunker *chunker, esc_chunk_method *method,
                                const void *state, const device_csr *a, const device_csr *b);

// A scratch buffer of uint.
hx_buffer *spgemm_esc_words(const esc_chunker *chunker, size_t count);
uint32_t spgemm_esc_read_word(const hx_buffer *words, size_t index);
// Gives `c` room for the columns and values of `nnz` entries.
void spgemm_esc_allocate(const esc_chunker *chunker, device_csr *c, uint32_t nnz);
// Sorts scratch buffers, and releases them unless they hold the result.
hx_pairs spgemm_esc_sort(const hx_sort *sort, const hx_sort_job *job);
void spgemm_esc_release(hx_pairs pairs);

// The bits that tell `count` things apart.
static inline uint32_t esc_index_bits(uint32_t count)
{
    return count <= 1 ? 0 : 32 - (uint32_t)__builtin_clz(count - 1);
}

#endif
