// Asks NVIDIA's management library whether a GPU is being slowed down. Both backends use it.
#ifndef BACKENDS_NVML_H
#define BACKENDS_NVML_H

#include <harness/core.h>

// The card's handle, from its UUID or that of a MIG instance. NULL where the driver has no such
// library, does not know the UUID, or does not tell why the clocks are down.
void *nvml_find(const unsigned char uuid[16]);
// False for NULL.
bool nvml_throttled(void *gpu);

#endif
