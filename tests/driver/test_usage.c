// The command line: mistakes exit 2 and name the choices, absences exit 3 and name the cause.
#include "faults.h"

#include <string.h>
#include <unistd.h>

#define NO_DEVICES "CUDA_VISIBLE_DEVICES= OCL_ICD_FILENAMES= OCL_ICD_VENDORS=/nonexistent/ "

static void mistakes_are_refused_before_anything_is_written(void **state)
{
    (void)state;
    static const char *const mistakes[][2] = {
        {"scater", "interp, scatter, rng, list, spgemm"},
        {"scatter --variant atomik", "racy, atomic"},
        {"scatter --set bin=4", "scatter has n, bins"},
        {"scatter --set bins", "a value is missing"},
        {"scatter --set bins=4,", "a value is missing"},
        {"scatter --set bins=-4", "needs a whole number from 1 to"},
        {"scatter --set bins=2^64", "needs a whole number from 1 to"},
        {"scatter --set type=f8", "f32, f64"},
        {"scatter --device gpu0", "opencl:0"},
        {"scatter --device opencl:99", "opencl:0"},
        {"scatter --preset huge", "quick, full"},
        {"scatter --require metal", "cuda, opencl, gpu"},
        {"scatter --seed x", "--seed x"},
        {"scatter --timeout 0", "--timeout 0"},
        {"scatter --var atomic", "unknown option '--var'"},
        {"scatter --frobnicate", "unknown option '--frobnicate'"},
        {"scatter --variant", "--variant needs a value"},
        {"spgemm --input absent.mtx", "absent.mtx: No such file"},
        {"rng --input LICENSE", "none of the chosen cases reads files"},
        {"all --input LICENSE", "spgemm reads Matrix Market"},
        {"interp --set dataset=1", "has only data set 0"},
        {"all --input results/recorded/h100/run.csv --variant cxsparse", "--variant leaves out"},
        {"all --load LICENSE", "--load: "},
        {"all --load \"$BUILD/library/libharness-kernels.so\"", "does not export hx_loaded_case"},
        {"scatter -D TILE=4", "--kernel"},
        {"scatter --max-error -1", "--max-error -1: needs a number from 0"},
        {"scatter --max-error nan", "--max-error nan: needs"},
        {"scatter --max-error =1", "--max-error =1: needs"},
        {"scatter --max-error max_error=", "--max-error max_error=: needs"},
        {"scatter --max-error rms=1", "has the metric 'rms'; the metrics are "},
        {"scatter --junit out.xml", "a run does not take --junit, which is for compare"},
        {"all --claims mine.ini", "a run does not take --claims"},
        {"reproduce --kernel mine.cl", "reproduce does not take --kernel, which is for a run"},
        {"reproduce --resume", "reproduce does not take --resume"},
        {"merge driver --max-error 1", "merge does not take --max-error"},
        {"plot driver", "has no run.csv"},
        {"report results/recorded/h100 driver", "has no run.csv"},
        {"plot results/recorded/h100 results/recorded/h100/", "is given twice"},
        {"scatter --exclude atomik", "racy, atomic"},
        {"scatter --variant atomic --exclude 'a*'", "--exclude leaves no variant"},
        {"scatter --samples 0", "--samples 0: needs a whole number from 1"},
    };
    for (size_t i = 0; i < HX_COUNT(mistakes); i++) {
        const char *dir = test_path("run");
        const test_run run = test_shell("\"$HARNESS\" --out '%s' %s", dir, mistakes[i][0]);
        assert_contains(run.err, mistakes[i][1]);
        assert_status(&run, 2);
        assert_string_equal(run.out, "");
        assert_int_not_equal(access(dir, F_OK), 0);
    }
}

static void other_commands_refuse_what_they_do_not_use(void **state)
{
    (void)state;
    static const char *const mistakes[][2] = {
        {"compare a b --variant atomic", "compare does not take --variant"},
        {"--seed 1 report a", "report does not take --seed"},
        {"plot a --no-plots", "plot does not take --no-plots"},
        {"devices --device cuda", "devices does not take --device"},
        {"cases -D X=1", "cases does not take --define"},
        {"inspect LICENSE --set n=1", "inspect does not take --set"},
        {"new mine --strict", "new does not take --strict"},
        {"compare a b --threshold 0", "--threshold 0: needs"},
        {"cases nothing", "unknown case 'nothing'"},
        {"inspect", "usage: harness inspect FILE"},
        {"plot driver", "has no run.csv"},
    };
    for (size_t i = 0; i < HX_COUNT(mistakes); i++) {
        const test_run run = test_shell("\"$HARNESS\" %s", mistakes[i][0]);
        assert_contains(run.err, mistakes[i][1]);
        assert_status(&run, 2);
        assert_string_equal(run.out, "");
    }
}

#define ONE_ROW                                                                                    \
    "scatter --variant atomic --set n=100 --set bins=4 --set keys=uniform --set type=f32 "

static void error_bounds_are_recorded_and_must_agree(void **state)
{
    (void)state;
    const test_run run = test_cases(ONE_ROW "--max-error max_error=0.25 --max-error 0.125 "
                                            "--max-error 0.5 --max-error max_error=1");
    assert_status(&run, 0);
    assert_contains(test_read(hx_format(test_arena(), "%s/run.csv", run.dir)),
                    "\nmax_error.max_error,0.25\nmax_error,0.125\n");
    static const char *const resumed[][2] = {
        {"--max-error 0.125", "differ in --max-error max_error: 0.25 against none"},
        {"--max-error max_error=0.25", "differ in --max-error: 0.125 against none"},
        {"--max-error 0.125 --max-error max_error=0.25", "1 of its 1 rows are finished"},
    };
    for (size_t i = 0; i < HX_COUNT(resumed); i++) {
        assert_contains(test_cases(ONE_ROW "%s --resume --out '%s'", resumed[i][0], run.dir).err,
                        resumed[i][1]);
    }
}

static void help_and_listings_go_to_stdout(void **state)
{
    (void)state;
    static const char *const listings[][2] = {
        {"--help", "examples:"},        {"--version", "harness 0."}, {"cases", "spgemm"},
        {"cases scatter", "\nmetrics"}, {"devices", "opencl:0"},
    };
    for (size_t i = 0; i < HX_COUNT(listings); i++) {
        const test_run run = test_shell("\"$HARNESS\" %s", listings[i][0]);
        assert_status(&run, 0);
        assert_contains(run.out, listings[i][1]);
    }
    const test_run bare = test_shell("\"$HARNESS\"");
    assert_status(&bare, 2);
}

static void a_missing_backend_says_why(void **state)
{
    (void)state;
    const test_run listed = test_shell(NO_DEVICES "\"$HARNESS\" devices");
    assert_contains(listed.out, "cuda    missing: ");
    assert_contains(listed.out, "opencl  missing: ");
    assert_contains(listed.out, "registered");
    const test_run none = test_shell(NO_DEVICES "\"$HARNESS\" all --out '%s'", test_path("run"));
    assert_status(&none, 3);
    assert_contains(none.err, "no device to run on");
}

static void absence_is_a_skip_unless_required(void **state)
{
    (void)state;
    const char *command = "CUDA_VISIBLE_DEVICES= \"$HARNESS\" " FAULTS
                          "--variant last --variant vendor --device cuda --device opencl";
    test_run run = {.dir = test_path("run")};
    const test_run skipped = test_shell("%s --out '%s'", command, run.dir);
    assert_status(&skipped, 0);
    assert_contains(skipped.err, "skipping cuda: ");
    assert_string_equal(hx_table_text(variant_row(&run, "vendor"), 0, "detail"), "needs CUDA");

    const test_run required = test_shell("%s --require cuda --out '%s'", command, test_path("run"));
    assert_status(&required, 3);
    assert_contains(required.err, "--require cuda");
}

static void results_are_never_overwritten(void **state)
{
    (void)state;
    const test_run first = test_cases(FAULTS "--variant last");
    const char *path = hx_format(test_arena(), "%s/faults.csv", first.dir);
    const char *before = test_read(path);
    const test_run second = test_cases(FAULTS "--variant sound --out '%s'", first.dir);
    assert_status(&second, 2);
    assert_contains(second.err, "not empty");
    assert_string_equal(test_read(path), before);

    const test_run both = test_shell("mkdir '%s/here' && cd '%s/here' && for i in 1 2; do "
                                     "\"$HARNESS\" " FAULTS "--variant last >/dev/null & done; "
                                     "wait; ls results/*/faults.csv | wc -l",
                                     first.dir, first.dir);
    assert_string_equal(both.out, "2\n");
}

static void a_file_decides_its_case_and_its_size(void **state)
{
    (void)state;
    const char *matrix = test_file("m.txt", "%%MatrixMarket matrix array real general\n1 1\n2\n");
    assert_contains(test_shell("\"$HARNESS\" inspect '%s'", matrix).out, "nnz=1\n");

    const test_run run = test_cases("scatter --variant atomic --input '%s' --set n=1,5,7",
                                    test_file("k.csv", "0,3e38\n0,3e38\n"));
    assert_status(&run, 0);
    assert_contains(run.err, "--set n does not apply");
    assert_int_equal(hx_table_rows(test_table(&run, "scatter.csv")), 1);
    assert_contains(run.out, "Some sums overflow f32");
    assert_null(strstr(run.out, "Use atomic"));
}

static void a_later_format_is_refused(void **state)
{
    (void)state;
    const char *facts = test_file("run.csv", "key,value\nformat_version,999\n");
    const test_run run = test_shell("\"$HARNESS\" plot \"$(dirname '%s')\"", facts);
    assert_status(&run, 2);
    assert_contains(run.err, "format_version is '999'");
}

static void progress_is_one_line_on_a_terminal(void **state)
{
    (void)state;
    const test_run logged = test_cases(
        FAULTS "--variant last --variant sound --variant 'cr*' --exclude 'c*' --samples 31");
    assert_contains(logged.err, "\n[2/2 ");
    assert_contains(logged.err, ": 2 ok\n");
    assert_null(strstr(logged.err, "[1/2 "));
    assert_int_equal(
        hx_table_rows(hx_table_where(test_table(&logged, "faults.csv"), "samples", "31")), 2);
    assert_int_equal(hx_table_rows(test_table(&logged, "samples.csv")), 2 * 31);
    assert_null(strchr(logged.err, '\033'));
    const test_run shown = test_shell("TERM=xterm script -qec '\"$HARNESS\" " FAULTS
                                      "--variant last --out %s' /dev/null",
                                      test_path("run"));
    assert_status(&shown, 0);
    assert_contains(shown.out, "\r[1/");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(mistakes_are_refused_before_anything_is_written),
        cmocka_unit_test(other_commands_refuse_what_they_do_not_use),
        cmocka_unit_test(error_bounds_are_recorded_and_must_agree),
        cmocka_unit_test(help_and_listings_go_to_stdout),
        cmocka_unit_test(a_missing_backend_says_why),
        cmocka_unit_test(absence_is_a_skip_unless_required),
        cmocka_unit_test(results_are_never_overwritten),
        cmocka_unit_test(a_file_decides_its_case_and_its_size),
        cmocka_unit_test(a_later_format_is_refused),
        cmocka_unit_test(progress_is_one_line_on_a_terminal),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
