// The proof of one case's checker: right kernels pass, and wrong ones do not. Each runs at one tame
// point, so it is the battery that tells them apart. STUDY names the case.
#include "mutants.h"
#include "support.h"

#include "driver/base/host.h"
#include "driver/base/install.h"
#include "driver/results/query/ini.h"

#include <stdlib.h>
#include <string.h>

// Each costs a compile. HARNESS_ALL_MUTANTS=1 tries every one.
#define SAMPLED_MUTANTS 12U

static const char *setting(const char *key)
{
    const char *path = install_data_path(test_arena(), "tests/checker/" STUDY ".ini");
    return ini_value(ini_read(test_arena(), path, "point,harmless"), key, "");
}

// Those of the folder that are this case's.
static strings kernels_in(const char *folder)
{
    const strings names = host_list(test_arena(), install_data_path(test_arena(), folder));
    strings paths = {0};
    for (size_t i = 0; i < names.count; i++) {
        if (strncmp(names.items[i], STUDY "-", strlen(STUDY "-")) == 0) {
            strings_add(test_arena(), &paths,
                        hx_format(test_arena(), "%s/%s", folder, names.items[i]));
        }
    }
    assert_true(paths.count > 0);
    return paths;
}

static test_run run_kernel(const char *path, const char *options)
{
    const char *name = strrchr(path, '/') + 1;
    return test_cases(STUDY " --kernel '%s' --variant '%.*s' %s %s", path,
                      (int)(strlen(name) - strlen(".cl")), name, setting("point"), options);
}

static void our_variants_pass_the_battery(void **state)
{
    (void)state;
    const test_run run = test_cases(STUDY " --preset full --seed 7 %s", setting("point"));
    assert_status(&run, 0);
}

static void right_kernels_pass_and_are_recommended(void **state)
{
    (void)state;
    strings paths = kernels_in("tests/checker/right");
    strings_add(test_arena(), &paths, "examples/kernels/" STUDY ".cl");
    for (size_t i = 0; i < paths.count; i++) {
        const test_run run = run_kernel(paths.items[i], "");
        assert_status(&run, 0);
        const hx_table *rows = test_table(&run, STUDY ".csv");
        assert_string_equal(hx_table_text(rows, 0, "status"), "ok");
        assert_string_equal(hx_table_text(rows, 0, "unproven"), "");
    }
}

static void wrong_kernels_fail(void **state)
{
    (void)state;
    const strings paths = kernels_in("tests/checker/wrong");
    for (size_t i = 0; i < paths.count; i++) {
        print_message("# %s\n", paths.items[i]);
        const test_run run = run_kernel(paths.items[i], "");
        assert_status(&run, 1);
        const hx_table *rows = test_table(&run, STUDY ".csv");
        assert_int_equal(hx_table_rows(hx_table_where(rows, "status", "ok")), 0);
    }
}

// A mutant may hang, which only a CPU device may be asked to do. One that does not compile has
// exit status 2, and is no proof of anything.
static void mutants_of_the_example_fail(void **state)
{
    (void)state;
    if (test_device_is_gpu()) {
        test_skip("mutants may hang, so they are not run on a GPU");
    }
    hx_arena *arena = test_arena();
    const mutant_list all =
        mutants_of(arena, test_read(install_data_path(arena, "examples/kernels/" STUDY ".cl")));
    const size_t wanted = getenv("HARNESS_ALL_MUTANTS") || all.texts.count < SAMPLED_MUTANTS
                              ? all.texts.count
                              : SAMPLED_MUTANTS;
    size_t caught = 0;
    size_t missed = 0;
    for (size_t k = 0; k < wanted; k++) {
        const size_t i = k * all.texts.count / wanted;
        const char *line = all.lines.items[i];
        if (!strstr(setting("harmless"), hx_format(arena, "`%s`", line))) {
            const int status =
                run_kernel(test_file("mutant.cl", all.texts.items[i]), "--timeout 20").status;
            print_message("# exit %d: %s\n", status, line);
            caught += status == 1;
            missed += status != 1 && status != 2;
        }
    }
    assert_int_equal(missed, 0);
    assert_true(2 * caught >= wanted);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(our_variants_pass_the_battery),
        cmocka_unit_test(right_kernels_pass_and_are_recommended),
        cmocka_unit_test(wrong_kernels_fail),
        cmocka_unit_test(mutants_of_the_example_fail),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
