// Transfers and fills, within bounds. Where a buffer comes from is up to the device's owner.
#include "front.h"

hx_buffer *hx_buffer_from(hx_device *device, const void *data, const size_t bytes)
{
    return device->owner->buffer_from(device, data, bytes);
}

hx_buffer *hx_buffer_scratch(hx_device *device, const size_t bytes)
{
    return device->owner->scratch(device, bytes);
}

void hx_buffer_release(hx_buffer *buffer)
{
    if (buffer->released) {
        hx_fail("scratch buffer %u was released twice", buffer->number);
    }
    hx_device_join(buffer->device); // its next user must follow every lane that used it
    buffer->device->owner->release(buffer);
}

size_t hx_buffer_bytes(const hx_buffer *buffer)
{
    return buffer->bytes;
}

void *hx_buffer_native(const hx_buffer *buffer)
{
    return buffer->view;
}

static void check_range(const hx_buffer *buffer, const size_t offset, const size_t bytes)
{
    if (offset > buffer->bytes || bytes > buffer->bytes - offset) {
        hx_fail("%zu bytes at offset %zu lie outside buffer %u of %zu bytes", bytes, offset,
                buffer->number, buffer->bytes);
    }
}

// Returns whether there is anything to do.
static bool begin(const hx_buffer *buffer, const size_t offset, const size_t bytes)
{
    check_range(buffer, offset, bytes);
    if (bytes > 0) {
        buffer->device->owner->before(buffer->device, NULL);
    }
    return bytes > 0;
}

void hx_buffer_write(hx_buffer *buffer, const size_t offset, const void *data, const size_t bytes)
{
    hx_device *device = buffer->device;
    if (begin(buffer, offset, bytes)) {
        device->table->write(device->context, buffer->view, offset, data, bytes);
        device->owner->after(device, NULL, buffer);
    }
}

void hx_buffer_read(const hx_buffer *buffer, const size_t offset, void *data, const size_t bytes)
{
    hx_device *device = buffer->device;
    if (begin(buffer, offset, bytes)) {
        device->table->read(device->context, buffer->view, offset, data, bytes);
        device->owner->after(device, NULL, NULL);
    }
}

void hx_buffer_fill(hx_buffer *buffer, const size_t offset, const uint32_t word, const size_t bytes)
{
    hx_device *device = buffer->device;
    if (offset % sizeof word || bytes % sizeof word) {
        hx_fail("a fill of %zu bytes at offset %zu is not whole words", bytes, offset);
    }
    if (begin(buffer, offset, bytes)) {
        device->table->fill(device->context, buffer->view, offset, word, bytes);
        device->owner->after(device, NULL, buffer);
    }
}

void hx_buffer_clear(hx_buffer *buffer)
{
    hx_buffer_fill(buffer, 0, 0, buffer->bytes);
}

void hx_buffer_copy(hx_buffer *to, const size_t to_offset, const hx_buffer *from,
                    const size_t from_offset, const size_t bytes)
{
    hx_device *device = to->device;
    check_range(from, from_offset, bytes);
    if (begin(to, to_offset, bytes)) {
        device->table->copy(device->context, to->view, to_offset, from->view, from_offset, bytes);
        device->owner->after(device, NULL, to);
    }
}
