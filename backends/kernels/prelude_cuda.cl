// The part of OpenCL C that kernels use, and the prelude's own words, in CUDA C++.

#define HX_CUDA
#define HX_PTX
#define HX_FP64
#define HX_ATOMICS64

typedef unsigned char uchar;
typedef unsigned short ushort;
typedef unsigned int uint;
typedef unsigned long ulong;

#define __kernel extern "C" __global__
#define __global
#define __local __shared__
#define __constant __constant__ const
#define restrict __restrict__
#define __asm__ asm

// A LOCAL_BLOCK argument is an offset into the launch's dynamic shared memory.
extern __shared__ uint4 hx_dynamic_shared[];
#define LOCAL
#define LOCAL_BLOCK const uint
#define local_block(type, name) ((type *)((char *)hx_dynamic_shared + (name)))

#define GROUP_SIZE_IS(size) __launch_bounds__(size)
#define GROUP_SIZE_AND_COUNT(size, groups) __launch_bounds__(size, groups)

// Ported kernels often have variables of CUDA's names, hence the ::.
#define hx_along(sizes, axis) ((axis) == 0 ? ::sizes.x : (axis) == 1 ? ::sizes.y : ::sizes.z)
#define get_local_id(axis) hx_along(threadIdx, axis)
#define get_local_size(axis) hx_along(blockDim, axis)
#define get_group_id(axis) hx_along(blockIdx, axis)
#define get_num_groups(axis) hx_along(gridDim, axis)
#define get_global_id(axis) ((size_t)get_group_id(axis) * get_local_size(axis) + get_local_id(axis))
#define get_global_size(axis) ((size_t)get_num_groups(axis) * get_local_size(axis))

#define CLK_LOCAL_MEM_FENCE 1
#define CLK_GLOBAL_MEM_FENCE 2
#define barrier(fences) __syncthreads()

#define TEXTURE2D(name) const cudaTextureObject_t name
#define TEXTURE3D(name) const cudaTextureObject_t name
#define TEXTURE_ARGUMENT(name) name
#define texture2d_read4(name, u, v) tex2D<float4>(name, u, v)
#define texture3d_read4(name, u, v, w) tex3D<float4>(name, u, v, w)
#define texture2d_read1(name, u, v) tex2D<float>(name, u, v)
#define texture3d_read1(name, u, v, w) tex3D<float>(name, u, v, w)

#define UINT_MAX 0xffffffffu
#define INT_MAX 0x7fffffff
#define INT_MIN (-INT_MAX - 1)
#define ULONG_MAX 0xfffffffffffffffful
#define LONG_MAX 0x7fffffffffffffffl
#define INFINITY __uint_as_float(0x7f800000u)
#define NAN __uint_as_float(0x7fffffffu)

#define unfused_mul(a, b) __fmul_rn(a, b)
#define unfused_add(a, b) __fadd_rn(a, b)
#define lowest_bit(word) ((uint)__ffs(word) - 1u)

template <typename To, typename From> static inline To hx_reinterpret(const From from)
{
    static_assert(sizeof(To) == sizeof(From), "as_type needs equal sizes");
    To to;
    memcpy(&to, &from, sizeof to);
    return to;
}
#define as_int(x) hx_reinterpret<int>(x)
#define as_uint(x) hx_reinterpret<uint>(x)
#define as_float(x) hx_reinterpret<float>(x)
#define as_long(x) hx_reinterpret<long>(x)
#define as_ulong(x) hx_reinterpret<ulong>(x)
#define as_double(x) hx_reinterpret<double>(x)

template <typename T> static inline T popcount(const T x)
{
    return sizeof x == 8 ? __popcll(x) : __popc(x);
}

template <typename T> static inline T clz(const T x)
{
    return sizeof x == 8 ? __clzll(x) : __clz(x);
}

template <typename T> static inline T clamp(const T x, const T low, const T high)
{
    return min(max(x, low), high);
}

static inline uint mul_hi(const uint a, const uint b)
{
    return __umulhi(a, b);
}

static inline ulong mul_hi(const ulong a, const ulong b)
{
    return __umul64hi(a, b);
}

static inline uint rotate(const uint x, const uint left)
{
    return __funnelshift_l(x, x, left);
}

static inline float4 operator+(const float4 a, const float4 b)
{
    return make_float4(a.x + b.x, a.y + b.y, a.z + b.z, a.w + b.w);
}

static inline float4 operator-(const float4 a, const float4 b)
{
    return make_float4(a.x - b.x, a.y - b.y, a.z - b.z, a.w - b.w);
}

static inline float4 operator*(const float4 a, const float scale)
{
    return make_float4(a.x * scale, a.y * scale, a.z * scale, a.w * scale);
}

static inline float4 operator*(const float scale, const float4 a)
{
    return a * scale;
}

static inline void operator+=(float4 &a, const float4 b)
{
    a = a + b;
}

// CUDA's atomics take no volatile pointers, and know `unsigned long long` but not `ulong`.
template <typename T> static inline T *hx_atomic(volatile T *address)
{
    return const_cast<T *>(address);
}

static inline unsigned long long *hx_atomic(volatile ulong *address)
{
    return (unsigned long long *)address;
}

#define atomic_add(address, value) atomicAdd(hx_atomic(address), value)
#define atomic_sub(address, value) atomicSub(hx_atomic(address), value)
#define atomic_inc(address) atomicAdd(hx_atomic(address), 1)
#define atomic_min(address, value) atomicMin(hx_atomic(address), value)
#define atomic_max(address, value) atomicMax(hx_atomic(address), value)
#define atomic_and(address, value) atomicAnd(hx_atomic(address), value)
#define atomic_or(address, value) atomicOr(hx_atomic(address), value)
#define atomic_xchg(address, value) atomicExch(hx_atomic(address), value)
#define atomic_cmpxchg(address, expected, value) atomicCAS(hx_atomic(address), expected, value)
#define atom_add atomic_add
#define atom_xchg atomic_xchg
#define atom_cmpxchg atomic_cmpxchg
