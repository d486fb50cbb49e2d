// Orders trajectories by z, so that a field larger than the cache passes through it only once.
// Example defines: DIMS=3 CHANNELS=4 GROUP=128
//
// No point moves. A piece is 16 consecutive points, the least that memory still reads at full
// speed, and the order lists each piece's first point. Each group sorts the pieces of one segment,
// and the segments' lists are interleaved, a group's worth of points at a time. Word 0 says whether
// there is an order, and the list follows.

#include "job.cl"

#define MOST_PIECES 1024u // in a segment, as in linear.c

// From 0 to 1.
static inline float height_of(__global const point *points, const uint i, const uint count,
                              const uint boundary)
{
    const float z = points[min(i, count - 1)].z;
    return within_unit(boundary == HK_BOUNDARY_REPEAT ? z - floor(z) : z);
}

// Whether points mostly lie close to the next one and far from later ones, unlike scattered points
// or a scan. Every subgroup looks at the same ones.
static inline bool gains_from_order(const subgroup sg, __global const point *points,
                                    const uint count, const uint boundary)
{
    const uint i = count / SUBGROUP_SIZE / 2 * 2 * subgroup_lane();
    const float here = height_of(points, i, count, boundary);
    const float next = height_of(points, i + 1, count, boundary);
    const float later = height_of(points, i + 8 * PIECE, count, boundary);
    const bool gains = fabs(next - here) < 1.0f / 64 && fabs(later - here) > 1.0f / 16;
    return popcount(subgroup_ballot(sg, gains)) > SUBGROUP_SIZE / 2;
}

// A segment has `pieces` pieces: a multiple of those in a group's worth of points.
__kernel GROUP_SIZE_IS(GROUP) void interp_order(__global const point *restrict points,
                                                const uint count, const uint boundary,
                                                const uint pieces, __global uint *restrict order)
{
    SUBGROUP_DECLARE(sg, GROUP);
    __local uint bins[GROUP];
    __local uint sums[GROUP / SUBGROUP_SIZE];
    const uint id = (uint)get_local_id(0);
    const uint segment = (uint)get_group_id(0);
    const bool gains = gains_from_order(sg, points, count, boundary);
    if (get_global_id(0) == 0) {
        order[0] = gains;
    }
    if (MAY_SKIP && !gains) {
        return;
    }

    bins[id] = 0;
    uint keys[MOST_PIECES / GROUP];
#pragma unroll
    for (uint k = 0; k < MOST_PIECES / GROUP; k++) {
        const uint middle =
            (segment * pieces + min(k * GROUP + id, pieces - 1)) * PIECE + PIECE / 2;
        keys[k] = min((uint)(height_of(points, middle, count, boundary) * GROUP), GROUP - 1u);
    }
    barrier(CLK_LOCAL_MEM_FENCE);
#pragma unroll
    for (uint k = 0; k < MOST_PIECES / GROUP; k++) {
        keys[k] += k * GROUP + id < pieces ? atomic_inc(bins + keys[k]) * GROUP : 0;
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    uint total;
    bins[id] = group_scan_before(sg, sums, bins[id], &total);
    barrier(CLK_LOCAL_MEM_FENCE);
    const uint run = GROUP / PIECE;
#pragma unroll
    for (uint k = 0; k < MOST_PIECES / GROUP; k++) {
        const uint rank = bins[keys[k] % GROUP] + keys[k] / GROUP;
        if (k * GROUP + id < pieces) {
            order[1 + (rank / run * (uint)get_num_groups(0) + segment) * run + rank % run] =
                (segment * pieces + k * GROUP + id) * PIECE;
        }
    }
}
