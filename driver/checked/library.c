// Lends a checked device to the library, through its public header alone.
#include "core/error.h"
#include "internal.h"
#include "sources.h"

#include <harness/library.h>

#include <math.h>
#include <string.h>

typedef struct library_use {
    hx_device *device;
    hk_handle *handle;
    void *queue;
    bool observed;
    error pending; // raised in a callback, from which it must not jump through the library
} library_use;

typedef struct callback {
    library_use *use;
    size_t bytes;
    hk_memory memory;
    const char *kernel;
    void *event;
} callback;

static bool guarded(void (*function)(void *), callback *call)
{
    error caught;
    const bool raised = error_catch(function, call, &caught);
    if (raised && call->use->pending.kind == ERROR_NONE) {
        call->use->pending = caught;
    }
    return !raised;
}

static void require(const hk_status status)
{
    if (status == HK_UNSUPPORTED || status == HK_NO_MEMORY) {
        hx_skip("%s", hk_message());
    }
    if (status != HK_OK) {
        hx_fail("%s", hk_message());
    }
}

// OpenCL's timer has a queue of its own.
static void follow_queue(library_use *use)
{
    void *queue = hx_device_native_queue(use->device);
    if (queue != use->queue) {
        require(hk_set_queue(use->handle, queue));
        use->queue = queue;
    }
}

static void take_scratch(void *argument)
{
    callback *call = argument;
    call->memory = hx_memory(hx_buffer_scratch(call->use->device, call->bytes));
}

static bool allocate(void *state, const size_t bytes, hk_memory *memory)
{
    callback call = {.use = state, .bytes = bytes};
    const bool taken = guarded(take_scratch, &call);
    *memory = call.memory;
    return taken;
}

static void give_scratch(void *argument)
{
    const callback *call = argument;
    hx_buffer_release(hx_memory_buffer(call->use->device, call->memory));
}

static void release(void *state, const hk_memory memory)
{
    guarded(give_scratch, &(callback){.use = state, .memory = memory});
}

static void before(void *state, const char *kernel);
static void after(void *state, const char *kernel, void *event);

static void observe(library_use *use, const bool observed)
{
    if (observed != use->observed) {
        require(hk_observe(use->handle, observed ? &(hk_observer){use, before, after} : NULL));
        use->observed = observed;
    }
}

// An observed command has an event, which costs time. OpenCL's timer needs only its first.
static bool needs_observer(hx_device *device)
{
    const checked_device *own = checked(device);
    return own->trial.profile || (own->timing && own->timed_library_commands == 0 &&
                                  strcmp(device->info.backend, "opencl") == 0);
}

static void start_command(void *argument)
{
    const callback *call = argument;
    hx_device *device = call->use->device;
    profile_before(device, call->kernel);
    follow_queue(call->use);
    observe(call->use, needs_observer(device));
    checked(device)->timed_library_commands++;
}

static void before(void *state, const char *kernel)
{
    guarded(start_command, &(callback){.use = state, .kernel = kernel});
}

static void end_command(void *argument)
{
    const callback *call = argument;
    hx_device *device = call->use->device;
    device->table->timer_include(device->context, call->event);
    profile_after(device, call->kernel);
}

static void after(void *state, const char *kernel, void *event)
{
    guarded(end_command, &(callback){.use = state, .kernel = kernel, .event = event});
}

// It has no cache on disk, so that `setup_s` does not depend on earlier runs.
static library_use *start_using(hx_device *device)
{
    library_use *use = hx_alloc(device->arena, 1, sizeof *use);
    use->device = device;
    use->queue = hx_device_native_queue(device);
    const hk_options options = {.allocator = {use, allocate, release},
                                .cache_folder = "",
                                .kernel_folder = sources_on_disk(device->scope)->root};
    require(strcmp(device->info.backend, "cuda") == 0
                ? hk_create_cuda(NULL, use->queue, &options, &use->handle)
                : hk_create_opencl(use->queue, &options, &use->handle));
    return use;
}

hk_handle *hx_library_begin(hx_device *device)
{
    checked_device *own = checked(device);
    own->library = own->library ? own->library : start_using(device);
    library_use *use = own->library;
    use->pending.kind = ERROR_NONE;
    follow_queue(use);
    observe(use, needs_observer(device));
    return use->handle;
}

void hx_library_end(hx_device *device, const hk_status status)
{
    checked_device *own = checked(device);
    if (own->library->pending.kind != ERROR_NONE) {
        error_raise(&own->library->pending);
    }
    require(status);
    if (own->timing && !own->library->observed) {
        device->table->timer_include(device->context, NULL);
    }
    own->trial.library_setup_seconds =
        fmax(own->trial.library_setup_seconds, hk_usage_of(own->library->handle).setup_seconds);
}

double device_library_setup_seconds(hx_device *device)
{
    return checked(device)->trial.library_setup_seconds;
}

hk_memory hx_memory(const hx_buffer *buffer)
{
    return (hk_memory){.base = buffer ? hx_buffer_native(buffer) : NULL};
}

hx_buffer *hx_memory_buffer(hx_device *device, const hk_memory result)
{
    return buffer_of_view(device, result.base);
}
