// A call of the library: where raised errors stop, and what lasts from one call to the next.
#include "core/clock.h"
#include "core/error.h"
#include "handle.h"

typedef struct kept_state {
    struct kept_state *next;
    void *(*set_up)(hx_arena *arena, hx_device *device, uint64_t variant);
    uint64_t variant;
    void *state;
    double seconds;
} kept_state;

typedef struct call {
    hk_handle *handle;
    void (*body)(hx_device *device, const void *arguments);
    const void *arguments;
    bool entered;
} call;

static _Thread_local error latest;

const char *hk_message(void)
{
    return latest.message;
}

hk_status status_of(void (*function)(void *), void *argument)
{
    if (!error_catch(function, argument, &latest)) {
        return HK_OK;
    }
    if (latest.kind == ERROR_SKIP) {
        return latest.no_memory ? HK_NO_MEMORY : HK_UNSUPPORTED;
    }
    return latest.kind == ERROR_REJECT ? HK_INVALID : HK_FAILED;
}

static void run(void *argument)
{
    call *self = argument;
    if (!self->handle) {
        hx_reject("the handle is NULL");
    }
    hx_device *device = &self->handle->device;
    if (device->scope) { // an observer's call, within another
        self->body(device, self->arguments);
        return;
    }
    device->table->enter(device->context);
    self->entered = true;
    self->handle->setup_seconds = 0;
    device_begin_scope(device);
    self->body(device, self->arguments);
    buffers_deliver(self->handle);
    hx_device_join(device);
    latest.kind = ERROR_NONE; // an observer's call may have failed
    latest.message[0] = '\0';
}

static void join(void *device)
{
    hx_device_join(device);
}

hk_status call_run(hk_handle *handle, void (*body)(hx_device *device, const void *arguments),
                   const void *arguments)
{
    call self = {handle, body, arguments, false};
    const hk_status status = status_of(run, &self);
    if (!self.entered) {
        return status;
    }
    hx_device *device = &handle->device;
    if (status != HK_OK) {
        error ignored; // the first error is the one to report
        error_catch(join, device, &ignored);
    }
    buffers_end_call(handle, status == HK_OK);
    if (device->scope) {
        device_end_scope(device);
    }
    device->table->leave(device->context);
    return status;
}

hx_arena *call_arena(hx_device *device)
{
    return device->scope;
}

typedef struct setting_up {
    hk_handle *handle;
    kept_state wanted;
} setting_up;

static void set_up_state(void *argument)
{
    const setting_up *self = argument;
    hk_handle *handle = self->handle;
    hx_device *device = &handle->device;
    const double start = host_seconds() + device->reused_compile_seconds;
    kept_state *kept = hx_alloc(handle->keeping, 1, sizeof *kept);
    *kept = self->wanted;
    kept->state = kept->set_up(handle->keeping, device, kept->variant);
    kept->seconds = host_seconds() + device->reused_compile_seconds - start;
    kept->next = handle->states;
    handle->states = kept;
}

// Nothing stays of a set-up that fails.
static const kept_state *make_state(hk_handle *handle, const kept_state wanted)
{
    hx_arena *outer = handle->keeping;
    hx_arena *arena = hx_arena_new(handle->device.arena);
    handle->keeping = arena;
    error caught;
    const bool failed = error_catch(set_up_state, &(setting_up){handle, wanted}, &caught);
    handle->keeping = outer;
    if (failed) {
        hx_arena_free(arena);
        error_raise(&caught);
    }
    return handle->states;
}

void *call_state(hx_device *device,
                 void *(*set_up)(hx_arena *arena, hx_device *device, uint64_t variant),
                 const uint64_t variant)
{
    hk_handle *handle = handle_of(device);
    const kept_state *kept = handle->states;
    while (kept && !(kept->set_up == set_up && kept->variant == variant)) {
        kept = kept->next;
    }
    kept = kept ? kept : make_state(handle, (kept_state){.set_up = set_up, .variant = variant});
    handle->setup_seconds += handle->keeping ? 0 : kept->seconds;
    return kept->state;
}

uint32_t call_count(const size_t count, const uint32_t most, const char *what)
{
    if (count > most) {
        hx_skip("%zu %s are over the limit of %u", count, what, most);
    }
    return (uint32_t)count;
}

size_t call_type_bytes(hx_device *device, const hk_type type)
{
    if ((unsigned)type > HK_BF16) {
        hx_reject("%d is no hk_type", (int)type);
    }
    if (type == HK_F64 && !device->info.fp64) {
        hx_skip("the device has no double precision");
    }
    if (type == HK_F16 || type == HK_BF16) {
        return sizeof(uint16_t);
    }
    return type == HK_F64 ? sizeof(double) : sizeof(uint32_t);
}
