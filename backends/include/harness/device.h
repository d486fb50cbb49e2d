// Buffers, textures and kernels, the same on every backend.
//
// All that a variant creates is released when it ends. A device error is hx_fail; a lack of memory
// or of a feature is hx_skip. Commands run in the order given, asynchronously unless noted.
#ifndef HARNESS_DEVICE_H
#define HARNESS_DEVICE_H

#include "core.h"

typedef struct hx_device hx_device;
typedef struct hx_buffer hx_buffer;
typedef struct hx_texture hx_texture;
typedef struct hx_program hx_program;
typedef struct hx_kernel hx_kernel;

#define HX_SUBGROUP_SIZE 32U
#define HX_LANES 8U
// Fills memory that nothing has written. It is a NaN as float and as double, and no valid index.
#define HX_POISON 0xfff5a5a5U

// The types whose global_add_ is the device's own atomic, and not a compare-and-swap loop.
typedef struct hx_native_adds {
    bool f16;
    bool bf16;
    bool f32;
    bool f64;
} hx_native_adds;

typedef struct hx_device_info {
    char backend[16];         // "cuda" or "opencl"
    char name[128];           // as the driver gives it
    char driver[192];         // platform and driver versions
    bool gpu;                 // false for a CPU device or a simulator
    bool fp64;                // has double
    bool atomics64;           // has 64-bit atomics
    bool native_subgroups;    // false where barriers emulate subgroups: see kernels/subgroup.cl
    uint32_t compute_units;   // multiprocessors or cores
    uint32_t max_group_size;  // work items; hx_kernel_max_group_size may be lower
    uint32_t max_texture[2];  // texels along an axis in 2D and in 3D; 0 without images
    size_t local_bytes;       // local memory for one group, at the opt-in limit
    size_t cache_bytes;       // last-level cache; an estimate under NVIDIA's OpenCL
    size_t memory_bytes;      // global memory
    size_t max_buffer_bytes;  // the largest single allocation
    bool larger_arrays;       // `__local` arrays may pass local_bytes: see hx_device_compiles_local
    bool many_registers;      // a work item of a large group can have 128 or more
    bool launches_together;   // has hx_kernel_launch_together
    bool groups_keep_running; // once started, so that a group may wait for an earlier one
    hx_native_adds native_adds;
    bool cheap_lanes; // leaving lane 0 and joining it take less than a short kernel does
} hx_device_info;

HX_API const hx_device_info *hx_device_describe(const hx_device *device);
// Waits for every command.
HX_API void hx_device_finish(hx_device *device);
// Later commands wait for the launches on all lanes. Transfers, fills and timers imply it.
HX_API void hx_device_join(hx_device *device);
// The memory that was free when the variant began, less what it holds now. OpenCL does not tell
// what others hold, so there all of it counts as free.
HX_API size_t hx_device_available_bytes(const hx_device *device);
// The most scratch memory held at one time during the latest run.
HX_API size_t hx_device_peak_scratch_bytes(const hx_device *device);
// For vendor libraries: the CUstream, in the primary context, or the cl_command_queue. OpenCL's
// device timer sees only the harness's own commands, so time a library there on the host clock.
HX_API void *hx_device_native_queue(hx_device *device);

// Buffers start poisoned, 256-byte aligned on a GPU, and between guard zones that are checked with
// the result. A size of 0 is allowed.
HX_API hx_buffer *hx_buffer_new(hx_device *device, size_t bytes);
HX_API hx_buffer *hx_buffer_from(hx_device *device, const void *data, size_t bytes);
// The same for data that no run may change: each check fails, with this name, unless the buffer
// still holds what hx_buffer_write, hx_buffer_fill or hx_buffer_copy last put there.
HX_API hx_buffer *hx_buffer_input(hx_device *device, const char *name, const void *data,
                                  size_t bytes);
// Poisoned again before each run that is checked, so an earlier run cannot answer for it.
// That holds for every work of the trial: copy an output that a later work reads.
HX_API hx_buffer *hx_buffer_output(hx_device *device, size_t bytes);
// Pooled, for use inside a timed region: a size that an earlier run asked for costs no driver call.
// It returns to the pool when the next run starts, so a result in it can be checked.
HX_API hx_buffer *hx_buffer_scratch(hx_device *device, size_t bytes);
// Frees a buffer early, or returns scratch to the pool. Commands already given may still use it.
HX_API void hx_buffer_release(hx_buffer *buffer);

HX_API size_t hx_buffer_bytes(const hx_buffer *buffer);
// For vendor libraries: the CUDA device pointer or the cl_mem.
HX_API void *hx_buffer_native(const hx_buffer *buffer);

// Offsets are in bytes. Reads and writes wait until they are done.
HX_API void hx_buffer_write(hx_buffer *buffer, size_t offset, const void *data, size_t bytes);
HX_API void hx_buffer_read(const hx_buffer *buffer, size_t offset, void *data, size_t bytes);
// Reads the whole buffer into host memory that it owns and that the next fetch overwrites.
HX_API const void *hx_buffer_fetch(hx_buffer *buffer);
// Repeats a 32-bit word; offset and bytes are multiples of 4.
HX_API void hx_buffer_fill(hx_buffer *buffer, size_t offset, uint32_t word, size_t bytes);
HX_API void hx_buffer_clear(hx_buffer *buffer);
HX_API void hx_buffer_copy(hx_buffer *to, size_t to_offset, const hx_buffer *from,
                           size_t from_offset, size_t bytes);

typedef struct hx_texture_spec {
    uint32_t size[3];  // x varies fastest; size[2] is 0 for a 2D texture
    uint32_t channels; // floats in a texel: 1 or 4
    bool linear;       // else the nearest texel
    bool normalised;   // coordinates run from 0 to 1, else from 0 to the size
    bool repeat;       // else clamp to the edge; needs `normalised`
} hx_texture_spec;

HX_API hx_texture *hx_texture_from(hx_device *device, const hx_texture_spec *spec,
                                   const float *texels);

// What a texture has beyond its edges. All but the first need `normalised`.
typedef enum hx_edge {
    HX_EDGE_CLAMP,
    HX_EDGE_REPEAT,
    HX_EDGE_BORDER, // zeros
    HX_EDGE_MIRROR,
} hx_edge;

// The same with `edge` in place of the spec's `repeat`.
HX_API hx_texture *hx_texture_with_edge(hx_device *device, const hx_texture_spec *spec,
                                        hx_edge edge, const float *texels);

// Compiles a file of OpenCL C after backends/kernels/prelude.cl, once for each set of defines.
// `path` is relative to a loaded case's folder, or to the project's root. The defines are words
// such as "REAL=float TILE=4".
// `#include "file"` is looked up beside the including file, then from the root.
HX_API HX_PRINTF(3) hx_program *hx_program_load(hx_device *device, const char *path,
                                                const char *defines_format, ...);
HX_API hx_kernel *hx_program_kernel(hx_program *program, const char *name);
HX_API uint32_t hx_kernel_max_group_size(const hx_kernel *kernel);
// Whether the compiler takes a `__local` array of this size. On recent GPUs NVIDIA's OpenCL takes
// arrays far past the `local_bytes` that bound hx_arg_local. Other compilers may not check.
HX_API bool hx_device_compiles_local(hx_device *device, size_t bytes);

typedef enum hx_arg_kind {
    HX_ARG_BUFFER,
    HX_ARG_TEXTURE,
    HX_ARG_LOCAL,
    HX_ARG_VALUE,
    HX_ARG_IMAGE,
    HX_ARG_SAMPLER,
} hx_arg_kind;

// A kernel argument; make one with the hx_arg_ functions.
typedef struct hx_arg {
    hx_arg_kind kind;
    size_t bytes;       // of the value, or of the local memory
    const void *object; // the buffer or texture
    uint64_t value[2];  // the value's bytes
} hx_arg;

// A NULL buffer is a null pointer in the kernel.
HX_API hx_arg hx_arg_buffer(const hx_buffer *buffer);
// For a TEXTURE2D or TEXTURE3D parameter.
HX_API hx_arg hx_arg_texture(const hx_texture *texture);
// Its two halves, for an image2d_t or image3d_t parameter and for a sampler_t.
HX_API hx_arg hx_arg_image(const hx_texture *texture);
HX_API hx_arg hx_arg_sampler(const hx_texture *texture);
// For a LOCAL_BLOCK parameter: local memory sized at launch, 16-byte aligned.
HX_API hx_arg hx_arg_local(size_t bytes);
// Copies up to 16 bytes, such as a uint4 or a small struct.
HX_API hx_arg hx_arg_value(const void *value, size_t bytes);
HX_API hx_arg hx_arg_u32(uint32_t value);
HX_API hx_arg hx_arg_i32(int32_t value);
HX_API hx_arg hx_arg_u64(uint64_t value);
HX_API hx_arg hx_arg_f32(float value);
HX_API hx_arg hx_arg_f64(double value);

// A launch in one dimension. Zero groups launch nothing.
typedef struct hx_shape {
    uint64_t groups;
    uint32_t group_size;
    // Below HX_LANES. A launch on a lane above 0 follows what lane 0 was given before the first
    // such launch, and may overlap other lanes until hx_device_join. Only NVIDIA's drivers do.
    uint32_t lane;
} hx_shape;

// Enough groups for one work item an item.
HX_API hx_shape hx_shape_cover(uint64_t items, uint32_t group_size);
HX_API hx_shape hx_shape_groups(uint64_t groups, uint32_t group_size);

HX_API void hx_kernel_launch(hx_kernel *kernel, hx_shape shape, const hx_arg *args, size_t count);
#define HX_LAUNCH(kernel, shape, ...) hx_kernel_launch(kernel, shape, HX_LIST(hx_arg, __VA_ARGS__))
// The same for a kernel that calls follow_earlier() before it uses what earlier commands wrote. On
// recent GPUs CUDA then starts it while the kernel before it ends, which hides the gap between
// them.
HX_API void hx_kernel_launch_early(hx_kernel *kernel, hx_shape shape, const hx_arg *args,
                                   size_t count);
#define HX_LAUNCH_EARLY(kernel, shape, ...)                                                        \
    hx_kernel_launch_early(kernel, shape, HX_LIST(hx_arg, __VA_ARGS__))

// Where the device `launches_together`: a launch whose groups all run at once, so that each may
// wait for all the others, and the most groups that it can have, without hx_arg_local.
HX_API void hx_kernel_launch_together(hx_kernel *kernel, hx_shape shape, const hx_arg *args,
                                      size_t count);
HX_API uint32_t hx_kernel_groups_together(const hx_kernel *kernel, uint32_t group_size);

// A launch in one to three dimensions, with x first. Along an axis that it lacks, both sizes are 1.
// A grid that is too large for the device along some axis is a skip.
typedef struct hx_grid {
    uint32_t dimensions;
    uint64_t groups[3];
    uint32_t group_size[3];
    uint32_t lane;
    bool early;    // see hx_kernel_launch_early
    bool together; // see hx_kernel_launch_together
} hx_grid;

// Enough groups for one work item an item, along each of the first `dimensions` axes.
HX_API hx_grid hx_grid_cover(uint32_t dimensions, const uint64_t *items,
                             const uint32_t *group_size);
HX_API hx_grid hx_grid_from_shape(hx_shape shape);

HX_API void hx_kernel_launch_grid(hx_kernel *kernel, hx_grid grid, const hx_arg *args,
                                  size_t count);
#define HX_LAUNCH_GRID(kernel, grid, ...)                                                          \
    hx_kernel_launch_grid(kernel, grid, (const hx_arg[]){__VA_ARGS__},                             \
                          sizeof((const hx_arg[]){__VA_ARGS__}) / sizeof(hx_arg))

#endif
