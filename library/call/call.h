// What an operation is written with, beside <harness/device.h>.
//
// Of that header it has programs, launches, transfers, hx_buffer_scratch and hx_buffer_release, and
// in a set-up hx_buffer_from. Errors are raised: hx_reject is HK_INVALID, hx_skip HK_UNSUPPORTED
// and hx_fail HK_FAILED. Scratch that a call still holds at its end is released for it.
#ifndef LIBRARY_CALL_H
#define LIBRARY_CALL_H

#include <harness/device.h>
#include <harness/kernels.h>

// Runs `body`, and turns what it raises into a status and a message.
hk_status call_run(hk_handle *handle, void (*body)(hx_device *device, const void *arguments),
                   const void *arguments);
// Host memory until the call ends.
hx_arena *call_arena(hx_device *device);

// What `set_up` returned for this `variant`, such as a type. The first call makes it, in an arena
// that lasts as long as the handle, as do the buffers of hx_buffer_from.
void *call_state(hx_device *device,
                 void *(*set_up)(hx_arena *arena, hx_device *device, uint64_t variant),
                 uint64_t variant);

// Skips unless `count` is at most `most`.
uint32_t call_count(size_t count, uint32_t most, const char *what);
// Of one value. It rejects an unknown type, and skips doubles on a device without them.
size_t call_type_bytes(hx_device *device, hk_type type);

// A caller's array of `count` elements, as a buffer until the call ends. Do not release it.
hx_buffer *call_input(hx_device *device, const char *name, hk_memory memory, size_t count,
                      size_t size);
// The same for an array that the call writes, wholly or in part, and may also read.
hx_buffer *call_output(hx_device *device, const char *name, hk_memory memory, size_t count,
                       size_t size);
// Where a kernel on lane 0 leaves up to 64 KiB for hx_buffer_read, which is then at its quickest
// and may leave the other lanes running. It holds them until any buffer is read.
const hx_buffer *call_mailbox(hx_device *device);
// Makes scratch a result, which is the caller's until hk_release if the call succeeds.
hk_memory call_result(hx_buffer *scratch);

#endif
