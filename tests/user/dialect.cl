// A scatter in the corners of standard OpenCL C that CUDA C++ lacks or reads otherwise. Each failed
// expectation spoils a sum by its line's number, so the check's message names the line.
#pragma OPENCL EXTENSION cl_khr_int64_base_atomics : enable

#define SIZE 64
#define SCRATCH_BYTES (n * sizeof(VALUE))
#define LOCAL_BYTES (SIZE * sizeof(uint))
#define SCATTER_2_GROUP_SIZE 32
#define SHARED __local
#define ORIGIN (float4)(0, 0, 0, 1)
#define EXPECT(holds) fault = (holds) || fault ? fault : __LINE__

constant uint primes[] = {2, 3, 5, 7};
__constant const float4 axis = (float4)(1.0f, 0.0f, 0.0f, 0.0f);

typedef float4 quad;

typedef struct {
    uint s0, s1, lo;
} state;

inline uint sum_of(constant uint *few, SHARED const uint *shared, private uint *own)
{
    return few[3] + shared[1] + *own;
}

// `one` is 1, but the compiler cannot know.
int check_vectors(const int one, global const uint *keys)
{
    int fault = 0;
    const float4 v = (float4)(one, 2, 3, 4);
    float4 sum = 0;
    sum += 2 * v - v / 2.0f + ORIGIN;
    EXPECT(sum.x == 1.5f && sum.s3 == 7);
    EXPECT(dot(v.wzyx, axis) == 4 && length(v.zw) == 5 && v.xyz.z == 3);
    EXPECT(v.hi.x == 3 && v.odd.y == 4 && v.even.hi == 3);
    EXPECT(((quad)(v.yx, 9, v.w)).y == 1 && ((quad)one).w == 1 && sizeof(float3) == 16);
    EXPECT(all(convert_int4_rtn(-v / 2) == (int4)(-1, -1, -2, -2)) && !any(v > 4));
    EXPECT(all(select((int4)0, (int4)7, v > 2) == (int4)(0, 0, 7, 7)));
    EXPECT(clamp(v, 2.0f, 3.0f).x == 2 && fmin(v, 2.5f).w == 2.5f && mix(v, 3 * v, 0.5f).y == 4);
    float4 whole;
    EXPECT(fract(v + 0.25f, &whole).z == 0.25f && whole.z == 3);
    EXPECT(as_uint4(v).x == 0x3f800000u && as_ulong((uint2)(one, 2)) == upsample(2u, 1u));
    const uint4 bits = (uint4)(one) << (uint4)(0, 1, 2, 3);
    EXPECT((~bits & 15u).w == 7 && (bits % 3u).z == 1 && mul_hi(bits, (uint4)(1u << 31)).w == 4);
    int2 pair = (int2){one, 2};
    EXPECT((pair++).x == 1 && (--pair).y == 2);
    EXPECT(cross(v.xyz, axis.xyz).z == -2 && distance(v, v + 1) == 2);
    const float4 odd = (float4)(-one, as_float(0x7fc00000 * one), as_float(0x7f800000 * one), 0);
    EXPECT(all(isnan(odd) == (int4)(0, -1, 0, 0)) && all(isinf(odd) == (int4)(0, 0, -1, 0)));
    EXPECT(all(isfinite(odd) == (int4)(-1, 0, 0, -1)) && signbit(odd).x == -1 && !isnan(odd.x));
    const uintptr_t address = (uintptr_t)keys;
    EXPECT(address % 4 == 0 && sizeof(intptr_t) == sizeof keys);
    uint four[4];
    vstore4(bits, 0, four);
    EXPECT(vload2(1, four).y == 8 && vload2(0, keys).x == keys[0]);
    return fault;
}

int check_scalars(const int one)
{
    int fault = 0;
    const size_t blockIdx = get_group_id(0);
    EXPECT(blockIdx * SIZE + get_local_id(0) == get_global_id(0));
    const state new = (state){1, 2, one};
    const int class = new.s0 + new.s1 + new.lo;
    EXPECT(class == 4 && mad24(one, 2, 3) == 5 && mad(2.0f, (float)one, 1.0f) == 3);
    EXPECT(convert_int_rte(2.5f * one) == 2 && convert_int(-1.5f * one) == -1);
    EXPECT(select(1, 2, one) == 2 && popcount(7u * one) == 3 && clz((uint)one) == 31);
    EXPECT(rotate(1ul << 63, (ulong)one) == 1 && sign(-2.0f * one) == -1 && FLT_MAX > 1e38f);
    EXPECT(hadd(-3, one) == -1 && abs_diff(-one, 2) == 3 && add_sat(~0u, (uint)one) == ~0u);
    EXPECT(get_global_id(1) == 0 && get_local_size(2) == 1 && get_work_dim() == 1);
    return fault;
}

__attribute__((reqd_work_group_size(SIZE, 1, 1))) kernel void
scatter(global const uint *restrict keys, __global const VALUE *values, global VALUE *sums, int n,
        const unsigned int bins, local volatile uint *block, global VALUE *copy)
{
    local uint table[2][SIZE];
    SHARED uint counter;
    local uint *row = table[1];
    const size_t lane = get_local_id(0);
    row[lane] = lane;
    block[lane] = 10 * lane;
    if (lane == 0) {
        counter = SIZE + 1;
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    atomic_dec(&counter);
    mem_fence(CLK_LOCAL_MEM_FENCE);
    barrier(CLK_LOCAL_MEM_FENCE);

    uint own = 100;
    int fault = max(check_vectors(counter, keys), check_scalars(counter));
    EXPECT(get_local_size(0) == SIZE && block[SIZE - 1] == 10 * (SIZE - 1));
    EXPECT(sum_of(primes, (local const uint *)row, &own) == 108);
    const size_t i = get_global_id(0);
    if (i < n) {
        copy[i] = values[i] + (i == 0 ? fault : 0);
    }
}

kernel void scatter_2(global const uint *keys, global const VALUE *values, global VALUE *sums,
                      uint n, uint bins, global const VALUE *copy, local uint unused[])
{
    const size_t i = get_global_id(0);
    if (i < n && get_local_size(0) == 32) {
        GLOBAL_ADD(sums + keys[i], copy[i]);
    }
}
