// What the interpolation kernels share: reading a point, finding its cell and blending corners.
// DIMS is 1, 2 or 3, and CHANNELS is 1 or 4. A kernel's `size` has the sides, and in w the
// boundary. Example defines: DIMS=3 CHANNELS=4

#include "library/include/harness/interp.h"

#define CORNERS (1 << DIMS)

#if CHANNELS == 4
typedef float4 texel;
#else
typedef float texel;
#endif

#if DIMS == 3
typedef float4 point;
#elif DIMS == 2
typedef float2 point;
#else
typedef float point;
#endif

// With 0 along the axes that it lacks.
static inline float4 in_space(const point position)
{
#if DIMS == 3
    return position;
#elif DIMS == 2
    return make_float4(position.x, position.y, 0, 0);
#else
    return make_float4(position, 0, 0, 0);
#endif
}

// Points and values pass once, so they are marked to leave the caches first.
static inline point read_point(__global const point *address)
{
#if defined(HX_PTX) && DIMS == 3
    float x, y, z, w;
    __asm__("ld.global.cs.v4.f32 {%0, %1, %2, %3}, [%4];"
            : "=f"(x), "=f"(y), "=f"(z), "=f"(w)
            : "l"(address));
    return make_float4(x, y, z, w);
#elif defined(HX_PTX) && DIMS == 1
    float x;
    __asm__("ld.global.cs.f32 %0, [%1];" : "=f"(x) : "l"(address));
    return x;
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

static inline void write_float2(__global float2 *address, const float2 value)
{
#ifdef HX_PTX
    __asm__ volatile("st.global.cs.v2.f32 [%0], {%1, %2};"
                     :
                     : "l"(address), "f"(value.x), "f"(value.y));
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

static inline cell locate_under(const float4 position, const uint4 size, const hk_boundary boundary)
{
    const span none = {0, 0, 0, 0, 1};
    cell at = {hk_interp_locate(position.x, size.x, boundary), none, none};
#if DIMS > 1
    at.y = hk_interp_locate(position.y, size.y, boundary);
#endif
#if DIMS > 2
    at.z = hk_interp_locate(position.z, size.z, boundary);
#endif
    return at;
}

// One branch, which all work items take alike, leaves the usual boundaries no other cost.
static inline cell locate_in_space(const float4 position, const uint4 size)
{
    if (size.w == HK_BOUNDARY_REPEAT) {
        return locate_under(position, size, HK_BOUNDARY_REPEAT);
    }
    if (size.w == HK_BOUNDARY_CLAMP) {
        return locate_under(position, size, HK_BOUNDARY_CLAMP);
    }
    return locate_under(position, size, (hk_boundary)size.w);
}

static inline cell locate(const point position, const uint4 size)
{
    return locate_in_space(in_space(position), size);
}

static inline float share_of(const cell at)
{
    return at.x.share * at.y.share * at.z.share;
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
#if DIMS > 1
    const texel back = LERP(corners[2], corners[3], at.x.fraction);
    return LERP(front, back, at.y.fraction);
#else
    return front;
#endif
}

static inline texel blend(const texel *corners, const cell at)
{
    const texel bottom = blend_face(corners, at);
#if DIMS == 3
    return LERP(bottom, blend_face(corners + 4, at), at.z.fraction) * share_of(at);
#else
    return bottom * share_of(at);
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
