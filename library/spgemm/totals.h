// What a product's kernels add up, and its way to the host.
#ifndef SPGEMM_TOTALS_H
#define SPGEMM_TOTALS_H

#include "job.h"

// A `pass_totals` of zeros, for one product. Do not release it.
hx_buffer *spgemm_totals_take(hx_device *device);
// Waits for the first `bytes` of the latest that was taken.
void spgemm_totals_read(hx_device *device, pass_totals *totals, size_t bytes);

#endif
