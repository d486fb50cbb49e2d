// A pass of the product in CSR over the rows: its kernels on one device, and their launches.
#ifndef SPGEMM_AUTO_PASS_H
#define SPGEMM_AUTO_PASS_H

#include "bins.h"
#include "product.h"

typedef struct auto_pass {
    auto_stage stage;
    const hx_device_info *device;
    uint32_t real_bytes;
    uint32_t bin_count;
    auto_bin bins[MAX_BINS]; // those that fit the device
    hx_kernel *kernels[MAX_BINS];
    hx_buffer *rules; // a bin_rule for each bin
} auto_pass;

// The buffers of one product that the kernels of a pass work on.
typedef struct auto_job {
    const device_csr *a;
    const device_csr *b;
    device_csr c;
    bool by_entry; // see summary_index in rows.cl
    hx_buffer *summaries;
    hx_buffer *runs;
    hx_buffer *list;
    hx_buffer *b_repeats;
    hx_buffer *tiles; // NULL, like their counts, until a pass needs them
    hx_buffer *tile_counts;
} auto_job;

void spgemm_auto_pass_compile(auto_pass *pass, hx_device *device, auto_stage stage, bool f64);
bool spgemm_auto_pass_needs_tiles(const auto_pass *pass, const census *found);
// The launches may be on several lanes.
void spgemm_auto_pass_launch(const auto_pass *pass, const census *found, const auto_job *job);

#endif
