// float16 and bfloat16, held as the bits of a ushort. It is no part of the prelude: include it.
#ifndef HALF_CL
#define HALF_CL

static inline float f16_to_float(const ushort bits)
{
#ifdef HX_PTX
    float value;
    __asm__("cvt.f32.f16 %0, %1;" : "=f"(value) : "h"(bits));
    return value;
#else
    return vload_half(0, (const half *)&bits);
#endif
}

// Both types round to the nearest, and a tie to the even one.
static inline ushort f16_from_float(const float value)
{
    ushort bits = 0;
#ifdef HX_PTX
    __asm__("cvt.rn.f16.f32 %0, %1;" : "=h"(bits) : "f"(value));
#else
    vstore_half_rte(value, 0, (half *)&bits);
#endif
    return bits;
}

static inline float bf16_to_float(const ushort bits)
{
    return as_float((uint)bits << 16);
}

static inline ushort bf16_from_float(const float value)
{
    const uint bits = as_uint(value);
    return (ushort)(isnan(value) ? 0x7fffu : (bits + 0x7fffu + (bits >> 16 & 1u)) >> 16);
}

// A sum of two halves comes out the same through a float, which has over twice their digits.
static inline ushort half_sum(const ushort a, const ushort b, const bool brain)
{
    return brain ? bf16_from_float(bf16_to_float(a) + bf16_to_float(b))
                 : f16_from_float(f16_to_float(a) + f16_to_float(b));
}

// Atomics take whole words, so these all touch the other half of the word too, and keep its value.
#define half_word(address) ((__global uint *)((address) - ((size_t)(address) >> 1 & 1u)))
#define half_shift(address) ((uint)((size_t)(address)&2u) * 8u)

static inline void cas_global_add_half(__global ushort *address, const ushort term,
                                       const bool brain)
{
    const uint shift = half_shift(address);
    uint seen = 0;
    uint assumed;
    do {
        assumed = seen;
        const uint sum = half_sum((ushort)(assumed >> shift), term, brain);
        seen = atomic_cmpxchg(half_word(address), assumed,
                              (assumed & ~(0xffffu << shift)) | sum << shift);
    } while (seen != assumed);
}

#define cas_global_add_f16(address, term) cas_global_add_half(address, term, false)
#define cas_global_add_bf16(address, term) cas_global_add_half(address, term, true)

#ifdef HX_PTX

// NVIDIA's native add takes a pair. The other half gets -0, which changes no number.
#define native_add_half(type, address, term)                                                       \
    __asm__ volatile("red.global.add.noftz." type " [%0], %1;"                                     \
                     :                                                                             \
                     : "l"(half_word(address)),                                                    \
                       "r"(rotate(0x80000000u | (uint)(term), half_shift(address)))                \
                     : "memory")

static inline void global_add_f16(__global ushort *address, const ushort term)
{
    native_add_half("f16x2", address, term);
}

#else
#define global_add_f16 cas_global_add_f16
#endif

#if defined(HX_PTX) && HX_SM >= 90

static inline void global_add_bf16(__global ushort *address, const ushort term)
{
    native_add_half("bf16x2", address, term);
}

#else
#define global_add_bf16 cas_global_add_bf16
#endif

#endif
