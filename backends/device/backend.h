// The device table, which each backend fills.
//
// The front end in this folder validates every argument, so a backend only translates. It reports
// errors with hx_fail. Handles are opaque to the front end.
#ifndef BACKENDS_BACKEND_H
#define BACKENDS_BACKEND_H

#include <harness/device.h>

#define BACKEND_MAX_ARGS 40U
// Reads up to this size go through pinned memory, which shortens a round trip.
#define BACKEND_STAGING_BYTES ((size_t)64 << 10)

typedef struct backend_context backend_context;

typedef struct backend_table {
    const char *compiler_options; // for run.csv

    // Describes up to `capacity` devices and returns how many. With none it skips, saying why.
    size_t (*enumerate)(hx_device_info *devices, size_t capacity);
    // The context lasts as long as the process.
    backend_context *(*open)(size_t index);
    // Called before each variant, since another device may have been used in between.
    void (*activate)(backend_context *context);

    // Works on a caller's queue, and under CUDA in its context, until `arena` is freed. It
    // returns with the context entered, and freeing the arena, which needs that too, leaves it. The
    // timer is not for such a context.
    backend_context *(*adopt)(hx_arena *arena, void *native_context, void *queue,
                              hx_device_info *info);
    // Each use of an adopted context stands between these two, which give the thread back as it
    // was.
    void (*enter)(backend_context *context);
    void (*leave)(backend_context *context);
    // Later commands go to `queue`, and follow the earlier ones.
    void (*switch_queue)(backend_context *context, void *queue);
    // While `kept`, latest_event gives the cl_event of the latest command. Else it is NULL.
    void (*keep_events)(backend_context *context, bool kept);
    void *(*latest_event)(backend_context *context);

    void *(*native_queue)(backend_context *context);
    void (*join)(backend_context *context);
    void (*finish)(backend_context *context);

    // Seconds on the device's clock for the commands given in between. Stopping waits for them.
    void (*timer_start)(backend_context *context);
    double (*timer_stop)(backend_context *context);
    // Makes a running timer count a command that another context gave to its queue. Only the
    // timer's first command needs its event.
    void (*timer_include)(backend_context *context, void *event);
    // Around code that gives the device its own commands. A running timer counts them, and later
    // commands follow them: under CUDA on any stream, and under OpenCL on the native queue.
    void (*foreign_begin)(backend_context *context);
    void (*foreign_end)(backend_context *context);
    // Whether `throttled` can be true for a device of `enumerate`.
    bool (*tells_throttling)(size_t index);
    // Whether power or heat holds the clocks down now; false where the driver does not tell.
    bool (*throttled)(backend_context *context);

    // What no process holds now. It is NULL where the driver does not tell.
    size_t (*free_bytes)(backend_context *context);
    // NULL when the device has no room. `contents` may be NULL. It waits for no command.
    void *(*memory_create)(backend_context *context, size_t bytes, const void *contents);
    void (*memory_destroy)(void *memory);
    // A part of `memory` that serves wherever memory does.
    void *(*view_create)(void *memory, size_t offset, size_t bytes);
    // The same for a caller's memory, which it rejects by `name` if it is too short. NULL where
    // kernels cannot use it in place, as at some offsets.
    void *(*view_adopt)(backend_context *context, const char *name, void *memory, size_t offset,
                        size_t bytes);
    void (*view_destroy)(void *view);
    void (*write)(backend_context *context, void *memory, size_t offset, const void *data,
                  size_t bytes);
    void (*read)(backend_context *context, void *memory, size_t offset, void *data, size_t bytes);
    // A view of BACKEND_STAGING_BYTES for kernels to write, which `read` takes with no copy command
    // where the driver allows, and then waits for lane 0 alone. Any read may change it.
    void *(*mailbox)(backend_context *context);
    void (*fill)(backend_context *context, void *memory, size_t offset, uint32_t word,
                 size_t bytes);
    void (*copy)(backend_context *context, void *to, size_t to_offset, void *from,
                 size_t from_offset, size_t bytes);

    // The texture lives in `arena`. Skips if the device lacks the format.
    void *(*texture_create)(backend_context *context, hx_arena *arena, const hx_texture_spec *spec,
                            hx_edge edge, const float *texels);

    // Programs and kernels last as long as the context. `inspected` is NULL, or the kernels that
    // kernel_parameters will be asked for, ending with NULL. Those need not exist, nor have C
    // linkage.
    void *(*compile)(backend_context *context, const char *source, const char *const *inspected);
    // A program as bytes, and back. Either gives NULL if the driver will not.
    const void *(*program_save)(hx_arena *arena, void *program, size_t *bytes);
    void *(*program_restore)(backend_context *context, const void *binary, size_t bytes);
    // Their types, such as "global const uint *, uint", in either language. NULL for no such
    // kernel.
    const char *(*kernel_parameters)(backend_context *context, hx_arena *arena, void *program,
                                     const char *name);
    void *(*kernel_find)(backend_context *context, void *program, const char *name,
                         uint32_t *max_group_size);
    // That a compute unit runs at once. It is NULL unless the devices launch together.
    uint32_t (*groups_on_a_unit)(void *kernel, uint32_t group_size);
    // Here an argument's `object` is the backend's own view or texture.
    void (*launch)(backend_context *context, void *kernel, const hx_grid *grid, const hx_arg *args,
                   size_t count);
} backend_table;

extern const backend_table backend_opencl;
extern const backend_table backend_cuda;

// "opencl" or "cuda". Skips if that one was not built.
const backend_table *backend_named(const char *name);

#endif
