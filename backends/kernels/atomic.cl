// Floating-point atomic adds, which OpenCL 1.2 lacks, and a fence across the whole device.
//
// global_add_f32, local_add_f32, global_add_f64 and local_add_f64 use the best that the device has.
// The cas_ forms are the compare-and-swap loop on every device. NVIDIA's global float add flushes
// subnormal numbers to zero.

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
#define device_fence() __threadfence()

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

// mem_fence orders accesses only within the group there.
#define device_fence() __asm__ volatile("membar.gl;" : : : "memory")

#else

#define global_add_f32 cas_global_add_f32
#define local_add_f32 cas_local_add_f32
#define global_add_f64 cas_global_add_f64
#define local_add_f64 cas_local_add_f64

// OpenCL 1.2 promises no more than the group's scope for mem_fence, and AMD gives no more.
#ifdef __AMDGCN__
#define device_fence() __builtin_amdgcn_fence(__ATOMIC_SEQ_CST, "agent")
#else
#define device_fence() mem_fence(CLK_GLOBAL_MEM_FENCE)
#endif

#endif
