// Interpolation from a plain buffer in which x varies fastest: one work item a point.
// Example defines: DIMS=3 CHANNELS=4 GROUP=128

#include "library/interp/kernels/cell.cl"

#define STEPS 256.0f

// Every kernel here applies one function to each point.
#define INTERPOLATOR(name, value_at)                                                               \
    __kernel GROUP_SIZE_IS(GROUP) void name(                                                       \
        __global const texel *restrict field, const uint4 size,                                    \
        __global const point *restrict points, const uint count, __global texel *restrict values)  \
    {                                                                                              \
        const uint i = (uint)get_global_id(0);                                                     \
        if (i < count) {                                                                           \
            write_texel(values + i, value_at(field, size, read_point(points + i)));                \
        }                                                                                          \
    }

// 0 for a sample beyond a border, and else 1.
static inline float presence(const int index, const uint size, const uint boundary)
{
    return boundary == HK_BOUNDARY_BORDER && (uint)index >= size ? 0.0f : 1.0f;
}

// For a scheme that does not blend an axis at a time, and so cannot use the cell's share.
static inline texel corner_value(__global const texel *field, const uint4 size, const cell at,
                                 const int corner)
{
    const texel value = read_corner(field, size, at, corner);
    if (size.w != HK_BOUNDARY_BORDER) {
        return value;
    }
    return value * (presence(at.x.index + (corner & 1), size.x, size.w) *
                    presence(at.y.index + (corner >> 1 & 1), size.y, size.w) *
                    presence(at.z.index + (corner >> 2), size.z, size.w));
}

static inline float to_step(const float weight)
{
    return floor(weight * STEPS + 0.5f) / STEPS;
}

static inline float to_fixed_point(const float coordinate, const uint size)
{
    const float steps = (float)(size <= 8192 ? 1 << 21 : 1 << 22);
    return floor(coordinate * steps) / steps;
}

// Beyond a clamped grid's edge both samples are the same one, and the first takes all the weight.
static inline float stepped_fraction(const span at, const uint boundary)
{
    return boundary == HK_BOUNDARY_CLAMP && at.low == at.high ? 0.0f : to_step(at.fraction);
}

// NVIDIA's filter. The unit weight is split along z, then x, then y, and each part is rounded to a
// step, so the eight weights have 8 bits each and still sum to 1.
static inline texel model8_at(__global const texel *field, const uint4 size, const point position)
{
    const float4 given = in_space(position);
    cell at = locate_in_space(make_float4(to_fixed_point(given.x, size.x),
                                          to_fixed_point(given.y, size.y),
                                          to_fixed_point(given.z, size.z), 0),
                              size);
    float x = stepped_fraction(at.x, size.w);
    const float y = stepped_fraction(at.y, size.w);
    const float z = stepped_fraction(at.z, size.w);
    if (x == 1) {
        at.x.index++;
        at.x.low = at.x.high;
        x = 0;
    }
    texel layers[2];
#pragma unroll
    for (int first = 0; first < CORNERS; first += 4) {
        const float layer = first == 0 ? 1 - z : z;
        const float right = to_step(layer * x);
        const float left_front = to_step((layer - right) * (1 - y));
        const float right_back = to_step(right * y);
        layers[first / 4] =
            corner_value(field, size, at, first) * left_front +
            corner_value(field, size, at, first + 1) * (right - right_back) +
            corner_value(field, size, at, first + 2) * (layer - right - left_front) +
            corner_value(field, size, at, first + 3) * right_back;
    }
    return DIMS == 3 ? layers[0] + layers[1] : layers[0];
}

static inline texel buffer_at(__global const texel *field, const uint4 size, const point position)
{
    return linear_at(field, size, locate(position, size));
}

// The path from the near corner to the far one takes the axes in order of falling fraction.
static inline texel simplex_at(__global const texel *field, const uint4 size, const point position)
{
    const cell at = locate(position, size);
    const float x = at.x.fraction;
    const float y = at.y.fraction;
    const float z = at.z.fraction;
    const int first = x >= y && x >= z ? 1 : (y >= z ? 2 : 4);
    const texel start = corner_value(field, size, at, 0);
    const texel second = corner_value(field, size, at, first);
    const texel end = corner_value(field, size, at, CORNERS - 1);
    const texel begun = start + (second - start) * fmax(x, fmax(y, z));
#if DIMS == 3
    const int last = z <= x && z <= y ? 4 : (y <= x ? 2 : 1);
    const texel third = corner_value(field, size, at, 7 ^ last);
    const float middle = fmax(fmin(x, y), fmin(fmax(x, y), z));
    return begun + (third - second) * middle + (end - third) * fmin(x, fmin(y, z));
#else
    return begun + (end - second) * fmin(x, y);
#endif
}

// Catmull-Rom's four samples along one axis.
typedef struct {
    uint index[4];
    float weight[4];
} stencil;

static inline stencil stencil_of(const span at, const uint size, const uint boundary)
{
    const float t = at.fraction;
    const float s = 1 - t;
    const float half_product = 0.5f * t * s;
    const bool repeat = boundary == HK_BOUNDARY_REPEAT;
    const int index = repeat ? (int)at.low : at.index; // so that few need a division
    const stencil taps = {{hk_interp_fold(index - 1, size, (hk_boundary)boundary), at.low, at.high,
                           hk_interp_fold(index + 2, size, (hk_boundary)boundary)},
                          {-half_product * s * presence(index - 1, size, boundary),
                           (s + half_product * (2 - 3 * t)) * presence(index, size, boundary),
                           (t + half_product * (2 - 3 * s)) * presence(index + 1, size, boundary),
                           -half_product * t * presence(index + 2, size, boundary)}};
    return taps;
}

static inline texel weigh(const texel *samples, const stencil taps)
{
    return samples[0] * taps.weight[0] + samples[1] * taps.weight[1] + samples[2] * taps.weight[2] +
           samples[3] * taps.weight[3];
}

static inline texel row_at(__global const texel *field, const uint4 size, const stencil x,
                           const uint y, const uint z)
{
    texel samples[4];
#pragma unroll
    for (int i = 0; i < 4; i++) {
        samples[i] = field[texel_index(size, x.index[i], y, z)];
    }
    return weigh(samples, x);
}

static inline texel plane_at(__global const texel *field, const uint4 size, const stencil x,
                             const stencil y, const uint z)
{
    texel rows[4];
#pragma unroll
    for (int j = 0; j < 4; j++) {
        rows[j] = row_at(field, size, x, y.index[j], z);
    }
    return weigh(rows, y);
}

static inline texel cubic_at(__global const texel *field, const uint4 size, const point position)
{
    const cell at = locate(position, size);
    const stencil x = stencil_of(at.x, size.x, size.w);
#if DIMS == 3
    const stencil y = stencil_of(at.y, size.y, size.w);
    const stencil z = stencil_of(at.z, size.z, size.w);
    texel planes[4];
#pragma unroll
    for (int k = 0; k < 4; k++) {
        planes[k] = plane_at(field, size, x, y, z.index[k]);
    }
    return weigh(planes, z);
#elif DIMS == 2
    return plane_at(field, size, x, stencil_of(at.y, size.y, size.w), 0);
#else
    return row_at(field, size, x, 0, 0);
#endif
}

INTERPOLATOR(interp_buffer, buffer_at)
INTERPOLATOR(interp_model8, model8_at)
INTERPOLATOR(interp_tetrahedral, simplex_at)
INTERPOLATOR(interp_tricubic, cubic_at)
