// What the files of the checked devices share.
#ifndef DRIVER_CHECKED_INTERNAL_H
#define DRIVER_CHECKED_INTERNAL_H

#include "device.h"

typedef struct checked_buffer checked_buffer;

typedef struct checked_device {
    hx_device front;
    void *flush_memory;          // NULL until the cache is first flushed
    hx_kernel *checksum;         // NULL until there is an input
    size_t guard_bytes;          // on each side of a buffer
    struct library_use *library; // NULL until a variant calls it
    bool timing;
    uint32_t timed_library_commands; // that were observed since the timer started

    struct {
        const char *case_name; // whose folder holds the kernels; NULL for ours
        checked_buffer *buffers;
        hx_buffer *sum; // for checksums
        uint32_t buffers_made;
        size_t free_bytes; // when it began
        size_t held_bytes; // of buffers, idle scratch and textures
        size_t idle_bytes;
        size_t scratch_bytes; // in use
        size_t peak_scratch_bytes;
        double library_setup_seconds;
        hx_kernel_time *profile; // NULL unless profiling; ends with a zeroed entry
    } trial;
} checked_device;

static inline checked_device *checked(hx_device *device)
{
    return (checked_device *)device;
}

// The device_owner's functions.
hx_buffer *buffer_from(hx_device *device, const void *data, size_t bytes);
hx_buffer *buffer_scratch(hx_device *device, size_t bytes);
void buffer_release(hx_buffer *buffer);
void buffer_written(hx_buffer *buffer);
// Around a command. While profiling, they time it if it is a kernel.
void profile_before(hx_device *device, const char *kernel);
void profile_after(hx_device *device, const char *kernel);

// Frees every buffer of the trial.
void buffers_destroy_all(hx_device *device);
// The buffer whose native handle this is. Fails if there is none.
hx_buffer *buffer_of_view(hx_device *device, const void *view);

uint32_t device_checksum(hx_device *device, const hx_buffer *buffer);

#endif
