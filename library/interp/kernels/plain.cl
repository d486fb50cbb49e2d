// Linear interpolation from the samples as they are, and what the packed layouts share with it.
// Example defines: DIMS=3 CHANNELS=4 GROUP=128
#ifndef INTERP_PLAIN_CL
#define INTERP_PLAIN_CL

#include "lanes.cl"

// The work items that a multiprocessor can hold.
#if HX_SM == 80 || HX_SM == 90 || HX_SM == 100
#define CAPACITY 2048
#elif HX_SM > 80
#define CAPACITY 1536
#else
#define CAPACITY 1024
#endif

// Left alone, the compiler saves registers by waiting for some loads before it starts the rest. So
// each kernel says how many work items to make room for, if they have four channels.
#define SAMPLING(items)                                                                            \
    __kernel GROUP_SIZE_AND_COUNT(                                                                 \
        GROUP, (CHANNELS == 4 && (items) < CAPACITY ? (items) : CAPACITY) / GROUP)

// Neighbouring cells share a row. When both read it in the same instruction, and not one as its
// near row and the other as its far one, the instruction touches half as many cache lines. With
// one channel that saves less than it costs.
static inline span even_sample_first(const span at)
{
    const span swapped = {at.index, at.high, at.low, 1 - at.fraction, at.share};
    return at.low % 2 == 0 ? at : swapped;
}

// What follows each sample, in the grid or beyond its end.
static inline uint sample_after(const uint index, const uint size, const uint boundary)
{
    return index + 1 < size ? index + 1 : (boundary == HK_BOUNDARY_REPEAT ? 0 : size - 1);
}

static inline span split_clamped(const float u, const uint size)
{
    span at = split_quickly(u, (float)size, true, 0, (float)size - 1);
    at.low = (uint)at.index;
    return at;
}

static inline float share_within_border(const float u, const uint size)
{
    return within_unit(fma(u, (float)size, 0.5f)) *
           within_unit(fma(-u, (float)size, (float)size + 0.5f));
}

static inline float unmirrored(const float coordinate)
{
    return fabs(hk_interp_reduce(coordinate, HK_BOUNDARY_MIRROR, 0));
}

// A cell whose far samples always follow its near ones, as the packed layouts hold them. A mirror
// is then a clamp of the point's image in the box, and a border is a clamp that fades out.
static inline cell find_cell(const point position, const uint4 size)
{
    const span none = {0, 0, 0, 0, 1};
    float4 u = in_space(position);
    cell at;
    if (size.w == HK_BOUNDARY_REPEAT) {
        at.x = split_repeating(u.x, size.x);
        at.y = DIMS > 1 ? split_repeating(u.y, size.y) : none;
        at.z = DIMS > 2 ? split_repeating(u.z, size.z) : none;
        return at;
    }
    float share = 1;
    if (size.w != HK_BOUNDARY_CLAMP) {
        if (size.w == HK_BOUNDARY_MIRROR) {
            u = make_float4(unmirrored(u.x), unmirrored(u.y), unmirrored(u.z), 0);
        } else {
            share = share_within_border(u.x, size.x) *
                    (DIMS > 1 ? share_within_border(u.y, size.y) : 1) *
                    (DIMS > 2 ? share_within_border(u.z, size.z) : 1);
        }
    }
    at.x = split_clamped(u.x, size.x);
    at.y = DIMS > 1 ? split_clamped(u.y, size.y) : none;
    at.z = DIMS > 2 ? split_clamped(u.z, size.z) : none;
    at.x.share = share;
    return at;
}

static inline texel plain_at(__global const texel *field, const uint4 size, cell at)
{
    at.x.high = sample_after(at.x.low, size.x, size.w);
    at.y.high = sample_after(at.y.low, size.y, size.w);
    at.z.high = sample_after(at.z.low, size.z, size.w);
#if CHANNELS == 4
    at.y = DIMS > 1 ? even_sample_first(at.y) : at.y;
    at.z = DIMS > 2 ? even_sample_first(at.z) : at.z;
#endif
    return linear_at(field, size, at);
}

SAMPLING(1280)
void interp_plain(__global const texel *restrict field, const uint4 size,
                  __global const point *restrict points, const uint count,
                  __global texel *restrict values)
{
    const uint i = (uint)get_global_id(0);
    if (i < count) {
        write_texel(values + i, plain_at(field, size, find_cell(read_point(points + i), size)));
    }
}

#endif
