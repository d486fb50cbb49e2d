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

// `a` and `b` are one pointer where the caller gave one matrix twice.
typedef struct factor_pair {
    const device_csr *a;
    const device_csr *b;
} factor_pair;

static inline size_t spgemm_real_bytes(const bool f64)
{
    return f64 ? sizeof(double) : sizeof(float);
}

// Skips unless the type is HK_F32, or HK_F64 on a device that has it.
bool spgemm_is_f64(hx_device *device, hk_type type);
// Checks the sizes of a caller's matrix. With `value_bytes` of 0 its values are left out.
device_csr spgemm_input(hx_device *device, const char *name, const hk_sparse *matrix,
                        size_t value_bytes);
// The same for two, whose shapes must suit the form.
factor_pair spgemm_factors(hx_device *device, hk_spgemm_form form, const hk_sparse *a,
                           const hk_sparse *b, size_t value_bytes);
// Makes a matrix in scratch the caller's.
hk_sparse spgemm_result(const device_csr *matrix);

// The product is scratch. `a` and `b` may be one pointer, which saves a launch. It overlaps what
// was launched on another lane before it, and joins that.
device_csr spgemm_csr(hx_device *device, bool f64, const device_csr *a, const device_csr *b);
device_csr spgemm_bsr(hx_device *device, bool f64, uint32_t order, const device_csr *a,
                      const device_csr *b);
// The transpose is scratch. If `places` is given it has no values, and `*places` has each entry's
// place in `matrix` instead, unless there are none.
device_csr spgemm_transpose(hx_device *device, bool f64, const device_csr *matrix,
                            hx_buffer **places);
// P^T * A * P, which is scratch.
device_csr spgemm_rap(hx_device *device, bool f64, const device_csr *a, const device_csr *p);

#endif
