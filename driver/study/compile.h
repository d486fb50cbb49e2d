// Compiles a bound pass on a device, and gives it its grid.
#ifndef DRIVER_STUDY_COMPILE_H
#define DRIVER_STUDY_COMPILE_H

#include "binding.h"

typedef struct compiled_pass {
    hx_kernel *kernel;
    hx_grid grid;
} compiled_pass;

// Rejects a file that does not compile. With `sampled`, the grid has only the first two groups and
// the last along each axis, which the kernel cannot tell from the whole launch.
compiled_pass compile_pass(hx_arena *arena, hx_device *device, const bound_pass *pass,
                           bool sampled);
// The text that the compiler is given.
const char *compile_text(hx_arena *arena, const hx_device_info *device, const bound_pass *pass,
                         const char *defines);

#endif
