// Compiled programs on disk, so that only the first process pays for the compiler.
#ifndef BACKENDS_CACHE_H
#define BACKENDS_CACHE_H

#include "front.h"

#define CACHE_MAX_BYTES ((uint64_t)256 << 20)

// The backend's program, from the device's `cache_folder` if it is there. Nothing that is wrong
// with the cache is an error: the source is then compiled.
void *cache_compile(hx_device *device, const char *source);

#endif
