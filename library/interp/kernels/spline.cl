// The cubic B-spline of one channel, from prefilter.cl's coefficients. With CHANNELS=4 a value is
// the force and the potential.
// Example defines: DIMS=3 CHANNELS=4 GROUP=128
//
// BOUNDARY, if defined, stands for the argument, which saves instructions.
//
// A quad is four coefficients along the last axis, so a point in 3D reads 4 x 4 of them.

#include "lanes.cl"

#define POLE (-0.26794919243f)
// Cells beyond an edge, after which the spline has settled to float's precision.
#define TAIL 20.0f

// Where a coordinate lies along one axis.
typedef struct {
    uint first;     // of its four coefficients, counted from the start of the margin
    float fraction; // negative in a mirror image, where slopes change sign
    int beyond;     // cells from there to the point: negative before the grid, positive after it
} knot;

// The four weights, and their derivatives.
typedef struct {
    float4 value;
    float4 slope;
} taps;

static inline uint margin_of(const uint boundary)
{
    return boundary == HK_BOUNDARY_BORDER ? 3 : 2;
}

static inline knot knot_along(const float coordinate, const uint size, const hk_boundary boundary)
{
    if (boundary == HK_BOUNDARY_REPEAT) {
        const span at = split_repeating(coordinate, size);
        const knot found = {at.low + margin_of(boundary) - 1, fabs(at.fraction), 0};
        return found;
    }
    const bool mirror = boundary == HK_BOUNDARY_MIRROR;
    const float u = mirror ? hk_interp_reduce(coordinate, HK_BOUNDARY_MIRROR, 0) : coordinate;
    const span at = split_quickly(mirror ? fabs(u) : u, (float)size, true, -TAIL, TAIL);
    const int wanted = at.index - 1 + (int)margin_of(boundary);
    const int first = clamp(wanted, 0, (int)(size + 2 * margin_of(boundary)) - 4);
    const knot found = {(uint)first, copysign(at.fraction, mirror ? u : 1.0f), wanted - first};
    return found;
}

// Weight number `tap`, and its derivative. Two are mirror images of the other two.
static inline float2 tap_at(const uint tap, const float fraction)
{
    const bool reversed = tap % 2 == 0;
    const bool outer = tap == 0 || tap == 3;
    const float r = reversed ? 1 - fabs(fraction) : fabs(fraction);
    const float value = outer ? r * r * r * (1.0f / 6) : 2.0f / 3 - r * r * (1 - 0.5f * r);
    const float slope = outer ? 0.5f * r * r : r * (1.5f * r - 2);
    return make_float2(value, slope * copysign(1.0f, reversed ? -fraction : fraction));
}

static inline taps taps_at(const float fraction)
{
    const float2 a = tap_at(0, fraction);
    const float2 b = tap_at(1, fraction);
    const float2 c = tap_at(2, fraction);
    const float2 d = tap_at(3, fraction);
    const taps all = {make_float4(a.x, b.x, c.x, d.x), make_float4(a.y, b.y, c.y, d.y)};
    return all;
}

// Past the margin all samples are equal, so each cell repeats the one before it with its distance
// from that level times POLE. The level is 0 beyond a border, and else the outermost sample.
static inline taps taps_of(const knot at, const uint boundary)
{
    taps all = taps_at(at.fraction);
    if (at.beyond != 0) {
        float decay = 1;
        for (int cells = max(at.beyond, -at.beyond); cells > 0; cells--) {
            decay *= POLE;
        }
        const float4 outermost = at.beyond < 0 ? make_float4(0, 1.0f / 6, 2.0f / 3, 1.0f / 6)
                                               : make_float4(1.0f / 6, 2.0f / 3, 1.0f / 6, 0);
        all.value =
            all.value * decay + outermost * (boundary == HK_BOUNDARY_BORDER ? 0 : 1 - decay);
        all.slope = all.slope * decay;
    }
    return all;
}

static inline float inner(const float4 a, const float4 b)
{
    return a.x * b.x + a.y * b.y + a.z * b.z + a.w * b.w;
}

#if DIMS > 1
// What the coefficients at one x add to the three slopes and to the value.
static inline float4 slab(__global const float4 *quads, const uint4 rows, const float2 x,
                          const taps y, const taps z)
{
#if DIMS == 3
    const float4 a = quads[rows.x];
    const float4 b = quads[rows.y];
    const float4 c = quads[rows.z];
    const float4 d = quads[rows.w];
    const float4 level = a * y.value.x + b * y.value.y + c * y.value.z + d * y.value.w;
    const float4 tilt = a * y.slope.x + b * y.slope.y + c * y.slope.z + d * y.slope.w;
    const float value = inner(level, z.value);
    return make_float4(value * x.y, inner(tilt, z.value) * x.x, inner(level, z.slope) * x.x,
                       value * x.x);
#else
    const float value = inner(quads[0], y.value);
    return make_float4(value * x.y, inner(quads[0], y.slope) * x.x, 0, value * x.x);
#endif
}
#endif

// From the first of a point's four rows to each of them, starting `turns` rows before the first.
static inline uint4 rows_of(const uint pitch, const uint turns)
{
    return make_uint4((4 - turns) % 4 * pitch, (5 - turns) % 4 * pitch, (6 - turns) % 4 * pitch,
                      (7 - turns) % 4 * pitch);
}

// The weights of those rows.
static inline float4 turned(const float4 weights, const uint turns)
{
    const float4 w = turns & 1 ? make_float4(weights.w, weights.x, weights.y, weights.z) : weights;
    return turns & 2 ? make_float4(w.z, w.w, w.x, w.y) : w;
}

// The slopes along the axes, and the value.
static inline float4 spline_at(__global const float4 *quads, const uint4 rows, const taps x,
                               const taps y, const taps z)
{
#if DIMS > 1
    return slab(quads, rows, make_float2(x.value.x, x.slope.x), y, z) +
           slab(quads + 1, rows, make_float2(x.value.y, x.slope.y), y, z) +
           slab(quads + 2, rows, make_float2(x.value.z, x.slope.z), y, z) +
           slab(quads + 3, rows, make_float2(x.value.w, x.slope.w), y, z);
#else
    return make_float4(inner(quads[0], x.slope), 0, 0, inner(quads[0], x.value));
#endif
}

static inline float4 as_force(const float4 slopes, const float4 x, const float4 y, const float4 z)
{
    float4 force = x * slopes.x + y * slopes.y + z * slopes.z;
    force.w = slopes.w;
    return force;
}

// `plane` has the channel, the field's channels, the quads of each, and how many points ahead a
// prefetch is. `force_x` is the force that a slope of 1 along x gives.
__kernel GROUP_SIZE_AND_COUNT(GROUP, 1024 / GROUP) void interp_spline(
    __global const float4 *restrict all_quads, const uint4 size,
    __global const point *restrict points, const uint count, __global float *restrict values,
    const uint4 plane, const float4 force_x, const float4 force_y, const float4 force_z)
{
    // Lanes past the end take the last point again, since every lane must reach the votes.
    const uint i = (uint)get_global_id(0);
    const float4 position = in_space(read_point(points + min(i, count - 1)));
#ifdef BOUNDARY
    const hk_boundary boundary = (hk_boundary)BOUNDARY;
#else
    const hk_boundary boundary = (hk_boundary)size.w;
#endif
    const knot none = {0, 0, 0};
    const knot x = knot_along(position.x, size.x, boundary);
    const knot y = DIMS > 1 ? knot_along(position.y, size.y, boundary) : none;
    const knot z = DIMS > 2 ? knot_along(position.z, size.z, boundary) : none;
    const uint pitch = size.x + 2 * margin_of(boundary);
    const uint first = (z.first * (size.y + 2 * margin_of(boundary)) + y.first) * pitch + x.first;
    __global const float4 *quads = all_quads + (size_t)plane.x * plane.z;

#if DIMS > 1
    SUBGROUP_DECLARE(sg, GROUP);
    __local float4 requests[GROUP];
    const bool outside = subgroup_any(sg, (x.beyond | y.beyond | z.beyond) != 0);
    const bool alone = follows_a_row(sg, y.first, z.first) || outside;
#else
    const bool alone = true;
#endif
    if (alone && i < count) {
        if (DIMS == 3) {
            prefetch_points(points, i + plane.w, count);
        }
        // Lanes in neighbouring cells then read a row that they share in the same instruction.
        const uint turns = DIMS == 3 ? y.first % 4 : 0;
        const taps along_y = taps_of(y, boundary);
        const taps turned_y = {turned(along_y.value, turns), turned(along_y.slope, turns)};
        const float4 result = spline_at(quads + first, rows_of(pitch, turns), taps_of(x, boundary),
                                        turned_y, taps_of(z, boundary));
#if CHANNELS == 4
        write_texel((__global float4 *)values + i, as_force(result, force_x, force_y, force_z));
#else
        write_float(values + (size_t)i * plane.y + plane.x, result.w);
#endif
    }

#if DIMS > 1
    if (MAY_SKIP && alone) {
        return;
    }
    // A team reads four adjacent quads in one instruction, which is one or two cache lines.
    requests[get_local_id(0)] = make_float4(x.fraction, y.fraction, z.fraction, as_float(first));
    subgroup_sync(sg);
    const uint tap = subgroup_lane() % 4;
    float4 parts[4];
#pragma unroll
    for (uint turn = 0; turn < 4; turn++) {
        const float4 request = requests[owner_in_turn(turn)];
        parts[turn] =
            alone ? request
                  : as_force(slab(quads + as_uint(request.w) + tap, rows_of(pitch, 0),
                                  tap_at(tap, request.x), taps_at(request.y), taps_at(request.z)),
                             force_x, force_y, force_z);
    }
#if CHANNELS == 4
    UNROLL_SHUFFLES
    for (uint turn = 0; turn < 4; turn++) {
        write_team_sum(sg, parts[turn], (uint)get_group_id(0) * GROUP + owner_in_turn(turn),
                       alone ? 0 : count, values);
    }
#else
    const float sum = team_sum(sg, make_float4(parts[0].w, parts[1].w, parts[2].w, parts[3].w));
    const uint served = (uint)get_group_id(0) * GROUP + owner_in_turn(team_component());
    if (!alone && served < count) {
        write_float(values + (size_t)served * plane.y + plane.x, sum);
    }
#endif
#endif
}
