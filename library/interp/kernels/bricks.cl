// Copies of a 3D field in which each cache line holds a small block of samples: where a cell's
// corners lie in them, and the kernel that makes them.
// Example defines: DIMS=3 CHANNELS=4 GROUP=128
//
// A block is 4 x 4 x 2 samples of one channel, or 2 x 2 x 2 of four. Bricks do not overlap, and
// with one channel each 32 bytes of them are a cube. Tiles overlap by one sample: along x and y
// with one channel, and along x with four.
//
// Blocks cover one more sample along each axis than the field has.
#ifndef INTERP_BRICKS_CL
#define INTERP_BRICKS_CL

#include "job.cl"

#define BLOCK_TEXELS (32u / CHANNELS)

// From an even sample to the next along each axis, in bricks and in tiles of four channels,
#define BLOCK_STEPS make_uint4(1, 2, 4, 0)

// and with four channels from an odd one.
static inline uint4 jumps_in_blocks(const uint4 blocks)
{
    return make_uint4(7, blocks.y - 2, blocks.z - 4, 0);
}

static inline places places_of_layer(const uint first, const uint x, const uint y, const uint z,
                                     const uint4 blocks)
{
    const places in = {first + 4 * z + z / 2 * (blocks.z - 8), (int)x, (int)y,
                       (int)(z % 2 ? blocks.z - 4 : 4)};
    return in;
}

static inline places places_in_bricks(const cell at, const uint4 blocks)
{
    const uint x = at.x.low, y = at.y.low;
#if CHANNELS == 4
    return places_of_layer(x + x / 2 * 6 + 2 * y + y / 2 * (blocks.y - 4), x % 2 ? 7 : 1,
                           y % 2 ? blocks.y - 2 : 2, at.z.low, blocks);
#else
    return places_of_layer(
        x + x / 2 * 6 + x / 4 * 16 + 2 * y + y / 2 * 12 + y / 4 * (blocks.y - 32),
        x % 2 ? (x & 2 ? 23 : 7) : 1, y % 2 ? (y & 2 ? blocks.y - 18 : 14) : 2, at.z.low, blocks);
#endif
}

static inline places places_in_tiles(cell at, const uint4 blocks)
{
#if CHANNELS == 4
    at.x.low *= 2;
    return places_in_bricks(at, blocks);
#else
    const uint x = at.x.low, y = at.y.low;
    const uint third = 0x55555556u;
    return places_of_layer(x + mul_hi(x, third) * 29 + 8 * y + mul_hi(y, third) * (blocks.y - 24),
                           1, 8, at.z.low, blocks);
#endif
}

// One work item for each of the copy's `count` texels.
__kernel GROUP_SIZE_IS(GROUP) void interp_pack_blocks(__global const texel *restrict field,
                                                      const uint4 size,
                                                      __global texel *restrict copy,
                                                      const uint count, const uint4 blocks)
{
    if (get_global_id(0) >= count) {
        return;
    }
    const uint i = (uint)get_global_id(0);
    const bool tiles = blocks.w == LAYOUT_TILES;
    const uint column = i % blocks.y / BLOCK_TEXELS;
    const uint row = i % blocks.z / blocks.y;
#if CHANNELS == 4
    const uint x = (tiles ? column : 2 * column) + (i & 1);
    const uint y = 2 * row + (i >> 1 & 1);
#else
    const uint x = tiles ? 3 * column + (i & 3) : 4 * column + (i & 1) + (i >> 2 & 2);
    const uint y = tiles ? 3 * row + (i >> 3 & 3) : 4 * row + (i >> 1 & 1) + (i >> 3 & 2);
#endif
    const uint z = i / blocks.z * 2 + (i >> 2 & 1);
    copy[i] =
        field[texel_index(size, padded_sample(x, size.x, size.w), padded_sample(y, size.y, size.w),
                          padded_sample(z, size.z, size.w))];
}

#endif
