// Floats of 16 bits on the host: float16 has 10 bits of fraction, and bfloat16 has 7.
#ifndef SCATTER_HALF_H
#define SCATTER_HALF_H

#include <math.h>
#include <stdint.h>
#include <string.h>

#define SCATTER_HALF_SIGN 0x8000U

// As ldexp(1, exponent), which is too slow to call for every value.
static inline double scatter_power_of_two(const int exponent)
{
    const uint64_t bits = (uint64_t)(exponent + 1023) << 52;
    double power;
    memcpy(&power, &bits, sizeof power);
    return power;
}

static inline double scatter_half_value(const uint16_t bits, const uint32_t fraction_bits)
{
    const int bias = (1 << (14 - fraction_bits)) - 1;
    const int field = (int)((bits & ~SCATTER_HALF_SIGN) >> fraction_bits);
    const uint32_t fraction = bits & ((1U << fraction_bits) - 1);
    double magnitude = fraction ? (double)NAN : (double)INFINITY;
    if (field <= 2 * bias) {
        magnitude = (fraction | (uint32_t)(field > 0) << fraction_bits) *
                    scatter_power_of_two(field + (field == 0) - bias - (int)fraction_bits);
    }
    return bits & SCATTER_HALF_SIGN ? -magnitude : magnitude;
}

// The nearest half to a value in its range, and of two the even one.
static inline uint16_t scatter_half_bits(const double value, const uint32_t fraction_bits)
{
    const int bias = (1 << (14 - fraction_bits)) - 1;
    uint64_t bits;
    memcpy(&bits, &value, sizeof bits);
    const int own = (int)(bits >> 52 & 0x7ff) - 1023;
    const int exponent = own > 1 - bias ? own : 1 - bias;
    const long steps = lrint(fabs(value) * scatter_power_of_two((int)fraction_bits - exponent));
    return (uint16_t)((bits >> 48 & SCATTER_HALF_SIGN) |
                      (((uint64_t)(exponent + bias - 1) << fraction_bits) + (uint64_t)steps));
}

#endif
