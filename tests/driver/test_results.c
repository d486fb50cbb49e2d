// What a run writes: columns, samples, speed-ups, provenance, and users' text as text.
#include "faults.h"

#include "driver/results/records.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static const char *run_file(const test_run *run, const char *name)
{
    return test_read(hx_format(test_arena(), "%s/%s", run->dir, name));
}

static void files_have_the_promised_columns(void **state)
{
    (void)state;
    const test_run run = test_cases(FAULTS "--variant sound --seed 2^40");
    assert_status(&run, 0);
    assert_contains(run_file(&run, "faults.csv"),
                    "case,backend,device,variant,n,label,status,detail,time_s,time_q1_s,time_q3_s,"
                    "samples,setup_s,rate,rate_unit,baseline,speedup,answer,timed_as,batch_runs,"
                    "single_s,flags\n");
    assert_contains(run_file(&run, "faults.csv"), ",items/s,sound,1,0.3333333333333333,");
    assert_contains(run_file(&run, "faults.curve.csv"),
                    "case,backend,device,variant,n,label,text,number\n");
    assert_contains(run_file(&run, "samples.csv"),
                    "case,backend,device,variant,point,sample,time_s\n");
    assert_contains(run_file(&run, "samples.csv"), ",sound,n=100 label=plain,0,");
    const char *const facts[] = {"key,value\nformat_version,1\n",
                                 "\ncommit,",
                                 "\ndirty,",
                                 "\nfaults.commit,",
                                 "\ncommand,",
                                 "\nseed,1099511627776\n",
                                 "\nhost,",
                                 "\ndevice.",
                                 "\ndriver.",
                                 "\nlibrary.benchmark,1.",
                                 "\ncompiler_options.opencl,",
                                 "\ncache,warm\n",
                                 "\nlaunch_s.",
                                 "\ncopy_bytes_per_s.",
                                 "\ncomplete,1\n"};
    for (size_t i = 0; i < HX_COUNT(facts); i++) {
        assert_contains(run_file(&run, "run.csv"), facts[i]);
    }
    assert_contains(run.out, run.dir);
}

static void the_time_is_the_median_of_the_samples(void **state)
{
    (void)state;
    const test_run run = test_cases(FAULTS "--variant sound");
    const hx_table *row = variant_row(&run, "sound");
    const hx_table *samples = test_table(&run, "samples.csv");
    const double median = hx_table_number(row, 0, "time_s");
    size_t below = 0;
    size_t above = 0;
    for (size_t i = 0; i < hx_table_rows(samples); i++) {
        below += hx_table_number(samples, i, "time_s") < median;
        above += hx_table_number(samples, i, "time_s") > median;
    }
    assert_true(hx_table_rows(samples) >= 3);
    assert_true(below <= hx_table_rows(samples) / 2 && above <= hx_table_rows(samples) / 2);
    assert_true(hx_table_number(row, 0, "time_q1_s") <= median);
    assert_true(hx_table_number(row, 0, "time_q3_s") >= median);
    assert_true(hx_table_number(row, 0, "rate") == 100 / median);
}

static void a_skipped_baseline_gives_way_and_a_failed_one_does_not(void **state)
{
    (void)state;
    const test_run run = test_cases(FAULTS "--variant 's[ko]*' --variant inexact");
    assert_status(&run, 0);
    const hx_table *row = variant_row(&run, "inexact");
    assert_string_equal(hx_table_text(row, 0, "status"), "inexact");
    assert_string_equal(hx_table_text(row, 0, "baseline"), "sound");
    assert_true(hx_table_number(row, 0, "speedup") ==
                hx_table_number(row, 0, "rate") /
                    hx_table_number(variant_row(&run, "sound"), 0, "rate"));

    const test_run failed =
        test_cases(FAULTS "--variant wrong-later --variant sound --variant last");
    assert_string_equal(hx_table_text(variant_row(&failed, "last"), 0, "baseline"), "wrong-later");
    assert_string_equal(hx_table_text(variant_row(&failed, "last"), 0, "speedup"), "");

    // Baselines run in their own order, not in that of the variants.
    const test_run both = test_cases(FAULTS "--variant wrong-later --variant skips");
    assert_string_equal(hx_table_text(test_table(&both, "faults.csv"), 0, "variant"), "skips");
}

static void a_slow_variant_runs_on_fewer_items(void **state)
{
    (void)state;
    const test_run run = test_cases(FAULTS "--variant slow --cache cold");
    assert_status(&run, 0);
    const hx_table *row = variant_row(&run, "slow");
    assert_string_equal(hx_table_text(row, 0, "backend"), "cpu");
    assert_contains(run_file(&run, "run.csv"), "\ncache,cold\n");
    assert_contains(hx_table_text(row, 0, "detail"), " of 1000000 items");
}

static const char *plan_of(const char *arguments)
{
    const test_run run = test_cases(FAULTS "%s", arguments);
    assert_status(&run, 0);
    const hx_table *rows = test_table(&run, "faults.csv");
    const char *text = "";
    for (size_t i = 0; i < hx_table_rows(rows); i++) {
        text = hx_format(test_arena(), "%s%s:%s ", text, hx_table_text(rows, i, "n"),
                         hx_table_text(rows, i, "variant"));
    }
    return text;
}

static void sweeps_give_each_point_once(void **state)
{
    (void)state;
    assert_string_equal(plan_of("--preset full"), "10:sound 20:sound 20:inexact 30:inexact ");
    assert_string_equal(plan_of("--preset full --variant last"), "10:last 20:last 30:last ");
    assert_string_equal(plan_of("--variant inexact --variant sound --variant skips"),
                        "100:skips 100:sound 100:inexact ");
    assert_string_equal(plan_of("--variant last --set n=2^4,1e2 --set n=16,9"),
                        "16:last 100:last 9:last ");
}

static void outputs_are_saved_on_request(void **state)
{
    (void)state;
    const test_run run = test_cases(FAULTS "--variant last --set label=../x --save");
    assert_status(&run, 0);
    const char *detail = hx_table_text(variant_row(&run, "last"), 0, "detail");
    assert_contains(detail, "saved as outputs/faults.1.100..._x.last.");
    assert_string_equal(run_file(&run, detail + strlen("saved as ")), "100\n");
}

static void formulas_stay_text(void **state)
{
    (void)state;
    const test_run run = test_cases(FAULTS "--variant last --set 'label==cmd(\"x\"),-3..4'");
    assert_contains(run_file(&run, "faults.csv"), ",100,\"'=cmd(\"\"x\"\")\",ok,");
    assert_contains(run_file(&run, "faults.csv"), ",100,-3..4,ok,");
    assert_string_equal(hx_table_text(variant_row(&run, "last"), 0, "label"), "=cmd(\"x\")");
}

static const char *random_cell(const uint64_t seed)
{
    static const char alphabet[] = "\",' =+-@ae1.;\\#\xc3\xa9";
    char *cell = hx_alloc(test_arena(), 8, 1);
    for (uint32_t i = 0; i < hx_random_below(seed, 99, 8); i++) {
        cell[i] = alphabet[hx_random_below(seed, i, sizeof alphabet - 1)];
    }
    return cell;
}

static void any_text_survives_the_csv(void **state)
{
    (void)state;
    enum {
        ROWS = 3000
    };
    builder text = {.arena = test_arena()};
    builder_add(&text, "a,b,c\n");
    for (uint64_t row = 0; row < ROWS; row++) {
        record_add(&text,
                   &(strings){(const char *[]){random_cell(row), random_cell(~row), "c"}, 3});
    }
    record_add(&text, &(strings){(const char *[]){"two\r\nlines", "\t=1", "c"}, 3});
    const hx_table *table = test_csv(test_file("cells.csv", text.text));
    assert_int_equal(hx_table_rows(table), ROWS + 1);
    for (uint64_t row = 0; row < ROWS; row++) {
        assert_string_equal(hx_table_text(table, row, "a"), random_cell(row));
        assert_string_equal(hx_table_text(table, row, "b"), random_cell(~row));
    }
    assert_contains(text.text, "\ntwo  lines,\"' =1\",c\n");
    assert_null(strstr(text.text, "\n="));
}

static void any_double_survives_its_text(void **state)
{
    (void)state;
    for (uint64_t i = 0; i < 20000; i++) {
        const uint64_t bits = hx_random(3, i);
        double value = 0;
        memcpy(&value, &bits, sizeof value);
        assert_true(isnan(value) || strtod(hx_text_from_number(value).text, NULL) == value);
    }
    assert_string_equal(hx_text_from_number(2151685171).text, "2151685171");
    assert_string_equal(hx_text_from_number(4e15).text, "4000000000000000");
    assert_string_equal(hx_text_from_number(0.1).text, "0.1");
}

static void replacing_a_case_keeps_the_others(void **state)
{
    (void)state;
    const test_run first = test_cases(FAULTS "list --variant sound --variant exchange --set n=64");
    const test_run second = test_cases(FAULTS "--variant last --seed 5");
    test_run merged = {.dir = test_path("card")};
    const test_run replaced = test_shell("ci/replace-cases '%s' '%s' && ci/replace-cases '%s' '%s'",
                                         first.dir, merged.dir, second.dir, merged.dir);
    assert_status(&replaced, 0);
    assert_string_equal(run_file(&merged, "list.csv"), run_file(&first, "list.csv"));
    assert_string_equal(run_file(&merged, "faults.csv"), run_file(&second, "faults.csv"));
    assert_contains(run_file(&merged, "run.csv"), "\nlist.seed,1\n");
    assert_contains(run_file(&merged, "run.csv"), "\nfaults.seed,5\n");
    const hx_table *kept = hx_table_where(test_table(&first, "samples.csv"), "case", "list");
    assert_int_equal(hx_table_rows(test_table(&merged, "samples.csv")),
                     hx_table_rows(kept) + hx_table_rows(test_table(&second, "samples.csv")));
    assert_contains(run_file(&merged, "advice.csv"), ",,exchange,");
    assert_contains(run_file(&merged, "advice.csv"), ",,last,");
    assert_null(strstr(run_file(&merged, "advice.csv"), ",sound,"));
}

// The launcher is a stand-in that hands over the recorded run, since there is no GPU to record on.
static void recording_needs_committed_code(void **state)
{
    (void)state;
    const char *launcher = test_file(
        "harness",
        "#!/bin/sh\nfor out; do :; done\nmkdir -p \"${out%/*}\" && cp -R \"$FROM\" \"$out\"\n");
    const char *clone = test_path("clone");
    const test_run run = test_shell(
        "export FROM=\"$PWD/results/recorded/h100\"; mkdir '%s' && cp -R ci '%s' '%s' && cd '%s' "
        "&& "
        "chmod +x harness && git init -q && ! ci/record all && git add . && "
        "git -c user.name=t -c user.email=t@example.org commit -qm t && ci/record all && "
        "cmp results/recorded/h100/list.csv \"$FROM/list.csv\" && "
        "test -s results/recorded/h100/survey/list.csv && ls results",
        clone, launcher, clone, clone);
    assert_status(&run, 0);
    assert_contains(run.err, "must come from committed code");
    assert_string_equal(run.out, "ci/record: recorded in results/recorded/h100\nrecorded\n");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(files_have_the_promised_columns),
        cmocka_unit_test(the_time_is_the_median_of_the_samples),
        cmocka_unit_test(a_skipped_baseline_gives_way_and_a_failed_one_does_not),
        cmocka_unit_test(a_slow_variant_runs_on_fewer_items),
        cmocka_unit_test(sweeps_give_each_point_once),
        cmocka_unit_test(outputs_are_saved_on_request),
        cmocka_unit_test(formulas_stay_text),
        cmocka_unit_test(any_text_survives_the_csv),
        cmocka_unit_test(any_double_survives_its_text),
        cmocka_unit_test(replacing_a_case_keeps_the_others),
        cmocka_unit_test(recording_needs_committed_code),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
