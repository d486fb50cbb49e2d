// Reads a point's parameters.
#include "problem.h"

#include "battery.h"

#include <inttypes.h>
#include <string.h>

#define CURAND_STATE_BYTES 48

static const rng_generator generators[] = {
    {"xorwow", RNG_XORWOW, NULL, sizeof(rng_xorwow)},
    {"philox", RNG_PHILOX, NULL, 0},
    {"curand-xorwow", RNG_XORWOW, "curandStateXORWOW_t", CURAND_STATE_BYTES},
    {"curand-philox", RNG_PHILOX, "curandStatePhilox4_32_10_t", 0},
    {"curand-mrg32k3a", RNG_MRG32K3A, "curandStateMRG32k3a_t", CURAND_STATE_BYTES},
};

static const rng_generator *read_generator(const hx_point *point)
{
    size_t i = 0;
    while (i + 1 < HX_COUNT(generators) && !hx_point_is(point, "generator", generators[i].name)) {
        i++;
    }
    return &generators[i];
}

static rng_seeding read_seeding(const hx_point *point)
{
    if (hx_point_is(point, "seeding", "offset")) {
        return RNG_BY_OFFSET;
    }
    if (hx_point_is(point, "seeding", "seed")) {
        return RNG_BY_SEED;
    }
    return hx_point_is(point, "seeding", "alike") ? RNG_ALIKE : RNG_BY_SUBSEQUENCE;
}

static int64_t read_bound(const char *range, const char *word)
{
    int64_t bound = 0;
    const hx_parsed parsed = hx_text_integer(word, &bound);
    if (parsed == HX_NOT_A_NUMBER) {
        hx_reject("range=%s: '%s' is not a decimal integer", range, word);
    }
    if (parsed == HX_OUT_OF_RANGE || bound < INT32_MIN || bound > UINT32_MAX) {
        hx_reject("range=%s: %s does not fit in 32 bits", range, word);
    }
    return bound;
}

static rng_range read_range(const hx_point *point)
{
    const char *text = hx_point_text(point, "range");
    const char *dots = strstr(text, "..");
    if (!dots) {
        hx_reject("range=%s: write MIN..MAX, such as 2..7, or mixed", text);
    }
    const int64_t min =
        read_bound(text, hx_format(hx_point_arena(point), "%.*s", (int)(dots - text), text));
    const int64_t max = read_bound(text, dots + 2);
    if (min > max) {
        hx_reject("range=%s: the minimum is above the maximum", text);
    }
    if (min < 0 && max > INT32_MAX) {
        hx_reject("range=%s: the bounds must both fit in int32 or both in uint32", text);
    }
    return rng_range_from(min, (uint32_t)(max - min));
}

static void read_ranges(const hx_point *point, rng_input *input)
{
    if (!hx_point_is(point, "range", "mixed")) {
        input->range_count = 1;
        input->ranges[0] = read_range(point);
        return;
    }
    const uint32_t threads = input->team.threads;
    input->range_count = threads < RNG_MAX_RANGES ? threads : RNG_MAX_RANGES;
    for (uint32_t i = 0; i < input->range_count; i++) {
        input->ranges[i] = rng_range_from(1, i + 1);
    }
}

rng_input rng_input_for(const rng_input *input, const rng_mapping mapping)
{
    rng_input own = *input;
    if (mapping == RNG_REJECTION && own.team.seeding == RNG_BY_OFFSET) {
        own.team.seeding = RNG_BY_WIDE_OFFSET;
    }
    return own;
}

// A subsequence or an offset that wrapped round would silently repeat another thread's words.
static void check_last_origin(const rng_input *input)
{
    const rng_team widest = rng_input_for(input, RNG_REJECTION).team;
    const rng_origin first = input->origin;
    const rng_origin last = rng_thread_origin(first, widest, widest.threads - 1);
    if (last.subsequence < first.subsequence) {
        hx_reject("subsequence=%" PRIu64 ": the last thread's would pass 2^64", first.subsequence);
    }
    if (last.offset < first.offset) {
        hx_reject("offset=%" PRIu64 ": the last thread's would pass 2^64", first.offset);
    }
    if (input->generator->family == RNG_MRG32K3A && last.subsequence >= RNG_MRG_SUBSEQUENCES) {
        hx_reject("subsequence=%" PRIu64 ": MRG32k3a has only 2^51 subsequences",
                  first.subsequence);
    }
}

rng_input rng_input_read(const hx_point *point)
{
    const uint64_t n = hx_point_integer(point, "n");
    const uint64_t asked = hx_point_integer(point, "threads");
    const uint32_t threads = (uint32_t)(asked < n ? asked : n);
    const bool own_seed = hx_point_text(point, "seed")[0] != '\0';
    rng_input input = {
        .generator = read_generator(point),
        .origin = {own_seed ? hx_point_integer(point, "seed") : hx_point_seed(point),
                   hx_point_integer(point, "subsequence"), hx_point_integer(point, "offset")},
        .team = {threads, (uint32_t)(n / threads), (uint32_t)(n % threads), read_seeding(point)},
        .layout = {n, n - n % (4 * (uint64_t)threads), threads},
    };
    read_ranges(point, &input);
    check_last_origin(&input);
    return input;
}

const void *rng_prepare(hx_point *point)
{
    hx_arena *arena = hx_point_arena(point);
    rng_input *input = hx_alloc(arena, 1, sizeof *input);
    *input = rng_input_read(point);
    input->engine = rng_engine_new(arena, input->generator->family);
    rng_harden(point, input);
    uint64_t values = 0;
    for (uint32_t i = 0; i < input->range_count; i++) {
        const uint64_t size = rng_range_size(input->ranges[i]);
        values = size > values ? size : values;
    }
    hx_point_trait(point, "values", (double)values);
    hx_point_trait(point, "signed", input->ranges[0].min < 0);
    return input;
}
