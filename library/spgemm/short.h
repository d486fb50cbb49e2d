// The short rows of a product in CSR, which are made in their own order and need no lists.
#ifndef SPGEMM_SHORT_H
#define SPGEMM_SHORT_H

#include "job.h"

// Starts a product: counts the short rows, and sorts the others into bins by `rules`. It waits,
// and returns what the bins took.
census spgemm_short_count(auto_job *job, const hx_buffer *rules);
// Unless C is `laid_out`, it has no long rows, and this writes its starts. The launches may be on
// several lanes, of which the last is 0.
void spgemm_short_compute(const auto_job *job, bool laid_out);

#endif
