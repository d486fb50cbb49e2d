// Into and out of fixed point, whose sums are the same in any order.
//
// A sum has up to WORDS words of 64 bits, and each takes a pass over the items. If they hold every
// bit of every value, the sums are exact. If not, each bin is scaled to its own largest value.
// Example defines: F32 FIXED
#include "items.cl"
#include "words.cl"

#ifdef F32
#define trailing_zeros(value) lowest_bit(as_uint(value) | 1u << FRACTION_BITS)
#else
#define trailing_zeros(value)                                                                      \
    ((uint)as_ulong(value) != 0 ? lowest_bit((uint)as_ulong(value))                                \
                                : 32u + lowest_bit((uint)(as_ulong(value) >> 32) | 1u << 20))
#endif

// As the plan defines it, for one value.
static inline uint height_of(const value_type value)
{
    return value != 0 ? field_of(value) + (SCATTER_EXPONENT_BIAS + LEAST_EXPONENT) : 0u;
}

static inline uint depth_of(const value_type value)
{
    const uint last_bit = max(field_of(value), 1u) + trailing_zeros(value);
    return value != 0 ? (SCATTER_EXPONENT_BIAS + FRACTION_BITS + 1 - LEAST_EXPONENT) - last_bit
                      : 0u;
}

// Raises the plan's height and depth, which start as 0.
__kernel void scatter_range(__global const value_type *restrict values, const uint count,
                            __global scatter_plan *plan)
{
    SUBGROUP_DECLARE(sg, SUBGROUP_SIZE);
    const uint id = get_global_id(0);
    const value_type odd = id < count % 4 ? values[count - 1 - id] : 0;
    uint height = height_of(odd);
    uint depth = depth_of(odd);
#ifdef HX_PTX
#pragma unroll 4
#endif
    for (uint q = id; q < count / 4; q += get_global_size(0)) {
        value_type four[4];
        load_four_values(four, values + (size_t)4 * q, false);
        UNROLLED
        for (uint i = 0; i < 4; i++) {
            height = max(height, height_of(four[i]));
            depth = max(depth, depth_of(four[i]));
        }
    }
    height = subgroup_max(sg, height);
    depth = subgroup_max(sg, depth);
    if (subgroup_lane() == 0) {
        atomic_max(&plan->height, height);
        atomic_max(&plan->depth, depth);
    }
}

#define WORD_PARAMETERS(qualifier)                                                                 \
    __global qualifier ulong *first, __global qualifier ulong *second,                             \
        __global qualifier ulong *third, __global qualifier uint *heights, const uint bins,        \
        const uint count, __global const scatter_plan *restrict plan

// Only what the values turn out to need is cleared.
__kernel void scatter_clear(WORD_PARAMETERS())
{
    const bool two = uses_word(plan, count, 1);
    const bool three = WORDS > 2 && uses_word(plan, count, 2);
    const bool each = scales_each_bin(plan, count);
    for (uint bin = get_global_id(0); bin < bins; bin += get_global_size(0)) {
        first[bin] = 0;
        if (two) {
            second[bin] = 0;
        }
        if (three) {
            third[bin] = 0;
        }
        if (each) {
            heights[bin] = 0;
        }
    }
}

// A height soon stops rising, so most items only read it.
__kernel void scatter_heights(__global const uint *restrict keys,
                              __global const value_type *restrict values, const uint count,
                              __global const scatter_plan *restrict plan,
                              volatile __global uint *heights)
{
    const uint end = scales_each_bin(plan, count) ? count : 0u;
    for (uint i = get_global_id(0); i < end; i += get_global_size(0)) {
        const uint height = height_of(values[i]);
        if (keys[i] != SCATTER_NO_KEY && height > peek(heights + keys[i])) {
            atomic_max(heights + keys[i], height);
        }
    }
}

__kernel void scatter_round(WORD_PARAMETERS(const), __global value_type *restrict out)
{
    const int bits = word_bits(count);
    const int exponent = common_exponent(plan, count) - bits;
    const bool two = uses_word(plan, count, 1);
    const bool three = WORDS > 2 && uses_word(plan, count, 2);
    const bool each = scales_each_bin(plan, count);
    for (uint bin = get_global_id(0); bin < bins; bin += get_global_size(0)) {
        long words[3] = {(long)first[bin], two ? (long)second[bin] : 0,
                         three ? (long)third[bin] : 0};
        const int own = each ? (int)heights[bin] - SCATTER_EXPONENT_BIAS : 0;
        const value_type sum =
            two ? round_words(words, bits, exponent + own) : ldexp((value_type)words[0], exponent);
        if (sum != 0) {
            out[bin] += sum;
        }
    }
}
