// Turns samples into the coefficients of the cubic B-spline through them.

#include "library/include/harness/interp.h"

#define GROUP 128
// The inverse of the kernel (1, 4, 1) / 6 is sqrt(3) POLE^|k|, and beyond REACH float loses it.
// Unlike the usual recursion, that sum needs no start values and gives each work item one result.
#define POLE (-0.26794919243f)
#define ROOT_3 1.73205080757f
#define REACH 14

static inline float extended(__global const float *first, const size_t stride, const int index,
                             const uint size, const hk_boundary boundary)
{
    const bool zero = boundary == HK_BOUNDARY_BORDER && (uint)index >= size;
    return zero ? 0.0f : first[hk_interp_fold(index, size, boundary) * stride];
}

// Filters along one axis, and adds a margin at both of its ends. `line` has the samples along it,
// the margin, the distance between neighbours, and the boundary. `from` may have several channels.
__kernel GROUP_SIZE_IS(GROUP) void spline_filter(__global const float *restrict from,
                                                 const uint channels, const uint channel,
                                                 const uint4 line, const uint count,
                                                 __global float *restrict to)
{
    const uint i = (uint)get_global_id(0);
    if (i >= count) {
        return;
    }
    const uint size = line.x;
    const uint length = size + 2 * line.y;
    const hk_boundary boundary = (hk_boundary)line.w;
    const int index = (int)(i / line.z % length) - (int)line.y;
    const size_t stride = (size_t)line.z * channels;
    __global const float *first =
        from + i / line.z / length * size * stride + (size_t)(i % line.z) * channels + channel;
    float sum = 0;
    for (int k = REACH; k > 0; k--) {
        sum = fma(sum, POLE,
                  extended(first, stride, index - k, size, boundary) +
                      extended(first, stride, index + k, size, boundary));
    }
    to[i] = ROOT_3 * fma(sum, POLE, extended(first, stride, index, size, boundary));
}

// Puts each coefficient beside the next three along the last axis, which are `layer` apart.
__kernel GROUP_SIZE_IS(GROUP) void spline_spread(__global const float *restrict from,
                                                 const uint layer, const uint count,
                                                 const uint channel,
                                                 __global float4 *restrict quads)
{
    const uint i = (uint)get_global_id(0);
    if (i < count) {
        quads[(size_t)channel * count + i] =
            make_float4(from[i], from[i + layer], from[i + 2 * layer], from[i + 3 * layer]);
    }
}
