// Interpolation from a plain buffer in which x varies fastest: one work item a point.
// Example defines: DIMS=3 CHANNELS=4 REPEAT=1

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

static inline float to_step(const float weight)
{
    return floor(weight * STEPS + 0.5f) / STEPS;
}

static inline float to_fixed_point(const float coordinate, const uint size)
{
    const float steps = (float)(size <= 8192 ? 1 << 21 : 1 << 22);
    return floor(coordinate * steps) / steps;
}

// NVIDIA's filter. The unit weight is split along z, then x, then y, and each part is rounded to a
// step, so the eight weights have 8 bits each and still sum to 1.
static inline texel model8_at(__global const texel *field, const uint4 size, point position)
{
    position.x = to_fixed_point(position.x, size.x);
    position.y = to_fixed_point(position.y, size.y);
#if DIMS == 3
    position.z = to_fixed_point(position.z, size.z);
#endif
    cell at = locate(position, size);
    float x = to_step(edge_fraction(at.x));
    const float y = to_step(edge_fraction(at.y));
    const float z = to_step(edge_fraction(at.z));
    if (x == 1) {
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
        layers[first / 4] = read_corner(field, size, at, first) * left_front +
                            read_corner(field, size, at, first + 1) * (right - right_back) +
                            read_corner(field, size, at, first + 2) * (layer - right - left_front) +
                            read_corner(field, size, at, first + 3) * right_back;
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
    const texel start = read_corner(field, size, at, 0);
    const texel second = read_corner(field, size, at, first);
    const texel end = read_corner(field, size, at, CORNERS - 1);
    const texel begun = start + (second - start) * fmax(x, fmax(y, z));
#if DIMS == 3
    const int last = z <= x && z <= y ? 4 : (y <= x ? 2 : 1);
    const texel third = read_corner(field, size, at, 7 ^ last);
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

static inline stencil stencil_of(const span at, const uint size)
{
    const float t = at.fraction;
    const float s = 1 - t;
    const float half_product = 0.5f * t * s;
#if REPEAT
    const uint before = (at.low > 0 ? at.low : size) - 1;
    const uint after = sample_after(at.high, size);
#else
    const uint before = (uint)clamp(at.index - 1, 0, (int)size - 1);
    const uint after = (uint)clamp(at.index + 2, 0, (int)size - 1);
#endif
    const stencil taps = {{before, at.low, at.high, after},
                          {-half_product * s, s + half_product * (2 - 3 * t),
                           t + half_product * (2 - 3 * s), -half_product * t}};
    return taps;
}

static inline texel weigh(const texel *samples, const stencil taps)
{
    return samples[0] * taps.weight[0] + samples[1] * taps.weight[1] + samples[2] * taps.weight[2] +
           samples[3] * taps.weight[3];
}

static inline texel bicubic_at(__global const texel *field, const uint4 size, const stencil x,
                               const stencil y, const uint z)
{
    texel rows[4];
#pragma unroll
    for (int j = 0; j < 4; j++) {
        texel samples[4];
#pragma unroll
        for (int i = 0; i < 4; i++) {
            samples[i] = field[texel_index(size, x.index[i], y.index[j], z)];
        }
        rows[j] = weigh(samples, x);
    }
    return weigh(rows, y);
}

static inline texel cubic_at(__global const texel *field, const uint4 size, const point position)
{
    const cell at = locate(position, size);
    const stencil x = stencil_of(at.x, size.x);
    const stencil y = stencil_of(at.y, size.y);
#if DIMS == 3
    const stencil z = stencil_of(at.z, size.z);
    texel planes[4];
#pragma unroll
    for (int k = 0; k < 4; k++) {
        planes[k] = bicubic_at(field, size, x, y, z.index[k]);
    }
    return weigh(planes, z);
#else
    return bicubic_at(field, size, x, y, 0);
#endif
}

INTERPOLATOR(interp_buffer, buffer_at)
INTERPOLATOR(interp_model8, model8_at)
INTERPOLATOR(interp_tetrahedral, simplex_at)
INTERPOLATOR(interp_tricubic, cubic_at)
