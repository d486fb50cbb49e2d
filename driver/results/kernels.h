// A fingerprint of the kernel sources that a case's times depend on.
#ifndef DRIVER_KERNELS_H
#define DRIVER_KERNELS_H

#include <harness/core.h>

// Sixteen hexadecimal digits over the .cl, .cu and .h files of the case, and backends' .cl files.
const char *kernels_fingerprint(hx_arena *arena, const char *name);

#endif
