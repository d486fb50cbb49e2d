// What the files of the CUDA backend share. Most functions are entries of the device table.
#ifndef BACKENDS_CUDA_CONTEXT_H
#define BACKENDS_CUDA_CONTEXT_H

#include "core/vendor.h"
#include "device/backend.h"

#include <cuda.h>

// clang-format off
#define CUDA_FUNCTIONS(X) \
    X(cuArray3DCreate) \
    X(cuArrayDestroy) \
    X(cuCtxGetCurrent) \
    X(cuCtxGetDevice) \
    X(cuCtxPopCurrent) \
    X(cuCtxPushCurrent) \
    X(cuCtxSetCurrent) \
    X(cuCtxSynchronize) \
    X(cuDeviceGet) \
    X(cuDeviceGetAttribute) \
    X(cuDeviceGetCount) \
    X(cuDeviceGetName) \
    X(cuDeviceGetUuid_v2) \
    X(cuDevicePrimaryCtxRetain) \
    X(cuDeviceTotalMem) \
    X(cuDriverGetVersion) \
    X(cuEventCreate) \
    X(cuEventDestroy) \
    X(cuEventElapsedTime) \
    X(cuEventRecord) \
    X(cuFuncGetAttribute) \
    X(cuFuncSetAttribute) \
    X(cuGetErrorString) \
    X(cuInit) \
    X(cuLaunchKernel) \
    X(cuLaunchKernelEx) \
    X(cuMemAlloc) \
    X(cuMemAllocHost) \
    X(cuMemFree) \
    X(cuMemFreeHost) \
    X(cuMemGetInfo) \
    X(cuMemcpy3DAsync) \
    X(cuMemcpyDtoDAsync) \
    X(cuMemcpyDtoHAsync) \
    X(cuMemcpyHtoDAsync) \
    X(cuMemsetD32Async) \
    X(cuModuleGetFunction) \
    X(cuModuleLoadData) \
    X(cuModuleUnload) \
    X(cuOccupancyMaxActiveBlocksPerMultiprocessor) \
    X(cuStreamCreate) \
    X(cuStreamDestroy) \
    X(cuStreamGetCtx) \
    X(cuStreamSynchronize) \
    X(cuStreamWaitEvent) \
    X(cuTexObjectCreate) \
    X(cuTexObjectDestroy)
// clang-format on

// Bound by cuda_enumerate, cuda_open and cuda_adopt.
extern struct cuda_functions {
    CUDA_FUNCTIONS(VENDOR_FIELD)
} cuda;

struct backend_context {
    hx_arena *arena;
    CUdevice device;
    CUcontext context;
    bool pushed; // by cuda_enter, since the thread had another
    CUstream lanes[HX_LANES];
    uint32_t forked; // a bit for each lane above 0 that has work since the last join
    CUevent fork;    // where those lanes left lane 0
    CUevent joined;
    CUevent start;
    CUevent stop;
    bool starts_early; // its kernels have follow_earlier()
    void *nvml;
    void *staging; // pinned host memory
};

// Fails, or skips for lack of memory, unless `status` is CUDA_SUCCESS.
void cuda_check(CUresult status, const char *call);
#define CALL(function, ...) cuda_check(cuda.function(__VA_ARGS__), #function)

uint32_t cuda_attribute(CUdevice device, CUdevice_attribute name);
int cuda_compute_capability(CUdevice device);
CUstream cuda_lane_stream(backend_context *cu, uint32_t lane);
// Lane 0, after all the others.
CUstream cuda_joined_stream(backend_context *cu);

size_t cuda_enumerate(hx_device_info *devices, size_t capacity);
backend_context *cuda_open(size_t index);
void cuda_activate(backend_context *cu);
backend_context *cuda_adopt(hx_arena *arena, void *native_context, void *queue,
                            hx_device_info *info);
void cuda_enter(backend_context *cu);
void cuda_leave(backend_context *cu);
void cuda_switch_queue(backend_context *cu, void *queue);
void *cuda_queue(backend_context *cu);
void cuda_join(backend_context *cu);
void cuda_finish(backend_context *cu);
void cuda_timer_start(backend_context *cu);
double cuda_timer_stop(backend_context *cu);
void cuda_foreign_end(backend_context *cu);
bool cuda_tells_throttling(size_t index);
bool cuda_throttled(backend_context *cu);

#endif
