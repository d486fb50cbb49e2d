// A method for many products on one pattern: it analyses once, and then computes only values.
#ifndef SPGEMM_REUSE_H
#define SPGEMM_REUSE_H

#include "product.h"

// The device memory that an analysis leaves behind.
typedef struct kept_memory {
    hx_device *device;
    bool lasting; // it must outlast the run, so it cannot be scratch
    size_t count;
    hx_buffer *buffers[16];
    size_t bytes; // with C's starts and columns
} kept_memory;

static inline hx_buffer *spgemm_keep(kept_memory *kept, const size_t bytes)
{
    if (kept->count == HX_COUNT(kept->buffers)) {
        hx_fail("an analysis keeps at most %zu buffers", kept->count);
    }
    kept->bytes += bytes;
    hx_buffer *buffer = (kept->lasting ? hx_buffer_new : hx_buffer_scratch)(kept->device, bytes);
    return kept->buffers[kept->count++] = buffer;
}

typedef struct spgemm_reuse_method {
    void *(*setup)(hx_trial *trial, bool f64);
    // Replaces the analysis before it. It returns C, whose values are scratch and not yet written.
    device_csr (*analyse)(void *state, hk_spgemm_form form, const device_csr *a,
                          const device_csr *b, kept_memory *kept);
    // The timed region.
    void (*compute)(void *state, hx_buffer *a_values, hx_buffer *b_values, hx_buffer *c_values);
} spgemm_reuse_method;

#endif
