// The program of `esc`. In all its kernels, rows count from the chunk's first.

#include "esc_long_rows.cl"
#include "esc_packs.cl"
