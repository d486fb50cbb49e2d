// The CPU reference: each sum's count, probe weight and sum.
#include "kernels/weights.h"
#include "problem.h"
#include "shared/exact.h"

#include <math.h>

// Up to this many tallies in all, threads split the items and each has its own copy of the bins.
// Past it they split the bins, and each reads every key.
#define MOST_COPIED_TALLIES ((size_t)1 << 22)

typedef struct range {
    size_t begin;
    size_t end;
} range;

static range part_of(size_t whole, size_t part, size_t parts)
{
    return (range){whole * part / parts, whole * (part + 1) / parts};
}

static uint32_t runs_needed(double sum, const scatter_type *type)
{
    return (uint32_t)ceil(sum / type->exact_integer);
}

uint32_t scatter_probe_weight(const scatter_problem *problem, const scatter_reference *reference,
                              const uint32_t item, const uint32_t column)
{
    const uint32_t index = item * problem->width + column;
    const uint32_t key = problem->keys[item];
    if (problem->keys_alone) {
        return 1;
    }
    const bool probed =
        reference->bin_items && key != SCATTER_PADDING
            ? scatter_is_probed(index, reference->bin_items[key],
                                (uint32_t)problem->type->exact_integer / SCATTER_LARGEST_WEIGHT)
            : item % reference->weight_stride == 0;
    return probed ? scatter_weight(index) : 0;
}

static void tally_part(scatter_tally *tallies, const scatter_problem *problem, range items,
                       range bins, const scatter_reference *probes)
{
    const uint32_t width = problem->width;
    for (uint32_t i = (uint32_t)items.begin; i < items.end; i++) {
        const uint32_t key = problem->keys[i];
        if (key - bins.begin >= bins.end - bins.begin) {
            continue;
        }
        for (uint32_t column = 0; column < width; column++) {
            scatter_tally *tally = &tallies[(size_t)key * width + column];
            const uint32_t index = i * width + column;
            const double value = scatter_load(problem->type, problem->values, index);
            scatter_sum_add(&tally->sum, value);
            tally->magnitude += fabs(value);
            tally->items++;
            tally->ones +=
                !probes->bin_items || scatter_is_probed(index, probes->bin_items[key],
                                                        (uint32_t)problem->type->exact_integer);
            tally->weight += scatter_probe_weight(problem, probes, i, column);
        }
    }
}

// Folds the copies into the first, and returns the most items in one bin.
static uint32_t merge_copies(scatter_tally *tallies, size_t bins, size_t pitch, size_t copies)
{
    uint32_t fullest = 0;
#pragma omp parallel for reduction(max : fullest)
    for (size_t bin = 0; bin < bins; bin++) {
        scatter_tally *tally = &tallies[bin];
        for (size_t copy = 1; copy < copies; copy++) {
            const scatter_tally *other = &tallies[copy * pitch + bin];
            scatter_sum_merge(&tally->sum, other->sum);
            tally->magnitude += other->magnitude;
            tally->items += other->items;
            tally->ones += other->ones;
            tally->weight += other->weight;
        }
        fullest = tally->items > fullest ? tally->items : fullest;
    }
    return fullest;
}

// Twice a double's precision errs by items^2 * 2^-106 of the magnitude, and can overflow.
static bool needs_exact_sum(const scatter_tally *tally)
{
    const double items = tally->items;
    return tally->items > 2 && tally->magnitude > 0 &&
           !(fabs(scatter_sum_value(tally->sum)) >
             tally->magnitude * fmin(items * items * 0x1p-46, 0.5));
}

static scatter_sum exact_sum(const double *terms, uint32_t count)
{
    shared_exact sum = {0};
    for (uint32_t i = 0; i < count; i++) {
        shared_exact_add(&sum, terms[i]);
    }
    const double high = (double)shared_exact_value(&sum);
    if (isinf(high)) {
        return (scatter_sum){high, 0};
    }
    shared_exact_add(&sum, -high);
    return (scatter_sum){high, (double)shared_exact_value(&sum)};
}

// Sums again where the items cancel.
static void mend_cancelled(hx_arena *parent, scatter_tally *tallies, const scatter_problem *problem,
                           uint32_t count)
{
    const size_t sums = scatter_sum_count(problem);
    uint64_t total = 0;
#pragma omp parallel for reduction(+ : total)
    for (size_t at = 0; at < sums; at++) {
        total += needs_exact_sum(&tallies[at]) ? tallies[at].items : 0;
    }
    if (total == 0) {
        return;
    }
    hx_arena *arena = hx_arena_new(parent);
    uint32_t *ends = hx_alloc(arena, sums, sizeof *ends);
    double *terms = hx_alloc(arena, total, sizeof *terms);
    for (uint32_t at = 0, start = 0; at < sums; at++) {
        ends[at] = start;
        start += needs_exact_sum(&tallies[at]) ? tallies[at].items : 0;
    }
    for (uint32_t i = 0; i < count * problem->width; i++) {
        const uint32_t key = problem->keys[i / problem->width];
        const uint32_t at = key * problem->width + i % problem->width;
        if (key != SCATTER_PADDING && needs_exact_sum(&tallies[at])) {
            terms[ends[at]++] = scatter_load(problem->type, problem->values, i);
        }
    }
#pragma omp parallel for schedule(guided)
    for (size_t at = 0; at < sums; at++) {
        scatter_tally *tally = &tallies[at];
        if (needs_exact_sum(tally)) {
            tally->sum = exact_sum(terms + ends[at] - tally->items, tally->items);
        }
    }
    hx_arena_free(arena);
}

static const uint32_t *count_bins(hx_arena *arena, const scatter_problem *problem, uint32_t count)
{
    uint32_t *items = hx_alloc(arena, problem->bins, sizeof *items);
    for (uint32_t i = 0; i < count; i++) {
        if (problem->keys[i] != SCATTER_PADDING) {
            items[problem->keys[i]]++;
        }
    }
    return items;
}

static uint32_t count_padding(const scatter_problem *problem, uint32_t count)
{
    uint32_t padded = 0;
#pragma omp parallel for reduction(+ : padded)
    for (size_t i = 0; i < count; i++) {
        padded += problem->keys[i] == SCATTER_PADDING;
    }
    return padded;
}

static scatter_reference tally_all(hx_arena *arena, const scatter_problem *problem, uint32_t count)
{
    const scatter_type *type = problem->type;
    const size_t threads = hx_host_threads();
    const size_t sums = scatter_sum_count(problem);
    const size_t pitch = sums + 8; // keeps copies in different cache lines
    size_t copies = 1;
    for (size_t more = 2; more <= threads && more * sums <= MOST_COPIED_TALLIES; more++) {
        copies = threads % more == 0 ? more : copies;
    }
    const size_t slices = threads / copies;
    scatter_tally *tallies = hx_alloc(arena, copies * pitch, sizeof *tallies);

    const bool half = scatter_is_half(type);
    const uint32_t most_weighted =
        (uint32_t)(fmin(type->exact_integer, UINT32_MAX) / SCATTER_LARGEST_WEIGHT);
    scatter_reference reference = {
        .bins = tallies,
        .as_read = tallies,
        .weight_stride = half || problem->keys_alone ? 1 : (count - 1) / most_weighted + 1,
        .bin_items = half ? count_bins(arena, problem, count) : NULL,
        .padded = count_padding(problem, count),
    };
#pragma omp parallel for
    for (size_t task = 0; task < threads; task++) {
        const size_t copy = task / slices;
        tally_part(tallies + copy * pitch, problem, part_of(count, copy, copies),
                   part_of(problem->bins, task % slices, slices), &reference);
    }
    const uint32_t fullest = merge_copies(tallies, sums, pitch, copies);
    mend_cancelled(arena, tallies, problem, count);
    reference.count_passes = !half && fullest > type->exact_integer ? runs_needed(count, type) : 1;
    return reference;
}

scatter_reference scatter_reference_of(hx_arena *arena, const scatter_problem *problem,
                                       uint32_t count)
{
    scatter_reference reference = tally_all(arena, problem, count);
    if (problem->as_read) {
        scatter_problem unrounded = *problem;
        unrounded.type = scatter_type_named("f64");
        unrounded.values = problem->as_read;
        reference.as_read = tally_all(arena, &unrounded, count).bins;
    }
    return reference;
}
