// The plain ways: one work item for each value, adding straight to global memory.
// Example defines: F32
#include "weights.h"

#if defined(F32)
typedef float value_type;
#define global_add global_add_f32
#define cas_add cas_global_add_f32
#elif defined(F64)
typedef double value_type;
#define global_add global_add_f64
#define cas_add cas_global_add_f64
#elif defined(F16)
#include "backends/kernels/half.cl"
typedef ushort value_type;
#define global_add global_add_f16
#define cas_add cas_global_add_f16
#define plus(a, b) half_sum(a, b, false)
#define from_integer(x) f16_from_float((float)(x))
#elif defined(BF16)
#include "backends/kernels/half.cl"
typedef ushort value_type;
#define global_add global_add_bf16
#define cas_add cas_global_add_bf16
#define plus(a, b) half_sum(a, b, true)
#define from_integer(x) bf16_from_float((float)(x))
#else
typedef uint value_type;
#define global_add atomic_add

static inline void cas_add(__global uint *address, const uint term)
{
    uint seen = 0;
    uint assumed;
    do {
        assumed = seen;
        seen = atomic_cmpxchg(address, assumed, assumed + term);
    } while (seen != assumed);
}
#endif

#ifndef plus
#define plus(a, b) ((a) + (b))
#define from_integer(x) ((value_type)(x))
#endif

#define PADDING 0xffffffffu

#define ITEM_PARAMETERS                                                                            \
    __global const uint *restrict keys, __global const value_type *restrict values,                \
        const uint count, const uint width, __global value_type *sums

// Whether value `i` is to be added. It then gives the term, and its place among the sums. Keys
// alone have no `values`.
static inline bool find_update(__global const uint *keys, __global const value_type *values,
                               const uint count, const uint width, const uint i, uint *at,
                               value_type *term)
{
    if (i >= count * width) {
        return false;
    }
    const uint item = width > 1 ? i / width : i;
    const uint key = keys[item];
    *term = values ? values[i] : 1;
    *at = key * width + (i - item * width);
    return key != PADDING;
}

// The mistake: another work item can write between this one's read and its write.
__kernel void scatter_racy(ITEM_PARAMETERS)
{
    const uint i = get_global_id(0);
    uint at;
    value_type term;
    if (find_update(keys, values, count, width, i, &at, &term)) {
        sums[at] = plus(sums[at], term);
    }
}

__kernel void scatter_atomic(ITEM_PARAMETERS)
{
    const uint i = get_global_id(0);
    uint at;
    value_type term;
    if (find_update(keys, values, count, width, i, &at, &term)) {
        global_add(sums + at, term);
    }
}

__kernel void scatter_cas(ITEM_PARAMETERS)
{
    const uint i = get_global_id(0);
    uint at;
    value_type term;
    if (find_update(keys, values, count, width, i, &at, &term)) {
        cas_add(sums + at, term);
    }
}

// The small integers that stand in for the values when a variant is checked: those of items
// `phase`, phase + stride and so on are 1, or their weight, and the others 0. With `bin_items`, a
// sum gets at most `room` of them.
__kernel void scatter_probe(__global const uint *keys, __global value_type *values,
                            const uint count, const uint width, const uint stride, const uint phase,
                            const uint weighted, __global const uint *bin_items, const uint room)
{
    const uint i = get_global_id(0);
    if (i < count * width) {
        const uint key = keys[i / width];
        const bool probed = bin_items && key != PADDING ? scatter_is_probed(i, bin_items[key], room)
                                                        : i / width % stride == phase;
        values[i] = from_integer(!probed ? 0u : weighted ? scatter_weight(i) : 1u);
    }
}
