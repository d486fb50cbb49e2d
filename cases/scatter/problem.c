// Builds a point's items, from the seed or from the user's files.
#include "problem.h"

#include "battery.h"
#include "input.h"
#include "shared/keys.h"

#include <float.h>
#include <inttypes.h>
#include <string.h>

// Random u32 values run from 1 to this, so that no sum of SCATTER_MAX_ITEMS wraps.
#define LARGEST_RANDOM_U32 3U

static const scatter_type types[] = {
    {SCATTER_F32, "f32", "F32", sizeof(float), 0x1p-24, (double)FLT_MIN, (double)FLT_MAX, 0x1p24},
    {SCATTER_F64, "f64", "F64", sizeof(double), 0x1p-53, DBL_MIN, DBL_MAX, 0x1p53},
    {SCATTER_U32, "u32", "U32", sizeof(uint32_t), 0, 0, UINT32_MAX, UINT32_MAX},
    {SCATTER_F16, "f16", "F16", sizeof(uint16_t), 0x1p-11, 0x1p-25, 65504, 0x1p11},
    {SCATTER_BF16, "bf16", "BF16", sizeof(uint16_t), 0x1p-8, (double)FLT_MIN, 0x1.fep127, 0x1p8},
};

const scatter_type *scatter_type_named(const char *name)
{
    for (size_t i = 0; i < HX_COUNT(types); i++) {
        if (strcmp(types[i].name, name) == 0) {
            return &types[i];
        }
    }
    hx_reject("unknown type '%s'", name);
}

static double random_value(const scatter_type *type, uint64_t seed, size_t index)
{
    if (type->kind == SCATTER_U32) {
        return 1 + hx_random_below(seed, index, LARGEST_RANDOM_U32);
    }
    return 0.5 + hx_random_unit(seed, index);
}

void scatter_validate(const hx_point *point)
{
    const uint64_t width = hx_point_integer(point, "width");
    if (width > 1 && hx_point_is(point, "values", "none")) {
        hx_reject("keys alone have no rows: values=none needs width=1");
    }
    if (hx_point_integer(point, "n") * width > SCATTER_MAX_ITEMS) {
        hx_reject("n times width is over the limit of 2^30 values: set n to at most %" PRIu64,
                  SCATTER_MAX_ITEMS / width);
    }
    if (hx_point_integer(point, "bins") * width > SCATTER_MAX_BINS) {
        hx_reject("bins times width is over the limit of 2^28 sums: set bins to at most %" PRIu64,
                  SCATTER_MAX_BINS / width);
    }
}

static void pad(const hx_point *point, uint32_t *keys, const uint32_t count)
{
    const uint64_t percent = hx_point_integer(point, "padding");
    const uint64_t seed = hx_random(hx_point_seed(point), 4);
#pragma omp parallel for
    for (size_t i = 0; i < (percent > 0 ? count : 0); i++) {
        keys[i] = hx_random_below(seed, i, 100) < percent ? SCATTER_PADDING : keys[i];
    }
}

static void generate(const hx_point *point, scatter_problem *problem)
{
    hx_arena *arena = hx_point_arena(point);
    problem->keys_alone = hx_point_is(point, "values", "none");
    problem->type = problem->keys_alone ? &types[SCATTER_U32] : problem->type;
    problem->count = (uint32_t)hx_point_integer(point, "n");
    problem->bins = (uint32_t)hx_point_integer(point, "bins");
    problem->width = (uint32_t)hx_point_integer(point, "width");
    const scatter_type *type = problem->type;
    const uint64_t value_seed = hx_random(hx_point_seed(point), 1);
    const bool random = hx_point_is(point, "values", "random");
    const size_t value_count = (size_t)problem->count * problem->width;
    uint32_t *keys = shared_keys(arena, hx_point_text(point, "keys"), problem->count, problem->bins,
                                 hx_random(hx_point_seed(point), 0));
    void *values = hx_alloc(arena, value_count, type->bytes);
#pragma omp parallel for
    for (size_t i = 0; i < value_count; i++) {
        scatter_store(type, values, i, random ? random_value(type, value_seed, i) : 1);
    }
    if (hx_point_hard(point)) {
        scatter_harden(point, problem, keys, values);
    }
    pad(point, keys, problem->count);
    problem->keys = keys;
    problem->values = values;
}

static double total_of_bins(const scatter_problem *problem)
{
    scatter_sum total = {0};
    for (size_t bin = 0; bin < scatter_sum_count(problem); bin++) {
        scatter_sum_merge(&total, problem->reference.bins[bin].sum);
    }
    return scatter_sum_value(total);
}

const void *scatter_prepare(hx_point *point)
{
    hx_arena *arena = hx_point_arena(point);
    scatter_problem *problem = hx_alloc(arena, 1, sizeof *problem);
    problem->type = scatter_type_named(hx_point_text(point, "type"));
    const bool from_file = hx_point_file(point, 0) != NULL;
    if (from_file) {
        scatter_read(point, problem);
        hx_point_resolve(point, "n", "%" PRIu32, problem->count);
        hx_point_resolve(point, "bins", "%" PRIu32, problem->bins);
        hx_point_resolve(point, "width", "%" PRIu32, problem->width);
        hx_point_resolve(point, "values", problem->keys_alone ? "none" : "file");
    } else {
        generate(point, problem);
    }
    problem->reference = scatter_reference_of(arena, problem, problem->count);
    if (problem->keys_alone) {
        hx_point_resolve(point, "type", "%s", problem->type->name);
    }
    if (from_file) { // rounded up, so that any padding shows
        hx_point_resolve(point, "padding", "%" PRIu64,
                         (UINT64_C(100) * problem->reference.padded + problem->count - 1) /
                             problem->count);
    } else {
        problem->total = total_of_bins(problem);
    }
    return problem;
}
