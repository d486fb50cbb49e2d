// Sums of doubles, and of their products, with no rounding and no overflow.
#ifndef SHARED_EXACT_H
#define SHARED_EXACT_H

#include <stdint.h>

// Digits of 32 bits, from 2^-2252 to past 2^2112.
#define SHARED_EXACT_DIGITS 138U

// Starts zeroed. It holds up to 2^30 finite terms.
typedef struct shared_exact {
    int64_t digits[SHARED_EXACT_DIGITS];
} shared_exact;

void shared_exact_add_product(shared_exact *sum, double a, double b);

static inline void shared_exact_add(shared_exact *sum, const double term)
{
    shared_exact_add_product(sum, term, 1);
}

// Within 2^-62 of the sum, and 0 only if that is 0.
long double shared_exact_value(const shared_exact *sum);

#endif
