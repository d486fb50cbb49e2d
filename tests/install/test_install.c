// This build, installed and then moved. ci/install-check also does without the source and the
// build.
#include "support.h"

#include "driver/results/folder.h"
#include "driver/results/kernels.h"

#include <stdlib.h>
#include <string.h>

// In the shell, $PREFIX is the moved prefix and $INSTALLED its program.
static const char *prefix;

static int install_and_move(void **state)
{
    (void)state;
    prefix = test_path("moved prefix");
    setenv("PREFIX", prefix, 1);
    setenv("INSTALLED", hx_format(test_arena(), "%s/bin/harness", prefix), 1);
    const test_run run =
        test_shell("stage='%s' && meson install -C \"$BUILD\" --no-rebuild --destdir \"$stage\" && "
                   "mv \"$(find \"$stage\" -path '*/bin/harness' -printf %%h | xargs -0 dirname)\" "
                   "\"$PREFIX\"",
                   test_path("stage"));
    assert_status(&run, 0);
    return 0;
}

static void every_part_is_installed(void **state)
{
    (void)state;
    const test_run run =
        test_shell("cd \"$PREFIX\" && ls include/harness.h share/man/man1/harness.1 "
                   "share/bash-completion/completions/harness share/doc/harness/README.md "
                   "share/doc/harness/docs/manual.md share/doc/harness/examples/case/meson.build "
                   "share/harness/results/recorded/h100/run.csv share/harness/plots/style.gp");
    assert_status(&run, 0);
}

static void the_modules_are_this_builds_but_for_the_tests(void **state)
{
    (void)state;
    const test_run installed = test_shell("find \"$PREFIX\" -name '*.so' -printf '%%f\\n'");
    assert_contains(installed.out, "harness-sort.so\n");
    assert_null(strstr(installed.out, "faults"));
    // Installing rewrites a module's search path, which must lead to the same libraries.
    const test_run lost = test_shell(
        "found() { ldd \"$1\" | awk '/=>/ { print $3 }' | xargs -r realpath -m; }\n"
        "find \"$PREFIX\" -name 'harness-*.so' | while read -r module; do\n"
        "  test \"$(found \"$module\")\" = \"$(found \"$BUILD/${module##*/}\")\" || echo $module\n"
        "done");
    assert_string_equal(lost.out, "");
}

static void it_runs_through_a_link_and_names_its_own_files(void **state)
{
    (void)state;
    const char *dir = test_path("run");
    test_run run =
        test_shell("cd \"$(dirname '%s')\" && ln -s \"$INSTALLED\" linked && ./linked all "
                   "--preset quick --device %s --variant atomic --set n=1000 "
                   "--set bins=16 --set keys=uniform --set type=f32 --out run",
                   dir, test_device_selector());
    assert_status(&run, 0);
    assert_contains(run.out, "moved prefix/share/doc/harness/docs/cases/scatter.md");
    run.dir = dir;
    assert_string_equal(facts_value(test_table(&run, "run.csv"), "scatter.kernels"),
                        kernels_fingerprint(test_arena(), "scatter"));
}

static void fingerprints_are_those_of_the_source(void **state)
{
    (void)state;
    static const char *const cases[] = {"interp", "scatter", "rng", "list", "spgemm"};
    for (size_t i = 0; i < HX_COUNT(cases); i++) {
        const char *source = kernels_fingerprint(test_arena(), cases[i]);
        setenv("HARNESS_DATA", hx_format(test_arena(), "%s/share/harness", prefix), 1);
        const char *installed = kernels_fingerprint(test_arena(), cases[i]);
        unsetenv("HARNESS_DATA");
        assert_string_equal(installed, source);
    }
}

static void a_new_case_builds_against_the_installed_header(void **state)
{
    (void)state;
    const test_run run =
        test_shell("here='%s' && mkdir \"$here\" && cd \"$here\" && "
                   "\"$INSTALLED\" new mine >steps && grep '^  ' steps >script && "
                   "head -n 2 script | sh -e && cat mine/build/compile_commands.json && "
                   "\"$INSTALLED\" --load mine/build/harness-mine.so cases mine",
                   test_path("elsewhere"));
    assert_status(&run, 0);
    assert_contains(run.out, "moved prefix/");
    assert_contains(run.out, "/elsewhere/mine/mine.cl");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_part_is_installed),
        cmocka_unit_test(the_modules_are_this_builds_but_for_the_tests),
        cmocka_unit_test(it_runs_through_a_link_and_names_its_own_files),
        cmocka_unit_test(fingerprints_are_those_of_the_source),
        cmocka_unit_test(a_new_case_builds_against_the_installed_header),
    };
    return cmocka_run_group_tests(tests, install_and_move, NULL);
}
