// The whole product at once: every case, every figure, and every kernel under NVRTC.
#include "support.h"

#include "driver/base/install.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static const char *const cases[] = {"interp", "scatter", "rng", "list", "spgemm"};

static test_run all;
static const char *kernels; // the folder of the sources that it compiled

static int run_all(void **state)
{
    (void)state;
    kernels = test_path("kernels");
    const char *dir = test_path("run");
    all = test_shell("mkdir '%s' && HARNESS_DUMP_KERNELS='%s' \"$HARNESS\" all --preset quick "
                     "--device %s --out '%s'",
                     kernels, kernels, test_device_selector(), dir);
    all.dir = dir;
    return 0;
}

static void every_case_runs_and_is_summarised(void **state)
{
    (void)state;
    assert_status(&all, 0);
    for (size_t i = 0; i < HX_COUNT(cases); i++) {
        const hx_table *rows = test_table(&all, hx_format(test_arena(), "%s.csv", cases[i]));
        assert_true(hx_table_rows(hx_table_where(rows, "status", "ok")) > 1);
        assert_contains(all.out, hx_format(test_arena(), "\n%s on ", cases[i]));
    }
    assert_contains(all.out, hx_format(test_arena(), "plots: %s/plots", all.dir));
    const char *recap = strstr(all.out, "\nrecap\n");
    assert_non_null(recap);
    for (size_t i = 0; i < HX_COUNT(cases); i++) {
        recap = strchr(recap + 1, '\n');
        assert_true(strncmp(recap + strlen("\n  "), cases[i], strlen(cases[i])) == 0);
    }
    assert_string_equal(strchr(recap + 1, '\n'), "\n");
}

// Prints the figures that the folder lacks in any format. Surveys, and scatter's rows and types,
// have tests of their own. A recording need not have `reuse`, or `total_error`.
static test_run missing_figures(const char *dir)
{
    return test_shell(
        "for script in $(ls plots/*-*.gp | grep -vE 'survey|scatter-(rows|types)'); do "
        "for format in svg png pdf; do "
        "[ $script != plots/spgemm-reuse.gp ] || grep -q ,reuse, '%s'/spgemm.csv || continue; "
        "[ $script != plots/interp-schemes.gp ] || grep -q total_error '%s'/interp.csv || "
        "continue; "
        "set -- '%s'/\"${script%%.gp}\".*.$format; test -s \"$1\" || echo \"$1\"; "
        "done; done",
        dir, dir, dir);
}

static void every_figure_is_drawn_and_names_its_device(void **state)
{
    (void)state;
    assert_string_equal(missing_figures(all.dir).out, "");
    const hx_table *timed = hx_table_where(test_table(&all, "list.csv"), "status", "ok");
    const test_run unnamed =
        test_shell("grep -LF '%s' '%s'/plots/*.svg", hx_table_text(timed, 0, "device"), all.dir);
    assert_string_equal(unnamed.out, "");
}

static void a_hostile_device_name_stays_text_in_figures(void **state)
{
    (void)state;
    const char *dir = test_path("run");
    const hx_table *timed = hx_table_where(test_table(&all, "list.csv"), "status", "ok");
    const test_run run = test_shell(
        "mkdir '%s' && cp '%s'/*.csv '%s' && cd '%s' && "
        "sed -i 's/,%s/,\"a_b `touch ran` @x <i> \"\"q\"\", '\\''; exit\"/' *.csv && "
        "\"$HARNESS\" plot . && test ! -e ran && grep -LF 'a_b `touch ran` @x &lt;i' plots/*.svg",
        dir, all.dir, dir, dir, hx_table_text(timed, 0, "device"));
    assert_string_equal(run.err, "");
    assert_contains(run.out, "plots: ./plots");
    assert_null(strstr(run.out, ".svg"));
    assert_string_equal(missing_figures(dir).out, "");
}

static void without_gnuplot_the_csv_is_still_written(void **state)
{
    (void)state;
    test_run later = {.dir = test_path("run")};
    const test_run run = test_shell("PATH=/nonexistent \"$HARNESS\" list --variant exchange "
                                    "--preset quick --device %s --out '%s'",
                                    test_device_selector(), later.dir);
    assert_status(&run, 0);
    assert_contains(run.out, hx_format(test_arena(), "harness plot %s", later.dir));
    assert_true(hx_table_rows(test_table(&later, "list.csv")) > 0);
    const test_run plotted = test_shell("\"$HARNESS\" plot '%s'", later.dir);
    assert_status(&plotted, 0);
    assert_contains(plotted.out, "as SVG, PNG and PDF");
}

static void the_recorded_run_still_plots(void **state)
{
    (void)state;
    const char *dir = test_path("run");
    const test_run run =
        test_shell("cp -R results/recorded/h100 '%s' && \"$HARNESS\" plot '%s'", dir, dir);
    assert_status(&run, 0);
    assert_string_equal(missing_figures(dir).out, "");
}

// Hopper has the newest forms of the prelude's PTX; ci/toolchains compiles for the oldest GPU.
static void every_kernel_compiles_with_nvrtc(void **state)
{
    (void)state;
    if (access(hx_format(test_arena(), "%s/nvrtc-check", install_program_folder()), X_OK) != 0) {
        test_skip("this build has no CUDA toolkit");
    }
    // A run compiles this probe only under NVIDIA's OpenCL.
    setenv("HARNESS_DUMP_KERNELS", kernels, 1);
    assert_true(hx_device_compiles_local(test_device(), 1024));
    const test_run unused = test_shell(
        "grep -rl '^ *__kernel' --include='*.cl' backends cases | while read -r file; do "
        "grep -qF \"#line 1 \\\"$file\\\"\" '%s'/* || echo \"$file\"; done",
        kernels);
    assert_string_equal(unused.out, "");
    const test_run run = test_shell("\"$BUILD/nvrtc-check\" 90 '%s'/*", kernels);
    assert_status(&run, 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_case_runs_and_is_summarised),
        cmocka_unit_test(every_figure_is_drawn_and_names_its_device),
        cmocka_unit_test(a_hostile_device_name_stays_text_in_figures),
        cmocka_unit_test(without_gnuplot_the_csv_is_still_written),
        cmocka_unit_test(the_recorded_run_still_plots),
        cmocka_unit_test(every_kernel_compiles_with_nvrtc),
    };
    return cmocka_run_group_tests(tests, run_all, NULL);
}
