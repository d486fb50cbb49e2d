// A pass of the product in CSR over the rows: its kernels on one device, and their launches.
#ifndef SPGEMM_AUTO_PASS_H
#define SPGEMM_AUTO_PASS_H

#include "bins.h"
#include "job.h"

typedef struct auto_pass {
    auto_stage stage;
    const hx_device_info *device;
    uint32_t real_bytes;
    uint32_t local_bytes; // for a group
    uint32_t bin_count;
    auto_bin bins[MAX_BINS]; // those that fit the device
    hx_buffer *rules;        // a bin_rule for each bin
} auto_pass;

void spgemm_auto_pass_fit(auto_pass *pass, hx_device *device, auto_stage stage, bool f64);
uint32_t spgemm_auto_census_rows(const census *found);
bool spgemm_auto_pass_wants_tiles(const auto_pass *pass, const census *found, const device_csr *b);
// The launches may be on several lanes, but not on lane 0 if it is to be left free. A kernel is
// compiled when it is first needed.
void spgemm_auto_pass_launch(const auto_pass *pass, const census *found, bool leave_lane,
                             const auto_job *job);

#endif
