// The ways to sum that the case measures.
#ifndef SCATTER_VARIANTS_H
#define SCATTER_VARIANTS_H

#include "problem.h"

#include <harness/kernels.h>

#define SCATTER_GROUP_SIZE 256U

// One sums[keys[i]] += values[i] on the device, of rows. The sums start as zeros.
typedef struct scatter_items {
    hx_device *device;
    const scatter_type *type;
    hx_buffer *keys;
    hx_buffer *values; // NULL for keys alone
    uint32_t count;
    uint32_t width;
    bool padded; // some keys are -1
    hx_buffer *sums;
    uint32_t bins;
} scatter_items;

// A variant's `config`.
typedef struct scatter_method {
    // `tool` is what `set_up` returned, or the method itself if it has none.
    void (*add)(const void *tool, const scatter_items *items);
    const void *(*set_up)(hx_trial *trial, const scatter_problem *problem);
    const char *kernel;       // of kernels/direct.cl
    hk_scatter_method method; // of the library
    bool racy;                // loses updates
    bool reproducible;        // promises the same bits from every run
    bool fixed;               // sums floats in fixed point
    bool widens;              // sums halves in float32
    bool scalars_only;        // of 4 or 8 bytes
    bool needs_values;        // so keys alone come with ones
    bool chooses;             // takes its route from the keys
    bool collapses;           // contention can slow it without bound
} scatter_method;

extern const scatter_method scatter_racy;
extern const scatter_method scatter_atomic;
extern const scatter_method scatter_cas;
extern const scatter_method scatter_subgroup;
extern const scatter_method scatter_private;
extern const scatter_method scatter_cached;
extern const scatter_method scatter_partition;
extern const scatter_method scatter_sort;
extern const scatter_method scatter_fixed;
extern const scatter_method scatter_auto;
extern const scatter_method scatter_cub;

// A kernel of kernels/direct.cl. Skips if the device cannot add the type.
hx_kernel *scatter_direct_kernel(hx_trial *trial, const scatter_type *type, const char *name);

#endif
