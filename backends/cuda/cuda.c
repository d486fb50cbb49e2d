// The device table over the CUDA driver API, with a stream for each lane.
#include "backends/backend.h"
#include "backends/nvml.h"
#include "compile.h"

#include <cuda.h>
#include <stdio.h>
#include <string.h>

struct backend_context {
    hx_arena *arena;
    CUdevice device;
    CUcontext context;
    CUstream lanes[HX_LANES];
    uint32_t forked; // a bit for each lane above 0 that has work since the last join
    CUevent fork;    // where those lanes left lane 0
    CUevent joined;
    CUevent start;
    CUevent stop;
    void *nvml;
    void *staging; // pinned host memory
};

typedef struct loaded_code {
    cuda_code code;
    CUmodule module;
} loaded_code;

typedef struct texture {
    CUarray array;
    CUtexObject object;
} texture;

static const char *explain(const CUresult status)
{
    const char *text = NULL;
    return cuGetErrorString(status, &text) == CUDA_SUCCESS && text ? text : "unknown error";
}

static void check(const CUresult status, const char *call)
{
    if (status == CUDA_ERROR_OUT_OF_MEMORY) {
        hx_skip("the device ran out of memory in %s", call);
    }
    if (status != CUDA_SUCCESS) {
        hx_fail("%s: CUDA error %d (%s)", call, (int)status, explain(status));
    }
}
#define CALL(function, ...) check(function(__VA_ARGS__), #function)

static uint32_t attribute(const CUdevice device, const CUdevice_attribute name)
{
    int value = 0;
    CALL(cuDeviceGetAttribute, &value, name, device);
    return (uint32_t)value;
}

static int compute_capability(const CUdevice device)
{
    return (int)(attribute(device, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR) * 10 +
                 attribute(device, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR));
}

static void initialise(void)
{
    const CUresult status = cuInit(0);
    if (status == CUDA_ERROR_STUB_LIBRARY) {
        hx_skip("only the toolkit's stub of libcuda was found: install NVIDIA's driver");
    }
    if (status != CUDA_SUCCESS) {
        hx_skip("cuInit: CUDA error %d (%s)", (int)status, explain(status));
    }
}

static hx_device_info describe(const CUdevice device)
{
    hx_device_info info = {
        .backend = "cuda",
        .gpu = true,
        .fp64 = true,
        .atomics64 = true,
        .native_subgroups = true,
        .compute_units = attribute(device, CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT),
        .max_group_size = attribute(device, CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_BLOCK),
        .max_texture = {attribute(device, CU_DEVICE_ATTRIBUTE_MAXIMUM_TEXTURE2D_HEIGHT),
                        attribute(device, CU_DEVICE_ATTRIBUTE_MAXIMUM_TEXTURE3D_DEPTH)},
        .local_bytes = attribute(device, CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK_OPTIN),
        .cache_bytes = attribute(device, CU_DEVICE_ATTRIBUTE_L2_CACHE_SIZE),
    };
    CALL(cuDeviceGetName, info.name, (int)sizeof info.name, device);
    CALL(cuDeviceTotalMem, &info.memory_bytes, device);
    info.max_buffer_bytes = info.memory_bytes;

    int version = 0;
    CALL(cuDriverGetVersion, &version);
    hx_arena *arena = hx_arena_new(NULL);
    snprintf(info.driver, sizeof info.driver, "CUDA driver %d.%d, NVRTC %s, sm_%d", version / 1000,
             version % 1000 / 10, cuda_compiler_version(arena), compute_capability(device));
    hx_arena_free(arena);
    return info;
}

static size_t enumerate(hx_device_info *devices, const size_t capacity)
{
    initialise();
    int found = 0;
    CALL(cuDeviceGetCount, &found);
    if (found == 0) {
        hx_skip("the CUDA driver has no device");
    }
    size_t count = 0;
    for (; count < (size_t)found && count < capacity; count++) {
        CUdevice device = 0;
        CALL(cuDeviceGet, &device, (int)count);
        devices[count] = describe(device);
    }
    return count;
}

static void activate(backend_context *cu)
{
    CALL(cuCtxSetCurrent, cu->context);
}

static backend_context *open_device(const size_t index)
{
    initialise();
    hx_arena *arena = hx_arena_new(NULL);
    backend_context *cu = hx_alloc(arena, 1, sizeof *cu);
    cu->arena = arena;
    CALL(cuDeviceGet, &cu->device, (int)index);
    CALL(cuDevicePrimaryCtxRetain, &cu->context, cu->device);
    activate(cu);
    for (size_t lane = 0; lane < HX_LANES; lane++) {
        CALL(cuStreamCreate, &cu->lanes[lane], CU_STREAM_NON_BLOCKING);
    }
    CALL(cuEventCreate, &cu->fork, CU_EVENT_DISABLE_TIMING);
    CALL(cuEventCreate, &cu->joined, CU_EVENT_DISABLE_TIMING);
    CALL(cuEventCreate, &cu->start, CU_EVENT_DEFAULT);
    CALL(cuEventCreate, &cu->stop, CU_EVENT_DEFAULT);
    CALL(cuMemAllocHost, &cu->staging, BACKEND_STAGING_BYTES);
    CUuuid uuid;
    CALL(cuDeviceGetUuid, &uuid, cu->device);
    cu->nvml = nvml_find((const unsigned char *)uuid.bytes);
    return cu;
}

static CUstream lane_stream(backend_context *cu, const uint32_t lane)
{
    if (lane > 0 && !(cu->forked >> lane & 1U)) {
        if (!cu->forked) {
            CALL(cuEventRecord, cu->fork, cu->lanes[0]);
        }
        CALL(cuStreamWaitEvent, cu->lanes[lane], cu->fork, 0);
        cu->forked |= 1U << lane;
    }
    return cu->lanes[lane];
}

static void join(backend_context *cu)
{
    for (uint32_t lane = 1; cu->forked; lane++) {
        if (cu->forked >> lane & 1U) {
            CALL(cuEventRecord, cu->joined, cu->lanes[lane]);
            CALL(cuStreamWaitEvent, cu->lanes[0], cu->joined, 0);
            cu->forked &= ~(1U << lane);
        }
    }
}

static CUstream joined_stream(backend_context *cu)
{
    join(cu);
    return cu->lanes[0];
}

static void *native_queue(backend_context *cu)
{
    return joined_stream(cu);
}

// Waits for the whole context, so work that a library put on a stream of its own counts too.
static void finish(backend_context *cu)
{
    check(cuCtxSynchronize(), "cuCtxSynchronize");
    cu->forked = 0;
}

static void timer_start(backend_context *cu)
{
    CALL(cuEventRecord, cu->start, joined_stream(cu));
}

static double timer_stop(backend_context *cu)
{
    float milliseconds = 0;
    CALL(cuEventRecord, cu->stop, joined_stream(cu));
    finish(cu);
    CALL(cuEventElapsedTime, &milliseconds, cu->start, cu->stop);
    return (double)milliseconds / 1e3;
}

static CUdeviceptr address(const void *memory, const size_t offset)
{
    return (CUdeviceptr)(uintptr_t)memory + offset;
}

static bool throttled(backend_context *cu)
{
    return nvml_throttled(cu->nvml);
}

static void *memory_create(backend_context *cu, const size_t bytes)
{
    (void)cu;
    CUdeviceptr memory = 0;
    const CUresult status = cuMemAlloc(&memory, bytes);
    if (status == CUDA_ERROR_OUT_OF_MEMORY) {
        return NULL;
    }
    check(status, "cuMemAlloc");
    return (void *)(uintptr_t)memory; // NOLINT(performance-no-int-to-ptr): as the runtime API does
}

static void memory_destroy(void *memory)
{
    cuMemFree(address(memory, 0));
}

static void *view_create(void *memory, const size_t offset, const size_t bytes)
{
    (void)bytes;
    return (char *)memory + offset;
}

static void view_destroy(void *view)
{
    (void)view;
}

static void write_memory(backend_context *cu, void *memory, const size_t offset, const void *data,
                         const size_t bytes)
{
    CALL(cuMemcpyHtoDAsync, address(memory, offset), data, bytes, joined_stream(cu));
    CALL(cuStreamSynchronize, cu->lanes[0]);
}

static void read_memory(backend_context *cu, void *memory, const size_t offset, void *data,
                        const size_t bytes)
{
    void *target = bytes <= BACKEND_STAGING_BYTES ? cu->staging : data;
    CALL(cuMemcpyDtoHAsync, target, address(memory, offset), bytes, joined_stream(cu));
    CALL(cuStreamSynchronize, cu->lanes[0]);
    if (target != data) {
        memcpy(data, target, bytes);
    }
}

static void fill_memory(backend_context *cu, void *memory, const size_t offset, const uint32_t word,
                        const size_t bytes)
{
    CALL(cuMemsetD32Async, address(memory, offset), word, bytes / sizeof word, joined_stream(cu));
}

static void copy_memory(backend_context *cu, void *to, const size_t to_offset, void *from,
                        const size_t from_offset, const size_t bytes)
{
    CALL(cuMemcpyDtoDAsync, address(to, to_offset), address(from, from_offset), bytes,
         joined_stream(cu));
}

static void texture_destroy(void *object)
{
    const texture *made = object;
    if (made->object) {
        cuTexObjectDestroy(made->object);
    }
    cuArrayDestroy(made->array);
}

static void *texture_create(backend_context *cu, hx_arena *arena, const hx_texture_spec *spec,
                            const float *texels)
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
    CALL(cuMemcpy3DAsync, &upload, joined_stream(cu));
    finish(cu);

    const CUaddress_mode edge = spec->repeat ? CU_TR_ADDRESS_MODE_WRAP : CU_TR_ADDRESS_MODE_CLAMP;
    const CUDA_TEXTURE_DESC sampling = {
        .addressMode = {edge, edge, edge},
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

static void *compile(backend_context *cu, const char *source, const char *const *inspected)
{
    loaded_code *loaded = hx_alloc(cu->arena, 1, sizeof *loaded);
    loaded->code = cuda_compile(cu->arena, source, inspected, compute_capability(cu->device));
    CALL(cuModuleLoadData, &loaded->module, loaded->code.cubin);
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
    check(cuModuleGetFunction(&function, loaded->module, inspected ? inspected->symbol : name),
          name);
    int threads = 0;
    int declared = 0;
    CALL(cuFuncGetAttribute, &threads, CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK, function);
    CALL(cuFuncGetAttribute, &declared, CU_FUNC_ATTRIBUTE_SHARED_SIZE_BYTES, function);
    const int limit =
        (int)attribute(cu->device, CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK_OPTIN);
    CALL(cuFuncSetAttribute, function, CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES,
         limit - declared);
    *max_group_size = (uint32_t)threads;
    return function;
}

static void launch(backend_context *cu, void *kernel, const hx_shape shape, const hx_arg *args,
                   const size_t count)
{
    uint64_t values[BACKEND_MAX_ARGS][2];
    void *pointers[BACKEND_MAX_ARGS];
    size_t local_bytes = 0;
    for (size_t i = 0; i < count; i++) {
        pointers[i] = values[i];
        memcpy(values[i], args[i].value, sizeof values[i]);
        if (args[i].kind == HX_ARG_BUFFER) {
            values[i][0] = address(args[i].object, 0);
        } else if (args[i].kind == HX_ARG_TEXTURE) {
            values[i][0] = ((const texture *)args[i].object)->object;
        } else if (args[i].kind == HX_ARG_LOCAL) {
            values[i][0] = local_bytes;
            local_bytes += args[i].bytes;
        }
    }
    CALL(cuLaunchKernel, kernel, (unsigned)shape.groups, 1, 1, shape.group_size, 1, 1,
         (unsigned)local_bytes, lane_stream(cu, shape.lane), pointers, NULL);
}

const backend_table hx_backend = {
    .compiler_options = CUDA_COMPILER_OPTIONS,
    .enumerate = enumerate,
    .open = open_device,
    .activate = activate,
    .native_queue = native_queue,
    .join = join,
    .finish = finish,
    .timer_start = timer_start,
    .timer_stop = timer_stop,
    .throttled = throttled,
    .memory_create = memory_create,
    .memory_destroy = memory_destroy,
    .view_create = view_create,
    .view_destroy = view_destroy,
    .write = write_memory,
    .read = read_memory,
    .fill = fill_memory,
    .copy = copy_memory,
    .texture_create = texture_create,
    .compile = compile,
    .kernel_parameters = kernel_parameters,
    .kernel_find = kernel_find,
    .launch = launch,
};
