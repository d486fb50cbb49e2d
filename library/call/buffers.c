// The buffers of one call: the caller's arrays, scratch, and results.
#include "core/error.h"
#include "handle.h"

typedef struct call_buffer {
    hx_buffer front;
    struct call_buffer *next;
    hk_memory scratch; // to give back; `base` is NULL if there is none
    hk_memory home;    // of an output that goes through scratch
    bool result;
} call_buffer;

static call_buffer *new_buffer(hk_handle *handle, const size_t bytes)
{
    call_buffer *buffer = handle->spare_buffers;
    buffer = buffer ? buffer : hx_alloc(handle->device.arena, 1, sizeof *buffer);
    handle->spare_buffers = buffer->next;
    *buffer = (call_buffer){
        .front = {.device = &handle->device, .bytes = bytes, .number = ++handle->buffers_made},
        .next = handle->buffers,
    };
    handle->buffers = buffer;
    return buffer;
}

// Returns whether the memory can be used in place.
static bool adopt(hx_buffer *buffer, const char *name, const hk_memory memory)
{
    const hx_device *device = buffer->device;
    buffer->view =
        device->table->view_adopt(device->context, name, memory.base, memory.offset, buffer->bytes);
    return buffer->view != NULL;
}

static void take_scratch(call_buffer *buffer)
{
    hx_buffer *front = &buffer->front;
    buffer->scratch = pool_take(handle_of(front->device), front->bytes ? front->bytes : 1);
    if (front->bytes > 0 && !adopt(front, "scratch", buffer->scratch)) {
        hx_reject("the allocator gave memory that is not aligned for use in place");
    }
}

hx_buffer *buffers_scratch(hx_device *device, const size_t bytes)
{
    call_buffer *buffer = new_buffer(handle_of(device), bytes);
    take_scratch(buffer);
    return &buffer->front;
}

void buffers_release(hx_buffer *buffer)
{
    call_buffer *own = (call_buffer *)buffer;
    buffer->released = true;
    if (own->scratch.base) {
        pool_give(handle_of(buffer->device), own->scratch);
        own->scratch.base = NULL;
    }
}

hx_buffer *buffers_from(hx_device *device, const void *data, const size_t bytes)
{
    hk_handle *handle = handle_of(device);
    hx_arena *arena = handle->keeping ? handle->keeping : device->scope;
    call_buffer *buffer = hx_alloc(arena, 1, sizeof *buffer);
    void *memory = device->table->memory_create(device->context, bytes, data);
    if (!memory) {
        error_no_memory("needs %zu more bytes of device memory", bytes);
    }
    hx_arena_defer(arena, device->table->memory_destroy, memory);
    buffer->front = (hx_buffer){device, memory, bytes, ++handle->buffers_made, false};
    return &buffer->front;
}

static void copy(hx_device *device, const hk_memory to, const hk_memory from, const size_t bytes)
{
    device->owner->before(device, NULL);
    device->table->copy(device->context, to.base, to.offset, from.base, from.offset, bytes);
    device->owner->after(device, NULL, NULL);
}

hx_buffer *call_input(hx_device *device, const char *name, const hk_memory memory,
                      const size_t count, const size_t size)
{
    size_t bytes = 0;
    if (__builtin_mul_overflow(count, size, &bytes)) {
        hx_reject("`%s` cannot have %zu elements", name, count);
    }
    call_buffer *buffer = new_buffer(handle_of(device), bytes);
    if (bytes > 0 && !memory.base) {
        hx_reject("`%s` is NULL", name);
    }
    if (bytes > 0 && !adopt(&buffer->front, name, memory)) {
        take_scratch(buffer);
        copy(device, buffer->scratch, memory, bytes);
    }
    return &buffer->front;
}

hx_buffer *call_output(hx_device *device, const char *name, const hk_memory memory,
                       const size_t count, const size_t size)
{
    call_buffer *buffer = (call_buffer *)call_input(device, name, memory, count, size);
    buffer->home = buffer->scratch.base ? memory : (hk_memory){0};
    return &buffer->front;
}

const hx_buffer *call_mailbox(hx_device *device)
{
    hx_buffer *mailbox = &handle_of(device)->mailbox;
    *mailbox = (hx_buffer){.device = device,
                           .view = device->table->mailbox(device->context),
                           .bytes = BACKEND_STAGING_BYTES};
    return mailbox;
}

hk_memory call_result(hx_buffer *scratch)
{
    call_buffer *buffer = (call_buffer *)scratch;
    buffer->result = true;
    return buffer->scratch;
}

void buffers_deliver(hk_handle *handle)
{
    for (const call_buffer *each = handle->buffers; each; each = each->next) {
        if (each->home.base) {
            copy(&handle->device, each->home, each->scratch, each->front.bytes);
        }
    }
}

void buffers_end_call(hk_handle *handle, const bool succeeded)
{
    while (handle->buffers) {
        call_buffer *each = handle->buffers;
        if (!(succeeded && each->result)) {
            buffers_release(&each->front);
        }
        if (each->front.view) {
            handle->device.table->view_destroy(each->front.view);
        }
        handle->buffers = each->next;
        each->next = handle->spare_buffers;
        handle->spare_buffers = each;
    }
    handle->buffers_made = 0;
}
