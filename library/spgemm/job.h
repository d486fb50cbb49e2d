// The buffers of one product in CSR, which its kernels share.
#ifndef SPGEMM_JOB_H
#define SPGEMM_JOB_H

#include "kernels/layout.h"
#include "product.h"

typedef struct auto_job {
    hx_device *device;
    bool f64;
    const device_csr *a;
    const device_csr *b;
    device_csr c;
    uint32_t most_local_bytes; // for a group, in declared arrays
    hx_buffer *totals;         // a `pass_totals`
    hx_buffer *kinds;          // 16 bits for each row

    // For the short rows.
    uint32_t span;                    // rows for each subgroup
    uint32_t place_bits;              // that a sort key has room for
    uint64_t short_sums[BUNDLE_SUMS]; // over all bundles
    hx_buffer *short_counts;          // 16 bits for each row
    hx_buffer *span_sums;

    // For the long rows. Each from `runs` on is NULL until it is needed.
    bool by_entry; // see summary_index in rows.cl
    hx_buffer *summaries;
    hx_buffer *bins; // a byte for each row
    hx_buffer *runs; // the same
    hx_buffer *list;
    hx_buffer *b_repeats;
    hx_buffer *tiles;
    hx_buffer *tile_counts;
} auto_job;

static inline uint32_t smaller(const uint32_t a, const uint32_t b)
{
    return a < b ? a : b;
}

static inline uint32_t larger(const uint32_t a, const uint32_t b)
{
    return a > b ? a : b;
}

#endif
