// Opens devices, and bounds the lifetime of what a trial creates on one.
#include "internal.h"

#include "driver/base/case_files.h"
#include "sources.h"

#include <stdlib.h>
#include <string.h>

// Also a multiple of every device's alignment for sub-buffers.
enum {
    GUARD_BYTES = 4096
};

static const char *source(hx_device *device, const char *path, const char *defines)
{
    hx_arena *arena = device->scope;
    const char *name = checked(device)->trial.case_name;
    return source_of_program(arena, sources_on_disk(arena), case_kernel_shown(arena, name, path),
                             case_kernel_path(arena, name, path), defines);
}

static void after(hx_device *device, const char *kernel, hx_buffer *written)
{
    profile_after(device, kernel);
    if (written) {
        buffer_written(written);
    }
}

static const device_owner owner = {buffer_from, buffer_scratch, buffer_release,
                                   source,      profile_before, after};

hx_device *device_open(const device_entry *entry)
{
    return device_open_table(backend_named(entry->info.backend), entry);
}

hx_device *device_open_table(const backend_table *table, const device_entry *entry)
{
    backend_context *context = table->open(entry->index);
    // Guard zones would hide small overruns from Oclgrind and compute-sanitizer.
    const char *guards = getenv("HARNESS_GUARDS");
    hx_arena *arena = hx_arena_new(NULL);
    checked_device *device = hx_alloc(arena, 1, sizeof *device);
    device->front = (hx_device){
        .info = entry->info, .table = table, .context = context, .owner = &owner, .arena = arena};
    device->guard_bytes = guards && strcmp(guards, "0") == 0 ? 0 : GUARD_BYTES;
    return &device->front;
}

void device_begin_trial(hx_device *device)
{
    memset(&checked(device)->trial, 0, sizeof checked(device)->trial);
    checked(device)->timing = false;
    device_begin_scope(device);
    device->table->activate(device->context);
    // Asked once, since asking is too slow for a timed region.
    checked(device)->trial.free_bytes = device->table->free_bytes
                                            ? device->table->free_bytes(device->context)
                                            : device->info.memory_bytes;
}

void device_name_case(hx_device *device, const char *name)
{
    checked(device)->trial.case_name = name;
}

void device_end_trial(hx_device *device)
{
    hx_device_finish(device);
    buffers_destroy_all(device);
    device_end_scope(device);
}

double device_reused_compile_seconds(const hx_device *device)
{
    return device->reused_compile_seconds;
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
    if (!checked(device)->flush_memory) {
        checked(device)->flush_memory = device->table->memory_create(device->context, bytes, NULL);
    }
    if (!checked(device)->flush_memory) {
        hx_skip("needs %zu more bytes of device memory to flush the cache", bytes);
    }
    device->table->fill(device->context, checked(device)->flush_memory, 0, HX_POISON,
                        bytes / 4 * 4);
}

bool device_throttled(hx_device *device)
{
    return device->table->throttled(device->context);
}

hx_texture *hx_texture_from(hx_device *device, const hx_texture_spec *spec, const float *texels)
{
    return hx_texture_with_edge(device, spec, spec->repeat ? HX_EDGE_REPEAT : HX_EDGE_CLAMP,
                                texels);
}

hx_texture *hx_texture_with_edge(hx_device *device, const hx_texture_spec *spec, const hx_edge edge,
                                 const float *texels)
{
    if ((spec->channels != 1 && spec->channels != 4) || (uint32_t)edge > HX_EDGE_MIRROR ||
        (edge != HX_EDGE_CLAMP && !spec->normalised) || spec->size[0] == 0 || spec->size[1] == 0) {
        hx_fail(
            "a texture needs a size, 1 or 4 channels, and normalised coordinates unless it clamps");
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
    hx_texture *texture = hx_alloc(device->scope, 1, sizeof *texture);
    texture->handle =
        device->table->texture_create(device->context, device->scope, spec, edge, texels);
    checked(device)->trial.held_bytes += bytes;
    return texture;
}
