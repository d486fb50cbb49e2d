// The module list-cub: CUB's radix sort.
#include "modules.h"

#include <cub/device/device_radix_sort.cuh>
#include <cub/version.cuh>

static const char *sort(list_cub_job *job)
{
    const cudaError_t status = cub::DeviceRadixSort::SortPairs(
        job->work, job->work_bytes, job->keys, job->sorted_keys, job->items, job->sorted_items,
        job->count, 0, static_cast<int>(job->bits), static_cast<cudaStream_t>(job->stream));
    return status == cudaSuccess ? nullptr : cudaGetErrorString(status);
}

HX_API const list_cub_module list_cub = {CUB_VERSION, sort};
