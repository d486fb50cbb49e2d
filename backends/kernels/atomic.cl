// Floating-point atomic adds, which OpenCL 1.2 lacks, and a fence across the whole device.
//
// global_add_f32, local_add_f32, global_add_f64 and local_add_f64 use the best that the device has.
// The cas_ forms are the compare-and-swap loop on every device. A GPU's own float add may flush
// subnormal numbers to zero. All are relaxed: they order no other access.

// The loops start from a guess of zero, since a plain read would race with other updates.
static inline void cas_global_add_f32(__global float *address, const float value)
{
    uint seen = 0;
    uint assumed;
    do {
        assumed = seen;
        seen = atomic_cmpxchg((volatile __global uint *)address, assumed,
                              as_uint(as_float(assumed) + value));
    } while (seen != assumed);
}

static inline void cas_local_add_f32(LOCAL float *address, const float value)
{
    uint seen = 0;
    uint assumed;
    do {
        assumed = seen;
        seen = atomic_cmpxchg((volatile LOCAL uint *)address, assumed,
                              as_uint(as_float(assumed) + value));
    } while (seen != assumed);
}

#if defined(HX_FP64) && defined(HX_ATOMICS64)

static inline void cas_global_add_f64(__global double *address, const double value)
{
    ulong seen = 0;
    ulong assumed;
    do {
        assumed = seen;
        seen = atom_cmpxchg((volatile __global ulong *)address, assumed,
                            as_ulong(as_double(assumed) + value));
    } while (seen != assumed);
}

static inline void cas_local_add_f64(LOCAL double *address, const double value)
{
    ulong seen = 0;
    ulong assumed;
    do {
        assumed = seen;
        seen = atom_cmpxchg((volatile LOCAL ulong *)address, assumed,
                            as_ulong(as_double(assumed) + value));
    } while (seen != assumed);
}

#endif

#if defined(HX_CUDA)

#define global_add_f32(address, value) ((void)atomicAdd(address, (float)(value)))
#define local_add_f32 global_add_f32
#define global_add_f64(address, value) ((void)atomicAdd(address, (double)(value)))
#define local_add_f64 global_add_f64

#elif defined(HX_PTX)

static inline void global_add_f32(__global float *address, const float value)
{
    __asm__ volatile("red.global.add.f32 [%0], %1;" : : "l"(address), "f"(value) : "memory");
}

static inline void local_add_f32(LOCAL float *address, const float value)
{
    __asm__ volatile("red.shared.add.f32 [%0], %1;"
                     :
                     : "r"((uint)(size_t)address), "f"(value)
                     : "memory");
}

static inline void global_add_f64(__global double *address, const double value)
{
    __asm__ volatile("red.global.add.f64 [%0], %1;" : : "l"(address), "d"(value) : "memory");
}

static inline void local_add_f64(LOCAL double *address, const double value)
{
    __asm__ volatile("red.shared.add.f64 [%0], %1;"
                     :
                     : "r"((uint)(size_t)address), "d"(value)
                     : "memory");
}

#else

// The host defines HX_GLOBAL_ADD_F32 and its kin for the adds that the device has.
#ifdef __AMDGCN__

// The casts are needed: given an array, clang 15 takes its contents for the address.
#if defined(HX_GLOBAL_ADD_F32) && __has_builtin(__builtin_amdgcn_global_atomic_fadd_f32)
#define global_add_f32(address, value)                                                             \
    ((void)__builtin_amdgcn_global_atomic_fadd_f32((__global float *)(address), (float)(value)))
#endif
#if defined(HX_GLOBAL_ADD_F64) && __has_builtin(__builtin_amdgcn_global_atomic_fadd_f64)
#define global_add_f64(address, value)                                                             \
    ((void)__builtin_amdgcn_global_atomic_fadd_f64((__global double *)(address), (double)(value)))
#endif
#if defined(HX_LOCAL_ADD_F32) && __has_builtin(__builtin_amdgcn_ds_faddf)
#define local_add_f32(address, value)                                                              \
    ((void)__builtin_amdgcn_ds_faddf((__local float *)(address), (float)(value), 0, 0, false))
#endif
#if defined(HX_LOCAL_ADD_F64) && __has_builtin(__builtin_amdgcn_ds_atomic_fadd_f64)
#define local_add_f64(address, value)                                                              \
    ((void)__builtin_amdgcn_ds_atomic_fadd_f64((__local double *)(address), (double)(value)))
#endif

#else

#define hx_add_in(space, scope, type, address, value)                                              \
    ((void)atomic_fetch_add_explicit((volatile space atomic_##type *)(address), (type)(value),     \
                                     memory_order_relaxed, scope))
#if defined(HX_GLOBAL_ADD_F64) || defined(HX_LOCAL_ADD_F64)
#pragma OPENCL EXTENSION cl_khr_int64_extended_atomics : enable
#endif
#ifdef HX_GLOBAL_ADD_F32
#define global_add_f32(address, value)                                                             \
    hx_add_in(__global, memory_scope_device, float, address, value)
#endif
#ifdef HX_GLOBAL_ADD_F64
#define global_add_f64(address, value)                                                             \
    hx_add_in(__global, memory_scope_device, double, address, value)
#endif
#ifdef HX_LOCAL_ADD_F32
#define local_add_f32(address, value)                                                              \
    hx_add_in(__local, memory_scope_work_group, float, address, value)
#endif
#ifdef HX_LOCAL_ADD_F64
#define local_add_f64(address, value)                                                              \
    hx_add_in(__local, memory_scope_work_group, double, address, value)
#endif

#endif

#ifndef global_add_f32
#define global_add_f32 cas_global_add_f32
#endif
#ifndef local_add_f32
#define local_add_f32 cas_local_add_f32
#endif
#ifndef global_add_f64
#define global_add_f64 cas_global_add_f64
#endif
#ifndef local_add_f64
#define local_add_f64 cas_local_add_f64
#endif

#endif

// mem_fence promises only the group's scope, and GPUs give no more. It is the last resort, and
// enough on a CPU.
#if defined(HX_CUDA)
#define device_fence() __threadfence()
#elif defined(HX_PTX) || defined(__NV_CL_C_VERSION)
#define device_fence() __asm__ volatile("membar.gl;" : : : "memory")
#elif defined(HX_LLVMPIPE) // which takes a fence for a barrier, and whose atomics order everything
#define device_fence() ((void)0)
#elif defined(__AMDGCN__)
#define device_fence() __builtin_amdgcn_fence(__ATOMIC_SEQ_CST, "agent")
#elif __OPENCL_C_VERSION__ == 200 ||                                                               \
    (__OPENCL_C_VERSION__ > 200 && defined(__opencl_c_atomic_scope_device))
#define device_fence()                                                                             \
    atomic_work_item_fence(CLK_GLOBAL_MEM_FENCE, memory_order_acq_rel, memory_scope_device)
#else
#define device_fence() mem_fence(CLK_GLOBAL_MEM_FENCE)
#endif
