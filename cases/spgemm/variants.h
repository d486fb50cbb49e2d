// The variants' `run`, and the methods that go with spgemm_run_method.
#ifndef SPGEMM_VARIANTS_H
#define SPGEMM_VARIANTS_H

#include "baselines/baselines.h"
#include "esc.h"

// For a variant whose `config` is a spgemm_method.
void spgemm_run_method(hx_trial *trial, const void *prepared);
void spgemm_run_block(hx_trial *trial, const void *prepared);
void spgemm_run_reuse(hx_trial *trial, const void *prepared);

extern const spgemm_method spgemm_auto;

// In BSR, with blocks of this order.
device_csr spgemm_blocks_by_library(hx_device *device, bool f64, uint32_t order,
                                    const device_csr *a, const device_csr *b);
device_csr spgemm_transpose_by_library(hx_device *device, bool f64, const device_csr *matrix);

#endif
