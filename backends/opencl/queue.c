// Contexts and queues, our own or a caller's, and the timer. The queue in use is lane 0.
#include "core/clock.h"
#include "nvml.h"
#include "opencl.h"

#include <limits.h>

void opencl_release_event(cl_event *event)
{
    if (*event) {
        opencl.clReleaseEvent(*event);
        *event = NULL;
    }
}

static void *find_in_nvml(cl_device_id device)
{
    const uint64_t nvidia = 0x10de;
    unsigned char uuid[CL_UUID_SIZE_KHR];
    return opencl_number(device, CL_DEVICE_VENDOR_ID) == nvidia &&
                   opencl.clGetDeviceInfo(device, CL_DEVICE_UUID_KHR, sizeof uuid, uuid, NULL) ==
                       CL_SUCCESS
               ? nvml_find(uuid)
               : NULL;
}

bool opencl_tells_throttling(const size_t index)
{
    return find_in_nvml(opencl_device(index)) != NULL;
}

backend_context *opencl_open(const size_t index)
{
    hx_arena *arena = hx_arena_new(NULL);
    backend_context *cl = hx_alloc(arena, 1, sizeof *cl);
    cl_int status = CL_SUCCESS;
    cl->arena = arena;
    cl->device = opencl_device(index);
    cl->context = opencl.clCreateContext(NULL, 1, &cl->device, NULL, NULL, &status);
    opencl_check(status, "clCreateContext");
    cl->queue = cl->plain = opencl.clCreateCommandQueue(cl->context, cl->device, 0, &status);
    opencl_check(status, "clCreateCommandQueue");
    cl->timed =
        opencl.clCreateCommandQueue(cl->context, cl->device, CL_QUEUE_PROFILING_ENABLE, &status);
    opencl_check(status, "clCreateCommandQueue");
    cl->dialect = opencl_dialect_of(arena, cl->device);
    cl->timed_by_host = opencl_lacks_timer(cl->device);
    cl->nvml = find_in_nvml(cl->device);
    return cl;
}

static void query_queue(cl_command_queue queue, const cl_command_queue_info name, void *value,
                        const size_t bytes)
{
    if (!queue || opencl.clGetCommandQueueInfo(queue, name, bytes, value, NULL) != CL_SUCCESS) {
        hx_reject("the queue is no OpenCL command queue");
    }
}

static void hold_queue(backend_context *cl, cl_command_queue queue)
{
    cl_command_queue_properties properties = 0;
    query_queue(queue, CL_QUEUE_PROPERTIES, &properties, sizeof properties);
    opencl_check(opencl.clRetainCommandQueue(queue), "clRetainCommandQueue");
    if (cl->queue) {
        opencl.clReleaseCommandQueue(cl->queue);
    }
    cl->queue = queue;
    cl->unordered = (properties & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE) != 0;
}

static void let_go(void *context)
{
    backend_context *cl = context;
    opencl_release_event(&cl->last);
    opencl_release_pinned(cl, &cl->staging);
    opencl_release_pinned(cl, &cl->mailbox);
    opencl.clReleaseCommandQueue(cl->queue);
}

backend_context *opencl_adopt(hx_arena *arena, void *native_context, void *queue,
                              hx_device_info *info)
{
    (void)native_context;
    opencl_bind();
    backend_context *cl = hx_alloc(arena, 1, sizeof *cl);
    cl->arena = arena;
    query_queue(queue, CL_QUEUE_CONTEXT, &cl->context, sizeof(cl_context));
    query_queue(queue, CL_QUEUE_DEVICE, &cl->device, sizeof(cl_device_id));
    hold_queue(cl, queue);
    hx_arena_defer(arena, let_go, cl);
    cl->dialect = opencl_dialect_of(arena, cl->device);
    cl->alignment = opencl_number(cl->device, CL_DEVICE_MEM_BASE_ADDR_ALIGN) / CHAR_BIT;
    *info = opencl_describe(arena, cl->device, cl->dialect);
    return cl;
}

void opencl_switch_queue(backend_context *cl, void *queue)
{
    if (queue == cl->queue) {
        return;
    }
    cl_context context = NULL;
    cl_device_id device = NULL;
    query_queue(queue, CL_QUEUE_CONTEXT, &context, sizeof(cl_context));
    query_queue(queue, CL_QUEUE_DEVICE, &device, sizeof(cl_device_id));
    if (context != cl->context || device != cl->device) {
        hx_reject("the queue belongs to another context or device than the handle");
    }
    opencl_join(cl);
    opencl_release_event(&cl->last);
    opencl_check(opencl.clEnqueueMarkerWithWaitList(cl->queue, 0, NULL, &cl->last),
                 "clEnqueueMarkerWithWaitList");
    opencl_check(opencl.clFlush(cl->queue), "clFlush");
    opencl_check(opencl.clEnqueueBarrierWithWaitList(queue, 1, &cl->last, NULL),
                 "clEnqueueBarrierWithWaitList");
    opencl_release_event(&cl->last);
    hold_queue(cl, queue);
}

void opencl_order(backend_context *cl)
{
    if (cl->unordered) {
        opencl.clEnqueueBarrierWithWaitList(cl->queue, 0, NULL,
                                            NULL); // a fault shows in the next command
    }
}

void *opencl_queue(backend_context *cl)
{
    opencl_join(cl);
    return cl->queue;
}

void opencl_finish(backend_context *cl)
{
    opencl_join(cl);
    if (cl->timed_by_host) { // that rusticl does not wait for commands that were flushed before
        opencl_check(opencl.clEnqueueMarkerWithWaitList(cl->queue, 0, NULL, NULL),
                     "clEnqueueMarkerWithWaitList");
    }
    opencl_check(opencl.clFinish(cl->queue), "clFinish");
}

// On NVIDIA's OpenCL an event doubles what a command costs, so the timer has one for its first
// command alone, and a marker follows any others.
cl_event *opencl_next_event(backend_context *cl)
{
    opencl_order(cl);
    if (cl->keeps_events) {
        opencl_release_event(&cl->last);
        return &cl->last;
    }
    const bool timed = cl->queue == cl->timed;
    cl->unmarked = timed && cl->first;
    return timed && !cl->first ? &cl->first : NULL;
}

void opencl_keep_events(backend_context *cl, const bool kept)
{
    opencl_join(cl);
    cl->keeps_events = kept;
    opencl_release_event(&cl->last);
}

void *opencl_latest_event(backend_context *cl)
{
    return cl->last;
}

void opencl_reset_timer(backend_context *cl)
{
    cl->queue = cl->plain;
    cl->unmarked = false;
    opencl_release_event(&cl->first);
    opencl_release_event(&cl->last);
}

void opencl_timer_start(backend_context *cl)
{
    opencl_finish(cl);
    cl->queue = cl->timed;
    cl->started = host_seconds();
}

void opencl_timer_include(backend_context *cl, void *event)
{
    cl_event *place = opencl_next_event(cl);
    if (place) {
        opencl_check(opencl.clRetainEvent(event), "clRetainEvent");
        *place = event;
    }
}

// Flushed, or it might be stamped only after the work on another queue.
void opencl_mark(backend_context *cl)
{
    opencl_join(cl);
    if (cl->queue != cl->timed) {
        return;
    }
    opencl_release_event(&cl->last);
    cl->unmarked = false;
    opencl_check(
        opencl.clEnqueueMarkerWithWaitList(cl->queue, 0, NULL, cl->first ? &cl->last : &cl->first),
        "clEnqueueMarkerWithWaitList");
    opencl_check(opencl.clFlush(cl->queue), "clFlush");
}

static cl_ulong event_nanoseconds(cl_event event, const cl_profiling_info moment)
{
    cl_ulong time = 0;
    opencl_check(opencl.clGetEventProfilingInfo(event, moment, sizeof time, &time, NULL),
                 "clGetEventProfilingInfo");
    return time;
}

double opencl_timer_stop(backend_context *cl)
{
    if (cl->unmarked) {
        opencl_mark(cl);
    }
    opencl_finish(cl);
    double seconds = 0;
    if (cl->first && cl->timed_by_host) {
        seconds = host_seconds() - cl->started;
    } else if (cl->first) {
        const cl_ulong start = event_nanoseconds(cl->first, CL_PROFILING_COMMAND_START);
        const cl_ulong end =
            event_nanoseconds(cl->last ? cl->last : cl->first, CL_PROFILING_COMMAND_END);
        seconds = end > start ? (double)(end - start) / 1e9 : 0;
    }
    opencl_reset_timer(cl);
    return seconds;
}

bool opencl_throttled(backend_context *cl)
{
    return nvml_throttled(cl->nvml);
}
