// What a method of multiplying on the device is given, and what it must produce.
#ifndef SPGEMM_PRODUCT_H
#define SPGEMM_PRODUCT_H

#include <harness.h>
#include <harness/kernels.h>

// The most rows, columns or entries of any matrix, so that every index fits a signed 32-bit word.
#define SPGEMM_MAX_INDEX 2147483647U

// Each row's columns are ascending and distinct.
typedef struct device_csr {
    uint32_t rows;
    uint32_t cols;
    uint32_t nnz;
    hx_buffer *starts;  // rows + 1 uint
    hx_buffer *columns; // nnz uint
    hx_buffer *values;  // nnz float or double
} device_csr;

// A method's kernels are named PHASE_..., which gives the time by phase. The phases are analyse,
// count, expand, sort, compress and compute; the shared primitives are named scan_ and sort_.
typedef struct spgemm_method {
    // Compiles kernels and returns the state for `multiply`. It sees no matrix.
    void *(*setup)(hx_trial *trial, bool f64);
    // The timed region. All its device memory, the result's too, comes from hx_buffer_scratch, and
    // it keeps nothing from one call to the next. Entries that cancel stay.
    device_csr (*multiply)(void *state, const device_csr *a, const device_csr *b);
    // The same for any form, in place of `multiply`. A method without it has the library transpose.
    device_csr (*apply)(void *state, hk_spgemm_form form, const device_csr *a, const device_csr *b);
    bool known_pattern; // it takes other values, but no other pattern
} spgemm_method;

#endif
