// Known answers, and planted faults that the checks must notice.
#include "scatter/check.h"
#include "support.h"

#include <math.h>

#define DIRECT "cases/scatter/kernels/direct.cl"
#define ATOMIC_ADD "global_add(sums + at, term);"

static const hx_table *rows_for(const char *items, const char *arguments)
{
    const test_run run =
        test_cases("scatter --input %s %s", test_file("known.csv", items), arguments);
    assert_status(&run, 0);
    return test_table(&run, "scatter.csv");
}

static double metric(const hx_table *rows, const char *variant, const char *name)
{
    return hx_table_number(hx_table_where(rows, "variant", variant), 0, name);
}

static void two_items_in_one_bin_give_nine(void **state)
{
    (void)state;
    const test_run run = test_cases("scatter --input %s", test_file("nine.csv", "6,4\n6,5\n"));
    assert_status(&run, 0);
    const hx_table *rows = test_table(&run, "scatter.csv");
    const hx_table *correct = hx_table_where(rows, "status", "ok");
    assert_true(hx_table_rows(correct) >= 9);
    for (size_t row = 0; row < hx_table_rows(correct); row++) {
        assert_string_equal(hx_table_text(correct, row, "result_total"), "9");
        assert_string_equal(hx_table_text(correct, row, "absolute_error"), "0");
        assert_string_equal(hx_table_text(correct, row, "updates_lost"), "0");
    }
    assert_true(hx_table_is(hx_table_where(rows, "variant", "racy"), 0, "status", "inexact"));

    const test_run saved =
        test_cases("scatter --variant auto --save --input %s", test_file("nine.csv", "6,4\n6,5\n"));
    assert_status(&saved, 0);
    assert_string_equal(test_shell("cat %s/outputs/*", saved.dir).out, "key,value\n6,9\n");
}

static void stagnation_is_rounding_and_no_race(void **state)
{
    (void)state;
    const test_run run = test_cases("scatter --variant atomic --set keys=uniform --set bins=1 "
                                    "--set n=20000000 --set values=ones");
    assert_status(&run, 0);
    const hx_table *rows = test_table(&run, "scatter.csv");
    assert_string_equal(hx_table_text(rows, 0, "status"), "ok");
    assert_string_equal(hx_table_text(rows, 0, "total"), "20000000");
    assert_string_equal(hx_table_text(rows, 0, "result_total"), "16777216");
    assert_string_equal(hx_table_text(rows, 0, "absolute_error"), "3222784");
    assert_string_equal(hx_table_text(rows, 0, "updates_lost"), "0");
}

static void halves_stall_unless_they_are_summed_in_float(void **state)
{
    (void)state;
    const test_run run =
        test_cases("scatter --variant atomic --variant auto --set keys=uniform "
                   "--set bins=1 --set n=4096 --set values=ones --set type=f16,bf16");
    assert_status(&run, 0);
    const hx_table *f16 = hx_table_where(test_table(&run, "scatter.csv"), "type", "f16");
    const hx_table *bf16 = hx_table_where(test_table(&run, "scatter.csv"), "type", "bf16");
    assert_true(metric(f16, "atomic", "result_total") == 2048);
    assert_true(metric(bf16, "atomic", "result_total") == 256);
    assert_true(metric(bf16, "atomic", "updates_lost") == 0);
    assert_true(metric(f16, "auto", "result_total") == 4096);
    assert_true(metric(bf16, "auto", "result_total") == 4096);
}

static void every_half_keeps_its_bits_and_ties_go_to_even(void **state)
{
    (void)state;
    for (uint32_t fraction = 7; fraction <= 10; fraction += 3) {
        for (uint16_t bits = 0; isfinite(scatter_half_value(bits + 1, fraction)); bits++) {
            const double value = scatter_half_value(bits, fraction);
            const double tie = (value + scatter_half_value(bits + 1, fraction)) / 2;
            assert_int_equal(scatter_half_bits(-value, fraction), bits | SCATTER_HALF_SIGN);
            assert_int_equal(scatter_half_bits(tie, fraction), bits + bits % 2);
        }
    }
    assert_true(scatter_half_value(0x7bff, 10) == 65504 && scatter_half_value(1, 10) == 0x1p-24);
    assert_true(scatter_half_value(0xc049, 7) == -3.140625);
}

static void fixed_point_keeps_what_float_cancels(void **state)
{
    (void)state;
    const hx_table *rows = rows_for("0,1e8\n0,1\n0,-1e8\n", "--variant atomic --variant fixed");
    const double rounded = metric(rows, "atomic", "result_total");
    assert_true(rounded == 0 || rounded == 1);
    assert_true(metric(rows, "atomic", "absolute_error") == 1 - rounded);
    assert_true(metric(rows, "atomic", "updates_lost") == 0);
    assert_true(metric(rows, "fixed", "result_total") == 1);
    assert_true(metric(rows, "fixed", "total") == 1);
}

static void fixed_point_takes_its_scale_from_the_data(void **state)
{
    (void)state;
    const char *const extremes[] = {"0,1e-36\n0,3e-36\n", "0,1e38\n0,2e38\n", "0,0\n0,0\n"};
    for (size_t i = 0; i < HX_COUNT(extremes); i++) {
        const hx_table *rows = rows_for(extremes[i], "--variant fixed");
        assert_true(metric(rows, "fixed", "rounding_error") <= 0x1p-24);
        assert_true(metric(rows, "fixed", "overflows") == 0);
    }
}

static const char *fixed_sums(const char *items, const char *type)
{
    const test_run run = test_cases("scatter --variant fixed --save --set type=%s --input %s", type,
                                    test_file("items.csv", items));
    assert_status(&run, 0);
    return test_shell("cat %s/outputs/*", run.dir).out;
}

static void fixed_point_serves_each_bin_whatever_the_others_hold(void **state)
{
    (void)state;
    assert_contains(fixed_sums("0,1e20\n1,1.5\n1,2.5\n2,-3\n", "f32"), "\n1,4\n2,-3\n");
    assert_contains(fixed_sums("0,1e38\n1,1.5\n1,2.5\n2,-3\n3,1e-38\n", "f32"), "\n1,4\n2,-3\n");
    assert_contains(fixed_sums("0,1e300\n1,0.1\n1,0.2\n2,-3e-300\n", "f64"),
                    "\n1,0.30000000000000004\n2,-3e-300\n");
    const test_run run = test_cases("scatter --variant fixed --set type=f64 --set n=2^16 "
                                    "--set bins=2^14 --set keys=zipf");
    assert_true(metric(test_table(&run, "scatter.csv"), "fixed", "total_error") <= 0x1p-53);
}

static void total_error_is_against_the_data_as_read(void **state)
{
    (void)state;
    const char *const rounded = "0,123456789.12\n0,-123456780\n";
    const hx_table *rows = rows_for(rounded, "--variant atomic");
    assert_true(metric(rows, "atomic", "max_error") == 0);
    assert_true(fabs(metric(rows, "atomic", "total_error") - 1.12 / 9.12) < 1e-8);
    rows = rows_for(rounded, "--variant atomic --set type=f64");
    assert_true(metric(rows, "atomic", "total_error") == 0);
    rows = rows_for("0,1e-60\n", "--variant atomic");
    assert_true(metric(rows, "atomic", "total_error") == 1);
    // Too wide for twice a double, and for the words of `fixed`.
    rows = rows_for("0,1e90\n0,1e45\n0,1\n0,-1e90\n0,-1e45\n", "--variant fixed --set type=f64");
    assert_true(metric(rows, "fixed", "result_total") == 0);
    assert_true(metric(rows, "fixed", "total_error") == 1);
}

static void overflow_is_reported(void **state)
{
    (void)state;
    static const char *const samples[][2] = {
        {"0,3e38\n0,3e38\n1,1\n", "--set type=f32"},
        {"0,1.7e308\n0,1.7e308\n1,1\n", "--set type=f64"},
        {"0,4294967295\n0,1\n1,4294967295\n", "--set type=u32"},
    };
    for (size_t i = 0; i < HX_COUNT(samples); i++) {
        const hx_table *rows =
            rows_for(samples[i][0],
                     hx_format(test_arena(), "--variant fixed --variant atomic %s", samples[i][1]));
        for (size_t row = 0; row < 2; row++) {
            assert_string_equal(hx_table_text(rows, row, "overflows"), "1");
            assert_contains(hx_table_text(rows, row, "detail"), "overflows");
            assert_true(hx_table_number(rows, row, "total_error") >= 1);
        }
    }
}

static test_run mutated(const char *from, const char *to, const char *variant)
{
    return test_mutated(DIRECT, from, to,
                        "scatter --variant %s --set keys=uniform --set bins=500 --set n=1000",
                        variant);
}

static void planted_faults_fail(void **state)
{
    (void)state;
    static const char *const faults[][2] = {
        {"if (i != 77) " ATOMIC_ADD, "(1 updates lost in all)"},
        {"global_add(sums + at, 1.0f);", "of small integers: expected"},
        {"global_add(sums + at, rint(term));", "rounding explains at most"},
        {ATOMIC_ADD " sums[500] = 0;", "write past the end"},
    };
    for (size_t i = 0; i < HX_COUNT(faults); i++) {
        const test_run run = mutated(ATOMIC_ADD, faults[i][0], "atomic");
        assert_status(&run, 1);
        const hx_table *rows = test_table(&run, "scatter.csv");
        assert_string_equal(hx_table_text(rows, 0, "status"), "failed");
        assert_contains(hx_table_text(rows, 0, "detail"), faults[i][1]);
    }
}

// Rounding explains any error of so full a bin, so only the thinned probes can tell.
static void a_fault_in_one_column_of_halves_fails(void **state)
{
    (void)state;
    const test_run run = test_mutated(DIRECT, ATOMIC_ADD, "if (i % 30 != 2) " ATOMIC_ADD,
                                      "scatter --variant atomic --set keys=uniform --set bins=1 "
                                      "--set n=3000 --set width=3 --set type=bf16");
    assert_status(&run, 1);
    assert_contains(hx_table_text(test_table(&run, "scatter.csv"), 0, "detail"), "sums[2] of ones");
}

static void lost_updates_are_counted_exactly(void **state)
{
    (void)state;
    const test_run run =
        mutated("sums[at] = plus(sums[at], term);", "if (i % 10 != 0) " ATOMIC_ADD, "racy");
    assert_status(&run, 0);
    const hx_table *rows = test_table(&run, "scatter.csv");
    assert_string_equal(hx_table_text(rows, 0, "status"), "inexact");
    assert_string_equal(hx_table_text(rows, 0, "updates_lost"), "100");
    assert_string_equal(hx_table_text(rows, 0, "lost_share"), "0.1");
    assert_string_equal(hx_table_text(rows, 0, "rounding_error"), "");
}

// The plan outlives a run, so a counter in it moves one sum by a unit in the last place.
static void a_reproducible_variant_that_drifts_fails(void **state)
{
    (void)state;
    const test_run run = test_mutated(
        "library/scatter/kernels/runs.cl", "add_run(sums, carry);",
        "if (carry.sum != rint(carry.sum)) { carry.sum = as_float(as_uint(carry.sum) ^ "
        "(atomic_inc(&((__global scatter_plan *)plan)->hot[7]) == UINT_MAX)); } add_run(sums, "
        "carry);",
        "scatter --variant sort --set keys=uniform --set bins=1 --set n=1024");
    assert_status(&run, 1);
    assert_contains(hx_table_text(test_table(&run, "scatter.csv"), 0, "detail"), "different sums");
}

static void the_reference_is_exact_where_double_is_not(void **state)
{
    (void)state;
    const uint32_t keys[] = {1, 1, 1, 0};
    const double values[] = {1e30, 1, -1e30, -2};
    scatter_problem problem = {.type = scatter_type_named("f64"),
                               .count = 4,
                               .bins = 2,
                               .width = 1,
                               .keys = keys,
                               .values = values};
    problem.reference = scatter_reference_of(test_arena(), &problem, 4);
    assert_true(scatter_sum_value(problem.reference.bins[1].sum) == 1);
    assert_int_equal(problem.reference.bins[1].items, 3);
    const double sums[] = {-2, 0};
    const scatter_rounding rounding = scatter_judge_rounding(&problem, sums, SCATTER_ANY_ORDER);
    assert_true(rounding.absolute == 1);
    assert_true(rounding.relative == 1 / 2e30);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(two_items_in_one_bin_give_nine),
        cmocka_unit_test(stagnation_is_rounding_and_no_race),
        cmocka_unit_test(halves_stall_unless_they_are_summed_in_float),
        cmocka_unit_test(every_half_keeps_its_bits_and_ties_go_to_even),
        cmocka_unit_test(fixed_point_keeps_what_float_cancels),
        cmocka_unit_test(fixed_point_takes_its_scale_from_the_data),
        cmocka_unit_test(fixed_point_serves_each_bin_whatever_the_others_hold),
        cmocka_unit_test(total_error_is_against_the_data_as_read),
        cmocka_unit_test(overflow_is_reported),
        cmocka_unit_test(planted_faults_fail),
        cmocka_unit_test(a_fault_in_one_column_of_halves_fails),
        cmocka_unit_test(lost_updates_are_counted_exactly),
        cmocka_unit_test(a_reproducible_variant_that_drifts_fails),
        cmocka_unit_test(the_reference_is_exact_where_double_is_not),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
