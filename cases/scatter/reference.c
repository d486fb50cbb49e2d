// The CPU reference: each bin's count, probe weight and sum.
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

static void tally_part(scatter_tally *tallies, const scatter_problem *problem, range items,
                       range bins, uint32_t weight_stride)
{
    for (uint32_t i = (uint32_t)items.begin; i < items.end; i++) {
        if (problem->keys[i] - bins.begin < bins.end - bins.begin) {
            scatter_tally *tally = &tallies[problem->keys[i]];
            const double value = scatter_load(problem->type, problem->values, i);
            scatter_sum_add(&tally->sum, value);
            tally->magnitude += fabs(value);
            tally->items++;
            tally->weight += i % weight_stride == 0 ? scatter_weight(i) : 0;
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

// Sums again the bins whose items cancel.
static void mend_cancelled(hx_arena *parent, scatter_tally *tallies, const scatter_problem *problem,
                           uint32_t count)
{
    uint64_t total = 0;
#pragma omp parallel for reduction(+ : total)
    for (size_t bin = 0; bin < problem->bins; bin++) {
        total += needs_exact_sum(&tallies[bin]) ? tallies[bin].items : 0;
    }
    if (total == 0) {
        return;
    }
    hx_arena *arena = hx_arena_new(parent);
    uint32_t *ends = hx_alloc(arena, problem->bins, sizeof *ends);
    double *terms = hx_alloc(arena, total, sizeof *terms);
    for (uint32_t bin = 0, start = 0; bin < problem->bins; bin++) {
        ends[bin] = start;
        start += needs_exact_sum(&tallies[bin]) ? tallies[bin].items : 0;
    }
    for (uint32_t i = 0; i < count; i++) {
        if (needs_exact_sum(&tallies[problem->keys[i]])) {
            terms[ends[problem->keys[i]]++] = scatter_load(problem->type, problem->values, i);
        }
    }
#pragma omp parallel for schedule(guided)
    for (size_t bin = 0; bin < problem->bins; bin++) {
        scatter_tally *tally = &tallies[bin];
        if (needs_exact_sum(tally)) {
            tally->sum = exact_sum(terms + ends[bin] - tally->items, tally->items);
        }
    }
    hx_arena_free(arena);
}

static scatter_reference tally_all(hx_arena *arena, const scatter_problem *problem, uint32_t count)
{
    const size_t threads = hx_host_threads();
    const size_t pitch = (size_t)problem->bins + 8; // keeps copies in different cache lines
    size_t copies = 1;
    for (size_t more = 2; more <= threads && more * problem->bins <= MOST_COPIED_TALLIES; more++) {
        copies = threads % more == 0 ? more : copies;
    }
    const size_t slices = threads / copies;
    scatter_tally *tallies = hx_alloc(arena, copies * pitch, sizeof *tallies);

    const uint32_t most_weighted =
        (uint32_t)(fmin(problem->type->exact_integer, UINT32_MAX) / SCATTER_LARGEST_WEIGHT);
    const uint32_t weight_stride = (count - 1) / most_weighted + 1;
#pragma omp parallel for
    for (size_t task = 0; task < threads; task++) {
        const size_t copy = task / slices;
        tally_part(tallies + copy * pitch, problem, part_of(count, copy, copies),
                   part_of(problem->bins, task % slices, slices), weight_stride);
    }
    const uint32_t fullest = merge_copies(tallies, problem->bins, pitch, copies);
    mend_cancelled(arena, tallies, problem, count);
    return (scatter_reference){
        .bins = tallies,
        .as_read = tallies,
        .weight_stride = weight_stride,
        .count_passes =
            fullest > problem->type->exact_integer ? runs_needed(count, problem->type) : 1,
    };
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
