// Rounds a sum in fixed point. WORDS must be defined before it, and value_type as float or double.
#ifndef SCATTER_WORDS_CL
#define SCATTER_WORDS_CL

#include "plan.h"

#ifdef F64
#define FRACTION_BITS 52
#define LEAST_EXPONENT (-1022)
#define field_of(value) ((uint)(as_ulong(value) >> FRACTION_BITS) & 0x7ffu)
#else
#define FRACTION_BITS 23
#define LEAST_EXPONENT (-126)
#define field_of(value) (as_uint(value) >> FRACTION_BITS & 0xffu)
#endif

// Leaves every word but the first from 0 to 2^bits - 1.
static inline void carry(long *words, const int bits)
{
    UNROLLED
    for (uint word = WORDS - 1; word > 0; word--) {
        words[word - 1] += words[word] >> bits;
        words[word] &= ((long)1 << bits) - 1;
    }
}

// The words times 2^exponent, rounded once.
static inline value_type round_words(long *words, const int bits, int exponent)
{
    carry(words, bits);
    const bool negative = words[0] < 0;
    UNROLLED
    for (uint word = 0; word < WORDS; word++) {
        words[word] = negative ? -words[word] : words[word];
    }
    carry(words, bits);
    ulong leading = (ulong)words[0];
    bool more = false;
    UNROLLED
    for (uint word = 1; word < WORDS; word++) {
        const int taken = min(bits, (int)clz(leading));
        leading = leading << taken | (ulong)words[word] >> (bits - taken);
        more = more || (words[word] & (((long)1 << (bits - taken)) - 1)) != 0;
        exponent -= taken;
    }
#ifdef HALF
    // Cut to a float's digits, with the last one set if any are lost, it still rounds as it should.
    const ulong lost = ((ulong)1 << max(40 - (int)clz(leading), 0)) - 1;
    leading = (leading & ~lost) | (more || (leading & lost) != 0 ? lost + 1 : 0);
    more = false;
#endif
    const value_type magnitude = ldexp((value_type)(leading | (more ? 1u : 0u)), exponent);
    return negative ? -magnitude : magnitude;
}

#endif
