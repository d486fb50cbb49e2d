// The same sum in one launch: each warp adds its share to the total with an atomic.
template <int UNROLL> __global__ void sum_atomic(const float *values, float *total, unsigned n)
{
    float sum = 0;
#pragma unroll UNROLL
    for (size_t i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x) {
        sum += values[i];
    }
    for (int step = 16; step > 0; step /= 2) {
        sum += __shfl_down_sync(0xffffffff, sum, step);
    }
    if (threadIdx.x % 32 == 0) {
        atomicAdd(total, sum);
    }
}
