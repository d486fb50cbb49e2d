// What the interpolation kernels share: reading a point, finding its cell and blending corners.
// DIMS is 2 or 3, CHANNELS is 1 or 4, and REPEAT is 1, or 0 to clamp to the edge.
// Example defines: DIMS=3 CHANNELS=4 REPEAT=1

#include "library/include/harness/interp.h"

#define GROUP 128
#define CORNERS (1 << DIMS)

#if CHANNELS == 4
typedef float4 texel;
#else
typedef float texel;
#endif

#if DIMS == 3
typedef float4 point;
#else
typedef float2 point;
#endif

// Points and values pass once, so they are marked to leave the caches first.
static inline point read_point(__global const point *address)
{
#if defined(HX_PTX) && DIMS == 3
    float x, y, z, w;
    __asm__("ld.global.cs.v4.f32 {%0, %1, %2, %3}, [%4];"
            : "=f"(x), "=f"(y), "=f"(z), "=f"(w)
            : "l"(address));
    return make_float4(x, y, z, w);
#elif defined(HX_PTX)
    float x, y;
    __asm__("ld.global.cs.v2.f32 {%0, %1}, [%2];" : "=f"(x), "=f"(y) : "l"(address));
    return make_float2(x, y);
#else
    return *address;
#endif
}

static inline void write_float(__global float *address, const float value)
{
#ifdef HX_PTX
    __asm__ volatile("st.global.cs.f32 [%0], %1;" : : "l"(address), "f"(value));
#else
    *address = value;
#endif
}

static inline void write_texel(__global texel *address, const texel value)
{
#if CHANNELS == 1
    write_float(address, value);
#elif defined(HX_PTX)
    __asm__ volatile("st.global.cs.v4.f32 [%0], {%1, %2, %3, %4};"
                     :
                     : "l"(address), "f"(value.x), "f"(value.y), "f"(value.z), "f"(value.w));
#else
    *address = value;
#endif
}

typedef hk_span span;

typedef struct {
    span x, y, z;
} cell;

static inline uint sample_after(const uint index, const uint size)
{
    return index + 1 < size ? index + 1 : (REPEAT ? 0 : index);
}

static inline span locate_along(const float coordinate, const uint size)
{
    return hk_interp_locate(coordinate, size, REPEAT ? HK_BOUNDARY_REPEAT : HK_BOUNDARY_CLAMP);
}

// Beyond a clamped grid's edge both samples are the same one, and the first takes all the weight.
static inline float edge_fraction(const span at)
{
    return !REPEAT && at.low == at.high ? 0.0f : at.fraction;
}

static inline cell locate(const point position, const uint4 size)
{
    cell at;
    at.x = locate_along(position.x, size.x);
    at.y = locate_along(position.y, size.y);
#if DIMS == 3
    at.z = locate_along(position.z, size.z);
#else
    const span none = {0, 0, 0, 0};
    at.z = none;
#endif
    return at;
}

static inline uint texel_index(const uint4 size, const uint x, const uint y, const uint z)
{
    return (z * size.y + y) * size.x + x;
}

// Bits 0, 1 and 2 of a corner's number select the far side along x, y and z.
static inline uint4 corner_of(const cell at, const int corner)
{
    return make_uint4(corner & 1 ? at.x.high : at.x.low, corner & 2 ? at.y.high : at.y.low,
                      corner & 4 ? at.z.high : at.z.low, 0);
}

static inline texel read_corner(__global const texel *field, const uint4 size, const cell at,
                                const int corner)
{
    const uint4 index = corner_of(at, corner);
    return field[texel_index(size, index.x, index.y, index.z)];
}

#define LERP(a, b, t) ((a) + ((b) - (a)) * (t))

static inline texel blend_face(const texel *corners, const cell at)
{
    const texel front = LERP(corners[0], corners[1], at.x.fraction);
    const texel back = LERP(corners[2], corners[3], at.x.fraction);
    return LERP(front, back, at.y.fraction);
}

static inline texel blend(const texel *corners, const cell at)
{
    const texel bottom = blend_face(corners, at);
#if DIMS == 3
    return LERP(bottom, blend_face(corners + 4, at), at.z.fraction);
#else
    return bottom;
#endif
}

static inline texel linear_at(__global const texel *field, const uint4 size, const cell at)
{
    texel corners[CORNERS];
#pragma unroll
    for (int corner = 0; corner < CORNERS; corner++) {
        corners[corner] = read_corner(field, size, at, corner);
    }
    return blend(corners, at);
}
