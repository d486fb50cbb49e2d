// How each packed layout's kernel starts: it finds its cell, and serves the subgroups whose points
// lie along a row or along trajectories. Those share most of their samples, so they are best read
// from a form that repeats few of them.
// Example defines: DIMS=3 CHANNELS=4 GROUP=128
#ifndef INTERP_COHERENT_CL
#define INTERP_COHERENT_CL

#include "job.cl"
#if DIMS == 3
#include "bricks.cl"
#endif

#if DIMS == 3 && CHANNELS == 4

// The first-level cache limits the lanes that share a cell, so a post is one uint4: the fractions,
// and the first corner. The sign of a fraction says that the way along its axis is a jump.
static inline uint4 post_of(const cell at, const places in, const uint4 steps)
{
    return make_uint4(as_uint(fabs(at.x.fraction)) | (uint)(in.x != (int)steps.x) << 31,
                      as_uint(fabs(at.y.fraction)) | (uint)(in.y != (int)steps.y) << 31,
                      as_uint(fabs(at.z.fraction)) | (uint)(in.z != (int)steps.z) << 31, in.first);
}

static inline uint4 posted_ways(const uint4 posted, const uint4 steps, const uint4 jumps)
{
    return make_uint4(as_int(posted.x) < 0 ? jumps.x : steps.x,
                      as_int(posted.y) < 0 ? jumps.y : steps.y,
                      as_int(posted.z) < 0 ? jumps.z : steps.z, 0);
}

static inline float posted_weight(const uint fraction, const bool far)
{
    return far ? fabs(as_float(fraction)) : 1 - fabs(as_float(fraction));
}

// Two lanes take the two sides of a cell, which mostly lie side by side, and then write half of its
// value each. `pieces` has the first point of each half of the subgroup. Unless `wanted`, the lanes
// only keep step.
static inline void serve_paths(const subgroup sg, const job work, const cell at, const uint2 pieces,
                               const bool wanted)
{
    const bool bricks = work.paths == PATHS_FROM_BLOCKS;
    __global const float4 *texels = bricks ? work.copy : work.field;
    const uint4 steps = bricks ? BLOCK_STEPS : steps_in_samples(work.size);
    const uint4 jumps = bricks ? jumps_in_blocks(work.blocks) : jumps_in_samples(work.size);
    uint4 own = post_of(
        at, bricks ? places_in_bricks(at, work.blocks) : places_in_samples(at, work.size), steps);
    // The samples' even rows are read first, as in plain_at. Their index has two bits to spare.
    own.w |= bricks ? 0 : at.y.low << 31 | (at.z.low & 1) << 30;
    post(sg, work, at, own);

    const uint lane = subgroup_lane();
    const bool far = lane % 2;
    float4 sides[2];
#pragma unroll
    for (uint turn = 0; turn < 2; turn++) {
        const uint owner = (uint)get_local_id(0) - lane + turn * PIECE + lane / 2;
        const uint4 posted = work.posts[owner];
        const uint4 ways = posted_ways(posted, steps, jumps);
        const bool odd_y = !bricks && posted.w >> 31;
        const bool odd_z = !bricks && posted.w >> 30 & 1;
        const uint near = (bricks ? posted.w : posted.w % (1u << 30)) + (far ? ways.x : 0);
        const uint front = near + (odd_y ? ways.y : 0), back = near + (odd_y ? 0 : ways.y);
        const uint low = odd_z ? ways.z : 0, high = odd_z ? 0 : ways.z;
        const float y = posted_weight(posted.y, !odd_y);
        const float4 bottom = LERP(texels[front + low], texels[back + low], y);
        const float4 top = LERP(texels[front + high], texels[back + high], y);
        sides[turn] = LERP(bottom, top, posted_weight(posted.z, !odd_z)) *
                      (posted_weight(posted.x, far) * posted_share(work, owner));
    }
    UNROLL_SHUFFLES
    for (uint turn = 0; turn < 2; turn++) {
        const uint first = turn ? pieces.y : pieces.x;
        const float2 half_value = pair_sum(sg, sides[turn]);
        if (wanted && first + lane / 2 < work.count) {
            write_float2((__global float2 *)work.values + (2 * first + lane), half_value);
        }
    }
}

#else

#if DIMS == 3
static inline float along_row(const float4 row, const uint first, const float fraction)
{
    const float near = first == 0 ? row.x : first == 1 ? row.y : row.z;
    const float far = first == 0 ? row.y : first == 1 ? row.z : row.w;
    return LERP(near, far, fraction);
}

// The first-level cache limits this, so it reads whole rows of a tile.
static inline float tiles_at(__global const float4 *rows, const cell at, const uint4 blocks)
{
    const places in = places_in_tiles(at, blocks);
    __global const float4 *low = rows + in.first / 4;
    __global const float4 *high = low + (uint)in.z / 4;
    const uint x = in.first % 4;
    const float edges[4] = {
        along_row(low[0], x, at.x.fraction), along_row(low[2], x, at.x.fraction),
        along_row(high[0], x, at.x.fraction), along_row(high[2], x, at.x.fraction)};
    const float bottom = LERP(edges[0], edges[1], at.y.fraction);
    return LERP(bottom, LERP(edges[2], edges[3], at.y.fraction), at.z.fraction) * share_of(at);
}
#endif

static inline void serve_paths(const subgroup sg, const job work, const cell at, const uint2 pieces,
                               const bool wanted)
{
    if (!wanted) {
        return;
    }
#if DIMS == 3
    const texel value = work.blocks.w == LAYOUT_TILES
                            ? tiles_at((__global const float4 *)work.copy, at, work.blocks)
                            : blend_places(work.copy, places_in_bricks(at, work.blocks), at);
#else
    const texel value = plain_at(work.field, work.size, at);
#endif
    const uint i = point_of((uint)get_local_id(0));
    if (i < work.count) {
        write_texel(work.values + i, value);
    }
}

#endif

// Returns whether the subgroup's points are served. If not, `at` is the cell of this lane's.
static inline bool serve_coherent(const subgroup sg, const job work, cell *at)
{
    const uint i = point_of((uint)get_local_id(0));
    const uint first = i - subgroup_lane();
    uint2 pieces = make_uint2(first, first + PIECE);
    // A sweep holds no votes: its order varies from run to run, and the values must not.
    if (work.swept) {
        pieces = make_uint2(work.order[1 + first / PIECE], work.order[2 + first / PIECE]);
        *at = cell_of(work, (subgroup_lane() < PIECE ? pieces.x : pieces.y) + i % PIECE);
        if (MAY_SKIP) {
            serve_paths(sg, work, *at, pieces, true);
            return true;
        }
    } else {
        *at = cell_of(work, i);
    }

    const bool votes = work.votes && !work.swept;
    const bool row = follows_a_row(sg, at->y.low, at->z.low) && votes;
    if (row) {
        prefetch_points(work.points, i + work.ahead, work.count);
        const texel value = plain_at(work.field, work.size, *at);
        if (i < work.count) {
            write_texel(work.values + i, value);
        }
        if (MAY_SKIP) {
            return true;
        }
    }
    const bool asked = !row && votes && work.paths != PATHS_AS_SCATTERED;
    const bool paths = follows_paths(sg, *at, asked) || work.swept;
    if (paths || !MAY_SKIP) {
        serve_paths(sg, work, *at, pieces, paths);
    }
    return row || paths;
}

#endif
