// Reading items four at a time, which makes every load 16 bytes wide.
#ifndef SCATTER_ITEMS_CL
#define SCATTER_ITEMS_CL

#include "sums.cl"

// What every kernel that does sums[keys[i]] += values[i] takes first. The last two are for
// fixed point: each bin's `height`, as in the plan, and which word `sums` is.
#define ITEM_PARAMETERS                                                                            \
    __global const uint *restrict keys, __global const value_type *restrict values,                \
        const uint count, __global sum_type *sums, __global const scatter_plan *plan,              \
        __global const uint *restrict heights, const uint word

// A kernel's table in local memory. It is sized at launch, or declared whole where only a declared
// array can be large.
#if DECLARED_BYTES
#define TABLE_PARAMETER const uint table_bytes
#define TABLE_DECLARE(type, name)                                                                  \
    __local uint4 table_memory[DECLARED_BYTES / 16];                                               \
    LOCAL type *name = (LOCAL type *)table_memory
#else
#define TABLE_PARAMETER LOCAL_BLOCK table_memory
#define TABLE_DECLARE(type, name) LOCAL type *name = local_block(type, table_memory)
#endif

// Quads that a work item loads before it uses the first. More would spill registers.
#ifdef F64
#define BATCH 1u
#else
#define BATCH 2u
#endif

typedef struct quad {
    uint key[4]; // the value of SCATTER_NO_KEY may be anything
    value_type value[4];
} quad;

// With `once`, the bytes are the first to leave the cache, which keeps the sums in it.
static inline uint4 load_words(__global const void *from, const bool once)
{
#ifdef HX_PTX
    if (once) {
        uint x;
        uint y;
        uint z;
        uint w;
        __asm__("ld.global.cs.v4.u32 {%0, %1, %2, %3}, [%4];"
                : "=r"(x), "=r"(y), "=r"(z), "=r"(w)
                : "l"(from));
        return make_uint4(x, y, z, w);
    }
#endif
    return *(__global const uint4 *)from;
}

static inline void load_four_values(value_type *to, __global const value_type *from,
                                    const bool once)
{
    const uint4 words = load_words(from, once);
#if defined(F64)
    const uint4 more = load_words(from + 2, once);
    to[0] = as_double((ulong)words.y << 32 | words.x);
    to[1] = as_double((ulong)words.w << 32 | words.z);
    to[2] = as_double((ulong)more.y << 32 | more.x);
    to[3] = as_double((ulong)more.w << 32 | more.z);
#else
    to[0] = as_value(words.x);
    to[1] = as_value(words.y);
    to[2] = as_value(words.z);
    to[3] = as_value(words.w);
#endif
}

// Only integers can be counts, whose `values` is null.
static inline bool has_values(__global const value_type *values)
{
#ifdef U32
    return values != 0;
#else
    return true;
#endif
}

static inline value_type value_at(__global const value_type *values, const size_t index)
{
    return has_values(values) ? values[index] : 1;
}

static inline value_type in_scale_of_bin(const value_type value, const uint key,
                                         __global const scatter_plan *plan, const uint count,
                                         __global const uint *heights)
{
#ifdef FIXED
    if (scales_each_bin(plan, count) && value != 0 && key != SCATTER_NO_KEY) {
        return ldexp(value, SCATTER_EXPONENT_BIAS - (int)heights[key]);
    }
#endif
    return value;
}

// Loads the quads that start at items first, first + stride, and so on, all multiples of 4.
static inline void read_quads(quad *quads, const uint quad_count, __global const uint *keys,
                              __global const value_type *values, const uint count, const uint first,
                              const uint stride, const bool once)
{
    if (first + (quad_count - 1) * stride + 4 <= count) {
        UNROLLED
        for (uint q = 0; q < quad_count; q++) {
            const uint at = first + q * stride;
            const uint4 four = load_words(keys + at, once);
            quads[q].key[0] = four.x;
            quads[q].key[1] = four.y;
            quads[q].key[2] = four.z;
            quads[q].key[3] = four.w;
            UNROLLED
            for (uint i = 0; i < 4; i++) {
                quads[q].value[i] = 1;
            }
            if (has_values(values)) {
                load_four_values(quads[q].value, values + at, once);
            }
        }
        return;
    }
    UNROLLED
    for (uint i = 0; i < 4 * quad_count; i++) {
        const uint at = first + i / 4 * stride + i % 4;
        quads[i / 4].key[i % 4] = at < count ? keys[at] : SCATTER_NO_KEY;
        quads[i / 4].value[i % 4] = at < count ? value_at(values, at) : 0;
    }
}

// Declares `quads`, in a kernel with ITEM_PARAMETERS, and loads them as read_quads does.
#define LOAD_QUADS(quads, quad_count, first, stride, once)                                         \
    quad quads[quad_count];                                                                        \
    read_quads(quads, quad_count, keys, values, count, first, stride, once);                       \
    scale_quads(quads, quad_count, plan, count, heights)

static inline void scale_quads(quad *quads, const uint quad_count,
                               __global const scatter_plan *plan, const uint count,
                               __global const uint *heights)
{
#ifdef FIXED
    if (scales_each_bin(plan, count)) {
        UNROLLED
        for (uint i = 0; i < 4 * quad_count; i++) {
            value_type *value = &quads[i / 4].value[i % 4];
            *value = in_scale_of_bin(*value, quads[i / 4].key[i % 4], plan, count, heights);
        }
    }
#endif
}

#endif
