// Linear interpolation from a copy of the field in which a cell's corners lie side by side.
// Example defines: DIMS=3 CHANNELS=4 REPEAT=1
//
// A face is the four corners of a cell in x and y: one float4 for each channel. In 3D the faces of
// a column follow each other along z, with one more after the last, so a cell is two adjacent
// faces. The copy is four times the field, and a point reads no byte that it does not use.

#include "cell.cl"

// Turing holds no more than 1024 work items on a multiprocessor.
#if defined(HX_SM) && HX_SM >= 80
#define RESIDENT_GROUPS 10
#else
#define RESIDENT_GROUPS 8
#endif

static inline uint face_index(const uint4 size, const uint x, const uint y, const uint z)
{
    return (y * size.x + x) * (DIMS == 3 ? size.z + 1 : 1) + z;
}

// One work item for each channel of each face.
__kernel GROUP_SIZE_IS(GROUP) void interp_pack(__global const float *restrict field,
                                               const uint4 size, __global float4 *restrict faces)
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
    const uint z = face % height < size.z ? face % height : sample_after(size.z - 1, size.z);
    float corners[4];
#pragma unroll
    for (int corner = 0; corner < 4; corner++) {
        const size_t index = texel_index(size, corner & 1 ? sample_after(x, size.x) : x,
                                         corner & 2 ? sample_after(y, size.y) : y, z);
        corners[corner] = field[index * CHANNELS + channel];
    }
    faces[item] = make_float4(corners[0], corners[1], corners[2], corners[3]);
}

// All that a lane needs to serve a point: its three fractions, and its first face as bits.
static inline float4 request_of(const cell at, const uint4 size)
{
    return make_float4(edge_fraction(at.x), edge_fraction(at.y), edge_fraction(at.z),
                       as_float(face_index(size, at.x.low, at.y.low, at.z.low)));
}

static inline float face_value(const float4 corners, const float4 request)
{
    const float front = LERP(corners.x, corners.y, request.x);
    const float back = LERP(corners.z, corners.w, request.x);
    return LERP(front, back, request.y);
}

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

// Whether most of the subgroup's points lie in or beside one row of cells. The plain field then
// serves them from a few cache lines, and with a quarter of the memory traffic.
static inline bool follows_a_row(const subgroup sg, const cell at)
{
    const uint row = subgroup_shuffle(sg, at.z.low << 16 | at.y.low, 0);
    const bool beside = at.y.low + 1 - (row & 0xffff) <= 2 && at.z.low + 1 - (row >> 16) <= 2;
    return popcount(subgroup_ballot(sg, beside)) >= SUBGROUP_SIZE / 2;
}

// Neighbouring cells share a row. When both read it in the same instruction, and not one as its
// near row and the other as its far one, the instruction touches half as many cache lines.
static inline span even_sample_first(const span at)
{
    const span swapped = {at.index, at.high, at.low, 1 - at.fraction};
    return at.low % 2 == 0 ? at : swapped;
}

// Left alone, the compiler saves registers by waiting for some loads before it starts the rest.
__kernel GROUP_SIZE_AND_COUNT(GROUP, RESIDENT_GROUPS) void interp_packed(
    __global const texel *restrict field, const uint4 size, __global const point *restrict points,
    const uint count, __global texel *restrict values, __global const float4 *restrict faces)
{
    SUBGROUP_DECLARE(sg, GROUP);
    __local float4 requests[GROUP];

    // Lanes past the end take the last point again, since every lane must reach the votes.
    const uint i = (uint)get_global_id(0);
    const cell at = locate(read_point(points + min(i, count - 1)), size);
    const bool plain = follows_a_row(sg, at);
    requests[get_local_id(0)] = request_of(at, size);
    subgroup_sync(sg);
    if (plain) {
        if (i < count) {
            const cell rows = {at.x, even_sample_first(at.y), even_sample_first(at.z)};
            write_texel(values + i, linear_at(field, size, rows));
        }
        return;
    }

    // A lane takes one channel of a point, so adjacent lanes read a face as one piece, need no
    // reduction, and write adjacent floats.
    const uint lane = subgroup_lane();
    float results[CHANNELS];
#pragma unroll
    for (uint turn = 0; turn < CHANNELS; turn++) {
        const uint owner = (turn * SUBGROUP_SIZE + lane) / CHANNELS;
        results[turn] = serve(faces, requests[get_local_id(0) - lane + owner], lane % CHANNELS);
    }
#pragma unroll
    for (uint turn = 0; turn < CHANNELS; turn++) {
        const uint place = turn * SUBGROUP_SIZE + lane;
        if (i - lane + place / CHANNELS < count) {
            write_float((__global float *)(values + i - lane) + place, results[turn]);
        }
    }
}
