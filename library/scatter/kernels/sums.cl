// The type of the values, the type they are summed in, and how to add to a sum in memory.
//
// One of F32, F64 and U32 is defined. With FIXED, a launch adds one word of sums in fixed point.
#ifndef SCATTER_SUMS_CL
#define SCATTER_SUMS_CL

#include "plan.h"

#if defined(F32)
typedef float value_type;
#define as_value as_float
#elif defined(F64)
typedef double value_type;
#else
typedef uint value_type;
#define as_value as_uint
#endif

// How values become terms. Without FIXED they stay as they are.
typedef struct scale {
    // A power of two, as two factors because it can lie outside the range of the type.
    value_type first;
    value_type second;
    value_type radix; // of the words
    uint word;
} scale;

#ifdef FIXED

#define WORDS SCATTER_WORDS(sizeof(value_type))

// The bits of a value that one word takes. It has room for the sum of `count` of them.
static inline int word_bits(const uint count)
{
    return 30 + (int)clz(count - 1);
}

// Whether the values span more bits than the words hold. Each bin then has a scale of its own.
static inline bool scales_each_bin(__global const scatter_plan *plan, const uint count)
{
    return (int)(plan->height + plan->depth) - 2 * SCATTER_EXPONENT_BIAS >
           (int)WORDS * word_bits(count);
}

static inline bool uses_word(__global const scatter_plan *plan, const uint count, const uint word)
{
    return word == 0 || (int)(plan->height + plan->depth) - 2 * SCATTER_EXPONENT_BIAS >
                            (int)word * word_bits(count);
}

// An e with every value below 2^e, once it has its bin's scale.
static inline int common_exponent(__global const scatter_plan *plan, const uint count)
{
    return plan->height == 0 || scales_each_bin(plan, count)
               ? 0
               : (int)plan->height - SCATTER_EXPONENT_BIAS;
}

#else

static inline bool uses_word(__global const scatter_plan *plan, const uint count, const uint word)
{
    return true;
}

#endif

static inline scale scale_of(__global const scatter_plan *plan, const uint count, const uint word)
{
    scale result = {1, 1, 1, word};
#ifdef FIXED
    const int shift = word_bits(count) - common_exponent(plan, count);
    result.first = ldexp(result.first, shift / 2);
    result.second = ldexp(result.second, shift - shift / 2);
    result.radix = ldexp(result.radix, word_bits(count));
#endif
    return result;
}

// Reads a word that others update atomically. OpenCL 1.2 has no atomic load.
#ifdef HX_PTX
#define peek(address) (*(address))
#define peek64(address) (*(address))
#else
#define peek(address) atomic_or(address, 0u)
#define peek64(address) atom_add(address, 0ul)
#endif

// Each branch defines global_add, local_add and shuffle_sum. Floats, which local memory adds by
// compare-and-swap, also define their bits and the two steps of that.
#if defined(FIXED)

typedef ulong sum_type;
#define global_add(address, term) ((void)atom_add(address, term))
#define shuffle_sum subgroup_shuffle_u64

// Local memory has a native add for 32 bits only. Carries commute, so the halves may go apart.
static inline void local_add(LOCAL ulong *address, const ulong term)
{
    volatile LOCAL uint *halves = (volatile LOCAL uint *)address;
    const uint low = (uint)term;
    const uint carry = atomic_add(halves, low) > ~low ? 1u : 0u;
    atomic_add(halves + 1, (uint)(term >> 32) + carry);
}

#elif defined(F32)

typedef float sum_type;
#define global_add global_add_f32
#define local_add local_add_f32
#define shuffle_sum subgroup_shuffle_f32
#define SUM_BITS uint
#define peek_bits peek
#define swap_in_sum(word, seen, term) atomic_cmpxchg(word, seen, as_uint(as_float(seen) + (term)))

#elif defined(F64)

typedef double sum_type;
#define global_add global_add_f64
#define local_add local_add_f64
#define shuffle_sum subgroup_shuffle_f64
#define SUM_BITS ulong
#define peek_bits peek64
#define swap_in_sum(word, seen, term) atom_cmpxchg(word, seen, as_ulong(as_double(seen) + (term)))

#else

typedef uint sum_type;
#define global_add(address, term) ((void)atomic_add(address, term))
#define local_add global_add
#define shuffle_sum subgroup_shuffle

#endif

static inline sum_type to_sum(const value_type value, const scale by)
{
#ifdef FIXED
    value_type rest = value * by.first * by.second;
    UNROLLED
    for (uint word = 1; word < WORDS; word++) {
        rest = word <= by.word ? (rest - rint(rest)) * by.radix : rest;
    }
    return (ulong)(long)rint(rest);
#else
    return value;
#endif
}

// Up to four adds to a table in local memory. Made together, their round trips overlap.
typedef struct four_adds {
    uint at[4];
    sum_type term[4];
    bool due[4];
} four_adds;

// Tries each add once. Those that met another work item's add stay due.
static inline void try_local_adds(LOCAL sum_type *table, four_adds *adds)
{
#ifdef SUM_BITS
    volatile LOCAL SUM_BITS *words = (volatile LOCAL SUM_BITS *)table;
    SUM_BITS seen[4];
    UNROLLED
    for (uint i = 0; i < 4; i++) {
        seen[i] = adds->due[i] ? peek_bits(words + adds->at[i]) : 0;
    }
    SUM_BITS found[4];
    UNROLLED
    for (uint i = 0; i < 4; i++) {
        found[i] = adds->due[i] ? swap_in_sum(words + adds->at[i], seen[i], adds->term[i]) : 0;
    }
    UNROLLED
    for (uint i = 0; i < 4; i++) {
        adds->due[i] = found[i] != seen[i];
    }
#else
    UNROLLED
    for (uint i = 0; i < 4; i++) {
        if (adds->due[i]) {
            local_add(table + adds->at[i], adds->term[i]);
        }
        adds->due[i] = false;
    }
#endif
}

static inline void make_local_adds(LOCAL sum_type *table, four_adds *adds)
{
#ifdef HX_PTX
    try_local_adds(table, adds);
#endif
    UNROLLED
    for (uint i = 0; i < 4; i++) {
        if (adds->due[i]) {
            local_add(table + adds->at[i], adds->term[i]);
        }
    }
}

// The first lane with each key gets the sum of that key's terms, and the other lanes get 0. Lanes
// with equal keys form a chain, which is summed by pointer jumping.
static inline sum_type sum_of_equal_keys(const subgroup sg, const uint key, sum_type sum)
{
    const uint peers = subgroup_match(sg, key);
    const uint later = peers & (~subgroup_lanes_before() << 1);
    uint next = later != 0 ? lowest_bit(later) : SUBGROUP_SIZE;
    const uint longest = subgroup_max(sg, popcount(peers));
    for (uint summed = 1; summed < longest; summed *= 2) {
        const sum_type rest = shuffle_sum(sg, sum, next);
        const uint after = subgroup_shuffle(sg, next, next);
        sum += next < SUBGROUP_SIZE ? rest : 0;
        next = next < SUBGROUP_SIZE ? after : next;
    }
    return (peers & subgroup_lanes_before()) == 0 ? sum : 0;
}

// Adds a partial sum to its bin. Most of a sparse table is zero and need not travel.
static inline void flush_sum(__global sum_type *sums, const uint key, const sum_type sum)
{
    if (sum != 0) {
        global_add(sums + key, sum);
    }
}

#endif
