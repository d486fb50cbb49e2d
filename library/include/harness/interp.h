// Linear interpolation inside your own kernels: CUDA C++, for nvcc or NVRTC, and OpenCL C 1.2. The
// header stands alone. A host compiler sees only hk_boundary.
//
//     force = hk_interp_3d_float4(field, nx, ny, nz, HK_BOUNDARY_REPEAT, x, y, z);
//
// Sample (i, j, k) is field[(k * ny + j) * nx + i], and lies at ((i + 1/2) / nx, (j + 1/2) / ny,
// (k + 1/2) / nz). A side is from 1 to 2^20. Coordinates are finite, and may lie far outside 0
// to 1. Whatever the sides, a result is within 7 x dimensions x 2^-24 of the exact one, relative to
// the largest sample of its cell, if no sample's magnitude is over 2^126.
#ifndef HARNESS_INTERP_H
#define HARNESS_INTERP_H

// What lies beyond a grid's outermost samples.
typedef enum hk_boundary {
    HK_BOUNDARY_CLAMP,  // the nearest of them
    HK_BOUNDARY_REPEAT, // the grid again
    HK_BOUNDARY_BORDER, // samples of 0
    HK_BOUNDARY_MIRROR, // the grid reflected in the faces of the box, at 0 and 1
} hk_boundary;

#if defined(__CUDACC__) || defined(__OPENCL_VERSION__) || defined(__OPENCL_C_VERSION__)

#ifdef __CUDACC__
#define HK_INTERP_FUNCTION static __device__ inline
#define HK_INTERP_GLOBAL
#else
#define HK_INTERP_FUNCTION static inline __attribute__((unused))
#define HK_INTERP_GLOBAL __global
#endif

// Where a coordinate lies along one axis.
typedef struct hk_span {
    int index;         // of the sample at or before it, which may be outside the grid
    unsigned int low;  // that sample and the next,
    unsigned int high; // within the grid
    float fraction;    // of the way from one to the other
    float share;       // of their blend that counts: 1, but it falls to 0 across a border
} hk_span;

// The sample that stands at any index. Beyond a border that is the nearest, which must not count.
HK_INTERP_FUNCTION unsigned int hk_interp_fold(const int index, const unsigned int size,
                                               const hk_boundary boundary)
{
    if ((unsigned int)index < size) {
        return (unsigned int)index;
    }
    const unsigned int reflected = (unsigned int)(index < 0 ? -1 - index : index);
    if (boundary == HK_BOUNDARY_REPEAT) {
        return index < 0 ? size - 1 - reflected % size : reflected % size;
    }
    if (boundary == HK_BOUNDARY_MIRROR) {
        return min(reflected % (2 * size), 2 * size - 1 - reflected % (2 * size));
    }
    return index < 0 ? 0 : size - 1;
}

// An equivalent coordinate within `reach` of the box: from -1/2 to 1/2 if the grid repeats, and
// from -1 to 1 in a mirror. Subtracting the nearest period is exact, where x - floor(x) is not.
HK_INTERP_FUNCTION float hk_interp_reduce(const float coordinate, const hk_boundary boundary,
                                          const float reach)
{
    if (boundary == HK_BOUNDARY_REPEAT) {
        return coordinate - rint(coordinate);
    }
    return boundary == HK_BOUNDARY_MIRROR ? coordinate - 2 * rint(0.5f * coordinate)
                                          : fmin(fmax(coordinate, -reach), 1 + reach);
}

// Only `index` and `fraction`, of a reduced coordinate. It keeps the low bits that
// `coordinate * size - 0.5f` loses.
HK_INTERP_FUNCTION hk_span hk_interp_split(const float u, const unsigned int size)
{
    // u * size rounded to float has lost the fraction's low bits, so it only picks the cell. The
    // second fma gives the fraction with one rounding, and shows if the first one rounded up.
    const float below = floor(fma(u, (float)size, -0.5f));
    const float fraction = fma(u, (float)size, -0.5f - below);
    const hk_span at = {(int)below - (fraction < 0 ? 1 : 0), 0, 0,
                        fraction < 0 ? fraction + 1 : fraction, 1};
    return at;
}

// For a layout of your own.
HK_INTERP_FUNCTION hk_span hk_interp_locate(const float coordinate, const unsigned int size,
                                            const hk_boundary boundary)
{
    hk_span at = hk_interp_split(hk_interp_reduce(coordinate, boundary, 2), size);
    const int last = (int)size - 1;
    if (boundary == HK_BOUNDARY_REPEAT) {
        at.low = (unsigned int)(at.index < 0 ? at.index + (int)size : at.index);
        at.high = at.low + 1 < size ? at.low + 1 : 0;
    } else if (boundary == HK_BOUNDARY_MIRROR) {
        at.low = (unsigned int)min(max(at.index, -1 - at.index), last);
        at.high = (unsigned int)min(max(at.index + 1, -2 - at.index), last);
    } else {
        at.low = (unsigned int)min(max(at.index, 0), last);
        at.high = (unsigned int)min(max(at.index + 1, 0), last);
    }
    if (boundary == HK_BOUNDARY_BORDER && at.low == at.high) {
        at.share = at.index == -1 ? at.fraction : at.index == last ? 1 - at.fraction : 0;
    }
    return at;
}

HK_INTERP_FUNCTION float hk_interp_blend(const float a, const float b, const float fraction)
{
    return a + (b - a) * fraction;
}

// CUDA has no arithmetic on float4, and yours may already define some.
HK_INTERP_FUNCTION float4 hk_interp_blend_float4(float4 a, const float4 b, const float fraction)
{
    a.x = hk_interp_blend(a.x, b.x, fraction);
    a.y = hk_interp_blend(a.y, b.y, fraction);
    a.z = hk_interp_blend(a.z, b.z, fraction);
    a.w = hk_interp_blend(a.w, b.w, fraction);
    return a;
}

HK_INTERP_FUNCTION float hk_interp_scale(const float a, const float share)
{
    return a * share;
}

HK_INTERP_FUNCTION float4 hk_interp_scale_float4(float4 a, const float share)
{
    a.x *= share;
    a.y *= share;
    a.z *= share;
    a.w *= share;
    return a;
}

// float hk_interp_1d(const float *field, nx, boundary, x)
// float hk_interp_2d(const float *field, nx, ny, boundary, x, y)
// float hk_interp_3d(const float *field, nx, ny, nz, boundary, x, y, z)
// and hk_interp_1d_float4 and so on, the same for a field of float4.
#define HK_INTERP_DEFINE(suffix, texel)                                                            \
    HK_INTERP_FUNCTION texel hk_interp_row##suffix(HK_INTERP_GLOBAL const texel *row,              \
                                                   const hk_span x)                                \
    {                                                                                              \
        return hk_interp_blend##suffix(row[x.low], row[x.high], x.fraction);                       \
    }                                                                                              \
                                                                                                   \
    HK_INTERP_FUNCTION texel hk_interp_plane##suffix(                                              \
        HK_INTERP_GLOBAL const texel *plane, const size_t nx, const hk_span x, const hk_span y)    \
    {                                                                                              \
        return hk_interp_blend##suffix(hk_interp_row##suffix(plane + y.low * nx, x),               \
                                       hk_interp_row##suffix(plane + y.high * nx, x), y.fraction); \
    }                                                                                              \
                                                                                                   \
    HK_INTERP_FUNCTION texel hk_interp_1d##suffix(HK_INTERP_GLOBAL const texel *field,             \
                                                  const unsigned int nx,                           \
                                                  const hk_boundary boundary, const float x)       \
    {                                                                                              \
        const hk_span along_x = hk_interp_locate(x, nx, boundary);                                 \
        return hk_interp_scale##suffix(hk_interp_row##suffix(field, along_x), along_x.share);      \
    }                                                                                              \
                                                                                                   \
    HK_INTERP_FUNCTION texel hk_interp_2d##suffix(                                                 \
        HK_INTERP_GLOBAL const texel *field, const unsigned int nx, const unsigned int ny,         \
        const hk_boundary boundary, const float x, const float y)                                  \
    {                                                                                              \
        const hk_span along_x = hk_interp_locate(x, nx, boundary);                                 \
        const hk_span along_y = hk_interp_locate(y, ny, boundary);                                 \
        return hk_interp_scale##suffix(hk_interp_plane##suffix(field, nx, along_x, along_y),       \
                                       along_x.share * along_y.share);                             \
    }                                                                                              \
                                                                                                   \
    HK_INTERP_FUNCTION texel hk_interp_3d##suffix(                                                 \
        HK_INTERP_GLOBAL const texel *field, const unsigned int nx, const unsigned int ny,         \
        const unsigned int nz, const hk_boundary boundary, const float x, const float y,           \
        const float z)                                                                             \
    {                                                                                              \
        const hk_span along_x = hk_interp_locate(x, nx, boundary);                                 \
        const hk_span along_y = hk_interp_locate(y, ny, boundary);                                 \
        const hk_span along_z = hk_interp_locate(z, nz, boundary);                                 \
        const size_t plane = (size_t)nx * ny;                                                      \
        const texel value = hk_interp_blend##suffix(                                               \
            hk_interp_plane##suffix(field + along_z.low * plane, nx, along_x, along_y),            \
            hk_interp_plane##suffix(field + along_z.high * plane, nx, along_x, along_y),           \
            along_z.fraction);                                                                     \
        return hk_interp_scale##suffix(value, along_x.share * along_y.share * along_z.share);      \
    }

HK_INTERP_DEFINE(, float)
HK_INTERP_DEFINE(_float4, float4)

#undef HK_INTERP_DEFINE
#undef HK_INTERP_FUNCTION
#undef HK_INTERP_GLOBAL

#endif
#endif
