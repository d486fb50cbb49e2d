// What the files of the OpenCL backend share. Most functions are entries of the device table.
#ifndef BACKENDS_OPENCL_H
#define BACKENDS_OPENCL_H

#include "api.h"
#include "device/backend.h"
#include "dialect.h"

#define OPENCL_COMPILER_OPTIONS "-cl-std=CL1.2 -w"

// BACKEND_STAGING_BYTES, made when they are first needed.
typedef struct opencl_pinned {
    cl_mem memory;
    void *host; // where it is mapped, or NULL
} opencl_pinned;

struct backend_context {
    hx_arena *arena;
    cl_device_id device;
    opencl_dialect dialect;
    cl_context context;
    cl_command_queue queue; // a caller's, or one of the next two
    cl_command_queue plain;
    cl_command_queue timed; // only under the timer: on NVIDIA, profiling slows every read by 6 us
    bool unordered;         // the caller's queue is out of order
    size_t alignment;       // of a sub-buffer of the caller's
    void *nvml;
    opencl_pinned staging;
    opencl_pinned mailbox;
    bool mailbox_on_host;
    bool timed_by_host;
    double started; // on its clock
    bool keeps_events;
    cl_event first; // the first timed command
    cl_event last;  // the latest marker after it, or the latest kept event
    bool unmarked;  // timed commands follow both

    cl_event fork; // where the other lanes left lane 0, or NULL once they are joined
    cl_command_queue lanes[HX_LANES]; // NULL until it is used, as is lane 0
    cl_event ends[HX_LANES];          // of each one's latest launch since the last join
};

// Fails, or skips for lack of memory, unless `status` is CL_SUCCESS.
void opencl_check(cl_int status, const char *call);
// NVIDIA's compiler ignores #line. This puts file and line in place of its "<kernel>:LINE".
const char *opencl_locate_errors(hx_arena *arena, const char *log, const char *source);

HX_NORETURN void opencl_skip_for_no_device(bool has_platform);
size_t opencl_enumerate(hx_device_info *devices, size_t capacity);
cl_device_id opencl_device(size_t index);
hx_device_info opencl_describe(hx_arena *arena, cl_device_id device, opencl_dialect dialect);
// Reads an integer of any width, on a little-endian host.
uint64_t opencl_number(cl_device_id device, cl_device_info name);
bool opencl_lacks_timer(cl_device_id device);
const char *opencl_text(hx_arena *arena, cl_device_id device, cl_device_info name);
// Whether a list of words, such as a device's extensions, has this one.
bool opencl_lists(const char *words, const char *word);

backend_context *opencl_open(size_t index);
backend_context *opencl_adopt(hx_arena *arena, void *native_context, void *queue,
                              hx_device_info *info);
void opencl_switch_queue(backend_context *cl, void *queue);
// Before more commands, ours or a caller's: they follow the earlier ones in any kind of queue.
void opencl_order(backend_context *cl);
void *opencl_queue(backend_context *cl);
void opencl_finish(backend_context *cl);
void opencl_release_event(cl_event *event);
// Call it for each command: where that should put its event, which is nowhere unless it is wanted.
cl_event *opencl_next_event(backend_context *cl);
void opencl_keep_events(backend_context *cl, bool kept);
void *opencl_latest_event(backend_context *cl);
void opencl_reset_timer(backend_context *cl);
void opencl_timer_start(backend_context *cl);
void opencl_timer_include(backend_context *cl, void *event);
// Gives a running timer a command that does nothing.
void opencl_mark(backend_context *cl);
double opencl_timer_stop(backend_context *cl);
bool opencl_tells_throttling(size_t index);
bool opencl_throttled(backend_context *cl);

cl_int opencl_enqueue_kernel(backend_context *cl, cl_kernel kernel, const hx_grid *grid,
                             const size_t *global, const size_t *local);
void opencl_join(backend_context *cl);

void opencl_read(backend_context *cl, void *memory, size_t offset, void *data, size_t bytes);
void *opencl_mailbox(backend_context *cl);
void opencl_release_pinned(backend_context *cl, const opencl_pinned *pinned);

void *opencl_compile(backend_context *cl, const char *source, const char *const *inspected);
const void *opencl_save(hx_arena *arena, void *program, size_t *bytes);
void *opencl_restore(backend_context *cl, const void *binary, size_t bytes);
const char *opencl_kernel_parameters(backend_context *cl, hx_arena *arena, void *program,
                                     const char *name);
void *opencl_kernel_find(backend_context *cl, void *program, const char *name,
                         uint32_t *max_group_size);

#endif
