// Variants that a module adds to the built-in cases, and the example that wraps Boost.Compute.
#include "support.h"

#include <string.h>

#define ADDED "--load \"$BUILD/harness-added.so\" "
#define SCATTER "scatter --set n=300 --set bins=16 --set keys=uniform --set type=f32 "
#define FLAGS "$(PKG_CONFIG_PATH=\"$BUILD\" pkg-config --cflags harness)"

// These modules are for OpenCL. With `races` false, the run does not find Oclgrind.
static test_run run_added(const char *arguments, const bool races)
{
    const char *dir = test_path("run");
    const char *bin = test_path("bin");
    test_run run = test_shell("mkdir '%s' && ln -s /bin/false '%s/%s' && PATH='%s':$PATH "
                              "\"$HARNESS\" --preset quick --no-plots "
                              "--device opencl --out '%s' %s",
                              bin, bin, races ? "unused" : "oclgrind", bin, dir, arguments);
    run.dir = dir;
    return run;
}

static const char *cell(const test_run *run, const char *file, const char *variant,
                        const char *column)
{
    return hx_table_text(hx_table_where(test_table(run, file), "variant", variant), 0, column);
}

static void the_other_cases_take_a_function(void **state)
{
    (void)state;
    const test_run run = run_added(
        "interp rng list spgemm " ADDED
        "--variant plain --set n=300 --set dims=2 --set channels=1 --set grid=8 "
        "--set field=smooth --set keys=uniform --set lists=16 --set threads=16 --set "
        "generator=philox "
        "--set seeding=subsequence --set range=2..7 --set type=f32 --set matrix=stencil5_8",
        false);
    assert_status(&run, 0);
    static const char *const files[] = {"interp.csv", "rng.csv", "list.csv", "spgemm.csv"};
    for (size_t i = 0; i < HX_COUNT(files); i++) {
        assert_string_equal(cell(&run, files[i], "plain", "status"), "ok");
        assert_contains(cell(&run, files[i], "plain", "kernel"), "harness-added.so");
    }
    assert_contains(cell(&run, "rng.csv", "plain", "detail"), "what multiply-shift draws");
}

static void a_function_meets_the_battery_and_its_other_queues_are_timed(void **state)
{
    (void)state;
    const test_run run = run_added(SCATTER ADDED "--variant atomic --exclude plain", true);
    assert_status(&run, 1);
    assert_contains(cell(&run, "scatter.csv", "unsigned", "detail"), "in the battery");
    assert_contains(cell(&run, "scatter.csv", "mistyped", "detail"), "has no buffer named 'key'");
    assert_string_equal(cell(&run, "scatter.csv", "elsewhere", "detail"), "needs CUDA");
    assert_string_equal(cell(&run, "scatter.csv", "late", "status"), "ok");
    assert_string_equal(cell(&run, "scatter.csv", "late", "unproven"), "");
    const hx_table *late = hx_table_where(test_table(&run, "scatter.csv"), "variant", "late");
    assert_true(hx_table_number(late, 0, "time_s") > 2.5e-3);
    assert_contains(run.err, "harness-added.so --device opencl:");
}

static const char *compile(const char *compiler, const char *source)
{
    const char *module = test_path("module.so");
    const test_run built =
        test_shell("%s -shared -fPIC '%s' -o '%s' " FLAGS " -lOpenCL", compiler, source, module);
    assert_status(&built, 0);
    return module;
}

static void a_variant_that_cannot_run_is_refused(void **state)
{
    (void)state;
    static const char *const mistakes[][2] = {
        {"\"scater\", \"mine\", 0, run", "for the case 'scater', which is unknown"},
        {"\"list\", \"mine\", 0, run", "are for list, which the command leaves out"},
        {"\"scatter\", \"atomic\", 0, run", "has a variant named atomic already"},
        {"\"scatter\", \"a,b\", 0, run", "only letters, digits"},
        {"\"scatter\", \"mine\", \"CUDA\", run", "not cuda or opencl"},
        {"\"scatter\", \"mine\"", "a function to run"},
        {"\"scatter\", \"mine\", 0, run, \"type=f23\"", "`supports` of mine: "},
        {"\"scatter\", \"mine\", 0, run, 0, \"MAPPING=1\"", "has no setting MAPPING"},
    };
    for (size_t i = 0; i < HX_COUNT(mistakes); i++) {
        const char *text = hx_format(
            test_arena(),
            "#include <harness.h>\nstatic void run(hx_task *task) {}\nHX_EXPORT_VARIANTS({%s});\n",
            mistakes[i][0]);
        const test_run run =
            test_cases("scatter --load '%s'", compile("cc", test_file("mine.c", text)));
        assert_contains(run.err, mistakes[i][1]);
        assert_status(&run, 2);
    }
}

// PoCL compiles each of Boost's kernels anew for most sizes, so the copy takes the small inputs.
static void boost_compute_is_checked_and_ranked(void **state)
{
    (void)state;
    const char *copy = test_path("boost.cpp");
    const test_run copied =
        test_shell("sed 's/\"type=f32\"/\"type=f32 n<=300\"/; s/^    const size_t n = .*/& if (n "
                   "== 299) throw std::range_error(\"no room\");/' "
                   "examples/variants/boost_compute.cpp >'%s'",
                   copy);
    assert_status(&copied, 0);
    const test_run run =
        run_added(hx_format(test_arena(), SCATTER "--set n=299 --variant atomic --load '%s'",
                            compile("c++", copy)),
                  false);
    assert_status(&run, 1);
    const hx_table *rows =
        hx_table_where(test_table(&run, "scatter.csv"), "variant", "boost-compute");
    assert_true(hx_table_number(hx_table_where(rows, "n", "300"), 0, "speedup") > 0);
    assert_null(
        strstr(cell(&run, "scatter.csv", "boost-compute", "unproven"), "no input of the battery"));
    assert_string_equal(hx_table_text(hx_table_where(rows, "n", "299"), 0, "detail"),
                        "the module threw: no room");
    assert_contains(test_read(hx_format(test_arena(), "%s/run.csv", run.dir)), "\nlibrary.boost,1");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_other_cases_take_a_function),
        cmocka_unit_test(a_function_meets_the_battery_and_its_other_queues_are_timed),
        cmocka_unit_test(a_variant_that_cannot_run_is_refused),
        cmocka_unit_test(boost_compute_is_checked_and_ranked),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
