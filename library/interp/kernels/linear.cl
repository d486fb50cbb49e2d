// Linear interpolation in each layout, or in LAYOUT alone.
// Example defines: DIMS=3 CHANNELS=4 GROUP=128

#include "job.cl"

#if !defined(LAYOUT) || LAYOUT >= LAYOUT_FACES
#include "faces.cl"
#endif
#if DIMS == 3 && (!defined(LAYOUT) || LAYOUT < LAYOUT_FACES)
#include "tiles.cl"
#endif
#if DIMS == 3 && CHANNELS == 4 && (!defined(LAYOUT) || SWEEPS)
#include "sweep.cl"
#endif

#ifndef LAYOUT
SAMPLING(CHANNELS == 4 ? 1280 : 2048)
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
