// The findings that are printed below the summary table.
#ifndef RNG_REMARK_H
#define RNG_REMARK_H

#include <harness.h>

extern const hx_case rng_case;

void rng_remark(const hx_table *rows);

#endif
