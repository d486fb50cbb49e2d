// Buffers with poison and guard zones, inputs that must not change, and the scratch pool.
#include "internal.h"

#include "core/error.h"

#include <string.h>

typedef enum role {
    ROLE_PLAIN,
    ROLE_OUTPUT,
    ROLE_SCRATCH, // in the pool while it is `released`
} role;

struct checked_buffer {
    hx_buffer front; // its view runs from the contents on
    hx_arena *arena; // holds this struct and its host copy
    checked_buffer *next;
    role role;
    void *memory; // a guard zone, the contents, and a guard zone
    void *host_copy;
    char name[64]; // for messages; empty if nobody gave one
    bool input;
    uint32_t checksum; // of an input
};

// The contents rounded up to whole words, and at least one.
static size_t padded_bytes(const size_t bytes)
{
    return bytes ? (bytes + 3) / 4 * 4 : 4;
}

// Differs between buffers, so that copying one's overrun into another's shows. As a float it is
// tiny rather than NaN, so that adding to it shows.
static const unsigned char *guard_pattern(hx_arena *arena, const hx_buffer *buffer)
{
    const size_t words = checked(buffer->device)->guard_bytes / sizeof(uint32_t);
    uint32_t *pattern = hx_alloc(arena, words, sizeof *pattern);
    for (size_t i = 0; i < words; i++) {
        pattern[i] = 0x0a5a0000U + (buffer->number & 0xffffU);
    }
    return (const unsigned char *)pattern;
}

static void write_guards(const checked_buffer *own)
{
    const hx_buffer *buffer = &own->front;
    hx_device *device = buffer->device;
    const size_t guard = checked(device)->guard_bytes;
    if (guard) {
        hx_arena *arena = hx_arena_new(own->arena);
        const unsigned char *pattern = guard_pattern(arena, buffer);
        device->table->write(device->context, own->memory, 0, pattern, guard);
        device->table->write(device->context, buffer->view, buffer->bytes, pattern, guard);
        hx_arena_free(arena);
    }
}

void device_name_buffer(const hx_buffer *buffer, const char *name)
{
    checked_buffer *own = buffer ? checked(buffer->device)->trial.buffers : NULL;
    while (own && &own->front != buffer) {
        own = own->next;
    }
    if (own) {
        *stpncpy(own->name, name, sizeof own->name - 1) = '\0';
    }
}

static const char *called(hx_arena *arena, const checked_buffer *own)
{
    return *own->name ? hx_format(arena, "`%s`", own->name)
                      : hx_format(arena, "buffer %u", own->front.number);
}

static void check_guards(const checked_buffer *own)
{
    const hx_buffer *buffer = &own->front;
    hx_device *device = buffer->device;
    const size_t guard = checked(device)->guard_bytes;
    if (!guard) {
        return;
    }
    hx_arena *arena = hx_arena_new(own->arena);
    const unsigned char *pattern = guard_pattern(arena, buffer);
    unsigned char *before = hx_alloc(arena, guard, 1);
    unsigned char *after = hx_alloc(arena, guard, 1);
    device->table->read(device->context, own->memory, 0, before, guard);
    device->table->read(device->context, buffer->view, buffer->bytes, after, guard);
    for (size_t i = 0; i < guard; i++) {
        if (after[i] != pattern[i]) {
            hx_fail("write past the end of %s: at byte %zu of %zu", called(arena, own),
                    buffer->bytes + i, buffer->bytes);
        }
        if (before[i] != pattern[i]) {
            hx_fail("write before the start of %s: at byte -%zu", called(arena, own), guard - i);
        }
    }
    hx_arena_free(arena);
}

void device_check_guards(hx_device *device)
{
    for (const checked_buffer *each = checked(device)->trial.buffers; each; each = each->next) {
        check_guards(each);
    }
}

void device_check_inputs(hx_device *device)
{
    for (const checked_buffer *each = checked(device)->trial.buffers; each; each = each->next) {
        if (each->input && device_checksum(device, &each->front) != each->checksum) {
            hx_fail("the run changed its input `%s`", each->name);
        }
    }
}

void buffer_written(hx_buffer *buffer)
{
    checked_buffer *own = (checked_buffer *)buffer;
    if (own->input) {
        own->checksum = device_checksum(buffer->device, buffer);
    }
}

static hx_buffer *poison(checked_buffer *own)
{
    hx_buffer_fill(&own->front, 0, HX_POISON, own->front.bytes / 4 * 4);
    return &own->front;
}

static void destroy(checked_buffer *buffer)
{
    checked_device *device = checked(buffer->front.device);
    checked_buffer **link = &device->trial.buffers;
    while (*link != buffer) {
        link = &(*link)->next;
    }
    *link = buffer->next;
    device->trial.held_bytes -= buffer->front.bytes;
    hx_arena_free(buffer->arena);
}

// For a buffer that goes before the trial's last check of the guards.
static void destroy_early(checked_buffer *buffer)
{
    hx_device_finish(buffer->front.device);
    check_guards(buffer);
    destroy(buffer);
}

void buffers_destroy_all(hx_device *device)
{
    while (checked(device)->trial.buffers) {
        destroy(checked(device)->trial.buffers);
    }
}

void device_trim_pool(hx_device *device)
{
    for (checked_buffer *each = checked(device)->trial.buffers, *next; each; each = next) {
        next = each->next;
        if (each->front.released) {
            destroy_early(each);
        }
    }
    checked(device)->trial.idle_bytes = 0;
}

size_t hx_device_available_bytes(const hx_device *device)
{
    const checked_device *own = (const checked_device *)device;
    const size_t in_use = own->trial.held_bytes - own->trial.idle_bytes;
    return in_use < own->trial.free_bytes ? own->trial.free_bytes - in_use : 0;
}

size_t hx_device_peak_scratch_bytes(const hx_device *device)
{
    return ((const checked_device *)device)->trial.peak_scratch_bytes;
}

// NULL when the contents and their guards do not fit beside all that is held.
static void *try_allocate(hx_device *device, const size_t bytes)
{
    if (bytes > device->info.memory_bytes - checked(device)->trial.held_bytes) {
        return NULL;
    }
    const size_t total = padded_bytes(bytes) + 2 * checked(device)->guard_bytes;
    if (total > device->info.max_buffer_bytes) {
        error_no_memory("needs a buffer of %zu bytes; the largest available is %zu", total,
                        device->info.max_buffer_bytes);
    }
    return device->table->memory_create(device->context, total, NULL);
}

static void *allocate(hx_device *device, const size_t bytes)
{
    void *memory = try_allocate(device, bytes);
    if (!memory) {
        device_trim_pool(device);
        memory = try_allocate(device, bytes);
    }
    if (!memory) {
        error_no_memory("needs %zu more bytes of device memory; at most %zu are available", bytes,
                        hx_device_available_bytes(device));
    }
    return memory;
}

static checked_buffer *create(hx_device *device, const size_t bytes, const role purpose)
{
    const backend_table *table = device->table;
    checked_device *own = checked(device);
    const size_t guard = own->guard_bytes;
    hx_arena *arena = hx_arena_new(device->scope);
    checked_buffer *buffer = hx_alloc(arena, 1, sizeof *buffer);
    *buffer = (checked_buffer){
        .front = {.device = device, .bytes = bytes}, .arena = arena, .role = purpose};
    buffer->memory = allocate(device, bytes);
    hx_arena_defer(arena, table->memory_destroy, buffer->memory);
    buffer->front.view = table->view_create(buffer->memory, guard, padded_bytes(bytes) + guard);
    hx_arena_defer(arena, table->view_destroy, buffer->front.view);
    buffer->front.number = ++own->trial.buffers_made;
    write_guards(buffer);

    buffer->next = own->trial.buffers;
    own->trial.buffers = buffer;
    own->trial.held_bytes += bytes;
    return buffer;
}

hx_buffer *hx_buffer_new(hx_device *device, const size_t bytes)
{
    return poison(create(device, bytes, ROLE_PLAIN));
}

hx_buffer *hx_buffer_output(hx_device *device, const size_t bytes)
{
    return poison(create(device, bytes, ROLE_OUTPUT));
}

hx_buffer *buffer_from(hx_device *device, const void *data, const size_t bytes)
{
    hx_buffer *buffer = &create(device, bytes, ROLE_PLAIN)->front;
    hx_buffer_write(buffer, 0, data, bytes);
    return buffer;
}

hx_buffer *hx_buffer_input(hx_device *device, const char *name, const void *data,
                           const size_t bytes)
{
    checked_buffer *buffer = (checked_buffer *)buffer_from(device, data, bytes);
    buffer->input = true;
    device_name_buffer(&buffer->front, name);
    buffer_written(&buffer->front);
    return &buffer->front;
}

// Only a buffer of exactly the same size is reused, because its guard zone is then in place.
hx_buffer *buffer_scratch(hx_device *device, const size_t bytes)
{
    checked_device *own = checked(device);
    checked_buffer *buffer = own->trial.buffers;
    while (buffer && !(buffer->front.released && buffer->front.bytes == bytes)) {
        buffer = buffer->next;
    }
    if (buffer) {
        buffer->front.released = false;
        own->trial.idle_bytes -= bytes;
    } else {
        buffer = create(device, bytes, ROLE_SCRATCH);
        poison(buffer);
    }
    own->trial.scratch_bytes += bytes;
    if (own->trial.scratch_bytes > own->trial.peak_scratch_bytes) {
        own->trial.peak_scratch_bytes = own->trial.scratch_bytes;
    }
    return &buffer->front;
}

void buffer_release(hx_buffer *buffer)
{
    checked_buffer *own = (checked_buffer *)buffer;
    if (own->role != ROLE_SCRATCH) {
        destroy_early(own);
        return;
    }
    buffer->released = true;
    checked(buffer->device)->trial.scratch_bytes -= buffer->bytes;
    checked(buffer->device)->trial.idle_bytes += buffer->bytes;
}

hx_buffer *buffer_of_view(hx_device *device, const void *view)
{
    for (checked_buffer *each = checked(device)->trial.buffers; each; each = each->next) {
        if (each->front.view == view) {
            return &each->front;
        }
    }
    hx_fail("the memory is no buffer of this trial");
}

void device_begin_run(hx_device *device, const device_poison poisoned)
{
    for (checked_buffer *each = checked(device)->trial.buffers; each; each = each->next) {
        if (each->role == ROLE_SCRATCH && !each->front.released) {
            hx_buffer_release(&each->front);
        }
        if (each->role != ROLE_PLAIN &&
            poisoned >= (each->role == ROLE_OUTPUT ? POISON_OUTPUTS : POISON_OUTPUTS_AND_SCRATCH)) {
            poison(each);
        }
    }
    checked(device)->trial.peak_scratch_bytes = 0;
}

const void *hx_buffer_fetch(hx_buffer *buffer)
{
    checked_buffer *own = (checked_buffer *)buffer;
    if (!own->host_copy) {
        own->host_copy = hx_resize(own->arena, NULL, buffer->bytes, 1);
    }
    hx_buffer_read(buffer, 0, own->host_copy, buffer->bytes);
    return own->host_copy;
}
