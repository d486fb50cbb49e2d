// Devices, contexts and streams, our own or a caller's. Each lane has a stream.
#include "context.h"

#include "compile.h"
#include "core/error.h"
#include "nvml.h"

#include <stdio.h>

struct cuda_functions cuda;

static const char *explain(const CUresult status)
{
    const char *text = NULL;
    return cuda.cuGetErrorString(status, &text) == CUDA_SUCCESS && text ? text : "unknown error";
}

void cuda_check(const CUresult status, const char *call)
{
    if (status == CUDA_ERROR_OUT_OF_MEMORY) {
        error_no_memory("the device ran out of memory in %s", call);
    }
    if (status == CUDA_ERROR_UNSUPPORTED_PTX_VERSION) {
        hx_skip(
            "the toolkit is newer than the driver, which cannot read its PTX: update the driver");
    }
    if (status != CUDA_SUCCESS) {
        hx_fail("%s: CUDA error %d (%s)", call, (int)status, explain(status));
    }
}

uint32_t cuda_attribute(const CUdevice device, const CUdevice_attribute name)
{
    int value = 0;
    CALL(cuDeviceGetAttribute, &value, name, device);
    return (uint32_t)value;
}

int cuda_compute_capability(const CUdevice device)
{
    return (int)(cuda_attribute(device, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR) * 10 +
                 cuda_attribute(device, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR));
}

// Before the other functions are bound, since an older driver lacks some. Within a major version,
// any driver runs any toolkit's machine code.
static void require_recent_driver(void)
{
    static CUresult (*get_version)(int *version);
    static const char *const names[] = {"cuDriverGetVersion", NULL};
    static vendor_library driver = {
        .file = "libcuda.so.1", .names = names, .functions = (void *)&get_version};
    vendor_bind(&driver);
    int version = 0;
    if (get_version(&version) == CUDA_SUCCESS && version / 1000 < CUDA_VERSION / 1000) {
        hx_skip(
            "the toolkit (CUDA %d.%d) is newer than the driver (CUDA %d.%d): update the driver, "
            "or build with the nvcc of CUDA %d",
            CUDA_VERSION / 1000, CUDA_VERSION % 1000 / 10, version / 1000, version % 1000 / 10,
            version / 1000);
    }
}

static void initialise(void)
{
    require_recent_driver();
    static const char *const names[] = {CUDA_FUNCTIONS(VENDOR_NAME) NULL};
    static vendor_library driver = {.file = "libcuda.so.1", .names = names, .functions = &cuda};
    vendor_bind(&driver);
    const CUresult status = cuda.cuInit(0);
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
        .many_registers = true,
        .cheap_lanes = true,
        .launches_together = cuda_attribute(device, CU_DEVICE_ATTRIBUTE_COOPERATIVE_LAUNCH),
        .groups_keep_running = true,
        .compute_units = cuda_attribute(device, CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT),
        .max_group_size = cuda_attribute(device, CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_BLOCK),
        .max_texture = {cuda_attribute(device, CU_DEVICE_ATTRIBUTE_MAXIMUM_TEXTURE2D_HEIGHT),
                        cuda_attribute(device, CU_DEVICE_ATTRIBUTE_MAXIMUM_TEXTURE3D_DEPTH)},
        .local_bytes =
            cuda_attribute(device, CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK_OPTIN),
        .cache_bytes = cuda_attribute(device, CU_DEVICE_ATTRIBUTE_L2_CACHE_SIZE),
    };
    CALL(cuDeviceGetName, info.name, (int)sizeof info.name, device);
    CALL(cuDeviceTotalMem, &info.memory_bytes, device);
    info.max_buffer_bytes = info.memory_bytes;

    int version = 0;
    CALL(cuDriverGetVersion, &version);
    const int sm = cuda_compute_capability(device);
    const int target = cuda_compiler_target(sm);
    info.native_adds = (hx_native_adds){true, target >= 90, true, true};
    char route[40] = "";
    if (target && target != sm) {
        snprintf(route, sizeof route, " from compute_%d", target);
    }
    snprintf(info.driver, sizeof info.driver, "CUDA driver %d.%d, NVRTC %s, sm_%d%s",
             version / 1000, version % 1000 / 10, cuda_compiler_version().text, sm, route);
    return info;
}

size_t cuda_enumerate(hx_device_info *devices, const size_t capacity)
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

void cuda_activate(backend_context *cu)
{
    CALL(cuCtxSetCurrent, cu->context);
}

static void release_lanes(void *context)
{
    const backend_context *cu = context;
    for (size_t lane = 1; lane < HX_LANES && cu->lanes[lane]; lane++) {
        cuda.cuStreamDestroy(cu->lanes[lane]);
    }
    if (cu->fork) {
        cuda.cuEventDestroy(cu->fork);
    }
    if (cu->joined) {
        cuda.cuEventDestroy(cu->joined);
    }
    if (cu->staging) {
        cuda.cuMemFreeHost(cu->staging);
    }
}

// All but lane 0, in the current context.
static void create_lanes(backend_context *cu)
{
    hx_arena_defer(cu->arena, release_lanes, cu);
    for (size_t lane = 1; lane < HX_LANES; lane++) {
        CALL(cuStreamCreate, &cu->lanes[lane], CU_STREAM_NON_BLOCKING);
    }
    CALL(cuEventCreate, &cu->fork, CU_EVENT_DISABLE_TIMING);
    CALL(cuEventCreate, &cu->joined, CU_EVENT_DISABLE_TIMING);
    CALL(cuMemAllocHost, &cu->staging, BACKEND_STAGING_BYTES);
}

// By UUID, since CUDA_VISIBLE_DEVICES changes the numbers. Under MIG it is the instance's.
static void *find_in_nvml(const CUdevice device)
{
    CUuuid uuid;
    return cuda.cuDeviceGetUuid_v2(&uuid, device) == CUDA_SUCCESS
               ? nvml_find((const unsigned char *)uuid.bytes)
               : NULL;
}

bool cuda_tells_throttling(const size_t index)
{
    CUdevice device = 0;
    CALL(cuDeviceGet, &device, (int)index);
    return find_in_nvml(device) != NULL;
}

backend_context *cuda_open(const size_t index)
{
    initialise();
    hx_arena *arena = hx_arena_new(NULL);
    backend_context *cu = hx_alloc(arena, 1, sizeof *cu);
    cu->arena = arena;
    CALL(cuDeviceGet, &cu->device, (int)index);
    CALL(cuDevicePrimaryCtxRetain, &cu->context, cu->device);
    cuda_activate(cu);
    CALL(cuStreamCreate, &cu->lanes[0], CU_STREAM_NON_BLOCKING);
    create_lanes(cu);
    CALL(cuEventCreate, &cu->start, CU_EVENT_DEFAULT);
    CALL(cuEventCreate, &cu->stop, CU_EVENT_DEFAULT);
    cu->nvml = find_in_nvml(cu->device);
    return cu;
}

static void require_own_stream(const backend_context *cu, CUstream stream)
{
    CUcontext context = NULL;
    if (cuda.cuStreamGetCtx(stream, &context) != CUDA_SUCCESS || context != cu->context) {
        hx_reject("the stream does not belong to the context");
    }
}

static void leave_context(void *cu)
{
    cuda_leave(cu);
}

// The arena's clean-ups need the context, so the last of them to run leaves it.
backend_context *cuda_adopt(hx_arena *arena, void *native_context, void *queue,
                            hx_device_info *info)
{
    initialise();
    backend_context *cu = hx_alloc(arena, 1, sizeof *cu);
    *cu = (backend_context){.arena = arena, .context = native_context, .lanes = {queue}};
    if (!cu->context) {
        CALL(cuCtxGetCurrent, &cu->context);
    }
    if (!cu->context) {
        hx_reject("no CUDA context was given, and this thread has none: call cudaFree(0) first");
    }
    cuda_enter(cu);
    hx_arena_defer(arena, leave_context, cu);
    require_own_stream(cu, queue);
    CALL(cuCtxGetDevice, &cu->device);
    *info = describe(cu->device);
    create_lanes(cu);
    return cu;
}

void cuda_enter(backend_context *cu)
{
    CUcontext current = NULL;
    CALL(cuCtxGetCurrent, &current);
    cu->pushed = current != cu->context;
    if (cu->pushed) {
        CALL(cuCtxPushCurrent, cu->context);
    }
}

void cuda_leave(backend_context *cu)
{
    if (cu->pushed) {
        cuda.cuCtxPopCurrent(NULL);
    }
}

void cuda_switch_queue(backend_context *cu, void *queue)
{
    if (queue != cu->lanes[0]) {
        require_own_stream(cu, queue);
        CALL(cuEventRecord, cu->joined, cuda_joined_stream(cu));
        CALL(cuStreamWaitEvent, queue, cu->joined, 0);
        cu->lanes[0] = queue;
    }
}

CUstream cuda_lane_stream(backend_context *cu, const uint32_t lane)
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

void cuda_join(backend_context *cu)
{
    for (uint32_t lane = 1; cu->forked; lane++) {
        if (cu->forked >> lane & 1U) {
            CALL(cuEventRecord, cu->joined, cu->lanes[lane]);
            CALL(cuStreamWaitEvent, cu->lanes[0], cu->joined, 0);
            cu->forked &= ~(1U << lane);
        }
    }
}

CUstream cuda_joined_stream(backend_context *cu)
{
    cuda_join(cu);
    return cu->lanes[0];
}

void *cuda_queue(backend_context *cu)
{
    return cuda_joined_stream(cu);
}

// Waits for the whole context, so work that a library put on a stream of its own counts too.
void cuda_finish(backend_context *cu)
{
    cuda_check(cuda.cuCtxSynchronize(), "cuCtxSynchronize");
    cu->forked = 0;
}

void cuda_timer_start(backend_context *cu)
{
    CALL(cuEventRecord, cu->start, cuda_joined_stream(cu));
}

double cuda_timer_stop(backend_context *cu)
{
    float milliseconds = 0;
    CALL(cuEventRecord, cu->stop, cuda_joined_stream(cu));
    cuda_finish(cu);
    CALL(cuEventElapsedTime, &milliseconds, cu->start, cu->stop);
    return (double)milliseconds / 1e3;
}

static CUresult (*record_context)(CUcontext context, CUevent event);

static void bind_record_context(void *unused)
{
    (void)unused;
    static const char *const names[] = {"cuCtxRecordEvent", NULL};
    static vendor_library driver = {
        .file = "libcuda.so.1", .names = names, .functions = (void *)&record_context};
    vendor_bind(&driver);
}

// From CUDA 12.5 on, one event can stand for all streams. Before, the host must wait for them,
// which adds a round trip to the time.
void cuda_foreign_end(backend_context *cu)
{
    static bool looked;
    if (!looked) {
        looked = true;
        error_catch(bind_record_context, NULL, &(error){0});
    }
    if (record_context) {
        cuda_check(record_context(cu->context, cu->joined), "cuCtxRecordEvent");
        CALL(cuStreamWaitEvent, cu->lanes[0], cu->joined, 0);
    } else {
        cuda_finish(cu);
    }
}

bool cuda_throttled(backend_context *cu)
{
    return nvml_throttled(cu->nvml);
}
