// Writes Matrix Market files.
#ifndef SPGEMM_MARKET_H
#define SPGEMM_MARKET_H

#include "../matrix.h"

// With the digits that give back each value in its type.
void spgemm_market_write(FILE *file, const host_csr *matrix, bool f64);

#endif
