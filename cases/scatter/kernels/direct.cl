// The plain ways: one work item for each item, adding straight to global memory.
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

#define ITEM_PARAMETERS                                                                            \
    __global const uint *restrict keys, __global const value_type *restrict values,                \
        const uint count, __global value_type *sums

// The mistake: another work item can write between this one's read and its write.
__kernel void scatter_racy(ITEM_PARAMETERS)
{
    const size_t i = get_global_id(0);
    if (i < count) {
        sums[keys[i]] += values[i];
    }
}

__kernel void scatter_atomic(ITEM_PARAMETERS)
{
    const size_t i = get_global_id(0);
    if (i < count) {
        global_add(sums + keys[i], values[i]);
    }
}

__kernel void scatter_cas(ITEM_PARAMETERS)
{
    const size_t i = get_global_id(0);
    if (i < count) {
        cas_add(sums + keys[i], values[i]);
    }
}

// The small integers that stand in for the values when a variant is checked: items `phase`,
// phase + stride and so on get 1, or their weight. The others get 0.
__kernel void scatter_probe(__global value_type *values, const uint count, const uint stride,
                            const uint phase, const uint weighted)
{
    const uint i = get_global_id(0);
    if (i < count) {
        values[i] = (value_type)(i % stride != phase ? 0u : weighted ? scatter_weight(i) : 1u);
    }
}
