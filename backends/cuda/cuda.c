// The device table over the CUDA driver API: memory, textures, programs and launches.
#include "compile.h"
#include "context.h"

#include <string.h>

#define WIDEST_LOAD 16U // bytes, of any kernel
#define FIRST_EARLY_SM 90

typedef struct loaded_code {
    cuda_code code;
    CUmodule module;
} loaded_code;

typedef struct texture {
    CUarray array;
    CUtexObject object;
} texture;

static CUdeviceptr address(const void *memory, const size_t offset)
{
    return (CUdeviceptr)(uintptr_t)memory + offset;
}

static size_t free_bytes(backend_context *cu)
{
    (void)cu;
    size_t unused = 0;
    size_t total = 0;
    CALL(cuMemGetInfo, &unused, &total);
    return unused;
}

static void *memory_create(backend_context *cu, const size_t bytes, const void *contents)
{
    CUdeviceptr memory = 0;
    CUresult status = cuda.cuMemAlloc(&memory, bytes);
    if (status == CUDA_ERROR_OUT_OF_MEMORY) {
        return NULL;
    }
    cuda_check(status, "cuMemAlloc");
    // From pageable memory, this returns once the driver has its own copy.
    status =
        contents ? cuda.cuMemcpyHtoDAsync(memory, contents, bytes, cu->lanes[0]) : CUDA_SUCCESS;
    if (status != CUDA_SUCCESS) {
        cuda.cuMemFree(memory);
    }
    cuda_check(status, "cuMemcpyHtoDAsync");
    return (void *)(uintptr_t)memory; // NOLINT(performance-no-int-to-ptr): as the runtime API does
}

static void memory_destroy(void *memory)
{
    cuda.cuMemFree(address(memory, 0));
}

static void *view_create(void *memory, const size_t offset, const size_t bytes)
{
    (void)bytes;
    return (char *)memory + offset;
}

static void *view_adopt(backend_context *cu, const char *name, void *memory, const size_t offset,
                        const size_t bytes)
{
    (void)cu, (void)name;
    return address(memory, offset) % WIDEST_LOAD == 0 ? view_create(memory, offset, bytes) : NULL;
}

static void view_destroy(void *view)
{
    (void)view;
}

static void write_memory(backend_context *cu, void *memory, const size_t offset, const void *data,
                         const size_t bytes)
{
    CALL(cuMemcpyHtoDAsync, address(memory, offset), data, bytes, cuda_joined_stream(cu));
    CALL(cuStreamSynchronize, cu->lanes[0]);
}

// Kernels reach pinned memory by the host's own address.
static void *mailbox(backend_context *cu)
{
    return cu->staging;
}

static void read_memory(backend_context *cu, void *memory, const size_t offset, void *data,
                        const size_t bytes)
{
    if (memory == cu->staging) {
        CALL(cuStreamSynchronize, cu->lanes[0]);
        memcpy(data, (const char *)memory + offset, bytes);
        return;
    }
    void *target = bytes <= BACKEND_STAGING_BYTES ? cu->staging : data;
    CALL(cuMemcpyDtoHAsync, target, address(memory, offset), bytes, cuda_joined_stream(cu));
    CALL(cuStreamSynchronize, cu->lanes[0]);
    if (target != data) {
        memcpy(data, target, bytes);
    }
}

static void fill_memory(backend_context *cu, void *memory, const size_t offset, const uint32_t word,
                        const size_t bytes)
{
    CALL(cuMemsetD32Async, address(memory, offset), word, bytes / sizeof word,
         cuda_joined_stream(cu));
}

static void copy_memory(backend_context *cu, void *to, const size_t to_offset, void *from,
                        const size_t from_offset, const size_t bytes)
{
    CALL(cuMemcpyDtoDAsync, address(to, to_offset), address(from, from_offset), bytes,
         cuda_joined_stream(cu));
}

static void texture_destroy(void *object)
{
    const texture *made = object;
    if (made->object) {
        cuda.cuTexObjectDestroy(made->object);
    }
    cuda.cuArrayDestroy(made->array);
}

static void *texture_create(backend_context *cu, hx_arena *arena, const hx_texture_spec *spec,
                            const hx_edge edge, const float *texels)
{
    const CUDA_ARRAY3D_DESCRIPTOR layout = {
        .Width = spec->size[0],
        .Height = spec->size[1],
        .Depth = spec->size[2],
        .Format = CU_AD_FORMAT_FLOAT,
        .NumChannels = spec->channels,
    };
    texture *made = hx_alloc(arena, 1, sizeof *made);
    CALL(cuArray3DCreate, &made->array, &layout);
    hx_arena_defer(arena, texture_destroy, made);

    const size_t row_bytes = layout.Width * spec->channels * sizeof *texels;
    const CUDA_MEMCPY3D upload = {
        .srcMemoryType = CU_MEMORYTYPE_HOST,
        .srcHost = texels,
        .srcPitch = row_bytes,
        .srcHeight = layout.Height,
        .dstMemoryType = CU_MEMORYTYPE_ARRAY,
        .dstArray = made->array,
        .WidthInBytes = row_bytes,
        .Height = layout.Height,
        .Depth = layout.Depth ? layout.Depth : 1,
    };
    CALL(cuMemcpy3DAsync, &upload, cuda_joined_stream(cu));
    cuda_finish(cu);

    static const CUaddress_mode modes[] = {
        [HX_EDGE_CLAMP] = CU_TR_ADDRESS_MODE_CLAMP,
        [HX_EDGE_REPEAT] = CU_TR_ADDRESS_MODE_WRAP,
        [HX_EDGE_BORDER] = CU_TR_ADDRESS_MODE_BORDER,
        [HX_EDGE_MIRROR] = CU_TR_ADDRESS_MODE_MIRROR,
    };
    const CUDA_TEXTURE_DESC sampling = {
        .addressMode = {modes[edge], modes[edge], modes[edge]},
        .filterMode = spec->linear ? CU_TR_FILTER_MODE_LINEAR : CU_TR_FILTER_MODE_POINT,
        .flags = spec->normalised ? CU_TRSF_NORMALIZED_COORDINATES : 0,
    };
    CUDA_RESOURCE_DESC resource;
    memset(&resource, 0, sizeof resource); // an initialiser would leave the rest of the union unset
    resource.resType = CU_RESOURCE_TYPE_ARRAY;
    resource.res.array.hArray = made->array;
    CALL(cuTexObjectCreate, &made->object, &resource, &sampling, NULL);
    return made;
}

static void unload(void *module)
{
    cuda.cuModuleUnload(module);
}

static void *compile(backend_context *cu, const char *source, const char *const *inspected)
{
    loaded_code *loaded = hx_alloc(cu->arena, 1, sizeof *loaded);
    loaded->code = cuda_compile(cu->arena, source, inspected, cuda_compute_capability(cu->device));
    CALL(cuModuleLoadData, &loaded->module, loaded->code.image);
    hx_arena_defer(cu->arena, unload, loaded->module);
    return loaded;
}

static const void *program_save(hx_arena *arena, void *program, size_t *bytes)
{
    (void)arena;
    const loaded_code *loaded = program;
    *bytes = loaded->code.bytes;
    return loaded->code.image;
}

static void *program_restore(backend_context *cu, const void *binary, const size_t bytes)
{
    loaded_code *loaded = hx_alloc(cu->arena, 1, sizeof *loaded);
    // The driver may read the image again when it loads a kernel lazily.
    loaded->code.image = memcpy(hx_resize(cu->arena, NULL, bytes, 1), binary, bytes);
    loaded->code.bytes = bytes;
    if (cuda.cuModuleLoadData(&loaded->module, loaded->code.image) != CUDA_SUCCESS) {
        return NULL;
    }
    hx_arena_defer(cu->arena, unload, loaded->module);
    return loaded;
}

static const char *kernel_parameters(backend_context *cu, hx_arena *arena, void *program,
                                     const char *name)
{
    (void)cu;
    (void)arena;
    const cuda_kernel *kernel = cuda_find_kernel(&((const loaded_code *)program)->code, name);
    return kernel ? kernel->parameters : NULL;
}

static void *kernel_find(backend_context *cu, void *program, const char *name,
                         uint32_t *max_group_size)
{
    const loaded_code *loaded = program;
    const cuda_kernel *inspected = cuda_find_kernel(&loaded->code, name);
    CUfunction function = NULL;
    cuda_check(
        cuda.cuModuleGetFunction(&function, loaded->module, inspected ? inspected->symbol : name),
        name);
    int threads = 0;
    int declared = 0;
    CALL(cuFuncGetAttribute, &threads, CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK, function);
    CALL(cuFuncGetAttribute, &declared, CU_FUNC_ATTRIBUTE_SHARED_SIZE_BYTES, function);
    const int limit =
        (int)cuda_attribute(cu->device, CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK_OPTIN);
    CALL(cuFuncSetAttribute, function, CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES,
         limit - declared);
    int version = 0;
    CALL(cuFuncGetAttribute, &version, CU_FUNC_ATTRIBUTE_PTX_VERSION, function);
    cu->starts_early = version >= FIRST_EARLY_SM;
    *max_group_size = (uint32_t)threads;
    return function;
}

static uint32_t groups_on_a_unit(void *kernel, const uint32_t group_size)
{
    int groups = 0;
    CALL(cuOccupancyMaxActiveBlocksPerMultiprocessor, &groups, kernel, (int)group_size, 0);
    return (uint32_t)groups;
}

static void launch(backend_context *cu, void *kernel, const hx_grid *grid, const hx_arg *args,
                   const size_t count)
{
    const uint64_t *groups = grid->groups;
    const uint32_t *size = grid->group_size;
    if (groups[1] > UINT16_MAX || groups[2] > UINT16_MAX || size[2] > 64) {
        hx_skip("CUDA has at most 65535 groups along y and z, and groups at most 64 deep");
    }
    uint64_t values[BACKEND_MAX_ARGS][2];
    void *pointers[BACKEND_MAX_ARGS];
    size_t local_bytes = 0;
    for (size_t i = 0; i < count; i++) {
        pointers[i] = values[i];
        memcpy(values[i], args[i].value, sizeof values[i]);
        if (args[i].kind == HX_ARG_BUFFER) {
            values[i][0] = address(args[i].object, 0);
        } else if (args[i].object) {
            values[i][0] = ((const texture *)args[i].object)->object;
        } else if (args[i].kind == HX_ARG_LOCAL) {
            values[i][0] = local_bytes;
            local_bytes += args[i].bytes;
        }
    }
    CUstream stream = cuda_lane_stream(cu, grid->lane);
    if (!grid->together && !(grid->early && cu->starts_early)) {
        CALL(cuLaunchKernel, kernel, (unsigned)groups[0], (unsigned)groups[1], (unsigned)groups[2],
             size[0], size[1], size[2], (unsigned)local_bytes, stream, pointers, NULL);
        return;
    }
    CUlaunchAttribute early = {.id = CU_LAUNCH_ATTRIBUTE_PROGRAMMATIC_STREAM_SERIALIZATION,
                               .value.programmaticStreamSerializationAllowed = 1};
    CUlaunchAttribute together = {.id = CU_LAUNCH_ATTRIBUTE_COOPERATIVE, .value.cooperative = 1};
    const CUlaunchConfig config = {(unsigned)groups[0],
                                   (unsigned)groups[1],
                                   (unsigned)groups[2],
                                   size[0],
                                   size[1],
                                   size[2],
                                   (unsigned)local_bytes,
                                   stream,
                                   grid->together ? &together : &early,
                                   1};
    CALL(cuLaunchKernelEx, &config, kernel, pointers, NULL);
}

// Streams need no events to be timed.
static void keep_events(backend_context *cu, const bool kept)
{
    (void)cu, (void)kept;
}

static void *latest_event(backend_context *cu)
{
    (void)cu;
    return NULL;
}

static void timer_include(backend_context *cu, void *event)
{
    (void)cu, (void)event;
}

const backend_table backend_cuda = {
    .compiler_options = CUDA_COMPILER_OPTIONS,
    .enumerate = cuda_enumerate,
    .open = cuda_open,
    .activate = cuda_activate,
    .adopt = cuda_adopt,
    .enter = cuda_enter,
    .leave = cuda_leave,
    .switch_queue = cuda_switch_queue,
    .keep_events = keep_events,
    .latest_event = latest_event,
    .native_queue = cuda_queue,
    .join = cuda_join,
    .finish = cuda_finish,
    .timer_start = cuda_timer_start,
    .timer_stop = cuda_timer_stop,
    .timer_include = timer_include,
    .foreign_begin = cuda_join,
    .foreign_end = cuda_foreign_end,
    .tells_throttling = cuda_tells_throttling,
    .throttled = cuda_throttled,
    .free_bytes = free_bytes,
    .memory_create = memory_create,
    .memory_destroy = memory_destroy,
    .view_create = view_create,
    .view_adopt = view_adopt,
    .view_destroy = view_destroy,
    .write = write_memory,
    .read = read_memory,
    .mailbox = mailbox,
    .fill = fill_memory,
    .copy = copy_memory,
    .texture_create = texture_create,
    .compile = compile,
    .program_save = program_save,
    .program_restore = program_restore,
    .kernel_parameters = kernel_parameters,
    .kernel_find = kernel_find,
    .groups_on_a_unit = groups_on_a_unit,
    .launch = launch,
};
