// Each block sums into bins of its own in shared memory, and then adds those to the result.
//
//     ./harness scatter --kernel examples/kernels/scatter.cu -D GROUP_SIZE=256,1024 -D EACH=2,8

#define GROUP_SIZE 256
#define EACH 4 // blocks for each multiprocessor
#define GROUPS min((n + GROUP_SIZE - 1) / GROUP_SIZE, EACH * COMPUTE_UNITS)

// Bins beyond these go straight to global memory.
#define KEPT_BINS (16384 / sizeof(VALUE))
#define LOCAL_BYTES (min(bins, KEPT_BINS) * sizeof(VALUE))

__global__ void scatter(const uint *keys, const VALUE *values, VALUE *sums, uint n, uint bins)
{
    extern __shared__ VALUE own[];
    const uint kept = min(bins, (uint)KEPT_BINS);
    for (uint bin = threadIdx.x; bin < kept; bin += blockDim.x) {
        own[bin] = 0;
    }
    __syncthreads();

    for (uint i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x) {
        const uint key = keys[i];
        if (key < kept) {
            atomicAdd(own + key, values[i]);
        } else {
            atomicAdd(sums + key, values[i]);
        }
    }
    __syncthreads();

    for (uint bin = threadIdx.x; bin < kept; bin += blockDim.x) {
        if (own[bin] != 0) {
            atomicAdd(sums + bin, own[bin]);
        }
    }
}
