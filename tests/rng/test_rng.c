// The case as a user runs it. Seeds are fixed, so no statistical test here can fail by chance.
#include "support.h"

#include <harness/kernels.h>

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

#define MAPPINGS 7U
// One point in place of the preset's sweeps.
#define POINT "rng --set seed=5 --set generator=%s --set seeding=%s --set range=%s "

static test_run run_point(const char *generator, const char *seeding, const char *range,
                          const char *more)
{
    const test_run run = test_cases(POINT "%s", generator, seeding, range, more);
    assert_status(&run, 0);
    return run;
}

static const hx_table *rows_of(const test_run *run, const char *file, const char *variant)
{
    const hx_table *rows = hx_table_where(test_table(run, file), "variant", variant);
    assert_true(hx_table_rows(rows) > 0);
    return rows;
}

static double metric(const test_run *run, const char *variant, const char *name)
{
    const hx_table *rows = rows_of(run, "rng.csv", variant);
    assert_int_equal(hx_table_rows(rows), 1);
    return hx_table_number(rows, 0, name);
}

static size_t count_status(const test_run *run, const char *status)
{
    return hx_table_rows(hx_table_where(test_table(run, "rng.csv"), "status", status));
}

static void assert_published(const test_run *run)
{
    static const char *const counts[] = {"1665496", "1668130", "1667644",
                                         "1667435", "1665026", "1666269"};
    assert_status(run, 0);
    const hx_table *bins =
        hx_table_where(rows_of(run, "rng.bins.csv", "float-recipe"), "n", "10000000");
    assert_true(hx_table_rows(bins) >= HX_COUNT(counts));
    for (size_t i = 0; i < HX_COUNT(counts); i++) {
        assert_true(hx_table_number(bins, i, "value") == (double)(2 + i));
        assert_string_equal(hx_table_text(bins, i, "count"), counts[i]);
    }
    assert_contains(run->out, "chi-square 4.744, p = 0.448");
}

static void the_preset_reproduces_the_published_table(void **state)
{
    (void)state;
    const test_run run = test_cases("rng --seed 42 --variant float-recipe --set range=2..7,1..3");
    assert_published(&run);
}

static void one_thread_reproduces_it_too(void **state)
{
    (void)state;
    const test_run run =
        test_cases("rng --seed 1234 --variant float-recipe --set generator=xorwow --set range=2..7 "
                   "--set n=1e7 --set threads=1 --set seeding=subsequence --set seed=1234");
    assert_published(&run);
}

static void another_range_leaves_the_published_table_out(void **state)
{
    (void)state;
    const test_run run =
        test_cases("rng --variant float-recipe --set range=1..100 --set threads=64");
    assert_status(&run, 0);
    const hx_table *rows = test_table(&run, "rng.csv");
    assert_int_equal(hx_table_rows(hx_table_where(rows, "n", "65536")), hx_table_rows(rows));
    assert_int_equal(hx_table_rows(hx_table_where(rows, "generator", "philox")), 1);
}

static void only_mappings_that_leave_the_range_are_inexact(void **state)
{
    (void)state;
    const test_run run = run_point("philox", "subsequence", "1000..1005",
                                   "--variant '*' --set n=2^20 --set threads=1000");
    assert_int_equal(count_status(&run, "inexact"), 2);
    assert_int_equal(count_status(&run, "ok"), MAPPINGS - 2);
    assert_true(metric(&run, "float-recipe", "words_out_of_range") == 21375);
    assert_true(metric(&run, "float-recipe", "out_of_range") > 0);
    assert_true(metric(&run, "rejection", "max_error") == 0);
    assert_true(metric(&run, "modulo", "max_error") == 4 / 0x1p32);
    assert_contains(run.out, "leave the range: float-recipe in 1000..1005, float-naive");
    const hx_table *exact = rows_of(&run, "rng.exact.csv", "rejection");
    assert_int_equal(hx_table_rows(hx_table_where(exact, "words", "715827882")), 6);
}

// Modulo gives 4 of the 6 values a word more, and the other two fall short by 4 in 2^32.
static void the_budget_bounds_the_bias(void **state)
{
    (void)state;
    static const char *const budgets[][2] = {
        {"", ""}, {"--max-error 9e-10", ""}, {"--max-error 1e-9", "modulo"}};
    for (size_t i = 0; i < HX_COUNT(budgets); i++) {
        const test_run run =
            run_point("philox", "subsequence", "2..7",
                      hx_format(test_arena(), "--variant modulo --set n=1000 --set threads=10 %s",
                                budgets[i][0]));
        assert_true(metric(&run, "modulo", "total_error") == 4 / 0x1p32);
        assert_string_equal(hx_table_text(test_table(&run, "advice.csv"), 0, "variant"),
                            budgets[i][1]);
    }
}

static void the_survey_draws_ranges_of_every_size(void **state)
{
    (void)state;
    const test_run run = test_cases("rng --preset survey --variant auto");
    assert_status(&run, 0);
    const hx_table *rows = rows_of(&run, "rng.csv", "auto");
    assert_int_equal(hx_table_rows(hx_table_where(rows, "total_error", "0")), 16);
    size_t wide = 0;
    for (size_t row = 0; row < 16; row++) {
        wide += hx_table_number(rows, row, "values") > 0x1p16;
    }
    assert_in_range(wide, 2, 14);
}

static void samples_catch_a_biased_mapping_and_pass_a_sound_one(void **state)
{
    (void)state;
    const test_run run = run_point(
        "philox", "subsequence", "1..3000000000",
        "--variant modulo --variant rejection --variant auto --set n=100000 --set threads=300");
    assert_true(metric(&run, "modulo", "p_value") < 1e-100);
    assert_true(metric(&run, "rejection", "p_value") > 1e-3);
    assert_true(metric(&run, "auto", "p_value") > 1e-3);
    assert_true(metric(&run, "auto", "correlation_p_value") > 1e-3);
    assert_true(metric(&run, "auto", "total_error") == 0);
    assert_string_equal(hx_table_text(rows_of(&run, "rng.ranges.csv", "auto"), 0, "smallest_count"),
                        "6148914691");
    assert_int_equal(count_status(&run, "ok"), 3);
    assert_contains(run.out, "rejects the sample: modulo in 1..3000000000.");
    const hx_table *ranges = rows_of(&run, "rng.ranges.csv", "modulo");
    assert_string_equal(hx_table_text(ranges, 0, "largest_values"), "1294967296");
}

static void coarse_bins_miss_the_lost_odd_values(void **state)
{
    (void)state;
    const test_run run =
        run_point("philox", "subsequence", "0..33554431",
                  "--variant float-naive --variant rejection --set n=2^18 --set threads=256");
    assert_true(metric(&run, "float-naive", "p_value") > 1e-3);
    assert_true(fabs(metric(&run, "float-naive", "odd_share") - 0.25) < 0.01);
    assert_true(fabs(metric(&run, "rejection", "odd_share") - 0.5) < 0.01);
}

static void streams_seeded_alike_are_caught(void **state)
{
    (void)state;
    const test_run run = run_point("xorwow,philox", "alike,subsequence", "mixed",
                                   "--variant rejection --set n=100000 --set threads=700");
    const hx_table *rows = rows_of(&run, "rng.csv", "rejection");
    assert_int_equal(count_status(&run, "ok"), 4);
    for (size_t row = 0; row < hx_table_rows(rows); row++) {
        const bool alike = hx_table_is(rows, row, "seeding", "alike");
        const double p = hx_table_number(rows, row, "correlation_p_value");
        assert_true(alike ? p < 1e-100 : p > 1e-3);
        assert_true(alike == (hx_table_number(rows, row, "correlation") > 0.8));
    }
    assert_contains(run.out, "threads are correlated: rejection in mixed.");
}

static void mixed_has_a_test_for_each_range(void **state)
{
    (void)state;
    const test_run run = run_point("xorwow", "subsequence", "mixed",
                                   "--variant rejection --set n=70000 --set threads=70");
    const hx_table *ranges = rows_of(&run, "rng.ranges.csv", "rejection");
    assert_int_equal(hx_table_rows(ranges), 7);
    for (size_t i = 0; i < 7; i++) {
        assert_string_equal(hx_table_text(ranges, i, "bounds"),
                            hx_format(test_arena(), "1..%zu", i + 2));
        assert_string_equal(hx_table_text(ranges, i, "draws"), "10000");
        assert_true(hx_table_number(ranges, i, "p_value") > 1e-4);
    }
    assert_true(metric(&run, "rejection", "degrees_of_freedom") == 28);
    assert_true(metric(&run, "rejection", "state_setup_s") > 0);
    assert_true(metric(&run, "rejection", "draw_s") > 0);
    assert_true(metric(&run, "rejection", "bandwidth_share") > 0);
}

static void extreme_ranges_work(void **state)
{
    (void)state;
    const test_run run =
        run_point("philox", "subsequence", "7..7,-9..-4,-3..3,-2147483648..2147483647",
                  "--variant '*' --set n=4001 --set threads=33");
    assert_int_equal(count_status(&run, "ok") + count_status(&run, "inexact"), 4 * MAPPINGS);
    const hx_table *fair = rows_of(&run, "rng.csv", "rejection");
    assert_int_equal(hx_table_rows(hx_table_where(fair, "max_error", "0")), 4);
    assert_int_equal(hx_table_rows(hx_table_where(fair, "out_of_range", "0")), 4);
    const hx_table *bins = rows_of(&run, "rng.bins.csv", "rejection");
    assert_string_equal(hx_table_text(hx_table_where(bins, "range", "7..7"), 0, "count"), "4001");
    assert_string_equal(hx_table_text(hx_table_where(bins, "range", "-9..-4"), 0, "value"), "-9");
}

// Almost half of the words are rejected in this range. The largest count needs several spreads.
static void any_shape_and_origin_equals_the_host(void **state)
{
    (void)state;
    static const char *const seedings[] = {"subsequence", "offset", "seed", "subsequence"};
    for (uint32_t i = 0; i < HX_COUNT(seedings); i++) {
        const uint32_t threads = i == 3 ? 66001 : 1 + hx_random_below(i, 0, 600);
        const char *shape =
            hx_format(test_arena(),
                      "--variant modulo --variant rejection --set n=%u --set threads=%u "
                      "--set subsequence=%" PRIu64 " --set offset=%" PRIu64,
                      threads + hx_random_below(i, 1, 20000), threads, hx_random(i, 2) >> 1,
                      (hx_random(i, 3) >> 3) * 4 + i);
        const test_run run = run_point("xorwow,philox", seedings[i], "5..2200000000", shape);
        assert_int_equal(count_status(&run, "ok"), 4);
    }
}

static void bad_values_exit_2_with_the_cause(void **state)
{
    (void)state;
    static const char *const cases[][2] = {
        {"range=7..2", "minimum is above the maximum"},
        {"range=7", "MIN..MAX"},
        {"range=1..six", "'six' is not"},
        {"range=..6", "'' is not"},
        {"range=0..4294967296", "does not fit in 32 bits"},
        {"range=-1..4000000000", "int32"},
        {"generator=mt", "curand-mrg32k3a"},
        {"threads=0", "threads"},
        {"subsequence=18446744073709551615", "would pass 2^64"},
        {"subsequence=2^51 --set generator=curand-mrg32k3a", "2^51 subsequences"},
    };
    for (size_t i = 0; i < HX_COUNT(cases); i++) {
        const test_run run = test_cases("rng --set %s", cases[i][0]);
        assert_status(&run, 2);
        assert_contains(run.err, cases[i][1]);
    }
}

static void planted_faults_are_noticed(void **state)
{
    (void)state;
    static const struct {
        const char *file, *from, *to, *generator, *detail;
    } faults[] = {
        {"library/rng/kernels/fours.cl", "i < rest", "i + 1 < rest", "philox", "never written"},
        {"library/rng/kernels/fours.cl", "irregular |=", "irregular &=", "philox", "expected"},
        {"library/rng/kernels/fours.cl", "thread < longer", "thread <= longer", "philox", "past"},
        {"cases/rng/kernels/stream_xorwow.cl", "+ known_log2)", "+ known_log2 + 1)", "xorwow",
         "draw 0 of thread"},
    };
    for (size_t i = 0; i < HX_COUNT(faults); i++) {
        const test_run run =
            test_mutated(faults[i].file, faults[i].from, faults[i].to,
                         POINT "--variant rejection --set n=21003 --set threads=4100",
                         faults[i].generator, "subsequence", "1..3000000000");
        assert_status(&run, 1);
        const hx_table *rows = rows_of(&run, "rng.csv", "rejection");
        assert_string_equal(hx_table_text(rows, 0, "status"), "failed");
        assert_contains(hx_table_text(rows, 0, "detail"), faults[i].detail);
    }
}

static void a_wrong_exact_count_is_noticed(void **state)
{
    (void)state;
    const test_run run = test_mutated("cases/rng/kernels/exact.cl", "above++", "below++",
                                      POINT "--variant float-recipe --set n=100 --set threads=3",
                                      "philox", "subsequence", "1..16");
    assert_status(&run, 1);
    assert_contains(hx_table_text(rows_of(&run, "rng.csv", "float-recipe"), 0, "detail"),
                    "below the minimum: expected 0, actual 128");
}

// No sample of this range would meet a pair that is rejected, but the battery has one.
static void the_battery_notices_pairs_that_are_never_rejected(void **state)
{
    (void)state;
    const test_run run =
        test_mutated("library/include/harness/rng.h", "if (doubtful)", "if (doubtful > 1)",
                     POINT "--preset full --variant auto --set n=100 --set threads=3", "philox",
                     "subsequence", "1..3000000000");
    assert_status(&run, 1);
    assert_contains(hx_table_text(rows_of(&run, "rng.csv", "auto"), 0, "detail"),
                    "range=1..2048793229");
}

static void kernels_are_clean_under_oclgrind(void **state)
{
    (void)state;
    static const struct {
        const char *generator, *range, *more;
        size_t rows;
    } runs[] = {
        {"philox", "1..16", "--variant '*' --set threads=9", MAPPINGS},
        {"xorwow", "1..3000000000", "--variant rejection --set threads=9", 1},
        {"philox", "mixed,1..3000000000", "--variant rejection --variant auto --set threads=2", 4},
    };
    for (size_t i = 0; i < HX_COUNT(runs); i++) {
        const test_run run = test_oclgrind(POINT "--set n=83 --set offset=3 %s", runs[i].generator,
                                           "subsequence", runs[i].range, runs[i].more);
        assert_status(&run, 0);
        assert_string_equal(run.err, "");
        assert_int_equal(count_status(&run, "ok") + count_status(&run, "inexact"), runs[i].rows);
    }
}

// With none of our prelude before it.
static void the_header_compiles_under_nvrtc(void **state)
{
    (void)state;
    if (test_shell("test -x \"$BUILD/nvrtc-check\"").status != 0) {
        test_skip("this build has no CUDA toolkit");
    }
    const char *source = hx_format(
        test_arena(),
        "%s__global__ void roll(unsigned *out, unsigned long long seed, unsigned sides) {\n"
        "    hk_random random = hk_random_open(seed, threadIdx.x, sides);\n"
        "    out[threadIdx.x] = hk_random_between(&random, 1, sides) +\n"
        "                       hk_uniform_at(seed, 0, threadIdx.x, hk_range_of(1, sides));\n}\n",
        hk_header_text("harness/rng.h"));
    const test_run run = test_shell("\"$BUILD/nvrtc-check\" 75 '%s'", test_file("roll.cu", source));
    assert_status(&run, 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_preset_reproduces_the_published_table),
        cmocka_unit_test(one_thread_reproduces_it_too),
        cmocka_unit_test(another_range_leaves_the_published_table_out),
        cmocka_unit_test(only_mappings_that_leave_the_range_are_inexact),
        cmocka_unit_test(the_budget_bounds_the_bias),
        cmocka_unit_test(the_survey_draws_ranges_of_every_size),
        cmocka_unit_test(samples_catch_a_biased_mapping_and_pass_a_sound_one),
        cmocka_unit_test(coarse_bins_miss_the_lost_odd_values),
        cmocka_unit_test(streams_seeded_alike_are_caught),
        cmocka_unit_test(mixed_has_a_test_for_each_range),
        cmocka_unit_test(extreme_ranges_work),
        cmocka_unit_test(any_shape_and_origin_equals_the_host),
        cmocka_unit_test(bad_values_exit_2_with_the_cause),
        cmocka_unit_test(planted_faults_are_noticed),
        cmocka_unit_test(a_wrong_exact_count_is_noticed),
        cmocka_unit_test(the_battery_notices_pairs_that_are_never_rejected),
        cmocka_unit_test(kernels_are_clean_under_oclgrind),
        cmocka_unit_test(the_header_compiles_under_nvrtc),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
