// The bins of the product in CSR: which rows go to which kernel, and the local memory they need.
#ifndef SPGEMM_AUTO_BINS_H
#define SPGEMM_AUTO_BINS_H

#include "kernels/layout.h"

#include <harness/device.h>

typedef enum auto_stage {
    AUTO_COUNT,   // finds the number of entries in each row of C
    AUTO_COMPUTE, // finds the entries
    AUTO_STAGES,
} auto_stage;

// Each has kernels of its own.
typedef enum auto_family {
    AUTO_HASH,
    AUTO_BITMAP,
    AUTO_RUNS,
    AUTO_WIDE_RUNS,
    AUTO_SPARSE,
    AUTO_SPLICE,
} auto_family;

typedef struct auto_bin {
    auto_family family;
    uint32_t team; // work items; 0 ends a list of bins
    bin_rule rule;
} auto_bin;

// The bins of a pass, in the order in which they are offered a row. Any but a bitmap's may be left
// out where local memory is short, and the last takes every row.
const auto_bin *spgemm_auto_bins(auto_stage stage);

// What a team needs for rows up to `largest`. A bitmap makes do with `available` bytes.
team_room spgemm_auto_room(auto_stage stage, const auto_bin *bin, const bin_tally *largest,
                           uint32_t real_bytes, uint32_t available);

#endif
