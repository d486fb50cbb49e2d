// The vendor's way: sort on the bits that the keys need, reduce by key, and put each sum in its
// bin.
#include "cub.h"
#include "shared/cub_sum.cuh"

#include <cub/device/device_radix_sort.cuh>
#include <cub/device/device_reduce.cuh>
#include <cub/version.cuh>

namespace
{

template <typename T>
__global__ void place(const uint32_t *keys, const T *totals, const uint32_t *count, T *sums)
{
    const uint32_t i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < *count) {
        sums[keys[i]] = totals[i];
    }
}

template <typename T> T *native(const hx_buffer *buffer)
{
    return static_cast<T *>(hx_buffer_native(buffer));
}

// Scratch buffers that go back to the pool together.
struct workspace {
    hx_device *device;
    hx_buffer *buffers[8];
    size_t used;

    template <typename T> T *take(size_t count)
    {
        buffers[used] = hx_buffer_scratch(device, count * sizeof(T));
        return native<T>(buffers[used++]);
    }

    // CUB asks for its own work space when it is called without any.
    template <typename Call> cudaError_t run(Call call)
    {
        size_t bytes = 0;
        const cudaError_t error = call(nullptr, bytes);
        return error != cudaSuccess ? error : call(take<char>(bytes), bytes);
    }
};

template <typename T> cudaError_t add_typed(workspace &space, const scatter_items *items)
{
    const auto stream = static_cast<cudaStream_t>(hx_device_native_queue(items->device));
    const uint32_t count = items->count;
    const int bits = items->bins > 1 ? 32 - __builtin_clz(items->bins - 1) : 0;
    const uint32_t *keys = native<uint32_t>(items->keys);
    const T *values = native<T>(items->values);
    if (bits > 0) {
        uint32_t *sorted_keys = space.take<uint32_t>(count);
        T *sorted_values = space.take<T>(count);
        const cudaError_t error = space.run([&](void *temporary, size_t &bytes) {
            return cub::DeviceRadixSort::SortPairs(temporary, bytes, keys, sorted_keys, values,
                                                   sorted_values, count, 0, bits, stream);
        });
        if (error != cudaSuccess) {
            return error;
        }
        keys = sorted_keys;
        values = sorted_values;
    }
    const uint32_t most_runs = count < items->bins ? count : items->bins;
    uint32_t *run_keys = space.take<uint32_t>(most_runs);
    T *run_totals = space.take<T>(most_runs);
    uint32_t *runs = space.take<uint32_t>(1);
    const cudaError_t error = space.run([&](void *temporary, size_t &bytes) {
        return cub::DeviceReduce::ReduceByKey(temporary, bytes, keys, run_keys, values, run_totals,
                                              runs, cub_sum<T>(), count, stream);
    });
    if (error != cudaSuccess) {
        return error;
    }
    place<<<(most_runs - 1) / SCATTER_GROUP_SIZE + 1, SCATTER_GROUP_SIZE, 0, stream>>>(
        run_keys, run_totals, runs, native<T>(items->sums));
    return cudaGetLastError();
}

const char *add(const scatter_items *items)
{
    workspace space = {items->device, {}, 0};
    const scatter_kind kind = items->type->kind;
    const cudaError_t error = kind == SCATTER_F32   ? add_typed<float>(space, items)
                              : kind == SCATTER_F64 ? add_typed<double>(space, items)
                                                    : add_typed<uint32_t>(space, items);
    for (size_t i = 0; i < space.used; i++) {
        hx_buffer_release(space.buffers[i]);
    }
    return error == cudaSuccess ? nullptr : cudaGetErrorString(error);
}

} // namespace

HX_API const scatter_cub_module scatter_cub_baseline = {CUB_VERSION, add};
