// The vendor's way: CUB's reduction for one bin, its histogram for counts, and else its sort on the
// bits that the keys need, then its reduce by key, and each sum put in its bin.
#include "cub.h"
#include "pieces.cuh"
#include "shared/cub_sum.cuh"

#include <cub/device/device_histogram.cuh>
#include <cub/device/device_radix_sort.cuh>
#include <cub/device/device_reduce.cuh>
#include <cub/device/device_run_length_encode.cuh>
#include <cub/version.cuh>
#include <thrust/iterator/counting_iterator.h>
#include <thrust/iterator/transform_iterator.h>

namespace
{

// Past 256 bins the histogram keeps a copy of them in global memory for each of its groups.
constexpr uint32_t local_histogram_bins = 256;
constexpr uint32_t least_items_a_histogram_bin = 512;

template <typename T> T *native(const hx_buffer *buffer)
{
    return buffer ? static_cast<T *>(hx_buffer_native(buffer)) : nullptr;
}

// One call: its scratch buffers, which go back to the pool together, and its first error.
struct job {
    const scatter_items &items;
    cudaStream_t stream;
    cudaError_t error = cudaSuccess;
    hx_buffer *buffers[8] = {};
    size_t used = 0;

    template <typename T> T *take(size_t count)
    {
        buffers[used] = hx_buffer_scratch(items.device, count * sizeof(T));
        return native<T>(buffers[used++]);
    }

    // CUB asks for its own work space when it is called without any.
    template <typename Call> void run(Call call)
    {
        size_t bytes = 0;
        if (error == cudaSuccess && (error = call(nullptr, bytes)) == cudaSuccess) {
            error = call(take<char>(bytes), bytes);
        }
    }

    template <typename... Parameters, typename... Arguments>
    void launch(void (*kernel)(Parameters...), size_t threads, Arguments... arguments)
    {
        if (error == cudaSuccess) {
            kernel<<<(threads - 1) / SCATTER_GROUP_SIZE + 1, SCATTER_GROUP_SIZE, 0, stream>>>(
                arguments...);
            error = cudaGetLastError();
        }
    }

    // Padding sorts as one more bin.
    uint32_t distinct_keys() const
    {
        return items.bins + items.padded;
    }

    uint32_t most_runs() const
    {
        return items.count < distinct_keys() ? items.count : distinct_keys();
    }

    int key_bits() const
    {
        return distinct_keys() > 1 ? 32 - __builtin_clz(distinct_keys() - 1) : 0;
    }
};

__global__ void number(uint32_t *order, const uint32_t count)
{
    const uint32_t i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < count) {
        order[i] = i;
    }
}

template <typename T>
__global__ void place(const uint32_t *keys, const T *totals, const uint32_t *count, T *sums)
{
    const uint32_t i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < *count && keys[i] != SCATTER_PADDING) {
        sums[keys[i]] = totals[i];
    }
}

// `Payload` moves with each key. Returns where it is.
template <typename Payload> const Payload *sort(job &call, const uint32_t *&keys, const void *given)
{
    const uint32_t count = call.items.count;
    uint32_t *sorted_keys = call.take<uint32_t>(count);
    Payload *sorted = call.take<Payload>(count);
    call.run([&](void *temporary, size_t &bytes) {
        return cub::DeviceRadixSort::SortPairs(temporary, bytes, keys, sorted_keys,
                                               static_cast<const Payload *>(given), sorted, count,
                                               0, call.key_bits(), call.stream);
    });
    keys = sorted_keys;
    return sorted;
}

// Rows of 4 or 8 bytes move with their keys, and of others only the numbers do.
sorted_rows sort_rows(job &call)
{
    const scatter_items &items = call.items;
    sorted_rows rows = {native<uint32_t>(items.keys),
                        nullptr,
                        native<void>(items.values),
                        items.count,
                        items.width,
                        items.type->kind};
    const size_t row_bytes = items.width * items.type->bytes;
    if (call.key_bits() == 0) {
        return rows;
    }
    if (row_bytes == sizeof(uint32_t)) {
        rows.values = sort<uint32_t>(call, rows.keys, rows.values);
    } else if (row_bytes == sizeof(uint64_t)) {
        rows.values = sort<uint64_t>(call, rows.keys, rows.values);
    } else {
        uint32_t *numbers = call.take<uint32_t>(items.count);
        call.launch(number, items.count, numbers, items.count);
        rows.order = sort<uint32_t>(call, rows.keys, numbers);
    }
    return rows;
}

template <typename T> void add_scalars(job &call)
{
    const scatter_items &items = call.items;
    T *sums = native<T>(items.sums);
    const sorted_rows rows = sort_rows(call);
    const T *values = static_cast<const T *>(rows.values);
    if (call.key_bits() == 0) {
        call.run([&](void *temporary, size_t &bytes) {
            return cub::DeviceReduce::Sum(temporary, bytes, values, sums, items.count, call.stream);
        });
        return;
    }
    uint32_t *run_keys = call.take<uint32_t>(call.most_runs());
    T *totals = call.take<T>(call.most_runs());
    uint32_t *runs = call.take<uint32_t>(1);
    call.run([&](void *temporary, size_t &bytes) {
        return cub::DeviceReduce::ReduceByKey(temporary, bytes, rows.keys, run_keys, values, totals,
                                              runs, cub_sum<T>(), items.count, call.stream);
    });
    call.launch(place<T>, call.most_runs(), run_keys, totals, runs, sums);
}

template <typename T, uint32_t Columns> void add_rows(job &call)
{
    using total = piece<T, Columns>;
    const sorted_rows rows = sort_rows(call);
    const uint32_t pieces = (rows.width - 1) / Columns + 1;
    const size_t most_runs = size_t{call.most_runs()} * pieces;
    uint32_t *run_keys = call.take<uint32_t>(most_runs);
    total *totals = call.take<total>(most_runs);
    uint32_t *runs = call.take<uint32_t>(1);
    const thrust::counting_iterator<uint32_t> all(0);
    call.run([&](void *temporary, size_t &bytes) {
        return cub::DeviceReduce::ReduceByKey(
            temporary, bytes, thrust::make_transform_iterator(all, piece_key<Columns>{rows}),
            run_keys, thrust::make_transform_iterator(all, piece_value<T, Columns>{rows}), totals,
            runs, add_pieces(), rows.count * pieces, call.stream);
    });
    call.launch(place_pieces<T, Columns>, most_runs * Columns, rows, run_keys, totals, runs,
                native<void>(call.items.sums));
}

void count_keys(job &call)
{
    const scatter_items &items = call.items;
    const uint32_t *keys = native<uint32_t>(items.keys);
    uint32_t *sums = native<uint32_t>(items.sums);
    if (items.bins <= local_histogram_bins ||
        items.bins <= items.count / least_items_a_histogram_bin) {
        const int bins = static_cast<int>(items.bins);
        call.run([&](void *temporary, size_t &bytes) {
            return cub::DeviceHistogram::HistogramEven(
                temporary, bytes, reinterpret_cast<const int *>(keys), sums, bins + 1, 0, bins,
                static_cast<int>(items.count), call.stream);
        });
        return;
    }
    uint32_t *sorted = call.take<uint32_t>(items.count);
    uint32_t *run_keys = call.take<uint32_t>(call.most_runs());
    uint32_t *counts = call.take<uint32_t>(call.most_runs());
    uint32_t *runs = call.take<uint32_t>(1);
    call.run([&](void *temporary, size_t &bytes) {
        return cub::DeviceRadixSort::SortKeys(temporary, bytes, keys, sorted, items.count, 0,
                                              call.key_bits(), call.stream);
    });
    call.run([&](void *temporary, size_t &bytes) {
        return cub::DeviceRunLengthEncode::Encode(temporary, bytes, sorted, run_keys, counts, runs,
                                                  static_cast<int>(items.count), call.stream);
    });
    call.launch(place<uint32_t>, call.most_runs(), run_keys, counts, runs, sums);
}

// A piece of a long row is 32 bytes, the least that memory moves.
auto method_for(const scatter_items &items) -> void (*)(job &)
{
    const bool half = scatter_is_half(items.type);
    if (!items.values) {
        return count_keys;
    }
    if (items.type->kind == SCATTER_F64) {
        return items.width == 1 ? add_scalars<double> : add_rows<double, 4>;
    }
    if (items.type->kind == SCATTER_U32) {
        return items.width == 1 ? add_scalars<uint32_t> : add_rows<uint32_t, 8>;
    }
    if (items.width == 1 && !half) {
        return add_scalars<float>;
    }
    return items.width <= 2            ? add_rows<float, 2>
           : items.width <= 4          ? add_rows<float, 4>
           : items.width <= 8 || !half ? add_rows<float, 8>
                                       : add_rows<float, 16>;
}

const char *add(const scatter_items *items)
{
    job call = {*items, static_cast<cudaStream_t>(hx_device_native_queue(items->device))};
    method_for (*items)(call);
    for (size_t i = 0; i < call.used; i++) {
        hx_buffer_release(call.buffers[i]);
    }
    return call.error == cudaSuccess ? nullptr : cudaGetErrorString(call.error);
}

} // namespace

HX_API const scatter_cub_module scatter_cub_baseline = {CUB_VERSION, add};
