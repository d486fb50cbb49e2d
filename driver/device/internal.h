// What the files of the device front end share.
#ifndef DRIVER_DEVICE_INTERNAL_H
#define DRIVER_DEVICE_INTERNAL_H

#include "device.h"

struct hx_device {
    hx_device_info info;
    const backend_table *table;
    backend_context *context;
    hx_arena *arena;      // lasts as long as the process
    hx_program *programs; // every program compiled so far
    void *flush_memory;   // NULL until the cache is first flushed
    hx_kernel *checksum;  // NULL until there is an input
    size_t guard_bytes;   // on each side of a buffer
    // The smallest local array that did not compile, or 0.
    size_t refused_local_bytes;

    struct {
        uint64_t number;       // counts trials from 1
        const char *case_name; // whose folder holds the kernels; NULL for ours
        hx_arena *arena;
        hx_buffer *buffers;
        hx_buffer *sum; // for checksums
        uint32_t buffers_made;
        size_t held_bytes; // of buffers, idle scratch and textures
        size_t idle_bytes;
        size_t scratch_bytes; // in use
        size_t peak_scratch_bytes;
        double reused_compile_seconds;
        hx_kernel_time *profile; // NULL unless profiling; ends with a zeroed entry
    } trial;
};

struct hx_texture {
    void *handle;
};

// Frees every buffer of the trial.
void buffers_destroy_all(hx_device *device);
// The buffer's handle for a launch on `device`.
const void *buffer_view(const hx_buffer *buffer, const hx_device *device);

uint32_t device_checksum(hx_device *device, const hx_buffer *buffer);

#endif
