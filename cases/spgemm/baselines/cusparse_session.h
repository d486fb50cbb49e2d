// What the two baselines from cuSPARSE share. A step that fails returns false, and leaves its
// cause.
#ifndef SPGEMM_CUSPARSE_SESSION_H
#define SPGEMM_CUSPARSE_SESSION_H

#include "baselines.h"

#include <cusparse.h>

typedef struct session {
    hx_trial *trial;
    hx_device *device;
    bool f64;
    cusparseHandle_t handle;
    const char *failure; // of the latest step that failed, or NULL
} session;

// The descriptors of one product. Any may be NULL.
typedef struct descriptors {
    cusparseSpMatDescr_t a;
    cusparseSpMatDescr_t b;
    cusparseSpMatDescr_t c;
    cusparseSpGEMMDescr_t plan;
} descriptors;

// It lasts as long as the trial.
session *session_start(hx_trial *trial, bool f64);
bool session_succeeds(session *library, cusparseStatus_t status);
// Scratch. A lack of memory rules out one algorithm, where hx_buffer_scratch would skip them all.
bool session_take(session *library, size_t bytes, hx_buffer **buffer);
bool session_describe(session *library, descriptors *to, const device_csr *a, const device_csr *b,
                      const device_csr *c);
void session_forget(descriptors *product);
// Fills the three arrays of `to`. The values of both are of `type`.
bool session_transpose(session *library, cudaDataType type, const device_csr *matrix,
                       const device_csr *to);
const void *session_scalar(const session *library, size_t zero_or_one);

static inline cudaDataType session_type(const session *library)
{
    return library->f64 ? CUDA_R_64F : CUDA_R_32F;
}

static inline void *address(const hx_buffer *buffer)
{
    return buffer ? hx_buffer_native(buffer) : NULL;
}

#endif
