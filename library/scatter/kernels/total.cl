// A running sum of one column of a bin: a plain number, or with FIXED one in fixed point.
#ifndef SCATTER_TOTAL_CL
#define SCATTER_TOTAL_CL

#include "pack.cl"

#ifndef FIXED

typedef number total;

#define total_clear(sum) (*(sum) = 0)
#define total_add(sum, term) (*(sum) += (term))
#define total_merge total_add
#define total_value(sum) (sum)

#else

// Every value is cut into digits of 32 bits at the same powers of two. A total sums the highest
// WORDS digits that it has met, each in a word of its own and without carries, and drops the lower
// ones. So it needs no scale beforehand, and is the same in any order.
typedef number value_type;
#define WORDS (SCATTER_WORDS(sizeof(number)) + 1u)
#include "words.cl"

typedef struct total {
    long word[WORDS];
    int top; // the digit that word[0] sums
} total;

static inline void total_clear(total *sum)
{
    UNROLLED
    for (uint w = 0; w < WORDS; w++) {
        sum->word[w] = 0;
    }
    sum->top = 0;
}

static inline void total_raise(total *sum, const int top)
{
    for (int steps = min(top - sum->top, (int)WORDS); steps > 0; steps--) {
        UNROLLED
        for (uint w = WORDS - 1; w > 0; w--) {
            sum->word[w] = sum->word[w - 1];
        }
        sum->word[0] = 0;
    }
    sum->top = max(sum->top, top);
}

static inline void total_add(total *sum, const number term)
{
    // The leading bit's place, counted from the last bit of the least subnormal number.
    const uint field = field_of(term);
    const uint place = max(field, 1u) + (FRACTION_BITS - 1);
    const uint lead = field != 0 ? 0x80000000u : 0u;
    const uint down = ~place % 32;
#ifdef F64
    const ulong bits = (as_ulong(term) << 12 >> 1) | (ulong)lead << 32;
    const uint digit[3] = {(uint)(bits >> 32 >> down), (uint)(bits >> down),
                           (uint)(bits << 32 >> down)};
    const bool negative = as_long(term) < 0;
#else
    const ulong bits = (ulong)((as_uint(term) << 9 >> 1) | lead) << 32 >> down;
    const uint digit[2] = {(uint)(bits >> 32), (uint)bits};
    const bool negative = as_int(term) < 0;
#endif
    if ((int)(place / 32) > sum->top) {
        total_raise(sum, (int)(place / 32));
    }
    const uint below = (uint)sum->top - place / 32;
    UNROLLED
    for (uint w = 0; w < WORDS; w++) {
        uint own = 0;
        UNROLLED
        for (uint d = 0; d < WORDS - 1; d++) {
            own = d <= w && below == w - d ? digit[d] : own;
        }
        sum->word[w] += negative ? -(long)own : (long)own;
    }
}

static inline void total_merge(total *sum, const total given)
{
    total other = given;
    total_raise(sum, other.top);
    total_raise(&other, sum->top);
    UNROLLED
    for (uint w = 0; w < WORDS; w++) {
        sum->word[w] += other.word[w];
    }
}

static inline number total_value(const total given)
{
    total sum = given;
    return round_words(sum.word, 32, 32 * sum.top + LEAST_EXPONENT - FRACTION_BITS);
}

#endif

#endif
