// Kernels that exercise each word of the prelude.

#define GROUP 64u
#define SUBGROUP_RESULTS 12u

__kernel void arguments(__global ulong *out, const uint a, const int b, const ulong c,
                        const float d, const uint4 e, __global const uint *absent)
{
    out[0] = a;
    out[1] = (ulong)(long)b;
    out[2] = c;
    out[3] = as_uint(d);
    out[4] = e.x + 10 * e.y + 100 * e.z + 1000 * e.w;
    out[5] = absent == 0;
}

__kernel void indices(__global uint4 *out)
{
    out[get_global_id(0)] = make_uint4(get_local_id(0), get_group_id(0), get_local_size(0),
                                       get_num_groups(0) * 1000 + get_global_size(0));
}

// Two blocks must not overlap each other or a declared array.
__kernel void local_blocks(__global uint *out, const uint words, LOCAL_BLOCK first,
                           LOCAL_BLOCK second)
{
    __local uint declared[GROUP];
    LOCAL uint *a = local_block(uint, first);
    LOCAL uint *b = local_block(uint, second);
    const uint id = get_local_id(0);
    declared[id] = 7;
    b[id] = 1000 * id;
    for (uint i = id; i < words; i += GROUP) {
        a[i] = i;
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    out[id] = a[words - 1 - id] + b[GROUP - 1 - id] + declared[GROUP - 1 - id];
}

__kernel void bits(__global uint *out, const uint word, const float a, const float c)
{
    out[0] = popcount(word);
    out[1] = clz(word);
    out[2] = lowest_bit(word);
    out[3] = mul_hi(word, word);
    out[4] = rotate(word, 12u);
    out[5] = clamp(word, 3u, 9u);
    out[6] = as_uint(unfused_add(unfused_mul(a, a), c));
    out[7] = as_uint(fma(a, a, c));
}

__kernel void subgroups(__global const uint *in, __global uint *out)
{
    SUBGROUP_DECLARE(sg, GROUP);
    __local uint sums[GROUP / SUBGROUP_SIZE];
    __local uint shared[GROUP];
    const uint value = in[get_global_id(0)];
    __global uint *mine = out + get_global_id(0) * SUBGROUP_RESULTS;
    mine[0] = subgroup_shuffle(sg, value, subgroup_lane() + 5);
    mine[1] = subgroup_ballot(sg, value % 2 == 1);
    mine[2] = subgroup_match(sg, value % 5);
    mine[3] = subgroup_scan(sg, value);
    mine[4] = subgroup_sum(sg, value);
    mine[5] = subgroup_min(sg, value);
    mine[6] = subgroup_max(sg, value);
    mine[7] = subgroup_or(sg, 1u << value % 32);
    mine[8] = (uint)(subgroup_shuffle_u64(sg, (ulong)value << 24, 3) >> 24);
    shared[get_local_id(0)] = value;
    subgroup_sync(sg);
    mine[9] = shared[get_local_id(0) ^ 31];
    uint total;
    mine[10] = group_scan_before(sg, sums, value, &total);
    mine[11] = total;
}

// Each subgroup loops as often as its first value says, and the second of a group leaves early.
__kernel void diverging_subgroups(__global const uint *in, __global uint *out)
{
    SUBGROUP_DECLARE(sg, 2 * GROUP);
    __local uint shared[2 * GROUP];
    uint value = in[get_global_id(0)];
    const uint turns = subgroup_shuffle(sg, value, 0) % 7;
    for (uint turn = 0; turn < turns; turn++) {
        shared[get_local_id(0)] = subgroup_scan(sg, value) + subgroup_ballot(sg, value % 2 == 1);
        subgroup_sync(sg);
        value = shared[get_local_id(0) ^ 31];
        subgroup_sync(sg);
    }
    if (subgroup_index() == 1) {
        out[get_global_id(0)] = value;
        return;
    }
    out[get_global_id(0)] = subgroup_sum(sg, value) + subgroup_match(sg, value % 3);
}

__kernel void integer_atomics(__global uint *words, __global ulong *wide)
{
    const uint id = get_global_id(0);
    atomic_add(&words[0], id);
    atomic_inc(&words[1]);
    atomic_max(&words[2], id);
    atomic_or(&words[3], 1u << id % 8);
    atomic_add(&words[5], atomic_xchg(&words[4], id));
#ifdef HX_ATOMICS64
    atom_add(wide, (ulong)id << 24);
#endif
}

// Each total gets every work item's number: directly, by the loop, and through local memory.
// NOLINTBEGIN(bugprone-macro-parentheses): a type takes none
#define FLOAT_ATOMICS(name, type)                                                                  \
    __kernel void name##_atomics(__global type *totals)                                            \
    {                                                                                              \
        __local type in_group[1];                                                                  \
        if (get_local_id(0) == 0) {                                                                \
            in_group[0] = 0;                                                                       \
        }                                                                                          \
        barrier(CLK_LOCAL_MEM_FENCE);                                                              \
        const type value = (type)get_global_id(0);                                                 \
        global_add_##name(&totals[0], value);                                                      \
        cas_global_add_##name(&totals[1], value);                                                  \
        local_add_##name(in_group, value);                                                         \
        barrier(CLK_LOCAL_MEM_FENCE);                                                              \
        if (get_local_id(0) == 0) {                                                                \
            device_fence();                                                                        \
            global_add_##name(&totals[2], in_group[0]);                                            \
        }                                                                                          \
    }
// NOLINTEND(bugprone-macro-parentheses)

FLOAT_ATOMICS(f32, float)
#if defined(HX_FP64) && defined(HX_ATOMICS64)
FLOAT_ATOMICS(f64, double)
#endif

__kernel void sample2d(TEXTURE2D(image), const float u, const float v, __global float *out)
{
    out[0] = texture2d_read1(image, u, v);
}

__kernel void sample3d(TEXTURE3D(image), const float u, const float v, const float w,
                       __global float4 *out)
{
    out[0] = texture3d_read4(image, u, v, w);
}

__kernel void add(__global uint *out, __global const uint *a, __global const uint *b)
{
    out[get_global_id(0)] = a[get_global_id(0)] + b[get_global_id(0)];
}

__kernel void poke(__global uint *out, const int index)
{
    out[index] += 1;
}

__kernel void place_in_grid(__global uint *out)
{
    const size_t row = get_global_id(2) * get_global_size(1) + get_global_id(1);
    out[row * get_global_size(0) + get_global_id(0)] =
        (uint)(get_group_id(2) * 100 + get_local_id(1) * 10 + get_num_groups(1));
}
