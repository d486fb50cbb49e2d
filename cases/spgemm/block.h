// The variant `block`: a product of sparse matrices made of small dense blocks.
#ifndef SPGEMM_BLOCK_H
#define SPGEMM_BLOCK_H

#include "matrix.h"

// Entries must fill this share of the blocks that they touch. Zeros pad the rest.
#define SPGEMM_BLOCK_MIN_FILL 0.9

typedef struct block_choice {
    uint32_t size;      // the largest of 2, 3, 4, 6 and 8 that suits both factors, or else 0
    const char *reason; // why there is none
} block_choice;

block_choice spgemm_block_detect(hx_arena *arena, const host_csr *a, const host_csr *b);

typedef struct bsr_format {
    uint32_t size; // rows and columns in a block
    bool f64;
} bsr_format;

// BSR is CSR whose rows, columns and entries count blocks, and whose values are row-major blocks.
typedef struct device_bsr {
    device_csr blocks;
    // For the way back to CSR: 64 bits a block, where bit 8 * row + column marks an entry, as
    // opposed to padding. NULL if every block is full.
    hx_buffer *masks;
} device_bsr;

static inline size_t bsr_block_bytes(bsr_format format)
{
    return (size_t)format.size * format.size * spgemm_value_bytes(format.f64);
}

// Converts on the device. All its memory is scratch.
typedef struct bsr_converter bsr_converter;

bsr_converter *spgemm_bsr_converter(hx_trial *trial, bsr_format format);
// The block size divides both of the matrix's dimensions.
device_bsr spgemm_bsr_from_csr(const bsr_converter *converter, const device_csr *matrix);
// Converts `c`, the product of `a` and `b`, and leaves out what only their padding contributed to.
device_csr spgemm_bsr_product_to_csr(const bsr_converter *converter, const device_csr *c,
                                     const device_bsr *a, const device_bsr *b);

#endif
