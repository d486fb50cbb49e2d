// Reads and writes Matrix Market files.
#ifndef SPGEMM_MARKET_H
#define SPGEMM_MARKET_H

#include "../matrix.h"

// Symmetry is expanded, duplicates are summed and stored zeros are kept.
host_csr spgemm_market_load(hx_arena *arena, const char *path);
// With the digits that give back each value in its type.
void spgemm_market_write(FILE *file, const host_csr *matrix, bool f64);

// For the case's hx_input.
bool spgemm_market_recognises(hx_file *file);
void spgemm_market_inspect(hx_arena *arena, hx_file *file);

#endif
