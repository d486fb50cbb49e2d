// The prelude's own words, in OpenCL C.

#ifdef cl_khr_fp64
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#define HX_FP64
#endif
#if defined(cl_khr_int64_base_atomics) || defined(HX_PTX)
#pragma OPENCL EXTENSION cl_khr_int64_base_atomics : enable
#define HX_ATOMICS64
#endif

// The host defines it for a program that uses subgroups, on a device that has several widths.
#ifdef HX_REQUIRED_WIDTH
#define __kernel __kernel __attribute__((intel_reqd_sub_group_size(HX_REQUIRED_WIDTH)))
#define kernel __kernel
#endif

#define LOCAL __local
#define LOCAL_BLOCK __local uint4 *
#define local_block(type, name) ((__local type *)(name))

// Between `__kernel` and `void`: the only group size that the kernel is launched with.
#define GROUP_SIZE_IS(size) __attribute__((reqd_work_group_size(size, 1, 1)))
// The same, and asks for few enough registers that `groups` fit a multiprocessor (CUDA only).
#define GROUP_SIZE_AND_COUNT(size, groups) GROUP_SIZE_IS(size)

#define make_float2(x, y) ((float2)(x, y))
#define make_float4(x, y, z, w) ((float4)(x, y, z, w))
#define make_double2(x, y) ((double2)(x, y))
#define make_int2(x, y) ((int2)(x, y))
#define make_int4(x, y, z, w) ((int4)(x, y, z, w))
#define make_uint2(x, y) ((uint2)(x, y))
#define make_uint4(x, y, z, w) ((uint4)(x, y, z, w))

// A texture parameter, and how to pass it on to a helper function.
#define TEXTURE2D(name) __read_only image2d_t name, sampler_t name##_sampler
#define TEXTURE3D(name) __read_only image3d_t name, sampler_t name##_sampler
#define TEXTURE_ARGUMENT(name) name, name##_sampler
#define texture2d_read4(name, u, v) read_imagef(name, name##_sampler, (float2)(u, v))
#define texture3d_read4(name, u, v, w) read_imagef(name, name##_sampler, (float4)(u, v, w, 0.0f))
#define texture2d_read1(name, u, v) texture2d_read4(name, u, v).x
#define texture3d_read1(name, u, v, w) texture3d_read4(name, u, v, w).x

#ifdef HX_PTX

// NVIDIA's assembler fuses any multiply and add that name no rounding mode.
static inline float unfused_mul(const float a, const float b)
{
    float product;
    __asm__("mul.rn.f32 %0, %1, %2;" : "=f"(product) : "f"(a), "f"(b));
    return product;
}

static inline float unfused_add(const float a, const float b)
{
    float sum;
    __asm__("add.rn.f32 %0, %1, %2;" : "=f"(sum) : "f"(a), "f"(b));
    return sum;
}

#else

static inline float unfused_mul(const float a, const float b)
{
#pragma OPENCL FP_CONTRACT OFF
    return a * b;
}

static inline float unfused_add(const float a, const float b)
{
#pragma OPENCL FP_CONTRACT OFF
    return a + b;
}

#endif

// The position of the lowest set bit, which must exist.
static inline uint lowest_bit(const uint word)
{
    return 31u - clz(word & (0u - word));
}
