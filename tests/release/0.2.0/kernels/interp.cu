// Linear interpolation straight from the field, with a thread for each channel of each point.
//
//     ./harness interp --kernel examples/kernels/interp.cu -D GROUP_SIZE=64,256

#include <cstdint>

#define GROUP_SIZE 256
#define GROUPS ((n * CHANNELS + GROUP_SIZE - 1) / GROUP_SIZE)

// The two samples around a coordinate, and the way from the first to the second.
struct span {
    uint32_t index[2];
    float t;
};

__device__ uint32_t fold(int index, int size)
{
    return REPEAT ? (index % size + size) % size : min(max(index, 0), size - 1);
}

__device__ span locate(float coordinate, uint32_t size)
{
    // coordinate * size in float has lost the fraction's low bits. A second fma keeps them.
    const float below = floorf(fmaf(coordinate, size, -0.5f));
    return {{fold((int)below, size), fold((int)below + 1, size)},
            fmaf(coordinate, size, -0.5f - below)};
}

__device__ float blend(float a, float b, float t)
{
    return a + (b - a) * t;
}

__global__ void interp(const float *field, const POINT *points, float *values, uint32_t n,
                       uint32_t nx, uint32_t ny, uint32_t nz)
{
    const size_t i = (size_t)blockIdx.x * blockDim.x + threadIdx.x;
    if (i / CHANNELS >= n) {
        return;
    }
    const POINT point = points[i / CHANNELS];
    const span x = locate(point.x, nx);
    const span y = locate(point.y, ny);
    const auto along_x = [&](uint32_t row, uint32_t plane) {
        const float *line = field + ((size_t)plane * ny + row) * nx * CHANNELS + i % CHANNELS;
        return blend(line[x.index[0] * CHANNELS], line[x.index[1] * CHANNELS], x.t);
    };
    const auto in_plane = [&](uint32_t plane) {
        return blend(along_x(y.index[0], plane), along_x(y.index[1], plane), y.t);
    };
#if DIMS == 3
    const span z = locate(point.z, nz);
    values[i] = blend(in_plane(z.index[0]), in_plane(z.index[1]), z.t);
#else
    values[i] = in_plane(0);
#endif
}
