// The module list-heap: sizes CUDA's device heap.
#include "modules.h"

#include <cuda_runtime_api.h>

#define MOST_DEVICES 256

static const char *resize(const size_t bytes)
{
    // CUDA may refuse any request once a kernel has used the heap, so no device gets one twice.
    static size_t granted[MOST_DEVICES];
    int device = 0;
    if (cudaGetDevice(&device) != cudaSuccess) {
        return cudaGetErrorString(cudaGetLastError());
    }
    if (device >= MOST_DEVICES) {
        return "there are too many devices";
    }
    if (bytes != granted[device]) {
        if (cudaDeviceSetLimit(cudaLimitMallocHeapSize, bytes) != cudaSuccess) {
            return cudaGetErrorString(cudaGetLastError());
        }
        granted[device] = bytes;
    }
    return NULL;
}

HX_API const list_heap_module list_heap;
const list_heap_module list_heap = {.resize = resize};
