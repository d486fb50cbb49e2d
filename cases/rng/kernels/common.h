// What a header needs in order to be read both by the host's compiler and by the kernels'.
#ifndef RNG_COMMON_H
#define RNG_COMMON_H

#if defined(__OPENCL_VERSION__) || defined(__OPENCL_C_VERSION__) || defined(__CUDACC_RTC__)

#include "library/rng/kernels/rng.cl"

typedef uint rng_u32;
typedef ulong rng_u64;
typedef long rng_i64;

#define RNG_GLOBAL __global
#define RNG_UNROLL _Pragma("unroll")
#define rng_ceil ceil
#ifdef HX_FP64
#define RNG_HAS_DOUBLE
#endif

#else

#include <harness/rng.h>

#include <math.h>
#include <stdbool.h>
#include <stdint.h>

typedef uint32_t rng_u32;
typedef uint64_t rng_u64;
typedef int64_t rng_i64;

#define RNG_GLOBAL
#define RNG_UNROLL _Pragma("GCC unroll 16")
#define rng_ceil ceilf
#define RNG_HAS_DOUBLE

// ISO C fuses operations only within one expression.
static inline float unfused_mul(const float a, const float b)
{
    return a * b;
}

static inline float unfused_add(const float a, const float b)
{
    return a + b;
}

#endif

// How many different words there are.
#define RNG_WORDS ((rng_u64)1 << 32)

#endif
