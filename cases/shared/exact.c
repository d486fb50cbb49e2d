// A long fixed-point accumulator whose digits have room for their carries.
#include "exact.h"

#include <float.h>
#include <math.h>
#include <stdbool.h>

#define DIGIT_BITS 32
#define BASE (INT64_C(1) << DIGIT_BITS)
// Of the last bit of a product, as frexp and a mantissa of 53 bits give it.
#define LEAST_EXPONENT (2 * (DBL_MIN_EXP - 2 * DBL_MANT_DIG + 1))

__extension__ typedef unsigned __int128 wide;

static uint64_t mantissa_of(const double value, int *exponent)
{
    const double fraction = frexp(fabs(value), exponent);
    *exponent -= DBL_MANT_DIG;
    return (uint64_t)(fraction * 0x1p53);
}

void shared_exact_add_product(shared_exact *sum, const double a, const double b)
{
    int of_a = 0;
    int of_b = 0;
    wide rest = (wide)mantissa_of(a, &of_a) * mantissa_of(b, &of_b);
    const int position = of_a + of_b - LEAST_EXPONENT;
    const int64_t sign = (a < 0) != (b < 0) ? -1 : 1;
    int64_t *digit = &sum->digits[position / DIGIT_BITS];
    for (int shift = position % DIGIT_BITS; rest != 0; shift = 0) {
        *digit++ += sign * (uint32_t)(rest << shift);
        rest >>= DIGIT_BITS - shift;
    }
}

// Leaves each digit from 0 to BASE - 1, and returns whether the sum was negative.
static bool carry(shared_exact *sum, const int64_t sign)
{
    int64_t carried = 0;
    for (unsigned i = 0; i < SHARED_EXACT_DIGITS; i++) {
        const int64_t whole = sign * sum->digits[i] + carried;
        sum->digits[i] = whole & (BASE - 1);
        carried = (whole - sum->digits[i]) / BASE;
    }
    return carried < 0;
}

long double shared_exact_value(const shared_exact *sum)
{
    shared_exact magnitude = *sum;
    const bool negative = carry(&magnitude, 1);
    if (negative) {
        magnitude = *sum;
        carry(&magnitude, -1);
    }
    long double value = 0;
    for (int i = 0; i < (int)SHARED_EXACT_DIGITS; i++) {
        if (magnitude.digits[i] != 0) {
            value += ldexpl((long double)magnitude.digits[i], LEAST_EXPONENT + i * DIGIT_BITS);
        }
    }
    return negative ? -value : value;
}
