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
// each kernel says how many work items to make room for.
#define SAMPLING(items)                                                                            \
    __kernel GROUP_SIZE_AND_COUNT(GROUP, ((items) < CAPACITY ? (items) : CAPACITY) / GROUP)

// What follows each sample, in the grid or beyond its end.
static inline uint sample_after(const uint index, const uint size, const uint boundary)
{
    return index + 1 < size ? index + 1 : (boundary == HK_BOUNDARY_REPEAT ? 0 : size - 1);
}

static inline uint padded_sample(const uint index, const uint size, const uint boundary)
{
    return index < size ? index : sample_after(size - 1, size, boundary);
}

static inline span split_clamped(const float u, const uint size)
{
    span at = split_quickly(u, (float)size, true, 0, -1);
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

// A cell's first corner, and the ways from there along each axis.
typedef struct {
    uint first;
    int x, y, z;
} places;

static inline texel blend_places(__global const texel *texels, const places in, const cell at)
{
    __global const texel *addresses[8] = {texels + in.first};
    texel corners[CORNERS];
#pragma unroll
    for (int corner = 0; corner < CORNERS; corner++) {
        if (corner > 0) {
            addresses[corner] = corner & 1   ? addresses[corner - 1] + in.x
                                : corner & 2 ? addresses[corner - 2] + in.y
                                             : addresses[0] + in.z;
        }
        corners[corner] = *addresses[corner];
    }
    return blend(corners, at);
}

// From a sample to the next along each axis,
static inline uint4 steps_in_samples(const uint4 size)
{
    return make_uint4(1, size.x, size.x * size.y, 0);
}

// and from the last one to what follows it.
static inline uint4 jumps_in_samples(const uint4 size)
{
    const uint layer = size.x * size.y;
    return size.w == HK_BOUNDARY_REPEAT
               ? make_uint4(1 - size.x, size.x - layer, layer - layer * size.z, 0)
               : make_uint4(0, 0, 0, 0);
}

static inline places places_in_samples(const cell at, const uint4 size)
{
    const uint4 steps = steps_in_samples(size);
    const uint4 jumps = jumps_in_samples(size);
    const places in = {texel_index(size, at.x.low, at.y.low, at.z.low),
                       (int)(at.x.low < size.x - 1 ? steps.x : jumps.x),
                       (int)(at.y.low < size.y - 1 ? steps.y : jumps.y),
                       (int)(at.z.low < size.z - 1 ? steps.z : jumps.z)};
    return in;
}

// Neighbouring cells share a row. When both read it in the same instruction, and not one as its
// near row and the other as its far one, the instruction touches half as many cache lines. With
// one channel that saves less than it costs.
static inline void even_sample_first(span *at, int *way, uint *first)
{
    if (CHANNELS == 4 && at->low % 2) {
        *first += (uint)*way;
        *way = -*way;
        at->fraction = 1 - at->fraction;
    }
}

static inline texel plain_at(__global const texel *field, const uint4 size, cell at)
{
    places in = places_in_samples(at, size);
    even_sample_first(&at.y, &in.y, &in.first);
    even_sample_first(&at.z, &in.z, &in.first);
    return blend_places(field, in, at);
}

#endif
