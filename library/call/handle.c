// Creates and destroys handles, and changes their settings.
#include "handle.h"

#include <stdlib.h>

typedef struct creation {
    const char *backend;
    void *context;
    void *queue;
    const hk_options *options;
    hk_handle **result;
    hx_arena *arena;
} creation;

static const char *source(hx_device *device, const char *path, const char *defines)
{
    const source_files *files = &handle_of(device)->sources;
    return source_of_program(device->scope, files, path,
                             hx_format(device->scope, "%s/%s", files->root, path), defines);
}

static void before(hx_device *device, const char *kernel)
{
    const hk_observer *observer = &handle_of(device)->observer;
    if (observer->before) {
        observer->before(observer->state, kernel);
    }
}

static void after(hx_device *device, const char *kernel, hx_buffer *written)
{
    (void)written;
    const hk_observer *observer = &handle_of(device)->observer;
    if (observer->after) {
        hx_device_join(device); // so that the command is done when the caller's queue is
        observer->after(observer->state, kernel, device->table->latest_event(device->context));
    }
}

static const device_owner owner = {buffers_from, buffers_scratch, buffers_release,
                                   source,       before,          after};

static const char *cache_folder(hx_arena *arena, const char *chosen)
{
    chosen = chosen ? chosen : secure_getenv("HARNESS_KERNELS_CACHE");
    if (chosen) {
        return chosen[0] ? hx_format(arena, "%s", chosen) : NULL;
    }
    const char *caches = secure_getenv("XDG_CACHE_HOME");
    const char *home = secure_getenv("HOME");
    if (caches && caches[0] == '/') {
        return hx_format(arena, "%s/harness-kernels", caches);
    }
    return home && home[0] ? hx_format(arena, "%s/.cache/harness-kernels", home) : NULL;
}

static void create(void *argument)
{
    creation *asked = argument;
    const hk_options options = asked->options ? *asked->options : (hk_options){0};
    if (!asked->result) {
        hx_reject("there is no place for the handle");
    }
    *asked->result = NULL;
    if (!options.allocator.allocate != !options.allocator.release) {
        hx_reject("an allocator needs both `allocate` and `release`");
    }
    hx_arena *arena = asked->arena = hx_arena_new(NULL);
    hk_handle *handle = hx_alloc(arena, 1, sizeof *handle);
    handle->allocator = options.allocator;
    handle->sources =
        sources_in(options.kernel_folder ? hx_format(arena, "%s", options.kernel_folder) : NULL);
    hx_device *device = &handle->device;
    *device = (hx_device){.table = backend_named(asked->backend),
                          .owner = &owner,
                          .arena = arena,
                          .cache_folder = cache_folder(arena, options.cache_folder)};
    device->context = device->table->adopt(arena, asked->context, asked->queue, &device->info);
    device->table->leave(device->context);
    *asked->result = handle;
}

static hk_status create_on(creation asked)
{
    const hk_status status = status_of(create, &asked);
    if (status != HK_OK && asked.arena) {
        hx_arena_free(asked.arena);
    }
    return status;
}

hk_status hk_create_cuda(void *context, void *stream, const hk_options *options, hk_handle **handle)
{
    return create_on((creation){"cuda", context, stream, options, handle, NULL});
}

hk_status hk_create_opencl(void *queue, const hk_options *options, hk_handle **handle)
{
    return create_on((creation){"opencl", NULL, queue, options, handle, NULL});
}

static void enter(void *argument)
{
    const hx_device *device = argument;
    device->table->enter(device->context);
}

// If the context cannot be entered it is gone, and the handle is left alone: its clean-ups would
// reach into another.
void hk_destroy(hk_handle *handle)
{
    if (handle && status_of(enter, &handle->device) == HK_OK) {
        pool_free(handle, true);
        hx_arena_free(handle->device.arena);
    }
}

static void set_queue(hx_device *device, const void *arguments)
{
    device->table->switch_queue(device->context, *(void *const *)arguments);
}

hk_status hk_set_queue(hk_handle *handle, void *queue)
{
    return call_run(handle, set_queue, (const void *)&queue);
}

static void observe(hx_device *device, const void *arguments)
{
    const hk_observer *observer = arguments;
    handle_of(device)->observer = observer ? *observer : (hk_observer){0};
    device->table->keep_events(device->context, observer && observer->after);
}

hk_status hk_observe(hk_handle *handle, const hk_observer *observer)
{
    return call_run(handle, observe, observer);
}

hk_usage hk_usage_of(const hk_handle *handle)
{
    return handle ? (hk_usage){handle->pool_bytes, handle->setup_seconds} : (hk_usage){0};
}
