// Linear interpolation through the texture unit, with its filter and without.
// Example defines: DIMS=3 CHANNELS=4 GROUP=128

#include "library/interp/kernels/cell.cl"

#if DIMS == 3
#define FIELD_TEXTURE TEXTURE3D
#else
#define FIELD_TEXTURE TEXTURE2D
#endif

// A line is a plane of one row.
static inline texel read_texture(FIELD_TEXTURE(field), const float4 at)
{
#if DIMS == 3 && CHANNELS == 4
    return texture3d_read4(field, at.x, at.y, at.z);
#elif DIMS == 3
    return texture3d_read1(field, at.x, at.y, at.z);
#elif CHANNELS == 4
    return texture2d_read4(field, at.x, DIMS == 2 ? at.y : 0.5f);
#else
    return texture2d_read1(field, at.x, DIMS == 2 ? at.y : 0.5f);
#endif
}

static inline float4 centre_of(const uint4 index)
{
    return make_float4((float)index.x + 0.5f, (float)index.y + 0.5f, (float)index.z + 0.5f, 0);
}

// The texture has normalised coordinates, the linear filter and the field's boundary.
__kernel GROUP_SIZE_IS(GROUP) void interp_hardware(FIELD_TEXTURE(field), const uint4 size,
                                                   __global const point *restrict points,
                                                   const uint count,
                                                   __global texel *restrict values)
{
    const uint i = (uint)get_global_id(0);
    if (i < count) {
        write_texel(values + i,
                    read_texture(TEXTURE_ARGUMENT(field), in_space(read_point(points + i))));
    }
}

// The texture has unnormalised coordinates and no filter.
__kernel GROUP_SIZE_IS(GROUP) void interp_nearest8(FIELD_TEXTURE(field), const uint4 size,
                                                   __global const point *restrict points,
                                                   const uint count,
                                                   __global texel *restrict values)
{
    const uint i = (uint)get_global_id(0);
    if (i >= count) {
        return;
    }
    const cell at = locate(read_point(points + i), size);
    texel corners[CORNERS];
#pragma unroll
    for (int corner = 0; corner < CORNERS; corner++) {
        corners[corner] = read_texture(TEXTURE_ARGUMENT(field), centre_of(corner_of(at, corner)));
    }
    write_texel(values + i, blend(corners, at));
}
