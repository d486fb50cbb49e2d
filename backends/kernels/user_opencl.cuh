// More of OpenCL C 1.2 in CUDA C++, for users' files. It follows prelude.cl, and
// driver/user_kernel/translate.c rewrites what no declaration can express.

#define __OPENCL_VERSION__ 120
#define __OPENCL_C_VERSION__ 120
#define __ENDIAN_LITTLE__ 1
#define cl_khr_fp64 1
#define cl_khr_int64_base_atomics 1

#define reqd_work_group_size(x, y, z) launch_bounds((x) * (y) * (z))

typedef long intptr_t;
typedef ulong uintptr_t;

#define UCHAR_MAX 0xff
#define USHRT_MAX 0xffff
#define LONG_MIN (-LONG_MAX - 1)

// The standard has size_t where the prelude keeps to 32 bits.
#undef get_local_id
#undef get_local_size
#undef get_group_id
#undef get_num_groups
#define get_local_id(axis) ((size_t)hx_along(threadIdx, axis))
#define get_local_size(axis) ((size_t)hx_along(blockDim, axis))
#define get_group_id(axis) ((size_t)hx_along(blockIdx, axis))
#define get_num_groups(axis) ((size_t)hx_along(gridDim, axis))
#define get_global_offset(axis) ((size_t)0)
#define get_work_dim() (get_global_size(2) > 1 ? 3u : get_global_size(1) > 1 ? 2u : 1u)

#define mem_fence(fences) ((fences)&CLK_GLOBAL_MEM_FENCE ? __threadfence() : __threadfence_block())
#define read_mem_fence mem_fence
#define write_mem_fence mem_fence

// A kernel's parameter in local memory: an offset into the launch's dynamic shared memory.
template <typename Pointer> struct hx_local {
    uint offset;

    Pointer pointer() const
    {
        return (Pointer)((char *)hx_dynamic_shared + offset);
    }
};
#undef LOCAL_BLOCK
#undef local_block
#define LOCAL_BLOCK hx_local<char *>
#define local_block(type, name) ((type *)(name).pointer())

// Two's complement makes these the same for both signs.
static inline long atomicAdd(long *address, const long value)
{
    return atomicAdd((unsigned long long *)address, value);
}

static inline long atomicExch(long *address, const long value)
{
    return atomicExch((unsigned long long *)address, value);
}

static inline long atomicCAS(long *address, const long expected, const long value)
{
    return atomicCAS((unsigned long long *)address, expected, value);
}

#define atomic_dec(address) atomic_add(address, -1)
#define atomic_xor(address, value) atomicXor(hx_atomic(address), value)
#define atom_sub(address, value) atomic_add(address, 0ul - (value))
#define atom_inc atomic_inc
#define atom_dec atomic_dec
#define atom_min atomic_min
#define atom_max atomic_max
#define atom_and atomic_and
#define atom_or atomic_or
#define atom_xor atomic_xor

#include "user_constants.cuh"
#include "user_scalars.cuh"
#include "user_vectors.cuh"
// They need the vectors.
#include "user_images.cuh"
