// What the library's sampling kernels share: a lean way to a point's cell, and how the lanes of a
// subgroup work together on their points.
// Example defines: DIMS=3 CHANNELS=4 GROUP=128
#ifndef INTERP_LANES_CL
#define INTERP_LANES_CL

#include "cell.cl"

// Where barriers stand in for shuffles, a subgroup that is done may not leave, nor skip a vote. And
// each copy of a loop's body with barriers costs seconds of compiling.
#ifdef HX_SUBGROUPS
#define MAY_SKIP true
#define UNROLL_SHUFFLES _Pragma("unroll")
#else
#define MAY_SKIP false
#define UNROLL_SHUFFLES _Pragma("nounroll")
#endif

// Adding this rounds a float to a whole number, whose low bits are then that integer.
#define ROUNDER 12582912.0f

static inline float within_unit(const float value)
{
#ifdef HX_PTX
    float limited;
    __asm__("cvt.sat.f32.f32 %0, %1;" : "=f"(limited) : "f"(value));
    return limited;
#else
    return clamp(value, 0.0f, 1.0f);
#endif
}

// As hk_interp_split, but nearly all in the multiply-add units: with one channel, conversions and
// comparisons would take longer than the memory does. The sample before a point is the integer
// nearest to u * size - 1, so on a sample the fraction may be 1. If `bounded`, the index stops at
// `least` and at size + `beyond`.
static inline span split_quickly(const float u, const float size, const bool bounded,
                                 const float least, const float beyond)
{
    const float nearest = fma(u, size, ROUNDER - 1);
    const float below =
        bounded ? fmin(fmax(nearest, ROUNDER + least), size + (ROUNDER + beyond)) : nearest;
    const span at = {as_int(below) - as_int(ROUNDER), 0, 0,
                     within_unit(fma(u, size, (ROUNDER - below) - 0.5f)), 1};
    return at;
}

// The sample before a coordinate that repeats, in `low`.
static inline span split_repeating(const float coordinate, const uint size)
{
    span at = split_quickly(hk_interp_reduce(coordinate, HK_BOUNDARY_REPEAT, 0), (float)size, false,
                            0, 0);
    at.low = min(min((uint)at.index, (uint)at.index + size), size - 1);
    return at;
}

// Starts the subgroup's share of later points on their way to the last-level cache, so that their
// own subgroup waits less. Where requests to that cache are the limit, it costs more than it saves.
static inline void prefetch_points(__global const point *points, const uint i, const uint count)
{
#ifdef HX_PTX
    if (i % (128 / sizeof(point)) == 0 && i < count) {
        __asm__ volatile("prefetch.global.L2 [%0];" : : "l"(points + i));
    }
#endif
}

// Whether the subgroup's two halves lie in or beside one row of cells. Each lane is then best
// left to read for itself, since they all read the same few cache lines.
static inline bool follows_a_row(const subgroup sg, const uint y, const uint z)
{
    const uint row = z * 0x10000 + y;
    const bool beside =
        ((row - subgroup_shuffle(sg, row, subgroup_lane() ^ 16) + 0x10001) & ~0x30003u) == 0;
    return popcount(subgroup_ballot(sg, beside)) >= SUBGROUP_SIZE * 3 / 8;
}

// Whether most points lie in or beside the cell of the next lane's, as along trajectories.
// False unless `asked`.
static inline bool follows_paths(const subgroup sg, const cell at, const bool asked)
{
    if (MAY_SKIP && !asked) {
        return false;
    }
    const uint place = (at.z.low * 0x400 + at.y.low) * 0x400 + at.x.low;
    const uint next = subgroup_shuffle(sg, place, subgroup_lane() + 1);
    const uint close = subgroup_ballot(sg, ((place - next + 0x100401) & ~0x300c03u) == 0);
    return asked && popcount(close) >= SUBGROUP_SIZE * 3 / 4;
}

// Four adjacent lanes are a team. In each of four turns, a subgroup's teams serve eight of its
// points; this is the local id of the work item that located the team's.
static inline uint owner_in_turn(const uint turn)
{
    return (uint)get_local_id(0) - subgroup_lane() + turn * 8 + subgroup_lane() / 4;
}

// The component of a float4 that team_sum gives this lane.
static inline uint team_component(void)
{
    return (subgroup_lane() & 1) * 2 + (subgroup_lane() >> 1 & 1);
}

// Half of the sum over two adjacent lanes: x and y in the even one, and z and w in the odd one.
static inline float2 pair_sum(const subgroup sg, const float4 part)
{
    const uint lane = subgroup_lane();
    const bool odd = lane & 1;
    const float first =
        (odd ? part.z : part.x) + subgroup_shuffle_f32(sg, odd ? part.x : part.z, lane ^ 1);
    const float second =
        (odd ? part.w : part.y) + subgroup_shuffle_f32(sg, odd ? part.y : part.w, lane ^ 1);
    return make_float2(first, second);
}

// Of the sum over the team. A lane passes on the half that it does not keep: three shuffles in all.
static inline float team_sum(const subgroup sg, const float4 part)
{
    const bool late = subgroup_lane() & 2;
    const float2 kept = pair_sum(sg, part);
    return (late ? kept.y : kept.x) +
           subgroup_shuffle_f32(sg, late ? kept.x : kept.y, subgroup_lane() ^ 2);
}

// Writes the sum of the team's parts as the float4 of point i.
static inline void write_team_sum(const subgroup sg, const float4 part, const uint i,
                                  const uint count, __global float *values)
{
    const float sum = team_sum(sg, part);
    if (i < count) {
        write_float(values + (size_t)i * 4 + team_component(), sum);
    }
}

#endif
