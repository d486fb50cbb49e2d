// Buffers: poison, guard zones, the scratch pool and transfers.
#include "internal.h"

#include <string.h>

typedef enum role {
    ROLE_PLAIN,
    ROLE_OUTPUT,
    ROLE_SCRATCH,
    ROLE_IDLE, // scratch in the pool
} role;

struct hx_buffer {
    hx_device *device;
    hx_arena *arena; // holds this struct and its host copy
    hx_buffer *next;
    role role;
    uint32_t number; // in order of creation, from 1
    size_t bytes;
    void *memory; // a guard zone, the contents, and a guard zone
    void *view;   // from the contents on
    void *host_copy;
    const char *input_name; // NULL unless it is an input
    uint32_t checksum;      // of an input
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
    const size_t words = buffer->device->guard_bytes / sizeof(uint32_t);
    uint32_t *pattern = hx_alloc(arena, words, sizeof *pattern);
    for (size_t i = 0; i < words; i++) {
        pattern[i] = 0x0a5a0000U + (buffer->number & 0xffffU);
    }
    return (const unsigned char *)pattern;
}

static void write_guards(const hx_buffer *buffer)
{
    const hx_device *device = buffer->device;
    const size_t guard = device->guard_bytes;
    if (guard) {
        hx_arena *arena = hx_arena_new(buffer->arena);
        const unsigned char *pattern = guard_pattern(arena, buffer);
        device->table->write(device->context, buffer->memory, 0, pattern, guard);
        device->table->write(device->context, buffer->view, buffer->bytes, pattern, guard);
        hx_arena_free(arena);
    }
}

static void check_guards(const hx_buffer *buffer)
{
    const hx_device *device = buffer->device;
    const size_t guard = device->guard_bytes;
    if (!guard) {
        return;
    }
    hx_arena *arena = hx_arena_new(buffer->arena);
    const unsigned char *pattern = guard_pattern(arena, buffer);
    unsigned char *before = hx_alloc(arena, guard, 1);
    unsigned char *after = hx_alloc(arena, guard, 1);
    device->table->read(device->context, buffer->memory, 0, before, guard);
    device->table->read(device->context, buffer->view, buffer->bytes, after, guard);
    for (size_t i = 0; i < guard; i++) {
        if (after[i] != pattern[i]) {
            hx_fail("write past the end of buffer %u: at byte %zu of %zu", buffer->number,
                    buffer->bytes + i, buffer->bytes);
        }
        if (before[i] != pattern[i]) {
            hx_fail("write before the start of buffer %u: at byte -%zu", buffer->number, guard - i);
        }
    }
    hx_arena_free(arena);
}

void device_check_guards(hx_device *device)
{
    for (const hx_buffer *buffer = device->trial.buffers; buffer; buffer = buffer->next) {
        check_guards(buffer);
    }
}

void device_check_inputs(hx_device *device)
{
    for (const hx_buffer *buffer = device->trial.buffers; buffer; buffer = buffer->next) {
        if (buffer->input_name && device_checksum(device, buffer) != buffer->checksum) {
            hx_fail("the run changed its input `%s`", buffer->input_name);
        }
    }
}

static void note_contents(hx_buffer *buffer)
{
    if (buffer->input_name) {
        buffer->checksum = device_checksum(buffer->device, buffer);
    }
}

static void fill(hx_buffer *buffer, const size_t offset, const uint32_t word, const size_t bytes)
{
    if (bytes > 0) {
        buffer->device->table->fill(buffer->device->context, buffer->view, offset, word, bytes);
    }
}

static void poison(hx_buffer *buffer)
{
    fill(buffer, 0, HX_POISON, buffer->bytes / 4 * 4);
}

static void destroy(hx_buffer *buffer)
{
    hx_device *device = buffer->device;
    hx_buffer **link = &device->trial.buffers;
    while (*link != buffer) {
        link = &(*link)->next;
    }
    *link = buffer->next;
    device->trial.held_bytes -= buffer->bytes;
    hx_arena_free(buffer->arena);
}

// For a buffer that goes before the trial's last check of the guards.
static void destroy_early(hx_buffer *buffer)
{
    hx_device_finish(buffer->device);
    check_guards(buffer);
    destroy(buffer);
}

void buffers_destroy_all(hx_device *device)
{
    while (device->trial.buffers) {
        destroy(device->trial.buffers);
    }
}

void device_trim_pool(hx_device *device)
{
    for (hx_buffer *buffer = device->trial.buffers, *next; buffer; buffer = next) {
        next = buffer->next;
        if (buffer->role == ROLE_IDLE) {
            destroy_early(buffer);
        }
    }
    device->trial.idle_bytes = 0;
}

size_t hx_device_available_bytes(const hx_device *device)
{
    return device->info.memory_bytes - (device->trial.held_bytes - device->trial.idle_bytes);
}

size_t hx_device_peak_scratch_bytes(const hx_device *device)
{
    return device->trial.peak_scratch_bytes;
}

// NULL when the contents and their guards do not fit beside all that is held.
static void *try_allocate(hx_device *device, const size_t bytes)
{
    if (bytes > device->info.memory_bytes - device->trial.held_bytes) {
        return NULL;
    }
    const size_t total = padded_bytes(bytes) + 2 * device->guard_bytes;
    if (total > device->info.max_buffer_bytes) {
        hx_skip("needs a buffer of %zu bytes; the largest available is %zu", total,
                device->info.max_buffer_bytes);
    }
    return device->table->memory_create(device->context, total);
}

static void *allocate(hx_device *device, const size_t bytes)
{
    void *memory = try_allocate(device, bytes);
    if (!memory) {
        device_trim_pool(device);
        memory = try_allocate(device, bytes);
    }
    if (!memory) {
        hx_skip("needs %zu more bytes of device memory; at most %zu are available", bytes,
                hx_device_available_bytes(device));
    }
    return memory;
}

static hx_buffer *create(hx_device *device, const size_t bytes, const role purpose)
{
    const backend_table *table = device->table;
    const size_t guard = device->guard_bytes;
    hx_arena *arena = hx_arena_new(device->trial.arena);
    hx_buffer *buffer = hx_alloc(arena, 1, sizeof *buffer);
    *buffer = (hx_buffer){.device = device, .arena = arena, .role = purpose, .bytes = bytes};
    buffer->memory = allocate(device, bytes);
    hx_arena_defer(arena, table->memory_destroy, buffer->memory);
    buffer->view = table->view_create(buffer->memory, guard, padded_bytes(bytes) + guard);
    hx_arena_defer(arena, table->view_destroy, buffer->view);
    buffer->number = ++device->trial.buffers_made;
    write_guards(buffer);

    buffer->next = device->trial.buffers;
    device->trial.buffers = buffer;
    device->trial.held_bytes += bytes;
    return buffer;
}

static hx_buffer *create_poisoned(hx_device *device, const size_t bytes, const role purpose)
{
    hx_buffer *buffer = create(device, bytes, purpose);
    poison(buffer);
    return buffer;
}

hx_buffer *hx_buffer_new(hx_device *device, const size_t bytes)
{
    return create_poisoned(device, bytes, ROLE_PLAIN);
}

hx_buffer *hx_buffer_output(hx_device *device, const size_t bytes)
{
    return create_poisoned(device, bytes, ROLE_OUTPUT);
}

hx_buffer *hx_buffer_from(hx_device *device, const void *data, const size_t bytes)
{
    hx_buffer *buffer = create(device, bytes, ROLE_PLAIN);
    hx_buffer_write(buffer, 0, data, bytes);
    return buffer;
}

hx_buffer *hx_buffer_input(hx_device *device, const char *name, const void *data,
                           const size_t bytes)
{
    hx_buffer *buffer = hx_buffer_from(device, data, bytes);
    buffer->input_name = hx_format(buffer->arena, "%s", name);
    note_contents(buffer);
    return buffer;
}

// Only a buffer of exactly the same size is reused, because its guard zone is then in place.
hx_buffer *hx_buffer_scratch(hx_device *device, const size_t bytes)
{
    hx_buffer *buffer = device->trial.buffers;
    while (buffer && !(buffer->role == ROLE_IDLE && buffer->bytes == bytes)) {
        buffer = buffer->next;
    }
    if (buffer) {
        buffer->role = ROLE_SCRATCH;
        device->trial.idle_bytes -= bytes;
    } else {
        buffer = create_poisoned(device, bytes, ROLE_SCRATCH);
    }
    device->trial.scratch_bytes += bytes;
    if (device->trial.scratch_bytes > device->trial.peak_scratch_bytes) {
        device->trial.peak_scratch_bytes = device->trial.scratch_bytes;
    }
    return buffer;
}

void hx_buffer_release(hx_buffer *buffer)
{
    hx_device *device = buffer->device;
    if (buffer->role == ROLE_IDLE) {
        hx_fail("scratch buffer %u was released twice", buffer->number);
    }
    if (buffer->role != ROLE_SCRATCH) {
        destroy_early(buffer);
        return;
    }
    hx_device_join(device); // its next user must follow every lane that used it
    buffer->role = ROLE_IDLE;
    device->trial.scratch_bytes -= buffer->bytes;
    device->trial.idle_bytes += buffer->bytes;
}

void device_begin_run(hx_device *device, const device_poison poisoned)
{
    for (hx_buffer *buffer = device->trial.buffers; buffer; buffer = buffer->next) {
        if (buffer->role == ROLE_SCRATCH) {
            hx_buffer_release(buffer);
        }
        if (buffer->role != ROLE_PLAIN &&
            poisoned >=
                (buffer->role == ROLE_OUTPUT ? POISON_OUTPUTS : POISON_OUTPUTS_AND_SCRATCH)) {
            poison(buffer);
        }
    }
    device->trial.peak_scratch_bytes = 0;
}

size_t hx_buffer_bytes(const hx_buffer *buffer)
{
    return buffer->bytes;
}

void *hx_buffer_native(const hx_buffer *buffer)
{
    return buffer->view;
}

const void *buffer_view(const hx_buffer *buffer, const hx_device *device)
{
    if (buffer->device != device || buffer->role == ROLE_IDLE) {
        hx_fail("buffer %u was released or belongs to another device", buffer->number);
    }
    return buffer->view;
}

// Returns whether there is anything to do.
static bool check_range(const hx_buffer *buffer, const size_t offset, const size_t bytes)
{
    if (offset > buffer->bytes || bytes > buffer->bytes - offset) {
        hx_fail("%zu bytes at offset %zu lie outside buffer %u of %zu bytes", bytes, offset,
                buffer->number, buffer->bytes);
    }
    return bytes > 0;
}

void hx_buffer_write(hx_buffer *buffer, const size_t offset, const void *data, const size_t bytes)
{
    if (check_range(buffer, offset, bytes)) {
        buffer->device->table->write(buffer->device->context, buffer->view, offset, data, bytes);
        note_contents(buffer);
    }
}

void hx_buffer_read(const hx_buffer *buffer, const size_t offset, void *data, const size_t bytes)
{
    if (check_range(buffer, offset, bytes)) {
        buffer->device->table->read(buffer->device->context, buffer->view, offset, data, bytes);
    }
}

const void *hx_buffer_fetch(hx_buffer *buffer)
{
    if (!buffer->host_copy) {
        buffer->host_copy = hx_resize(buffer->arena, NULL, buffer->bytes, 1);
    }
    hx_buffer_read(buffer, 0, buffer->host_copy, buffer->bytes);
    return buffer->host_copy;
}

void hx_buffer_fill(hx_buffer *buffer, const size_t offset, const uint32_t word, const size_t bytes)
{
    if (offset % sizeof word || bytes % sizeof word) {
        hx_fail("a fill of %zu bytes at offset %zu is not whole words", bytes, offset);
    }
    if (check_range(buffer, offset, bytes)) {
        fill(buffer, offset, word, bytes);
        note_contents(buffer);
    }
}

void hx_buffer_clear(hx_buffer *buffer)
{
    hx_buffer_fill(buffer, 0, 0, buffer->bytes);
}

void hx_buffer_copy(hx_buffer *to, const size_t to_offset, const hx_buffer *from,
                    const size_t from_offset, const size_t bytes)
{
    if (check_range(to, to_offset, bytes) && check_range(from, from_offset, bytes)) {
        to->device->table->copy(to->device->context, to->view, to_offset, from->view, from_offset,
                                bytes);
        note_contents(to);
    }
}
