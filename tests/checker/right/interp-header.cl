// Right: the shipped device functions.
#include "library/include/harness/interp.h"

kernel void interp(global const TEXEL *field, global const POINT *points, global TEXEL *values,
                   uint n, uint nx, uint ny, uint nz)
{
    const hk_boundary boundary = REPEAT ? HK_BOUNDARY_REPEAT : HK_BOUNDARY_CLAMP;
    const size_t i = get_global_id(0);
    if (i < n) {
        const POINT at = points[i];
#if DIMS == 3 && CHANNELS == 4
        values[i] = hk_interp_3d_float4(field, nx, ny, nz, boundary, at.x, at.y, at.z);
#elif DIMS == 3
        values[i] = hk_interp_3d(field, nx, ny, nz, boundary, at.x, at.y, at.z);
#elif CHANNELS == 4
        values[i] = hk_interp_2d_float4(field, nx, ny, boundary, at.x, at.y);
#else
        values[i] = hk_interp_2d(field, nx, ny, boundary, at.x, at.y);
#endif
    }
}
