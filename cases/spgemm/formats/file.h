// A user's matrix: Matrix Market, SciPy's npz or a graph's edge list.
#ifndef SPGEMM_FILE_H
#define SPGEMM_FILE_H

#include "../matrix.h"

// Symmetry is expanded, duplicates are summed and stored zeros are kept.
host_csr spgemm_file_load(hx_arena *arena, const char *path);

// For the case's hx_input.
bool spgemm_file_recognises(hx_file *file);
void spgemm_file_inspect(hx_arena *arena, hx_file *file);

#endif
