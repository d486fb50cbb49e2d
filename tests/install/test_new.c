// A user's own case, from `new` to its report, and modules of other ages.
#include "support.h"

#include "driver/results/folder.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

// In the shell, $CASE is the folder of the case `test`, whose name meson keeps for a target of its
// own, and $MODULE is its module.
static test_run first;

static int create_build_and_run(void **state)
{
    (void)state;
    const char *folder = test_path("it's my case");
    setenv("CASE", folder, 1);
    setenv("MODULE", hx_format(test_arena(), "%s/build/harness-test.so", folder), 1);
    const test_run built =
        test_shell("\"$HARNESS\" new test --out \"$CASE\" | grep '^  ' | head -n 2 | sh -e");
    assert_status(&built, 0);
    assert_null(strstr(built.out, "warning"));
    const char *dir = test_path("run");
    first = test_shell("cd / && \"$HARNESS\" --load \"$MODULE\" reproduce test --preset quick "
                       "--device %s --out '%s'",
                       test_device_selector(), dir);
    first.dir = dir;
    return 0;
}

static const char *read_in(const char *dir, const char *file)
{
    return test_read(hx_format(test_arena(), "%s/%s", dir, file));
}

static void it_is_checked_timed_recommended_and_judged(void **state)
{
    (void)state;
    assert_status(&first, 0);
    const hx_table *rows = test_table(&first, "test.csv");
    assert_int_equal(hx_table_rows(hx_table_where(rows, "status", "ok")), 6);
    for (size_t i = 0; i < hx_table_rows(rows); i++) {
        assert_true(hx_table_number(rows, i, "speedup") > 0);
        assert_true(hx_table_number(rows, i, "max_error") > 0);
    }
    assert_contains(first.out, "it's my case/test.cl");
    const hx_table *claims = test_table(&first, "claims.csv");
    assert_int_equal(hx_table_rows(claims), 1);
    assert_string_equal(hx_table_text(claims, 0, "source"), "measured");
    assert_string_equal(hx_table_text(claims, 0, "verdict"), "holds");
    assert_contains(read_in(first.dir, "report.html"), "<figcaption>test-rate.");
}

// A copy of the first run without its figures and page, after a sed script on its run.csv.
static test_run redraw(const char *edit, const char *options)
{
    const char *dir = test_path("run");
    test_run run = test_shell(
        "cp -R '%s' '%s' && cd '%s' && rm -r plots report.html && sed -i '%s' run.csv && "
        "\"$HARNESS\" plot . %s && \"$HARNESS\" report . %s",
        first.dir, dir, dir, edit, options, options);
    assert_status(&run, 0);
    run.dir = dir;
    return run;
}

static void plot_and_report_find_the_case_again(void **state)
{
    (void)state;
    const test_run run = redraw("", "");
    assert_string_equal(run.err, "");
    assert_contains(read_in(run.dir, "report.html"), "<figcaption>test-rate.");
    assert_contains(read_in(run.dir, "report.html"), "my case/test.cl");
}

static void a_run_from_elsewhere_starts_no_code_unasked(void **state)
{
    (void)state;
    static const char foreign[] = "s/^test.folder_id,.*/test.folder_id,other/";
    const test_run run = redraw(foreign, "");
    assert_contains(run.err, "the case test needs its --load");
    assert_null(strstr(read_in(run.dir, "report.html"), "<figcaption>test-rate."));
    const test_run asked = redraw(foreign, "--load \"$MODULE\"");
    assert_string_equal(asked.err, "");
    assert_contains(read_in(asked.dir, "report.html"), "<figcaption>test-rate.");
    const test_run outside = redraw("s|^test.module,.*|test.module,/bin/sh|", "");
    assert_contains(outside.err, "there is no module /bin/sh within");
}

// Runs a moved copy of the case, after a shell command in its folder.
static test_run run_changed(const char *change, const char *module)
{
    const char *copy = test_path("copy");
    const test_run changed = test_shell("cp -R \"$CASE\" '%s' && cd '%s' && export "
                                        "PKG_CONFIG_PATH=\"$BUILD\" && %s",
                                        copy, copy, change);
    assert_status(&changed, 0);
    return test_cases("--load '%s/%s' test --set n=1000", copy, module);
}

static void a_wrong_kernel_in_a_moved_case_fails(void **state)
{
    (void)state;
    const test_run run =
        run_changed("sed -i 's/= expm1(x.i.)/= 1.001F * x[i]/' test.cl", "build/harness-test.so");
    assert_status(&run, 1);
    const hx_table *failed = hx_table_where(test_table(&run, "test.csv"), "status", "failed");
    assert_int_equal(hx_table_rows(failed), 1);
    assert_string_equal(hx_table_text(failed, 0, "variant"), "careful");
    assert_contains(hx_table_text(failed, 0, "detail"), "output[");
    assert_string_not_equal(facts_value(test_table(&run, "run.csv"), "test.kernels"),
                            facts_value(test_table(&first, "run.csv"), "test.kernels"));
}

#define COMPILE " && cc -shared -fPIC test.c -o test.so $(pkg-config --cflags --libs harness)"

static void a_module_without_its_source_finds_files_beside_itself(void **state)
{
    (void)state;
    const test_run run = run_changed(
        "echo '[advice]\ncandidates = variant=careful' >advice.ini" COMPILE " && rm test.c",
        "test.so");
    assert_status(&run, 0);
    assert_contains(run.out, "se careful");
}

static void exact_words_are_checked_too(void **state)
{
    (void)state;
    const test_run run = run_changed(
        "sed -i 's/[.]expected = p->expected/.expected_u32 = (const uint32_t *)p->x/' test.c && "
        "sed -i 's/= expm1(x.i.)/= x[i]/' test.cl" COMPILE,
        "test.so");
    const hx_table *rows = test_table(&run, "test.csv");
    assert_string_equal(hx_table_text(rows, 0, "status"), "failed");
    assert_string_equal(hx_table_text(rows, 1, "status"), "ok");
}

static void a_launch_takes_its_own_shape_items_kernel_and_macros(void **state)
{
    (void)state;
    const test_run run =
        run_changed("sed -i 's/[.]output = y/&, .shape = hx_shape_cover(p->n, 8), .items = 5, "
                    ".kernel = \"both\", .defines = \"SIZE=8\"/' test.c && "
                    "sed -i 's/void careful/void both/; s/= expm1(x.i.)/& * (get_local_size(0) == "
                    "SIZE)/' test.cl" COMPILE,
                    "test.so");
    assert_status(&run, 0);
    const hx_table *rows = test_table(&run, "test.csv");
    assert_int_equal(lround(hx_table_number(rows, 0, "rate") * hx_table_number(rows, 0, "time_s")),
                     5);
}

static void a_launch_without_a_reference_is_not_timed(void **state)
{
    (void)state;
    const test_run run =
        run_changed("sed -i 's/[.]expected = p->expected,//' test.c" COMPILE, "test.so");
    assert_status(&run, 1);
    assert_contains(run.err, "either `expected` or `expected_u32`");
}

static void another_interface_version_is_refused(void **state)
{
    (void)state;
    static const char *const changes[] = {
        "sed -i '2a #undef HX_INTERFACE_VERSION\\n#define HX_INTERFACE_VERSION 99' test.c" COMPILE,
        // One that also needs a function which this program lacks.
        "sed -i '2a #undef HX_INTERFACE_VERSION\\n#define HX_INTERFACE_VERSION 99' test.c" COMPILE
        " -Dhx_point_seed=hx_later_function -Wl,-z,lazy",
    };
    for (size_t i = 0; i < HX_COUNT(changes); i++) {
        const test_run run = run_changed(changes[i], "test.so");
        assert_status(&run, 2);
        assert_contains(run.err, "built for interface version 99, but this program has version 1");
    }
}

static void a_module_of_the_first_release_still_runs(void **state)
{
    (void)state;
    const test_run run = test_cases("--load \"$BUILD/harness-released.so\" released");
    assert_status(&run, 0);
    const hx_table *rows = hx_table_where(test_table(&run, "released.csv"), "status", "ok");
    assert_int_equal(hx_table_rows(hx_table_where(rows, "baseline", "first")), 4);
}

static void a_case_can_be_written_in_cpp(void **state)
{
    (void)state;
    const char *module = test_path("counting.so");
    const test_run built = test_shell(
        "c++ -std=c++20 -Wall -Wpedantic -Werror -shared -fPIC \"$PWD/tests/install/counting.cc\" "
        "-o '%s' $(PKG_CONFIG_PATH=\"$BUILD\" pkg-config --cflags --libs harness)",
        module);
    assert_status(&built, 0);
    const test_run run = test_cases("--load '%s' counting", module);
    assert_status(&run, 0);
    const hx_table *again = test_table(&run, "counting.again.csv");
    assert_string_equal(hx_table_text(again, 0, "first"), "8");
    assert_string_equal(hx_table_text(again, 0, "word"), "text");
}

static void bad_names_and_used_folders_are_refused(void **state)
{
    (void)state;
    static const char *const mistakes[][2] = {
        {"''", "only lower-case"},
        {"My-Case", "only lower-case"},
        {"../up", "with --out"},
        {"2d", "starts with a letter"},
        {"$(printf 'a%.0s' $(seq 65))", "at most 64"},
        {"samples", "samples.csv"},
        {"where", "the name is taken"},
        {"empty", "empty exists"},
        {"mine --out \"$CASE\"", "never overwritten"},
    };
    const char *here = test_path("here");
    for (size_t i = 0; i < HX_COUNT(mistakes); i++) {
        const test_run run = test_shell("mkdir -p '%s/empty' && cd '%s' && \"$HARNESS\" new %s",
                                        here, here, mistakes[i][0]);
        assert_status(&run, 2);
        assert_contains(run.err, mistakes[i][1]);
    }
    assert_string_equal(test_shell("cd '%s/..' && find .", here).out, ".\n./here\n./here/empty\n");
    assert_null(strstr(test_shell("ls \"$CASE\"").out, "mine"));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(it_is_checked_timed_recommended_and_judged),
        cmocka_unit_test(plot_and_report_find_the_case_again),
        cmocka_unit_test(a_run_from_elsewhere_starts_no_code_unasked),
        cmocka_unit_test(a_wrong_kernel_in_a_moved_case_fails),
        cmocka_unit_test(a_module_without_its_source_finds_files_beside_itself),
        cmocka_unit_test(exact_words_are_checked_too),
        cmocka_unit_test(a_launch_takes_its_own_shape_items_kernel_and_macros),
        cmocka_unit_test(a_launch_without_a_reference_is_not_timed),
        cmocka_unit_test(another_interface_version_is_refused),
        cmocka_unit_test(a_module_of_the_first_release_still_runs),
        cmocka_unit_test(a_case_can_be_written_in_cpp),
        cmocka_unit_test(bad_names_and_used_folders_are_refused),
    };
    return cmocka_run_group_tests(tests, create_build_and_run, NULL);
}
