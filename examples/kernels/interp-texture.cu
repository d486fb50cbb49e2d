// Linear interpolation by the texture's own filter.
//
//     ./harness interp --kernel examples/kernels/interp-texture.cu -D GROUP_SIZE=64,256

#define SUPPORTS "dims=1,2,3 boundary=repeat,clamp,border,mirror"

__global__ void interp(cudaTextureObject_t field, const POINT *points, TEXEL *values, unsigned n,
                       unsigned nx, unsigned ny, unsigned nz)
{
    const size_t i = (size_t)blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) {
        const POINT at = points[i];
#if DIMS == 3
        values[i] = tex3D<TEXEL>(field, at.x, at.y, at.z);
#elif DIMS == 2
        values[i] = tex2D<TEXEL>(field, at.x, at.y);
#else
        values[i] = tex2D<TEXEL>(field, at, 0.5f);
#endif
    }
}
