// Right: the shipped device functions.
#include "library/include/harness/interp.h"

// Each form costs a compilation, so these stand for the rest.
#define SUPPORTS "dims=1,2,3 channels=4 boundary=repeat,border or channels=1 boundary=clamp"

kernel void interp(global const TEXEL *field, global const POINT *points, global TEXEL *values,
                   uint n, uint nx, uint ny, uint nz)
{
    const hk_boundary boundary = REPEAT      ? HK_BOUNDARY_REPEAT
                                 : HX_BORDER ? HK_BOUNDARY_BORDER
                                             : HK_BOUNDARY_CLAMP;
    const size_t i = get_global_id(0);
    if (i < n) {
        const POINT at = points[i];
#if DIMS == 3 && CHANNELS == 4
        values[i] = hk_interp_3d_float4(field, nx, ny, nz, boundary, at.x, at.y, at.z);
#elif DIMS == 3
        values[i] = hk_interp_3d(field, nx, ny, nz, boundary, at.x, at.y, at.z);
#elif DIMS == 1
        values[i] = hk_interp_1d_float4(field, nx, boundary, at);
#elif CHANNELS == 4
        values[i] = hk_interp_2d_float4(field, nx, ny, boundary, at.x, at.y);
#else
        values[i] = hk_interp_2d(field, nx, ny, boundary, at.x, at.y);
#endif
    }
}
