// The items of one point, and what they should sum to.
#ifndef SCATTER_PROBLEM_H
#define SCATTER_PROBLEM_H

#include <harness.h>

#define SCATTER_MAX_ITEMS (UINT32_C(1) << 30)
#define SCATTER_MAX_BINS (UINT32_C(1) << 28)

typedef enum scatter_kind {
    SCATTER_F32,
    SCATTER_F64,
    SCATTER_U32,
} scatter_kind;

typedef struct scatter_type {
    scatter_kind kind;
    const char *name;
    const char *define; // selects the type in the kernels
    size_t bytes;
    double roundoff;      // the largest relative error of one add
    double tiny;          // the smallest normal number: a device may flush what is below
    double largest;       // finite number
    double exact_integer; // every whole number up to this is held exactly
} scatter_type;

// A sum in twice the precision of a double: `low` collects what `high` has rounded away.
typedef struct scatter_sum {
    double high;
    double low;
} scatter_sum;

// What the reference knows of one bin.
typedef struct scatter_tally {
    scatter_sum sum;
    double magnitude; // the sum of the absolute values
    uint32_t items;
    uint32_t weight; // the sum of the probe's weights
} scatter_tally;

typedef struct scatter_reference {
    const scatter_tally *bins;
    const scatter_tally *as_read; // the same for the values before they were rounded to the type
    uint32_t weight_stride;       // only every so many items has a weight, so that sums stay exact
    uint32_t count_passes;        // and ones are counted in so many runs
} scatter_reference;

typedef struct scatter_problem {
    const scatter_type *type;
    uint32_t count;
    uint32_t bins;
    const uint32_t *keys;
    const void *values; // of `type`
    double total;       // of the values, before they were rounded to `type`
    // The values as the file had them. NULL for generated ones, and where `values` is exact.
    const double *as_read;
    scatter_reference reference;
} scatter_problem;

const scatter_type *scatter_type_named(const char *name);
const void *scatter_prepare(hx_point *point);
// From the first `count` items.
scatter_reference scatter_reference_of(hx_arena *arena, const scatter_problem *problem,
                                       uint32_t count);

static inline double scatter_load(const scatter_type *type, const void *array, size_t index)
{
    if (type->kind == SCATTER_F32) {
        return (double)((const float *)array)[index];
    }
    if (type->kind == SCATTER_F64) {
        return ((const double *)array)[index];
    }
    return ((const uint32_t *)array)[index];
}

static inline void scatter_store(const scatter_type *type, void *array, size_t index, double value)
{
    if (type->kind == SCATTER_F32) {
        ((float *)array)[index] = (float)value;
    } else if (type->kind == SCATTER_F64) {
        ((double *)array)[index] = value;
    } else {
        ((uint32_t *)array)[index] = (uint32_t)value;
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
