// A histogram on a CUDA stream, between a kernel of your own and a copy, with no wait in between.
//     nvcc stream.cu $(pkg-config --cflags --libs-only-L --libs-only-l harness-kernels) && ./a.out
// The loader must find the library, through LD_LIBRARY_PATH if need be.
#include <harness/kernels.h>

#include <cstdio>
#include <cstdlib>
#include <vector>

namespace
{

constexpr uint32_t items = 1U << 22;
constexpr uint32_t bins = 50021;
constexpr uint32_t block_size = 256;

void require(const bool condition, const char *otherwise)
{
    if (!condition) {
        std::fprintf(stderr, "%s\n", otherwise);
        std::exit(EXIT_FAILURE);
    }
}

void check(const cudaError_t error)
{
    require(error == cudaSuccess, cudaGetErrorString(error));
}

void check(const hk_status status)
{
    require(status == HK_OK, hk_message());
}

__host__ __device__ uint32_t key_of(const uint32_t item)
{
    return item * 2654435761U % bins;
}

__global__ void make_items(uint32_t *keys, float *values)
{
    const uint32_t i = blockIdx.x * block_size + threadIdx.x;
    keys[i] = key_of(i);
    values[i] = 1;
}

// Scratch from CUDA's own pool, in the stream's order.
bool allocate(void *stream, const size_t bytes, hk_memory *memory)
{
    *memory = {};
    return cudaMallocAsync(&memory->base, bytes, static_cast<cudaStream_t>(stream)) == cudaSuccess;
}

void release(void *stream, const hk_memory memory)
{
    cudaFreeAsync(memory.base, static_cast<cudaStream_t>(stream));
}

} // namespace

int main()
{
    cudaStream_t stream = nullptr;
    uint32_t *keys = nullptr;
    float *values = nullptr;
    float *sums = nullptr;
    check(cudaStreamCreate(&stream));
    check(cudaMalloc(&keys, items * sizeof *keys));
    check(cudaMalloc(&values, items * sizeof *values));
    check(cudaMalloc(&sums, bins * sizeof *sums));

    hk_options options = {};
    options.allocator = {stream, allocate, release};
    hk_handle *handle = nullptr;
    check(hk_create_cuda(nullptr, stream, &options, &handle));

    std::vector<float> counts(bins);
    make_items<<<items / block_size, block_size, 0, stream>>>(keys, values);
    check(cudaMemsetAsync(sums, 0, bins * sizeof *sums, stream));
    hk_scatter ones = {};
    ones.type = HK_F32;
    ones.count = items;
    ones.width = 1;
    ones.bins = bins;
    ones.keys = {keys, 0};
    ones.values = {values, 0};
    ones.sums = {sums, 0};
    check(hk_scatter_add(handle, HK_SCATTER_REPRODUCIBLE, &ones));
    check(
        cudaMemcpyAsync(counts.data(), sums, bins * sizeof *sums, cudaMemcpyDeviceToHost, stream));
    check(cudaStreamSynchronize(stream));

    for (uint32_t i = 0; i < items; i++) {
        counts[key_of(i)]--;
    }
    for (const float rest : counts) {
        require(rest == 0, "a count is wrong");
    }
    std::printf("%u keys in %u bins: every count is right\n", items, bins);
    hk_destroy(handle);
    check(cudaFree(keys));
    check(cudaFree(values));
    check(cudaFree(sums));
    check(cudaStreamDestroy(stream));
}
