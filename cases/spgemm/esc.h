// Expand, sort, compress: write out every product, sort by row and column, and add up equal ones.
#ifndef SPGEMM_ESC_H
#define SPGEMM_ESC_H

#include "product.h"

extern const spgemm_method spgemm_esc_basic;
extern const spgemm_method spgemm_esc;

// The state for each method's `multiply`. A chunk has at most `chunk_products` products, unless one
// row has more; 0 takes as many as half of the free memory holds.
void *spgemm_esc_basic_new(hx_arena *arena, hx_device *device, bool f64, uint32_t chunk_products);
void *spgemm_esc_new(hx_arena *arena, hx_device *device, bool f64, uint32_t chunk_products);

#endif
