// cuRAND's Philox with a modulo, which the harness finds to be slightly biased.
//
//     ./harness rng --kernel examples/kernels/rng.cu --max-error 1e-6

#include <curand_kernel.h>

#define MAPPING MAP_MODULO

extern "C" __global__ void rng(const uint2 *bounds, uint *out, uint bounds_step, uint n,
                               uint threads, ulong seed, ulong subsequence)
{
    const uint t = blockIdx.x * blockDim.x + threadIdx.x;
    if (t >= threads) {
        return;
    }
    const uint2 range = bounds[t * bounds_step];
    const uint values = range.y - range.x + 1; // 0 stands for all 2^32
    const auto map = [&](uint word) { return range.x + (values ? word % values : word); };
    curandStatePhilox4_32_10_t state;
    curand_init(seed, subsequence + t, 0, &state);

    const uint rounds = n / threads / 4;
    for (uint i = 0; i < rounds; i++) {
        const uint4 words = curand4(&state);
        reinterpret_cast<uint4 *>(out)[i * threads + t] =
            make_uint4(map(words.x), map(words.y), map(words.z), map(words.w));
    }
    for (ulong i = 4ul * rounds * threads + t; i < n; i += threads) {
        out[i] = map(curand(&state));
    }
}
