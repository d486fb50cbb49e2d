// The plan of one product on a known pattern. kernels/parcel.h has its form.
#ifndef LIBRARY_SPGEMM_PLAN_H
#define LIBRARY_SPGEMM_PLAN_H

#include "product.h"

#define QUAD_BYTES 16U

// A plan that has been sized but not yet written. Its buffers are scratch.
typedef struct plan_draft {
    device_csr a;
    device_csr b;
    device_csr c;        // its values are of no use
    hx_buffer *a_places; // where each value of A will stand, or NULL for in order
    uint32_t parcels;
    size_t bytes; // in whole quads
    hx_buffer *firsts;
    hx_buffer *extents;
    hx_buffer *piece_starts;
} plan_draft;

// It reads no values.
plan_draft spgemm_plan_draft(hx_device *device, bool f64, const device_csr *a, hx_buffer *a_places,
                             const device_csr *b);
// `offset` is in bytes, and in whole quads.
void spgemm_plan_write(hx_device *device, bool f64, const plan_draft *draft, hx_buffer *plan,
                       size_t offset);

#endif
