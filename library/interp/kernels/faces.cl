// Linear interpolation from a copy of the field in which a cell's corners lie side by side.
// Example defines: DIMS=3 CHANNELS=4 GROUP=128
//
// A face is the four corners of a cell in x and y: one float4 for each channel. In 3D the faces of
// a column follow each other along z, with one more after the last, so a cell is two adjacent
// faces. The copy is four times the field, and a point reads no byte that it does not use.
//
// In the layout `cells`, each cell has two faces of its own, which no cache line divides. They
// follow the bricks.

#include "coherent.cl"

static inline uint face_index(const uint4 size, const bool cells, const cell at)
{
    return cells ? 2 * texel_index(size, at.x.low, at.y.low, at.z.low)
                 : (at.y.low * size.x + at.x.low) * (DIMS == 3 ? size.z + 1 : 1) + at.z.low;
}

// One work item for each channel of each of `count` faces.
__kernel GROUP_SIZE_IS(GROUP) void interp_pack_faces(__global const float *restrict field,
                                                     const uint4 size,
                                                     __global texel *restrict copy,
                                                     const uint count, const uint4 blocks)
{
    const size_t item = get_global_id(0);
    if (item / CHANNELS >= count) {
        return;
    }
    const uint channel = (uint)(item % CHANNELS);
    const uint face = (uint)(item / CHANNELS);
    const uint height = blocks.w == LAYOUT_CELLS ? 2 : DIMS == 3 ? size.z + 1 : 1;
    const uint x = face / height % size.x;
    const uint y = face / height / size.x % size.y;
    const uint z = padded_sample(face / height / size.x / size.y + face % height, size.z, size.w);
    float corners[4];
#pragma unroll
    for (int corner = 0; corner < 4; corner++) {
        const size_t index = texel_index(size, corner & 1 ? sample_after(x, size.x, size.w) : x,
                                         corner & 2 ? sample_after(y, size.y, size.w) : y, z);
        corners[corner] = field[index * CHANNELS + channel];
    }
    ((__global float4 *)(copy + blocks.x))[item] =
        make_float4(corners[0], corners[1], corners[2], corners[3]);
}

static inline float face_value(const float4 corners, const float x, const float y)
{
    const float front = LERP(corners.x, corners.y, x);
    const float back = LERP(corners.z, corners.w, x);
    return LERP(front, back, y);
}

// Of one channel.
static inline float cell_value(__global const float4 *face, const float4 fractions)
{
    const float bottom = face_value(face[0], fractions.x, fractions.y);
#if DIMS == 3
    return LERP(bottom, face_value(face[CHANNELS], fractions.x, fractions.y), fractions.z);
#else
    return bottom;
#endif
}

// Two lanes read both faces of one's cell in one instruction, and then of the other's.
static inline float value_in_pairs(const subgroup sg, __global const float4 *faces, const uint face,
                                   const float4 fractions)
{
    const uint top = subgroup_lane() % 2;
    const uint partner = subgroup_lane() ^ 1;
    const uint other = subgroup_shuffle(sg, face, partner);
    const float4 first = faces[(top ? other : face) + top];
    const float4 second = faces[(top ? face : other) + top];
    const float x = subgroup_shuffle_f32(sg, fractions.x, partner);
    const float y = subgroup_shuffle_f32(sg, fractions.y, partner);
    const float of_first = face_value(first, top ? x : fractions.x, top ? y : fractions.y);
    const float of_second = face_value(second, top ? fractions.x : x, top ? fractions.y : y);
    const float given = subgroup_shuffle_f32(sg, top ? of_first : of_second, partner);
    const float bottom = top ? given : of_first;
    return LERP(bottom, top ? of_second : given, fractions.z);
}

// Unless `wanted`, the lanes only keep step.
static inline void serve_from_faces(const subgroup sg, const job work, const cell at,
                                    const bool wanted)
{
    const bool solid = DIMS == 3;
    const bool cells = solid && work.blocks.w == LAYOUT_CELLS;
    __global const float4 *faces =
        (__global const float4 *)(work.copy + (cells ? work.blocks.x : 0));
    const uint face = face_index(work.size, cells, at);
    const float4 fractions = make_float4(at.x.fraction, at.y.fraction, at.z.fraction, 0);
#if CHANNELS == 4
    // A lane takes one channel of a point, so a team reads a face as one piece, needs no reduction,
    // and writes adjacent floats.
    post(sg, work, at,
         make_uint4(as_uint(fractions.x), as_uint(fractions.y), as_uint(fractions.z), face));
    const uint channel = subgroup_lane() % 4;
    float results[4];
#pragma unroll
    for (uint turn = 0; turn < 4; turn++) {
        const uint4 posted = work.posts[owner_in_turn(turn)];
        results[turn] =
            cell_value(faces + channel + (size_t)posted.w * CHANNELS,
                       make_float4(as_float(posted.x), as_float(posted.y), as_float(posted.z), 0));
    }
    const uint first = point_of(owner_in_turn(0));
    __global float *values = (__global float *)(work.values + first) + channel;
#pragma unroll
    for (uint turn = 0; turn < 4; turn++) {
        if (wanted && first + 8 * turn < work.count) {
            write_float(values + 32 * turn,
                        results[turn] * posted_share(work, owner_in_turn(turn)));
        }
    }
#else
    // Two faces may lie in two halves of a cache line, which one lane would ask for apart.
    const float by_pair =
        solid && !(MAY_SKIP && cells) ? value_in_pairs(sg, faces, face, fractions) : 0;
    const float value = solid && !cells ? by_pair : cell_value(faces + face, fractions);
    const uint i = point_of((uint)get_local_id(0));
    if (wanted && i < work.count) {
        write_float(work.values + i, value * share_of(at));
    }
#endif
}

SAMPLING(2048)
void interp_faces(JOB_PARAMETERS)
{
    SUBGROUP_DECLARE(sg, GROUP);
#if CHANNELS == 4
    __local uint4 posts[GROUP];
    __local float shares[GROUP];
    const job work = JOB(posts, shares);
#else
    const job work = JOB(0, 0);
#endif
    cell at;
    const bool served = serve_coherent(sg, work, &at);
    if (!MAY_SKIP || !served) {
        serve_from_faces(sg, work, at, !served);
    }
}
