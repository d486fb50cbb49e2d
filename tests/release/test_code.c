// The code that users wrote for release 0.2.0 keeps working: kernels, cases, and built modules.
#include "support.h"

#include <string.h>

#define RELEASE "tests/release/0.2.0"
#define OLD_HEADER "-I" RELEASE "/include"
#define NEW_HEADER "$(PKG_CONFIG_PATH=\"$BUILD\" pkg-config --cflags harness)"

static void its_example_kernels_pass(void **state)
{
    (void)state;
    static const char *const examples[][2] = {
        {"interp", "--set n=500 --set field=smooth --set grid=9"},
        {"scatter", "--set n=5000 --set bins=7 --set keys=uniform"},
        {"rng", "--set n=1003 --set threads=37 --set generator=philox --set range=1..6 "
                "--set seeding=subsequence"},
        {"list", "--set n=3001 --set lists=50"},
        {"spgemm", "--set matrix=stencil5_8"},
    };
    for (size_t i = 0; i < HX_COUNT(examples); i++) {
        const char *name = examples[i][0];
        const test_run run = test_cases("%s %s --kernel " RELEASE "/kernels/%s.cl --kernel " RELEASE
                                        "/kernels/%s.cu --variant '%s.c*'",
                                        name, examples[i][1], name, name, name);
        assert_status(&run, 0);
        const hx_table *rows = test_table(&run, hx_format(test_arena(), "%s.csv", name));
        rows = hx_table_where(rows, "variant", hx_format(test_arena(), "%s.cl", name));
        assert_string_equal(hx_table_text(rows, 0, "status"), "ok");
    }
}

static void assert_reproduces(const char *module)
{
    const char *dir = test_path("run");
    test_run run =
        test_shell("\"$HARNESS\" --load '%s' reproduce mine --preset quick --device %s --out '%s'",
                   module, test_device_selector(), dir);
    run.dir = dir;
    assert_status(&run, 0);
    assert_int_equal(hx_table_rows(hx_table_where(test_table(&run, "mine.csv"), "status", "ok")),
                     6);
    assert_string_equal(hx_table_text(test_table(&run, "claims.csv"), 0, "verdict"), "holds");
    assert_contains(test_read(hx_format(test_arena(), "%s/report.html", dir)),
                    "<figcaption>mine-rate.");
}

static void its_new_case_builds_and_runs(void **state)
{
    (void)state;
    const char *copy = test_path("mine");
    const test_run built =
        test_shell("cp -R " RELEASE "/mine '%s' && cd '%s' && "
                   "PKG_CONFIG_PATH=\"$BUILD\" meson setup build && ninja -C build",
                   copy, copy);
    assert_status(&built, 0);
    assert_null(strstr(built.out, "warning"));
    assert_reproduces(hx_format(test_arena(), "%s/build/harness-mine.so", copy));
}

static void a_module_built_with_its_header_runs(void **state)
{
    (void)state;
    const char *module = test_path("mine.so");
    const test_run built = test_shell(
        "cc -O2 -shared -fPIC " OLD_HEADER " \"$PWD/" RELEASE "/mine/mine.c\" -o '%s'", module);
    assert_status(&built, 0);
    assert_reproduces(module);
}

static const char *layout_under(const char *header)
{
    const char *program = test_path("layout");
    const test_run run = test_shell("awk -f tests/release/layout.awk " RELEASE
                                    "/include/harness/*.h | cc -x c %s -o '%s' - && '%s'",
                                    header, program, program);
    assert_status(&run, 0);
    return run.out;
}

static void its_structs_and_signatures_are_unchanged(void **state)
{
    (void)state;
    const char *then = layout_under(OLD_HEADER);
    assert_contains(then, "hx_case.remark at");
    assert_string_equal(layout_under(NEW_HEADER), then);
}

static void its_functions_are_exported(void **state)
{
    (void)state;
    const test_run run = test_shell(
        "exported=$(nm -D --defined-only \"$HARNESS\") && "
        "for name in $(grep -h ^HX_API " RELEASE "/include/harness/*.h | grep -o 'hx_[a-z0-9_]*(' "
        "| tr -d '('); do case \"$exported\n\" in *\" $name\n\"*) echo $name;; *) echo $name >&2;; "
        "esac; done");
    assert_status(&run, 0);
    assert_contains(run.out, "hx_trial_launch");
    assert_string_equal(run.err, "");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(its_example_kernels_pass),
        cmocka_unit_test(its_new_case_builds_and_runs),
        cmocka_unit_test(a_module_built_with_its_header_runs),
        cmocka_unit_test(its_structs_and_signatures_are_unchanged),
        cmocka_unit_test(its_functions_are_exported),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
