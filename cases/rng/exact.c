// Exact counts on the host.
#include "exact.h"

#include <inttypes.h>

// A float mapping sees only the word rounded to float. These are those floats, numbered in order:
// each integer up to 2^24, then 2^23 for each doubling up to 2^32.
#define WHOLE_FLOATS (UINT32_C(1) << 24)
#define BINADE (UINT32_C(1) << 23)
#define FLOATS (WHOLE_FLOATS + 8 * BINADE + 1)
#define FLOATS_A_TASK (UINT32_C(1) << 18)

typedef struct curve {
    rng_mapping mapping;
    rng_range range;
} curve;

static uint64_t float_value(const uint32_t number)
{
    if (number <= WHOLE_FLOATS) {
        return number;
    }
    return (uint64_t)(BINADE + number % BINADE) << (number / BINADE - 1);
}

// The first word that rounds to a float. A tie goes to the even one.
static uint64_t first_word_of(const uint32_t number)
{
    if (number <= WHOLE_FLOATS) {
        return number;
    }
    if (number == FLOATS) {
        return RNG_WORDS;
    }
    return (float_value(number - 1) + float_value(number)) / 2 + number % 2;
}

static int64_t value_at(const curve *f, const uint32_t number)
{
    return rng_map(f->mapping, f->range, (uint32_t)first_word_of(number));
}

// The first float after `start` that does not give `value`. Strides double and then halve, so the
// short runs of a large range are as cheap to find as the long runs of a small one.
static uint32_t run_end(const curve *f, const uint32_t start, const int64_t value)
{
    uint32_t inside = start;
    uint32_t stride = 1;
    while (inside + stride < FLOATS && value_at(f, inside + stride) == value) {
        inside += stride;
        stride *= 2;
    }
    while ((stride /= 2) > 0) {
        if (inside + stride < FLOATS && value_at(f, inside + stride) == value) {
            inside += stride;
        }
    }
    return inside + 1;
}

// Adds the runs that start in one task's floats, and returns how many values they give.
static uint64_t add_runs(const curve *f, const uint32_t first, rng_exact *exact)
{
    uint64_t values = 0;
    uint32_t start = first > 0 ? run_end(f, first - 1, value_at(f, first - 1)) : 0;
    while (start < first + FLOATS_A_TASK && start < FLOATS) {
        const int64_t value = value_at(f, start);
        const uint32_t end = run_end(f, start, value);
        const uint64_t words = first_word_of(end) - first_word_of(start);
        if (value < f->range.min) {
            exact->losses[RNG_BELOW] += words;
        } else if (value > rng_range_max(f->range)) {
            exact->losses[RNG_ABOVE] += words;
        } else {
            values++;
            rng_tally_add(&exact->tally, words, 1);
            if (exact->counts) {
                exact->counts[value - f->range.min] = words;
            }
        }
        start = end;
    }
    return values;
}

static void bisect(const rng_mapping mapping, rng_exact *exact)
{
    const curve f = {mapping, exact->range};
    uint64_t drawn = 0;
#pragma omp parallel for schedule(dynamic) reduction(+ : drawn)
    for (uint32_t first = 0; first < FLOATS; first += FLOATS_A_TASK) {
        rng_exact part = {.counts = exact->counts};
        drawn += add_runs(&f, first, &part);
#pragma omp critical(rng_exact)
        {
            rng_tally_merge(&exact->tally, part.tally);
            exact->losses[RNG_BELOW] += part.losses[RNG_BELOW];
            exact->losses[RNG_ABOVE] += part.losses[RNG_ABOVE];
        }
    }
    rng_tally_add(&exact->tally, 0, rng_range_size(exact->range) - drawn);
}

// The first word that multiply-shift sends to this offset or a higher one.
static uint64_t first_scaled_word(const uint64_t offset, const uint64_t size)
{
    return (offset * RNG_WORDS + size - 1) / size;
}

// Each value gets an even share of the words. Those left over are rejected, or go one each to the
// first values (modulo) or to values spread over the range (multiply-shift).
static void share_out(const rng_mapping mapping, rng_exact *exact)
{
    const uint64_t size = rng_range_size(exact->range);
    const uint64_t share = RNG_WORDS / size;
    const uint64_t favoured =
        mapping == RNG_REJECTION || mapping == RNG_AUTO ? 0 : RNG_WORDS % size;
    exact->losses[RNG_REJECTED] = RNG_WORDS % size - favoured;
    rng_tally_add(&exact->tally, share, size - favoured);
    rng_tally_add(&exact->tally, share + 1, favoured);
    for (uint64_t i = 0; exact->counts && i < size; i++) {
        exact->counts[i] = mapping == RNG_MULTIPLY_SHIFT
                               ? first_scaled_word(i + 1, size) - first_scaled_word(i, size)
                               : share + (i < favoured);
    }
}

rng_exact rng_exact_derive(hx_arena *arena, const rng_mapping mapping, const rng_range range)
{
    rng_exact exact = {.range = range};
    if (range.span < RNG_LISTED_VALUES) {
        exact.counts = hx_alloc(arena, rng_range_size(range), sizeof *exact.counts);
    }
    if (mapping == RNG_FLOAT_RECIPE || mapping == RNG_FLOAT_NAIVE || mapping == RNG_FLOAT_CEIL) {
        bisect(mapping, &exact);
    } else {
        share_out(mapping, &exact);
    }
    return exact;
}

rng_exact rng_exact_try(hx_arena *arena, const rng_mapping mapping, const rng_range range,
                        const uint32_t first_word)
{
    rng_exact exact = {.range = range};
    uint64_t *counts = hx_alloc(arena, rng_range_size(range), sizeof *counts);
    for (uint64_t word = first_word; word < RNG_WORDS; word++) {
        const int64_t value = rng_map(mapping, range, (uint32_t)word);
        if (rng_rejects(mapping, range, (uint32_t)word)) {
            exact.losses[RNG_REJECTED]++;
        } else if (value < range.min || value > rng_range_max(range)) {
            exact.losses[value < range.min ? RNG_BELOW : RNG_ABOVE]++;
        } else {
            counts[value - range.min]++;
        }
    }
    for (uint64_t i = 0; i <= range.span; i++) {
        rng_tally_add(&exact.tally, counts[i], 1);
    }
    exact.counts = range.span < RNG_LISTED_VALUES ? counts : NULL;
    return exact;
}

static void expect_figure(const rng_range range, const char *what, const uint64_t expected,
                          const uint64_t actual)
{
    if (expected != actual) {
        hx_fail("exact counts in %" PRId64 "..%" PRId64 ", %s: expected %" PRIu64
                ", actual %" PRIu64,
                range.min, rng_range_max(range), what, expected, actual);
    }
}

void rng_exact_expect(const rng_exact *expected, const rng_exact *actual)
{
    static const char *const losses[] = {"below the minimum", "above the maximum", "rejected"};
    const rng_range range = expected->range;
    for (size_t i = 0; i < RNG_LOSSES; i++) {
        expect_figure(range, losses[i], expected->losses[i], actual->losses[i]);
    }
    for (uint32_t i = 0; expected->counts && i <= range.span; i++) {
        char what[48];
        (void)snprintf(what, sizeof what, "count of %" PRId64, range.min + i);
        expect_figure(range, what, expected->counts[i], actual->counts[i]);
    }
    const rng_tally a = expected->tally;
    const rng_tally b = actual->tally;
    expect_figure(range, "smallest count", a.smallest, b.smallest);
    expect_figure(range, "values with the smallest count", a.smallest_values, b.smallest_values);
    expect_figure(range, "largest count", a.largest, b.largest);
    expect_figure(range, "values with the largest count", a.largest_values, b.largest_values);
}

double rng_exact_bias(const rng_exact *exact)
{
    __extension__ typedef __int128 wide;
    const wide accepted = ((wide)1 << (exact->pairs ? 64 : 32)) - exact->losses[RNG_REJECTED];
    const wide size = rng_range_size(exact->range);
    return fmax((double)(exact->tally.largest * size - accepted),
                (double)(accepted - exact->tally.smallest * size)) /
           (double)accepted;
}
