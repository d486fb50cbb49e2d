// Every kernel on awkward sizes and keys, and under Oclgrind's race detector.
#include "../shared/npy_writer.h"
#include "support.h"

#include <math.h>

#define CURES                                                                                      \
    "--variant atomic --variant cas --variant subgroup --variant private --variant cached "        \
    "--variant partition --variant sort --variant fixed --variant auto"
#define CURE_COUNT 9U
#define ROW_CURES "--variant atomic --variant sort --variant fixed --variant auto"
#define ROW_CURE_COUNT 4U

static const hx_table *assert_all_ok(const test_run *run, size_t rows)
{
    assert_status(run, 0);
    const hx_table *table = test_table(run, "scatter.csv");
    assert_int_equal(hx_table_rows(hx_table_where(table, "status", "ok")), rows);
    return table;
}

static void every_cure_is_right_in_every_type(void **state)
{
    (void)state;
    const test_run run = test_cases("scatter " CURES " --set type=f32,f64,u32 --set n=9001 "
                                    "--set keys=zipf --set bins=70001 --set padding=10");
    const hx_table *atomic =
        hx_table_where(assert_all_ok(&run, (size_t)3 * CURE_COUNT), "variant", "atomic");
    assert_string_equal(hx_table_text(hx_table_where(atomic, "type", "u32"), 0, "detail"), "");
    if (!test_device_is_gpu()) {
        assert_contains(hx_table_text(hx_table_where(atomic, "type", "f32"), 0, "detail"),
                        "compare-and-swap loop");
    }
}

static void every_cure_is_right_at_random_sizes(void **state)
{
    (void)state;
    const char *const keys[] = {"uniform", "zipf", "sorted"};
    for (unsigned round = 0; round < 6; round++) {
        const uint32_t n = 1 + hx_random_below(1, round, 2U << (3 * round));
        const uint32_t bins = 1 + hx_random_below(2, round, 1U << (round * 7 % 17));
        const test_run run =
            test_cases("scatter " CURES " --seed %u --set keys=%s --set n=%u --set bins=%u", round,
                       keys[round % 3], n, bins);
        assert_all_ok(&run, CURE_COUNT);
    }
}

static void keys_alone_are_counted(void **state)
{
    (void)state;
    const test_run run = test_cases("scatter " CURES " --set values=none --set n=9001 "
                                    "--set keys=zipf --set bins=7001 --set padding=10");
    const hx_table *rows = assert_all_ok(&run, CURE_COUNT);
    assert_string_equal(hx_table_text(rows, 0, "type"), "u32");
    assert_true(hx_table_number(rows, 0, "padded") > 0);
    assert_true(hx_table_number(rows, 0, "result_total") + hx_table_number(rows, 0, "padded") ==
                9001);
}

// With one bin, a run passes through many groups.
static void rows_are_summed_on_every_route(void **state)
{
    (void)state;
    const test_run run =
        test_cases("scatter " ROW_CURES " --set type=f16 --set width=12 --set n=6001 "
                   "--set keys=zipf --set bins=1,77 --set padding=10");
    const hx_table *rows = assert_all_ok(&run, (size_t)2 * ROW_CURE_COUNT);
    assert_int_equal(hx_table_rows(hx_table_where(rows, "route", "tiles")), 2);
    assert_int_equal(hx_table_rows(hx_table_where(rows, "route", "grouped")), 2);
    const test_run wide =
        test_cases("scatter " ROW_CURES " --set type=f16 --set width=4096 --set n=41 "
                   "--set keys=sorted --set bins=5");
    assert_all_ok(&wide, ROW_CURE_COUNT);

    // By items and by bins. Zipf keys fill some bins, and leave most with few items.
    const test_run lists =
        test_cases("scatter --variant auto --set type=f16 --set width=300 --set n=901 "
                   "--set keys=zipf,sorted --set bins=301,1537 --set padding=10");
    assert_int_equal(hx_table_rows(hx_table_where(assert_all_ok(&lists, 4), "route", "listed")), 4);
}

// Few bins have runs and copies of the sums, and many have neither.
static void rows_of_halves_may_end_within_a_pack(void **state)
{
    (void)state;
    const test_run run =
        test_cases("scatter --variant auto --set type=f16 --set width=3,5,6,15 --set n=13001 "
                   "--set keys=uniform --set bins=7,5003 --set padding=10");
    assert_int_equal(hx_table_rows(hx_table_where(assert_all_ok(&run, 8), "route", "tiles")), 8);
}

// Tiles put off the second window of bins unless their keys are in order, which padding spoils.
static void rows_past_the_cache_are_summed_in_windows(void **state)
{
    (void)state;
    const size_t bins = hx_device_describe(test_device())->cache_bytes / 32 + 60001;
    const test_run run =
        test_cases("scatter --variant auto --set type=f32,f16 --set width=6 --set n=%zu "
                   "--set keys=uniform,sorted --set bins=%zu --set padding=0,10",
                   2 * bins + 7, bins);
    assert_int_equal(hx_table_rows(hx_table_where(assert_all_ok(&run, 8), "route", "tiles")), 8);
}

// The sizes end within a quad, and fill a work item's batch or do not.
static void one_bin_is_a_plain_sum(void **state)
{
    (void)state;
    const test_run run =
        test_cases("scatter --variant auto --set type=f32,f64,u32 --set bins=1 --set keys=sorted "
                   "--set n=3,1001,200003 --set padding=0,30");
    assert_int_equal(hx_table_rows(hx_table_where(assert_all_ok(&run, 18), "route", "reduced")),
                     18);
    const test_run counts = test_cases("scatter --variant auto --set values=none --set bins=1 "
                                       "--set keys=sorted --set n=1001 --set padding=0,30");
    assert_all_ok(&counts, 2);
}

static void one_bin_without_padding_moves_no_keys(void **state)
{
    (void)state;
    const test_run run = test_cases("scatter --variant auto --set type=f32 --set keys=sorted "
                                    "--set n=1000 --set bins=1,2");
    const hx_table *rows = assert_all_ok(&run, 2);
    double moved[2];
    for (size_t i = 0; i < HX_COUNT(moved); i++) {
        moved[i] = hx_table_number(rows, i, "bandwidth_share") * hx_table_number(rows, i, "time_s");
    }
    assert_true(fabs(moved[0] / moved[1] - 1001.0 / 2002) < 1e-9);
}

// So many sums that `cached` needs two windows, and a bucket is larger than local memory.
static void bins_past_every_cache_are_summed(void **state)
{
    (void)state;
    const test_run run = test_cases("scatter --variant cached --variant partition --set type=f64 "
                                    "--set keys=uniform,zipf --set n=30011 --set bins=5700001");
    assert_all_ok(&run, 4);
}

static void auto_takes_the_route_that_suits_the_keys(void **state)
{
    (void)state;
    static const struct {
        const char *point;
        unsigned items[2]; // as a power of two, on a CPU and on a GPU
        const char *route;
    } samples[] = {
        {"keys=uniform --set bins=2^16", {10, 10}, "merged"},
        {"keys=zipf --set bins=3", {15, 22}, "private"},
        {"keys=zipf --set bins=4096", {17, 24}, "private"},
        {"keys=sorted --set bins=4096", {17, 24}, "runs"},
        {"keys=zipf --set bins=2^19", {18, 25}, "cached"},
        {"keys=uniform --set bins=2^19", {21, 25}, "partition"},
    };
    for (size_t i = 0; i < HX_COUNT(samples); i++) {
        const test_run run = test_cases(
            "scatter --variant auto --variant fixed --set padding=5 --set %s --set n=2^%u",
            samples[i].point, samples[i].items[test_device_is_gpu()]);
        const hx_table *rows = assert_all_ok(&run, 2);
        assert_int_equal(hx_table_rows(hx_table_where(rows, "route", samples[i].route)), 2);
    }
}

// Keys that no generator gives: all in the last bucket, in short runs, with signed values of every
// size.
static void clustered_keys_and_wild_values_are_summed(void **state)
{
    (void)state;
    const size_t count = 40003;
    double *pairs = hx_alloc(test_arena(), 2 * count, sizeof *pairs);
    for (size_t i = 0; i < count; i++) {
        pairs[2 * i] = 299999 - hx_random_below(3, i / 3, 700);
        pairs[2 * i + 1] = ldexp(hx_random_unit(4, i) - 0.5, (int)hx_random_below(5, i, 80) - 40);
    }
    const char *path = test_npy("cluster.npy", 1, test_npy_dictionary("<f8", "(40003, 2)"), pairs,
                                2 * count * sizeof *pairs);
    const test_run run = test_cases("scatter " CURES " --input %s", path);
    assert_all_ok(&run, CURE_COUNT);
}

static void oclgrind_reports_the_racy_kernel(void **state)
{
    (void)state;
    const test_run run =
        test_oclgrind("scatter --variant racy --set keys=uniform --set n=37 --set bins=5");
    assert_contains(run.err, "data race");
    assert_contains(run.err, "scatter_racy");
}

static void oclgrind_reports_no_other_kernel(void **state)
{
    (void)state;
    const test_run run =
        test_oclgrind("scatter " CURES " --set keys=zipf --set n=203 --set bins=5003");
    assert_string_equal(run.err, "");
    assert_all_ok(&run, CURE_COUNT);

    const test_run copies = test_oclgrind(
        "scatter --variant private --variant fixed --set keys=uniform --set n=77 --set bins=3");
    assert_string_equal(copies.err, "");
    assert_all_ok(&copies, 2);

    const test_run one_bin = test_oclgrind(
        "scatter --variant auto --set keys=sorted --set n=299 --set bins=1 --set padding=0,10");
    assert_string_equal(one_bin.err, "");
    assert_all_ok(&one_bin, 2);

    const test_run rows =
        test_oclgrind("scatter --variant auto --variant fixed --set keys=zipf --set n=43 "
                      "--set bins=11,1025 --set width=3 --set type=bf16 --set padding=10");
    assert_string_equal(rows.err, "");
    assert_int_equal(hx_table_rows(hx_table_where(assert_all_ok(&rows, 4), "route", "listed")), 1);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_cure_is_right_in_every_type),
        cmocka_unit_test(every_cure_is_right_at_random_sizes),
        cmocka_unit_test(keys_alone_are_counted),
        cmocka_unit_test(rows_are_summed_on_every_route),
        cmocka_unit_test(rows_of_halves_may_end_within_a_pack),
        cmocka_unit_test(rows_past_the_cache_are_summed_in_windows),
        cmocka_unit_test(one_bin_is_a_plain_sum),
        cmocka_unit_test(one_bin_without_padding_moves_no_keys),
        cmocka_unit_test(bins_past_every_cache_are_summed),
        cmocka_unit_test(auto_takes_the_route_that_suits_the_keys),
        cmocka_unit_test(clustered_keys_and_wild_values_are_summed),
        cmocka_unit_test(oclgrind_reports_the_racy_kernel),
        cmocka_unit_test(oclgrind_reports_no_other_kernel),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
