// OpenCL C for NVRTC: the part that macros and backends/kernels/user_opencl.cuh cannot do.
#ifndef DRIVER_USER_TRANSLATE_H
#define DRIVER_USER_TRANSLATE_H

#include "tokens.h"

// Sets the tokens' outputs. What it does not know is left for the compiler to report.
void translate_for_cuda(hx_arena *arena, const tokens *words);

#endif
