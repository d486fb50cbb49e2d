// Opens devices, and bounds the lifetime of what a trial creates on one.
#include "internal.h"

#include <stdlib.h>
#include <string.h>

// Also a multiple of every device's alignment for sub-buffers.
enum {
    GUARD_BYTES = 4096
};

hx_device *device_open(const device_entry *entry)
{
    return device_open_table(hx_module_symbol(entry->info.backend, "hx_backend"), entry);
}

hx_device *device_open_table(const backend_table *table, const device_entry *entry)
{
    backend_context *context = table->open(entry->index);
    // Guard zones would hide small overruns from Oclgrind and compute-sanitizer.
    const char *guards = getenv("HARNESS_GUARDS");
    hx_arena *arena = hx_arena_new(NULL);
    hx_device *device = hx_alloc(arena, 1, sizeof *device);
    *device = (hx_device){
        .info = entry->info,
        .table = table,
        .context = context,
        .arena = arena,
        .guard_bytes = guards && strcmp(guards, "0") == 0 ? 0 : GUARD_BYTES,
    };
    return device;
}

void device_begin_trial(hx_device *device)
{
    const uint64_t number = device->trial.number + 1;
    memset(&device->trial, 0, sizeof device->trial);
    device->trial.number = number;
    device->trial.arena = hx_arena_new(device->arena);
    device->table->activate(device->context);
}

void device_name_case(hx_device *device, const char *name)
{
    device->trial.case_name = name;
}

void device_end_trial(hx_device *device)
{
    hx_device_finish(device);
    buffers_destroy_all(device);
    hx_arena_free(device->trial.arena);
    device->trial.arena = NULL;
}

const hx_device_info *hx_device_describe(const hx_device *device)
{
    return &device->info;
}

void hx_device_finish(hx_device *device)
{
    device->table->finish(device->context);
}

void device_wait(hx_device *device)
{
    if (device) {
        hx_device_finish(device);
    }
}

void device_flush_cache(hx_device *device)
{
    // NVIDIA's OpenCL reports its first-level caches, so a GPU gets at least 256 MiB.
    const size_t least = (size_t)1 << (device->info.gpu ? 28 : 20);
    size_t bytes = 2 * device->info.cache_bytes > least ? 2 * device->info.cache_bytes : least;
    while (bytes > device->info.max_buffer_bytes) {
        bytes /= 2;
    }
    if (!device->flush_memory) {
        device->flush_memory = device->table->memory_create(device->context, bytes);
    }
    if (!device->flush_memory) {
        hx_skip("needs %zu more bytes of device memory to flush the cache", bytes);
    }
    device->table->fill(device->context, device->flush_memory, 0, HX_POISON, bytes / 4 * 4);
}

bool device_throttled(hx_device *device)
{
    return device->table->throttled(device->context);
}

void hx_device_join(hx_device *device)
{
    device->table->join(device->context);
}

void *hx_device_native_queue(hx_device *device)
{
    return device->table->native_queue(device->context);
}

void device_timer_start(hx_device *device)
{
    device->table->timer_start(device->context);
}

double device_timer_stop(hx_device *device)
{
    return device->table->timer_stop(device->context);
}

hx_texture *hx_texture_from(hx_device *device, const hx_texture_spec *spec, const float *texels)
{
    if ((spec->channels != 1 && spec->channels != 4) || (spec->repeat && !spec->normalised) ||
        spec->size[0] == 0 || spec->size[1] == 0) {
        hx_fail("a texture needs a size, 1 or 4 channels, and normalised coordinates to repeat");
    }
    const uint32_t limit = device->info.max_texture[spec->size[2] ? 1 : 0];
    if (limit == 0) {
        hx_skip("the device has no images");
    }
    size_t bytes = spec->channels * sizeof *texels;
    for (size_t axis = 0; axis < 3 && spec->size[axis]; axis++) {
        if (spec->size[axis] > limit) {
            hx_skip("needs %u texels along an axis; the device's limit is %u", spec->size[axis],
                    limit);
        }
        bytes *= spec->size[axis];
    }
    if (bytes > hx_device_available_bytes(device)) {
        hx_skip("needs %zu bytes of device memory for a texture; %zu are available", bytes,
                hx_device_available_bytes(device));
    }
    hx_texture *texture = hx_alloc(device->trial.arena, 1, sizeof *texture);
    texture->handle =
        device->table->texture_create(device->context, device->trial.arena, spec, texels);
    device->trial.held_bytes += bytes;
    return texture;
}
