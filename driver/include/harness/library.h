// Calling <harness/kernels.h> from a variant:
//
//     HX_CALL(device, hk_scan, hx_memory(from), count, hx_memory(to));
//
// The handle lasts as long as the device. Its scratch is the trial's, so it is poisoned, guarded
// and counted, and results that it allocates return to the pool when the next run starts. Its
// commands are timed and profiled like the variant's own, and its compiling counts in `setup_s`.
#ifndef HARNESS_LIBRARY_H
#define HARNESS_LIBRARY_H

#include <harness/device.h>
#include <harness/kernels.h>

// Calls `function` with the device's handle and these arguments. It skips for HK_UNSUPPORTED and
// HK_NO_MEMORY, and fails for any other error.
#define HX_CALL(device, function, ...)                                                             \
    hx_library_end(device, function(hx_library_begin(device), __VA_ARGS__))
HX_API hk_handle *hx_library_begin(hx_device *device);
HX_API void hx_library_end(hx_device *device, hk_status status);

// A buffer, or NULL, as an argument.
HX_API hk_memory hx_memory(const hx_buffer *buffer);
// The scratch buffer that a result is in. An empty result has a buffer of one byte.
HX_API hx_buffer *hx_memory_buffer(hx_device *device, hk_memory result);

#endif
