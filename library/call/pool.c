// Scratch memory: the caller's allocator, or a pool that keeps what calls have released.
#include "core/error.h"
#include "handle.h"

#include <stdlib.h>

#define LEAST_BYTES ((size_t)512)

typedef struct pool_block {
    struct pool_block *next;
    void *memory;
    size_t bytes;
    bool idle;
} pool_block;

// Eight sizes to each doubling, so that a problem that grows slowly leaves few blocks behind.
static size_t size_class(const size_t bytes)
{
    size_t step = LEAST_BYTES;
    while (step < bytes / 16) {
        step *= 2;
    }
    return (bytes + step - 1) / step * step;
}

// The smallest that fits, unless it would waste over half of itself.
static pool_block *find_idle(const hk_handle *handle, const size_t bytes)
{
    pool_block *best = NULL;
    for (pool_block *each = handle->blocks; each; each = each->next) {
        if (each->idle && each->bytes >= bytes && each->bytes / 2 <= size_class(bytes) &&
            (!best || each->bytes < best->bytes)) {
            best = each;
        }
    }
    return best;
}

static pool_block *add_block(hk_handle *handle, const size_t wanted)
{
    hx_device *device = &handle->device;
    const size_t largest = device->info.max_buffer_bytes;
    if (wanted > largest) {
        error_no_memory("needs a buffer of %zu bytes; the largest available is %zu", wanted,
                        largest);
    }
    size_t bytes = size_class(wanted) < largest ? size_class(wanted) : largest;
    void *memory = device->table->memory_create(device->context, bytes, NULL);
    if (!memory) {
        pool_free(handle, false);
        bytes = wanted;
        memory = device->table->memory_create(device->context, bytes, NULL);
    }
    if (!memory) {
        error_no_memory("needs %zu more bytes of device memory", wanted);
    }
    pool_block *block = malloc(sizeof *block);
    if (!block) {
        device->table->memory_destroy(memory);
        error_no_memory("ran out of host memory");
    }
    *block = (pool_block){.next = handle->blocks, .memory = memory, .bytes = bytes};
    handle->blocks = block;
    handle->pool_bytes += bytes;
    return block;
}

hk_memory pool_take(hk_handle *handle, const size_t bytes)
{
    const hk_allocator *allocator = &handle->allocator;
    hk_memory memory = {0};
    if (!allocator->allocate) {
        pool_block *block = find_idle(handle, bytes);
        block = block ? block : add_block(handle, bytes);
        block->idle = false;
        memory.base = block->memory;
    } else if (!allocator->allocate(allocator->state, bytes, &memory) || !memory.base) {
        error_no_memory("the allocator has no %zu more bytes of device memory", bytes);
    }
    return memory;
}

bool pool_give(hk_handle *handle, const hk_memory memory)
{
    if (handle->allocator.release) {
        handle->allocator.release(handle->allocator.state, memory);
        return true;
    }
    for (pool_block *each = handle->blocks; each; each = each->next) {
        if (each->memory == memory.base && !each->idle) {
            each->idle = true;
            return true;
        }
    }
    return false;
}

void pool_free(hk_handle *handle, const bool all)
{
    for (pool_block **link = &handle->blocks; *link;) {
        pool_block *block = *link;
        if (all || block->idle) {
            *link = block->next;
            handle->pool_bytes -= block->bytes;
            handle->device.table->memory_destroy(block->memory);
            free(block);
        } else {
            link = &block->next;
        }
    }
}

static void trim(hx_device *device, const void *unused)
{
    (void)unused;
    pool_free(handle_of(device), false);
}

hk_status hk_trim(hk_handle *handle)
{
    return call_run(handle, trim, NULL);
}

static void release(hx_device *device, const void *arguments)
{
    const hk_memory *result = arguments;
    if (result->base && !pool_give(handle_of(device), *result)) {
        hx_reject("the memory is no result of this handle, or was released before");
    }
}

hk_status hk_release(hk_handle *handle, const hk_memory result)
{
    return call_run(handle, release, &result);
}
