// Equality on small integers decides right or wrong. The real values only measure rounding.
#include "check.h"

#include <float.h>
#include <inttypes.h>
#include <math.h>
#include <string.h>

#define NO_BIN SIZE_MAX

void scatter_add_counts(const scatter_problem *problem, const void *sums, double *counts)
{
#pragma omp parallel for
    for (size_t bin = 0; bin < scatter_sum_count(problem); bin++) {
        counts[bin] += scatter_load(problem->type, sums, bin);
    }
}

scatter_loss scatter_judge_counts(const scatter_problem *problem, const double *counts, bool racy)
{
    const scatter_tally *tallies = problem->reference.bins;
    double lost = 0;
    double counted = 0;
    size_t wrong = NO_BIN;
#pragma omp parallel for reduction(+ : lost, counted) reduction(min : wrong)
    for (size_t bin = 0; bin < scatter_sum_count(problem); bin++) {
        const double missing = tallies[bin].ones - counts[bin];
        counted += tallies[bin].ones;
        lost += missing;
        // A race loses updates, but never invents one.
        if (!(racy ? missing >= 0 : missing == 0) && bin < wrong) {
            wrong = bin;
        }
    }
    if (wrong != NO_BIN) {
        hx_fail("sums[%zu] of ones: expected %" PRIu32 ", actual %.17g (%.17g updates lost in all)",
                wrong, tallies[wrong].ones, counts[wrong], lost);
    }
    return (scatter_loss){lost, lost > 0 ? lost / counted : 0};
}

uint32_t scatter_changed_weight(const scatter_problem *problem, const uint32_t item,
                                const uint32_t column)
{
    const uint32_t weight = scatter_probe_weight(problem, &problem->reference, item, column);
    return problem->keys_alone ? weight : weight > 1 ? weight - 1 : weight + 1;
}

static uint32_t weight_of(const scatter_problem *problem, const scatter_change *change, size_t at)
{
    uint32_t weight = problem->reference.bins[at].weight;
    if (change->made) {
        const size_t before = at - (size_t)problem->keys[change->item] * problem->width;
        const size_t after = at - (size_t)change->key * problem->width;
        if (before < problem->width) {
            weight -=
                scatter_probe_weight(problem, &problem->reference, change->item, (uint32_t)before);
        }
        if (after < problem->width) {
            weight += scatter_changed_weight(problem, change->item, (uint32_t)after);
        }
    }
    return weight;
}

void scatter_judge_weights(const scatter_problem *problem, const scatter_change *change,
                           const void *sums)
{
    size_t wrong = NO_BIN;
#pragma omp parallel for reduction(min : wrong)
    for (size_t bin = 0; bin < scatter_sum_count(problem); bin++) {
        const uint32_t weight = weight_of(problem, change, bin);
        if (scatter_load(problem->type, sums, bin) != weight &&
            weight <= problem->type->exact_integer && bin < wrong) {
            wrong = bin;
        }
    }
    if (wrong != NO_BIN) {
        hx_fail("sums[%zu] of small integers: expected %" PRIu32 ", actual %.17g", wrong,
                weight_of(problem, change, wrong), scatter_load(problem->type, sums, wrong));
    }
}

// The most that rounding can move a bin. docs/cases/scatter.md derives it.
static double tolerance(const scatter_problem *problem, const scatter_tally *tally,
                        scatter_bound bound)
{
    const scatter_type *type = problem->type;
    if (bound == SCATTER_UNBOUNDED) {
        return INFINITY;
    }
    if (type->kind == SCATTER_U32) {
        return 0;
    }
    const double flushed = 2 * type->tiny * tally->items;
    if (bound == SCATTER_ANY_ORDER) {
        return tally->items * type->roundoff * tally->magnitude + flushed;
    }
    if (bound == SCATTER_IN_FLOAT) {
        const double summed = tally->items * 0x1p-24 * tally->magnitude;
        return summed + type->roundoff * (fabs(scatter_sum_value(tally->sum)) + summed) + flushed;
    }
    // What the words drop of each value, the one rounding, and the reference's own error.
    const double dropped = type->kind == SCATTER_F64 ? 0x1p-96 : 0x1p-64;
    return tally->items * dropped * tally->magnitude +
           type->roundoff * (1 + 0x1p-6) * fabs(scatter_sum_value(tally->sum)) + flushed;
}

static double error_of(const scatter_tally *tally, double actual)
{
    return fabs(actual - tally->sum.high - tally->sum.low);
}

static bool overflowed(const scatter_problem *problem, const scatter_tally *tally, double actual,
                       scatter_bound bound)
{
    const scatter_type *type = problem->type;
    if (type->kind == SCATTER_U32) {
        return tally->magnitude > type->largest;
    }
    // A float has room for any partial sum of f16, so only the finished one can overflow.
    const double reach =
        type->kind == SCATTER_F16 && bound >= SCATTER_IN_FLOAT
            ? fabs(scatter_sum_value(tally->sum)) + tolerance(problem, tally, bound)
            : tally->magnitude * (1 + tally->items * type->roundoff);
    return reach > type->largest && !isfinite(error_of(tally, actual));
}

// Over the exact sum, or over the magnitude where that is 0.
static double total_error_of(const scatter_tally *as_read, double actual)
{
    const double exact = fabs(scatter_sum_value(as_read->sum));
    const double error = error_of(as_read, actual);
    if (!isfinite(error)) {
        return 1;
    }
    return error > 0 ? fmin(error / (exact > 0 ? exact : as_read->magnitude), DBL_MAX) : 0;
}

scatter_rounding scatter_judge_rounding(const scatter_problem *problem, const void *sums,
                                        scatter_bound bound)
{
    const scatter_tally *tallies = problem->reference.bins;
    double absolute = 0;
    double relative = 0;
    double of_data = 0;
    double total = 0;
    uint64_t overflows = 0;
    size_t wrong = NO_BIN;
#pragma omp parallel for reduction(max : absolute, relative, of_data) reduction(+ : total, overflows)       \
    reduction(min : wrong)
    for (size_t bin = 0; bin < scatter_sum_count(problem); bin++) {
        const scatter_tally *tally = &tallies[bin];
        const double actual = scatter_load(problem->type, sums, bin);
        const double error = error_of(tally, actual);
        total += actual;
        of_data = fmax(of_data, total_error_of(&problem->reference.as_read[bin], actual));
        if (overflowed(problem, tally, actual, bound)) {
            overflows++;
            of_data = fmax(of_data, 1);
        } else if (!(error <= tolerance(problem, tally, bound))) {
            wrong = bin < wrong ? bin : wrong;
        } else if (tally->magnitude > 0) {
            const double share = error / tally->magnitude;
            absolute = error > absolute ? error : absolute;
            relative = share > relative ? share : relative;
        }
    }
    if (wrong != NO_BIN) {
        hx_fail("sums[%zu]: expected %.17g, actual %.17g, but rounding explains at most %.3g",
                wrong, scatter_sum_value(tallies[wrong].sum),
                scatter_load(problem->type, sums, wrong),
                tolerance(problem, &tallies[wrong], bound));
    }
    return (scatter_rounding){absolute, relative, of_data, total, overflows};
}

uint64_t scatter_fingerprint(const scatter_problem *problem, const void *sums)
{
    uint64_t print = 0;
#pragma omp parallel for reduction(+ : print)
    for (size_t bin = 0; bin < scatter_sum_count(problem); bin++) {
        const double sum = scatter_load(problem->type, sums, bin);
        uint64_t bits = 0;
        memcpy(&bits, &sum, sizeof bits);
        print += hx_random(bits, bin);
    }
    return print;
}
