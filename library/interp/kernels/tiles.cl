// Trilinear interpolation from bricks or tiles.
// Example defines: DIMS=3 CHANNELS=4 GROUP=128
//
// Scattered points are limited by the requests that reach the last-level cache, one for each line
// that an instruction touches. So eight lanes read a cell's corners in one instruction.

#include "coherent.cl"

#if CHANNELS == 4

// The corner of a posted cell that this lane's number selects, times its weight.
static inline float4 weighted_corner(const job work, const uint owner)
{
    const uint lane = subgroup_lane();
    const uint4 posted = work.posts[owner];
    const uint4 ways = posted_ways(posted, BLOCK_STEPS, jumps_in_blocks(work.blocks));
    return work.copy[posted.w + (lane & 1) * ways.x + (lane >> 1 & 1) * ways.y +
                     (lane >> 2 & 1) * ways.z] *
           (posted_weight(posted.x, lane & 1) * posted_weight(posted.y, lane & 2) *
            posted_weight(posted.z, lane & 4) * posted_share(work, owner));
}

// Two teams read the cell of one and then of the other, and swap the halves that are not theirs.
// Unless `wanted`, they only keep step.
static inline void serve_from_blocks(const subgroup sg, const job work, const cell at,
                                     const places in, const bool wanted)
{
    post(sg, work, at, post_of(at, in, BLOCK_STEPS));
    const bool second = subgroup_lane() & 4;
    const uint partner = subgroup_lane() ^ 4;
    UNROLL_SHUFFLES
    for (uint turn = 0; turn < 4; turn++) {
        const uint owner = owner_in_turn(turn);
        const float4 even = weighted_corner(work, owner & ~1u);
        const float4 odd = weighted_corner(work, owner | 1);
        const float4 given = second ? even : odd;
        const float4 taken = make_float4(
            subgroup_shuffle_f32(sg, given.x, partner), subgroup_shuffle_f32(sg, given.y, partner),
            subgroup_shuffle_f32(sg, given.z, partner), subgroup_shuffle_f32(sg, given.w, partner));
        write_team_sum(sg, (second ? odd : even) + taken, point_of(owner), wanted ? work.count : 0,
                       (__global float *)work.values);
    }
}

#else

// In each of eight turns, eight lanes swap a point's places for their samples. The top four lie 16
// banks from the bottom four.
static inline void serve_from_blocks(const subgroup sg, const job work, const cell at,
                                     const places in, const bool wanted)
{
    LOCAL uint4 *posts = work.posts;
    const uint id = (uint)get_local_id(0);
    const uint lane = subgroup_lane();
    const uint top = in.first + in.z;
    posts[id] = make_uint4(in.first, in.first + in.x, in.first + in.y, in.first + in.x + in.y);
    posts[GROUP + 4 + id] = make_uint4(top, top + in.x, top + in.y, top + in.x + in.y);
    subgroup_sync(sg);
    LOCAL uint *word =
        (LOCAL uint *)(posts + (lane & 4 ? GROUP + 4 : 0) + id - lane + lane / 8) + lane % 4;
    float fetched[8];
#pragma unroll
    for (uint turn = 0; turn < 8; turn++) {
        fetched[turn] = work.copy[word[16 * turn]];
    }
#pragma unroll
    for (uint turn = 0; turn < 8; turn++) {
        word[16 * turn] = as_uint(fetched[turn]);
    }
    subgroup_sync(sg);
    const uint4 low = posts[id];
    const uint4 high = posts[GROUP + 4 + id];
    const float corners[8] = {as_float(low.x),  as_float(low.y),  as_float(low.z),
                              as_float(low.w),  as_float(high.x), as_float(high.y),
                              as_float(high.z), as_float(high.w)};
    if (wanted && point_of(id) < work.count) {
        write_float(work.values + point_of(id), blend(corners, at));
    }
}

#endif

SAMPLING(2048)
void interp_tiles(JOB_PARAMETERS)
{
    SUBGROUP_DECLARE(sg, GROUP);
#if CHANNELS == 4
    __local uint4 posts[GROUP];
    __local float shares[GROUP];
    const job work = JOB(posts, shares);
#else
    __local uint4 posts[2 * GROUP + 4];
    const job work = JOB(posts, 0);
#endif
    cell at;
    const bool served = serve_coherent(sg, work, &at);
    if (!MAY_SKIP || !served) {
        serve_from_blocks(sg, work, at,
                          work.blocks.w == LAYOUT_TILES ? places_in_tiles(at, work.blocks)
                                                        : places_in_bricks(at, work.blocks),
                          !served);
    }
}
