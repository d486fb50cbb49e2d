// Trilinear interpolation from a copy of the field in which each cache line holds a small brick.
// Example defines: DIMS=3 CHANNELS=4 GROUP=128
//
// Scattered points are limited by the requests that reach the last-level cache, one for each line
// that an instruction touches. So several lanes read a cell's corners in one instruction.
//
// Along each axis a tile holds `extent` samples, and the next starts `step` samples and `stride`
// texels later. Where the step is less than the extent, tiles overlap and no cell lies across two.

#include "plain.cl"

static inline uint sample_in_tile(const uint tile, const uint within, const uint step,
                                  const uint size, const uint boundary)
{
    const uint index = tile * step + within;
    return index < size ? index : sample_after(size - 1, size, boundary);
}

__kernel GROUP_SIZE_IS(GROUP) void interp_pack_tiles(__global const texel *restrict field,
                                                     const uint4 size,
                                                     __global texel *restrict tiles,
                                                     const uint count, const uint4 extent,
                                                     const uint4 step, const uint4 stride)
{
    if (get_global_id(0) >= count) {
        return;
    }
    const uint i = (uint)get_global_id(0);
    const uint within = i % stride.x;
    const uint x =
        sample_in_tile(i % stride.y / stride.x, within % extent.x, step.x, size.x, size.w);
    const uint y = sample_in_tile(i % stride.z / stride.y, within / extent.x % extent.y, step.y,
                                  size.y, size.w);
    const uint z =
        sample_in_tile(i / stride.z, within / extent.x / extent.y, step.z, size.z, size.w);
    tiles[i] = field[texel_index(size, x, y, z)];
}

// What an axis adds to the place of a cell's near corners, and the way from there to its far ones.
static inline uint2 offsets_along(const uint index, const uint extent, const uint step,
                                  const uint stride, const uint inverse, const uint inner)
{
    const uint tile = mul_hi(2 * index, inverse);
    const uint within = index - tile * step;
    return make_uint2(tile * stride + within * inner,
                      within + 1 < extent ? inner : stride - within * inner);
}

#if CHANNELS == 4

// Each lane of a team blends one edge of a cell along z, and weighs it. `bottom` has the places of
// the near corners, and `rise` is the way to the far ones. With a `count` of 0 it only keeps step.
static inline void serve_in_teams(const subgroup sg, LOCAL uint4 *places, LOCAL float4 *weights,
                                  LOCAL float2 *heights, __global const float4 *tiles,
                                  const cell at, const uint4 bottom, const uint rise,
                                  const uint count, __global float *values)
{
    const float back = at.y.fraction * share_of(at);
    const float front = (1 - at.y.fraction) * share_of(at);
    const float left = 1 - at.x.fraction;
    places[get_local_id(0)] = bottom;
    weights[get_local_id(0)] =
        make_float4(front * left, front * at.x.fraction, back * left, back * at.x.fraction);
    heights[get_local_id(0)] = make_float2(at.z.fraction, as_float(rise));
    subgroup_sync(sg);
    float4 parts[4];
#pragma unroll
    for (uint turn = 0; turn < 4; turn++) {
        const uint word = 4 * owner_in_turn(turn) + subgroup_lane() % 4;
        const uint place = ((LOCAL const uint *)places)[word];
        const float2 height = heights[owner_in_turn(turn)];
        parts[turn] = !MAY_SKIP && count == 0
                          ? make_float4(0, 0, 0, 0)
                          : LERP(tiles[place], tiles[place + as_uint(height.y)], height.x) *
                                ((LOCAL const float *)weights)[word];
    }
    write_team_sums(sg, parts, count, values);
}

#else

// In each of eight turns, eight lanes swap a point's places for their samples. The top four lie 16
// banks from the bottom four.
static inline float gather(const subgroup sg, LOCAL uint4 *places, __global const float *tiles,
                           const cell at, const uint4 bottom, const uint rise, const bool wanted)
{
    const uint id = (uint)get_local_id(0);
    const uint lane = subgroup_lane();
    places[id] = bottom;
    places[GROUP + 4 + id] =
        make_uint4(bottom.x + rise, bottom.y + rise, bottom.z + rise, bottom.w + rise);
    subgroup_sync(sg);
    LOCAL uint *word =
        (LOCAL uint *)(places + (lane & 4 ? GROUP + 4 : 0) + id - lane + lane / 8) + lane % 4;
    float fetched[8];
#pragma unroll
    for (uint turn = 0; turn < 8; turn++) {
        fetched[turn] = wanted ? tiles[word[16 * turn]] : 0;
    }
#pragma unroll
    for (uint turn = 0; turn < 8; turn++) {
        word[16 * turn] = as_uint(fetched[turn]);
    }
    subgroup_sync(sg);
    const uint4 low = places[id];
    const uint4 high = places[GROUP + 4 + id];
    const float corners[8] = {as_float(low.x),  as_float(low.y),  as_float(low.z),
                              as_float(low.w),  as_float(high.x), as_float(high.y),
                              as_float(high.z), as_float(high.w)};
    return blend(corners, at);
}

#endif

// `inverse` is 2^31 / step, rounded up.
SAMPLING(1280)
void interp_tiles(__global const texel *restrict field, const uint4 size,
                  __global const point *restrict points, const uint count,
                  __global texel *restrict values, __global const texel *restrict tiles,
                  const uint4 extent, const uint4 step, const uint4 stride, const uint4 inverse)
{
    SUBGROUP_DECLARE(sg, GROUP);
#if CHANNELS == 4
    __local uint4 places[GROUP];
    __local float4 weights[GROUP];
    __local float2 heights[GROUP];
#else
    __local uint4 places[2 * GROUP + 4];
#endif

    // Lanes past the end take the last point again, since every lane must reach the votes.
    const uint i = (uint)get_global_id(0);
    const cell at = find_cell(read_point(points + min(i, count - 1)), size);
    const bool row = follows_a_row(sg, at.y.low, at.z.low);
    const bool paths = follows_paths(sg, at, !row);
    const bool plain = row || (CHANNELS == 4 && paths);
    if (plain && i < count) {
        write_texel(values + i, plain_at(field, size, at));
    }
    if (MAY_SKIP && plain) {
        return;
    }

    const uint2 x = offsets_along(at.x.low, extent.x, step.x, stride.x, inverse.x, 1);
    const uint2 y = offsets_along(at.y.low, extent.y, step.y, stride.y, inverse.y, extent.x);
    const uint2 z =
        offsets_along(at.z.low, extent.z, step.z, stride.z, inverse.z, extent.x * extent.y);
    const uint first = x.x + y.x + z.x;
    const uint4 bottom = make_uint4(first, first + x.y, first + y.y, first + x.y + y.y);
#if CHANNELS == 4
    serve_in_teams(sg, places, weights, heights, tiles, at, bottom, z.y, plain ? 0 : count,
                   (__global float *)values);
#else
    if (paths && i < count) {
        const float corners[8] = {tiles[bottom.x],       tiles[bottom.y],
                                  tiles[bottom.z],       tiles[bottom.w],
                                  tiles[bottom.x + z.y], tiles[bottom.y + z.y],
                                  tiles[bottom.z + z.y], tiles[bottom.w + z.y]};
        write_float(values + i, blend(corners, at));
    }
    if (MAY_SKIP && paths) {
        return;
    }
    const float value = gather(sg, places, tiles, at, bottom, z.y, !row && !paths);
    if (!row && !paths && i < count) {
        write_float(values + i, value);
    }
#endif
}
