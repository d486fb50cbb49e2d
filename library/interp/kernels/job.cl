// The arguments of the packed layouts' kernels, and which points a work item takes.
// Example defines: DIMS=3 CHANNELS=4 GROUP=128
//
// With one channel a GPU has time for only some 150 instructions a point. So there the host fixes
// what it knows of the field: BOUNDARY, LAYOUT, PATHS and SWEEPS stand for arguments.
#ifndef INTERP_JOB_CL
#define INTERP_JOB_CL

#include "plain.cl"

// Consecutive points that a sweep keeps together.
#define PIECE 16u

// As in hk_interp_layout.
#define LAYOUT_TILES 3
#define LAYOUT_FACES 4
#define LAYOUT_CELLS 5

// Where trajectories are read.
#define PATHS_AS_SCATTERED 0
#define PATHS_FROM_SAMPLES 1
#define PATHS_FROM_BLOCKS 2

typedef struct {
    __global const texel *field;
    uint4 size;
    __global const point *points;
    uint count;
    __global texel *values;
    __global const texel *copy;
    uint4 blocks; // the texels in all of them, in a row and in a layer, and in w the layout
    __global const uint *order; // see sweep.cl
    LOCAL uint4 *posts;         // one for each work item
    LOCAL float *shares;        // and beside it under a border
    bool votes;                 // else all points are taken for scattered
    uint paths;
    uint ahead; // by how many points a prefetch is
    bool swept;
} job;

#define JOB_PARAMETERS                                                                             \
    __global const texel *restrict field, const uint4 size, __global const point *restrict points, \
        const uint count, __global texel *restrict values, __global const texel *restrict copy,    \
        const uint4 blocks, const uint4 plan, __global const uint *restrict order
#define JOB(posts, shares)                                                                         \
    job_of(field, size, points, count, values, copy, blocks, plan, order, posts, shares)

static inline job job_of(JOB_PARAMETERS, LOCAL uint4 *posts, LOCAL float *shares)
{
    const bool may_sweep = DIMS == 3 ? CHANNELS == 4 : false;
    job work = {field, size,  points, count,       values, copy,   blocks,
                order, posts, shares, plan.x != 0, plan.y, plan.z, may_sweep};
#ifdef LAYOUT
    work.size.w = BOUNDARY;
    work.blocks.w = LAYOUT;
    work.paths = PATHS;
    work.swept = SWEEPS;
#endif
    work.swept = work.swept && order && order[0];
    return work;
}

// The point that a work item of this group takes, unless there is a sweep.
static inline uint point_of(const uint local_id)
{
    return (uint)get_group_id(0) * GROUP + local_id;
}

// Lanes past the end take the last point again, since every lane must reach the votes.
static inline cell cell_of(const job work, const uint i)
{
    return find_cell(read_point(work.points + min(i, work.count - 1)), work.size);
}

// Hands a cell to the other lanes.
static inline void post(const subgroup sg, const job work, const cell at, const uint4 posted)
{
    work.posts[get_local_id(0)] = posted;
    if (work.size.w == HK_BOUNDARY_BORDER) {
        work.shares[get_local_id(0)] = share_of(at);
    }
    subgroup_sync(sg);
}

static inline float posted_share(const job work, const uint owner)
{
    return work.size.w == HK_BOUNDARY_BORDER ? work.shares[owner] : 1.0f;
}

#endif
