// A device's scopes, and its commands that take no buffer.
#include "core/arena.h"
#include "front.h"

void device_begin_scope(hx_device *device)
{
    device->kept_scope = device->kept_scope ? device->kept_scope : hx_arena_new(device->arena);
    device->scope = device->kept_scope;
    device->scopes++;
    device->reused_compile_seconds = 0;
}

void device_end_scope(hx_device *device)
{
    arena_empty(device->scope);
    device->scope = NULL;
}

const hx_device_info *hx_device_describe(const hx_device *device)
{
    return &device->info;
}

void hx_device_finish(hx_device *device)
{
    device->table->finish(device->context);
}

void hx_device_join(hx_device *device)
{
    device->table->join(device->context);
}

void *hx_device_native_queue(hx_device *device)
{
    return device->table->native_queue(device->context);
}
