// Oclgrind as a worker's only OpenCL device. It sees the races and stray accesses that change no
// result on a CPU.
#ifndef DRIVER_SIMULATOR_H
#define DRIVER_SIMULATOR_H

#include "driver/checked/device.h"

// Once, in a process that has not used OpenCL. Skips if Oclgrind is missing.
hx_device *simulator_open(hx_arena *arena);

// Fails with the first fault that Oclgrind has reported since the last call, and skips if it could
// not run the kernel. `swaps_retry` says that a failed compare-and-swap is acted on.
void simulator_check(hx_arena *arena, bool swaps_retry);

#endif
