// Each input of the battery is there for a kind of mistake, which the line above it names.
#include "battery.h"

#include <inttypes.h>
#include <string.h>

#define SURVEY_POINTS 16U
#define TWO_TO(power) (UINT64_C(1) << (power))
#define WHOLE_RANGES "0..4294967295,-2147483648..2147483647"

void rng_survey(hx_points *points)
{
    const bool gpu = hx_points_for_gpu(points);
    for (uint32_t i = 0; i < SURVEY_POINTS; i++) {
        const uint64_t values = hx_points_size(points, 2, RNG_WORDS);
        const uint64_t n = hx_points_size(points, TWO_TO(gpu ? 26 : 16), TWO_TO(gpu ? 28 : 18));
        hx_points_add(
            points, "range=0..%" PRIu64 " n=%" PRIu64 " threads=2^%d variant=rejection,auto,curand",
            values - 1, n, gpu ? 20 : 10);
    }
}

// Odd counts, where some threads make one draw more than the rest.
static void add(hx_points *points, const uint64_t threads, const uint64_t draws,
                const rng_origin first, const char *rest)
{
    const uint64_t n = hx_points_odd(points, threads * draws, threads * (draws + 1));
    hx_points_add(points,
                  "n=%" PRIu64 " threads=%" PRIu64 " seed=%" PRIu64 " subsequence=%" PRIu64
                  " offset=%" PRIu64 " %s",
                  n, threads, first.seed, first.subsequence, first.offset, rest);
}

// A kernel may declare that it takes only small seeds, or only subsequence 0.
static void add_shapes_and_ranges(hx_points *points)
{
    static const struct {
        uint32_t threads[2];
        uint32_t draws;
        const char *rest;
    } inputs[] = {
        // Less than a round of four draws, and each remainder after one.
        {{1, 1}, 1, "range=2..7"},
        {{3, 31}, 2, "range=mixed"},
        {{33, 99}, 5, "range=-9..-4,7..7"},
        {{257, 299}, 7, "range=mixed races=1"},
        // Bounds that differ in all ways between threads, and words rejected in a row.
        {{65, 99}, 6, "range=mixed hard=unsigned races=1"},
        {{301, 599}, 36, "range=mixed hard=signed"},
        // A size, a bound or a product that wraps or takes a sign, and a word on the threshold.
        {{101, 199}, 23, "range=" WHOLE_RANGES ",1..4294967295,4294967290..4294967295"},
        {{101, 199}, 22, "range=0..2147483647,0..2147483648,0..3221225471,0..65535,5..65541"},
        // A thread, a round or a block of 16 bits, and a number of groups that is rounded down.
        {{66001, 69999}, 4, "range=mixed hard=unsigned"},
        {{61441, 61441}, 1, "range=mixed"},
        {{3, 3}, 270001, "range=1..1000003"},
    };
    for (size_t i = 0; i < HX_COUNT(inputs); i++) {
        const uint64_t threads = hx_points_odd(points, inputs[i].threads[0], inputs[i].threads[1]);
        const uint64_t seed = hx_points_random(points) >> 33;
        add(points, threads, inputs[i].draws, (rng_origin){.seed = seed}, inputs[i].rest);
    }
    // Whole rounds only, so that a surplus thread writes past the end; and groups that are full.
    hx_points_add(points, "n=1020 threads=255 range=1..6 seed=1");
    hx_points_add(points, "n=8192 threads=1024 range=0..255 seed=0");
}

static void add_origins(hx_points *points)
{
    const uint64_t threads = hx_points_odd(points, 33, 99);
    const uint64_t any[] = {hx_points_random(points) | TWO_TO(63), hx_points_random(points) >> 1};
    // Each half of the seed and of the subsequence, and the carry between them.
    const rng_origin origins[] = {
        {UINT64_MAX, 0, 0},
        {TWO_TO(32), TWO_TO(32) - threads / 2, 0},
        {0, UINT64_MAX - (threads - 1), 0},
        {any[0], any[1], 0},
    };
    for (size_t i = 0; i < HX_COUNT(origins); i++) {
        add(points, threads, 9, origins[i], "generator=philox,xorwow range=2..7,-1000000..999999");
    }
    // The two words at the ends, which no sample of a small range meets.
    add(points, threads, 9, (rng_origin){.seed = RNG_SEED_OF_LEAST_WORD},
        "range=2..7,-500..499,0..1023," WHOLE_RANGES);
    add(points, threads, 9, (rng_origin){.seed = RNG_SEED_OF_GREATEST_WORD},
        "range=1..16,1000..1005," WHOLE_RANGES);
    // For `auto`: a word that is rejected twice, in the last range that takes single words, and the
    // first that takes pairs; then, found by search, a pair that is rejected and one that nearly
    // is.
    add(points, threads, 9, (rng_origin){.seed = 3138}, "range=0..4278190079,0..4278190078");
    add(points, threads, 9, (rng_origin){.seed = 11}, "range=1..2048793229");
    add(points, threads, 9, (rng_origin){.seed = 9}, "range=1..1933663871");
    // The other generators and seedings, and an offset within a block, before the block's carry.
    add(points, threads, 9, (rng_origin){any[0], any[1] >> 13, TWO_TO(34) - 3},
        "generator=" RNG_GENERATORS " seeding=subsequence,offset,seed range=mixed hard=unsigned");
}

void rng_battery(hx_points *points)
{
    add_shapes_and_ranges(points);
    add_origins(points);
}

// Sizes from 2^32 downwards, five bits apart. The second rejects almost half of the words.
void rng_harden(const hx_point *point, rng_input *input)
{
    const char *hard = hx_point_hard(point);
    const uint64_t seed = hx_point_seed(point);
    for (uint32_t i = 0; hard && hard[0] && i < input->range_count; i++) {
        const uint32_t bits = (uint32_t)hx_random(seed, i);
        const uint32_t span = i == 0 ? UINT32_MAX : (bits >> 4 | 1U << 31) >> 5 * (i - 1);
        const uint64_t room = RNG_WORDS - span;
        const uint64_t place = hx_random(~seed, i);
        input->ranges[i] = rng_range_from(
            strcmp(hard, "signed") == 0
                ? INT32_MIN + (int64_t)(place % (room < TWO_TO(31) ? room : TWO_TO(31)))
                : (int64_t)(place % room),
            span);
    }
}
