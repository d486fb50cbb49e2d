// Seeded test matrices, named as in stencil27_64 or rmat16_8.
#ifndef SPGEMM_GENERATE_H
#define SPGEMM_GENERATE_H

#include "matrix.h"

// Rejects a name that is no generator's, or whose matrix is too large.
void spgemm_generator_validate(const char *name);
host_csr spgemm_generate(hx_arena *arena, const char *name, uint64_t seed);
// Whether the generator's default is op=rap.
bool spgemm_generator_is_multigrid(const char *name);
// P for a square matrix, by smoothed aggregation of its graph.
host_csr spgemm_prolongator(hx_arena *arena, const host_csr *a, uint64_t seed);

#endif
