// The findings that are printed below the summary table.
#ifndef RNG_REMARK_H
#define RNG_REMARK_H

#include <harness.h>

void rng_remark(const hx_table *rows);

#endif
