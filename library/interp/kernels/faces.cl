// Linear interpolation from a copy of the field in which a cell's corners lie side by side.
// Example defines: DIMS=3 CHANNELS=4 GROUP=128
//
// A face is the four corners of a cell in x and y: one float4 for each channel. In 3D the faces of
// a column follow each other along z, with one more after the last, so a cell is two adjacent
// faces. The copy is four times the field, and a point reads no byte that it does not use.

#include "plain.cl"

static inline uint face_index(const uint4 size, const uint x, const uint y, const uint z)
{
    return (y * size.x + x) * (DIMS == 3 ? size.z + 1 : 1) + z;
}

// One work item for each channel of each face.
__kernel GROUP_SIZE_IS(GROUP) void interp_pack_faces(__global const float *restrict field,
                                                     const uint4 size,
                                                     __global float4 *restrict faces)
{
    const size_t item = get_global_id(0);
    const uint channel = (uint)(item % CHANNELS);
    const uint face = (uint)(item / CHANNELS);
    const uint height = DIMS == 3 ? size.z + 1 : 1;
    const uint x = face / height % size.x;
    const uint y = face / height / size.x;
    if (y >= size.y) {
        return;
    }
    const uint z =
        face % height < size.z ? face % height : sample_after(size.z - 1, size.z, size.w);
    float corners[4];
#pragma unroll
    for (int corner = 0; corner < 4; corner++) {
        const size_t index = texel_index(size, corner & 1 ? sample_after(x, size.x, size.w) : x,
                                         corner & 2 ? sample_after(y, size.y, size.w) : y, z);
        corners[corner] = field[index * CHANNELS + channel];
    }
    faces[item] = make_float4(corners[0], corners[1], corners[2], corners[3]);
}

// All that a lane needs to serve a point: its three fractions, and its first face as bits.
static inline float4 request_of(const cell at, const uint4 size)
{
    return make_float4(at.x.fraction, at.y.fraction, at.z.fraction,
                       as_float(face_index(size, at.x.low, at.y.low, at.z.low)));
}

static inline float face_value(const float4 corners, const float4 request)
{
    const float front = LERP(corners.x, corners.y, request.x);
    const float back = LERP(corners.z, corners.w, request.x);
    return LERP(front, back, request.y);
}

#if CHANNELS == 4
static inline float serve(__global const float4 *faces, const float4 request, const uint channel)
{
    __global const float4 *face = faces + (size_t)as_uint(request.w) * CHANNELS + channel;
    const float bottom = face_value(face[0], request);
#if DIMS == 3
    return LERP(bottom, face_value(face[CHANNELS], request), request.z);
#else
    return bottom;
#endif
}
#endif

// With `plain_paths`, trajectories too are read from the plain samples.
SAMPLING(1536)
void interp_faces(__global const texel *restrict field, const uint4 size,
                  __global const point *restrict points, const uint count,
                  __global texel *restrict values, __global const float4 *restrict faces,
                  const uint plain_paths)
{
    SUBGROUP_DECLARE(sg, GROUP);
#if CHANNELS == 4 || DIMS == 3
    __local float4 requests[GROUP];
#endif
#if CHANNELS == 4
    __local float shares[GROUP];
#endif

    // Lanes past the end take the last point again, since every lane must reach the votes.
    const uint i = (uint)get_global_id(0);
    const cell at = find_cell(read_point(points + min(i, count - 1)), size);
    const bool row = follows_a_row(sg, at.y.low, at.z.low);
#if CHANNELS == 4
    const bool plain = follows_paths(sg, at, !row && plain_paths) || row;
#else
    const bool plain = row;
#endif
    if (plain && i < count) {
        write_texel(values + i, plain_at(field, size, at));
    }
    if (MAY_SKIP && plain) {
        return;
    }
    const float4 request = request_of(at, size);

#if CHANNELS == 4
    // A lane takes one channel of a point, so a team reads a face as one piece, needs no reduction,
    // and writes adjacent floats.
    const bool border = size.w == HK_BOUNDARY_BORDER;
    requests[get_local_id(0)] = request;
    if (border) {
        shares[get_local_id(0)] = share_of(at);
    }
    subgroup_sync(sg);
    if (plain) {
        return;
    }
    const uint channel = subgroup_lane() % 4;
    float results[4];
#pragma unroll
    for (uint turn = 0; turn < 4; turn++) {
        results[turn] = serve(faces, requests[owner_in_turn(turn)], channel);
    }
#pragma unroll
    for (uint turn = 0; turn < 4; turn++) {
        const uint served = (uint)get_group_id(0) * GROUP + owner_in_turn(turn);
        const float share = border ? shares[owner_in_turn(turn)] : 1.0f;
        if (served < count) {
            write_float((__global float *)(values + served) + channel, results[turn] * share);
        }
    }
#elif DIMS == 3
    // Two lanes read both faces of one's cell in one instruction, and then of the other's.
    const uint top = subgroup_lane() % 2;
    requests[get_local_id(0)] = request;
    subgroup_sync(sg);
    const float4 first = requests[get_local_id(0) - top];
    const float4 second = requests[get_local_id(0) - top + 1];
    const float of_first = plain ? 0 : face_value(faces[as_uint(first.w) + top], first);
    const float of_second = plain ? 0 : face_value(faces[as_uint(second.w) + top], second);
    const float given = subgroup_shuffle_f32(sg, top ? of_first : of_second, subgroup_lane() ^ 1);
    const float bottom = top ? given : of_first;
    const float value = LERP(bottom, top ? of_second : given, request.z);
    if (!plain && i < count) {
        write_float(values + i, value * share_of(at));
    }
#else
    if (!plain && i < count) {
        write_float(values + i, face_value(faces[as_uint(request.w)], request) * share_of(at));
    }
#endif
}
