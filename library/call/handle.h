// The handle, for the files of this folder.
#ifndef LIBRARY_HANDLE_H
#define LIBRARY_HANDLE_H

#include "call.h"
#include "device/front.h"
#include "device/source.h"

struct hk_handle {
    hx_device device; // first, so that each leads to the other
    hk_allocator allocator;
    hk_observer observer;
    source_files sources;
    struct pool_block *blocks;
    size_t pool_bytes;
    struct kept_state *states;
    struct call_buffer *spare_buffers; // of earlier calls
    hx_buffer mailbox;
    hx_arena *keeping; // of the state that is being set up, or NULL

    // Of the present or latest call.
    struct call_buffer *buffers;
    uint32_t buffers_made;
    double setup_seconds;
};

static inline hk_handle *handle_of(hx_device *device)
{
    return (hk_handle *)device;
}

// Runs `function`, and keeps the message of what it raises.
hk_status status_of(void (*function)(void *), void *argument);

// The device_owner's functions.
hx_buffer *buffers_from(hx_device *device, const void *data, size_t bytes);
hx_buffer *buffers_scratch(hx_device *device, size_t bytes);
void buffers_release(hx_buffer *buffer);
// Copies outputs that could not be used in place to where they belong.
void buffers_deliver(hk_handle *handle);
// Releases the call's scratch, and its results too unless it `succeeded`. It raises nothing.
void buffers_end_call(hk_handle *handle, bool succeeded);

// Scratch from the allocator, or else from the pool.
hk_memory pool_take(hk_handle *handle, size_t bytes);
// Returns false if the memory is not the pool's to take back.
bool pool_give(hk_handle *handle, hk_memory memory);
// Frees the idle blocks, or `all`.
void pool_free(hk_handle *handle, bool all);

// The built-in kernel files, or those in `folder`.
source_files sources_in(const char *folder);

#endif
