// Planted faults become rows with their cause, and the run goes on.
#include "faults.h"

#include <stdlib.h>
#include <string.h>

static test_run expect_fault(const char *variant, const char *status, const char *cause)
{
    const test_run run = test_cases(FAULTS "--variant %s --variant last", variant);
    assert_status(&run, 1);
    const hx_table *row = variant_row(&run, variant);
    assert_string_equal(hx_table_text(row, 0, "status"), status);
    assert_contains(hx_table_text(row, 0, "detail"), cause);
    assert_string_equal(hx_table_text(row, 0, "time_s"), "");
    assert_contains(run.out, cause);
    assert_string_equal(hx_table_text(variant_row(&run, "last"), 0, "status"), "ok");
    assert_int_equal(hx_table_rows(test_table(&run, "faults.curve.csv")), 1);
    assert_int_equal(
        hx_table_rows(hx_table_where(test_table(&run, "samples.csv"), "variant", variant)), 0);
    return run;
}

// Some faults would harm a GPU that others use.
static void require_cpu_device(void)
{
    if (strstr(test_cases(FAULTS "--variant last").err, "a CPU device") == NULL) {
        test_skip("kernels crash and hang on purpose only on a CPU device");
    }
}

static void a_wrong_value_is_shown_and_can_be_replayed(void **state)
{
    (void)state;
    const test_run run = expect_fault("wrong-value", "failed", "out[7]: expected 22, actual 23");
    assert_contains(run.err, "replay: ");
    const char *replay = strstr(run.err, "replay: ") + strlen("replay: ");
    const test_run again =
        test_shell("%.*s --out '%s'", (int)strcspn(replay, "\n"), replay, test_path("again"));
    assert_status(&again, 1);
    assert_contains(again.err, "out[7]: expected 22, actual 23");
    assert_contains(again.err, "[1/1 ");
}

static void an_unwritten_output_is_noticed(void **state)
{
    (void)state;
    expect_fault("unwritten", "failed", "out[5]: expected 16, actual 4294288805 (never written)");
}

static void a_write_past_the_end_is_noticed(void **state)
{
    (void)state;
    expect_fault("overrun", "failed", "write past the end of buffer 1: at byte 400 of 400");
}

static void the_last_timed_run_is_checked_on_its_own(void **state)
{
    (void)state;
    expect_fault("only-once", "failed", "never written");
    expect_fault("wrong-later", "failed", "out[7]");
}

static void a_variant_must_measure(void **state)
{
    (void)state;
    expect_fault("unmeasured", "failed", "without calling hx_trial_measure");
}

static void a_crash_is_a_row(void **state)
{
    (void)state;
    expect_fault("exits", "crashed", "the worker exited with status 0");
    require_cpu_device();
    expect_fault("crash", "crashed", "the worker ");
}

static void a_hang_is_a_row(void **state)
{
    (void)state;
    require_cpu_device();
    const test_run run = test_cases(FAULTS "--variant hang --variant last --timeout 10");
    assert_status(&run, 1);
    assert_string_equal(hx_table_text(variant_row(&run, "hang"), 0, "status"), "timeout");
    assert_string_equal(hx_table_text(variant_row(&run, "last"), 0, "status"), "ok");
}

static void a_lost_reference_costs_only_its_point(void **state)
{
    (void)state;
    const test_run run = test_cases(FAULTS "--variant sound --variant last --set label=abort,fine");
    assert_status(&run, 1);
    const hx_table *rows = test_table(&run, "faults.csv");
    assert_int_equal(hx_table_rows(hx_table_where(rows, "status", "crashed")), 2);
    assert_contains(hx_table_text(rows, 0, "detail"), "while preparing");
    assert_int_equal(hx_table_rows(hx_table_where(rows, "status", "ok")), 2);
}

static void bad_input_exits_2_and_the_rest_runs(void **state)
{
    (void)state;
    const test_run run = test_cases(FAULTS "--variant last --set label=reject,fine");
    assert_status(&run, 2);
    assert_contains(run.err, "harness: data.txt:3: no good\n");
    assert_string_equal(hx_table_text(variant_row(&run, "last"), 1, "status"), "ok");
}

static void a_run_of_skips_does_not_pass(void **state)
{
    (void)state;
    const test_run run = test_cases(FAULTS "--variant skips");
    assert_status(&run, 3);
    assert_contains(run.err, "nothing ran");
    assert_string_equal(hx_table_text(variant_row(&run, "skips"), 0, "detail"), "on purpose");
}

static void oclgrind_sees_what_the_guards_would(void **state)
{
    (void)state;
    assert_string_equal(test_oclgrind(FAULTS "--variant sound").err, "");
    assert_contains(test_oclgrind(FAULTS "--variant overrun").err, "Invalid write");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_wrong_value_is_shown_and_can_be_replayed),
        cmocka_unit_test(an_unwritten_output_is_noticed),
        cmocka_unit_test(a_write_past_the_end_is_noticed),
        cmocka_unit_test(the_last_timed_run_is_checked_on_its_own),
        cmocka_unit_test(a_variant_must_measure),
        cmocka_unit_test(a_crash_is_a_row),
        cmocka_unit_test(a_hang_is_a_row),
        cmocka_unit_test(a_lost_reference_costs_only_its_point),
        cmocka_unit_test(bad_input_exits_2_and_the_rest_runs),
        cmocka_unit_test(a_run_of_skips_does_not_pass),
        cmocka_unit_test(oclgrind_sees_what_the_guards_would),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
