// The items of one point, and what they should sum to.
#ifndef SCATTER_PROBLEM_H
#define SCATTER_PROBLEM_H

#include "half.h"

#include <harness.h>

#define SCATTER_MAX_ITEMS (UINT32_C(1) << 30) // and values in all their rows
#define SCATTER_MAX_BINS (UINT32_C(1) << 28)  // and sums
#define SCATTER_MAX_WIDTH 4096U
#define SCATTER_PADDING UINT32_MAX // the key -1

typedef enum scatter_kind {
    SCATTER_F32,
    SCATTER_F64,
    SCATTER_U32,
    SCATTER_F16,
    SCATTER_BF16,
} scatter_kind;

typedef struct scatter_type {
    scatter_kind kind;
    const char *name;
    const char *define; // selects the type in the kernels
    size_t bytes;
    double roundoff;      // the largest relative error of one add
    double tiny;          // a device may flush what is below
    double largest;       // finite number
    double exact_integer; // every whole number up to this is held exactly
} scatter_type;

// A sum in twice the precision of a double: `low` collects what `high` has rounded away.
typedef struct scatter_sum {
    double high;
    double low;
} scatter_sum;

// What the reference knows of one sum: a column of a bin.
typedef struct scatter_tally {
    scatter_sum sum;
    double magnitude; // the sum of the absolute values
    uint32_t items;
    uint32_t ones;   // the items that the probe of ones counts
    uint32_t weight; // the sum of the probe's weights
} scatter_tally;

typedef struct scatter_reference {
    const scatter_tally *bins;    // a row for each
    const scatter_tally *as_read; // the same for the values before they were rounded to the type
    uint32_t weight_stride;       // only every so many items has a weight, so that sums stay exact
    uint32_t count_passes;        // and ones are counted in so many runs
    const uint32_t *bin_items;    // for halves, whose probes are thinned in each bin instead
    uint32_t padded;              // items
} scatter_reference;

typedef struct scatter_problem {
    const scatter_type *type;
    uint32_t count;
    uint32_t bins;
    uint32_t width;
    bool keys_alone; // the values are ones, and the device does not get them
    const uint32_t *keys;
    const void *values; // of `type`, a row for each item
    double total;       // of the values that are not padding, before they were rounded to `type`
    // The values as the file had them. NULL for generated ones, and where `values` is exact.
    const double *as_read;
    scatter_reference reference;
} scatter_problem;

const scatter_type *scatter_type_named(const char *name);
void scatter_validate(const hx_point *point);
const void *scatter_prepare(hx_point *point);
// From the first `count` items.
scatter_reference scatter_reference_of(hx_arena *arena, const scatter_problem *problem,
                                       uint32_t count);

// The small integer that stands for a value in the probe of weights.
uint32_t scatter_probe_weight(const scatter_problem *problem, const scatter_reference *reference,
                              uint32_t item, uint32_t column);

static inline bool scatter_is_half(const scatter_type *type)
{
    return type->bytes == sizeof(uint16_t);
}

static inline size_t scatter_sum_count(const scatter_problem *problem)
{
    return (size_t)problem->bins * problem->width;
}

static inline uint32_t scatter_fraction_bits(const scatter_type *half)
{
    return half->kind == SCATTER_F16 ? 10 : 7;
}

static inline double scatter_load(const scatter_type *type, const void *array, size_t index)
{
    if (type->kind == SCATTER_F32) {
        return (double)((const float *)array)[index];
    }
    if (type->kind == SCATTER_F64) {
        return ((const double *)array)[index];
    }
    if (type->kind == SCATTER_U32) {
        return ((const uint32_t *)array)[index];
    }
    return scatter_half_value(((const uint16_t *)array)[index], scatter_fraction_bits(type));
}

static inline void scatter_store(const scatter_type *type, void *array, size_t index, double value)
{
    if (type->kind == SCATTER_F32) {
        ((float *)array)[index] = (float)value;
    } else if (type->kind == SCATTER_F64) {
        ((double *)array)[index] = value;
    } else if (type->kind == SCATTER_U32) {
        ((uint32_t *)array)[index] = (uint32_t)value;
    } else {
        ((uint16_t *)array)[index] = scatter_half_bits(value, scatter_fraction_bits(type));
    }
}

// Knuth's two-sum, which finds the rounding error of an add exactly.
static inline void scatter_sum_add(scatter_sum *sum, double term)
{
    const double high = sum->high + term;
    const double taken = high - sum->high;
    sum->low += (sum->high - (high - taken)) + (term - taken);
    sum->high = high;
}

static inline void scatter_sum_merge(scatter_sum *sum, scatter_sum other)
{
    scatter_sum_add(sum, other.high);
    sum->low += other.low;
}

static inline double scatter_sum_value(scatter_sum sum)
{
    return sum.high + sum.low;
}

#endif
