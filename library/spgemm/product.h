// The sparse products, on matrices whose sizes have been checked.
#ifndef LIBRARY_SPGEMM_PRODUCT_H
#define LIBRARY_SPGEMM_PRODUCT_H

#include "call/call.h"

#define SPGEMM_MAX_INDEX 2147483647U

// A hk_sparse within a call.
typedef struct device_csr {
    uint32_t rows;
    uint32_t cols;
    uint32_t nnz;
    hx_buffer *starts;
    hx_buffer *columns;
    hx_buffer *values;
} device_csr;

// Checks the sizes of a caller's matrix. With `value_bytes` of 0 its values are left out.
device_csr spgemm_input(hx_device *device, const char *name, const hk_sparse *matrix,
                        size_t value_bytes);

// The product is scratch. `a` and `b` may be one pointer, which saves a launch.
device_csr spgemm_csr(hx_device *device, bool f64, const device_csr *a, const device_csr *b);
device_csr spgemm_bsr(hx_device *device, bool f64, uint32_t order, const device_csr *a,
                      const device_csr *b);

#endif
