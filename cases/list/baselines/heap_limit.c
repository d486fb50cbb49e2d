// The module list-heap: sizes CUDA's device heap.
#include "modules.h"

#include <cuda_runtime_api.h>

static const char *resize(const size_t bytes)
{
    // CUDA may refuse any request once a kernel has used the heap, so none is made twice.
    static size_t granted;
    if (bytes != granted) {
        const cudaError_t status = cudaDeviceSetLimit(cudaLimitMallocHeapSize, bytes);
        if (status != cudaSuccess) {
            return cudaGetErrorString(cudaGetLastError());
        }
        granted = bytes;
    }
    return NULL;
}

HX_API const list_heap_module list_heap;
const list_heap_module list_heap = {.resize = resize};
