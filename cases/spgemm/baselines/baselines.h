// Other people's libraries, each in a module harness-NAME.so that exports spgemm_NAME.
#ifndef SPGEMM_BASELINES_H
#define SPGEMM_BASELINES_H

#include "../problem.h"
#include "../reuse.h"

// A library on the device that has several algorithms.
typedef struct device_library {
    spgemm_method method;
    // Tries each algorithm on the factors, and keeps the fastest that succeeds.
    void (*choose)(void *state, hk_spgemm_form form, const device_csr *a, const device_csr *b);
} device_library;

typedef struct host_library {
    // Puts the factors in the library's own form, and returns the state for the functions below.
    void *(*setup)(hx_trial *trial, const spgemm_problem *problem);
    // Frees the latest product, if there is one.
    void (*discard)(void *state);
    // The timed region.
    void (*multiply)(void *state);
    // The latest product, which the caller may change. It lasts until `discard`.
    host_csr (*product)(void *state);
    bool unsorted; // a row of the product has its columns in any order
} host_library;

// Variants' `run`. A host library's variant has its module's name.
void spgemm_run_cusparse(hx_trial *trial, const void *prepared);
void spgemm_run_cusparse_reuse(hx_trial *trial, const void *prepared);
void spgemm_run_host_library(hx_trial *trial, const void *prepared);

#endif
