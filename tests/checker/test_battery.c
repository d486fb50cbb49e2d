// What the driver does with a battery, a survey and a kernel's declaration, shown on scatter.
#include "support.h"

#include <string.h>

#define POINTS "scatter --set n=300 --set bins=5,70 --set keys=uniform --variant mine"
#define HEAD                                                                                       \
    "kernel void scatter(global const uint *keys, global const float *values, global float *sums," \
    "\nuint n, uint bins)\n{\nconst size_t i = get_global_id(0);\n"
#define BYTE_KEYS HEAD "if (i < n) GLOBAL_ADD(sums + (uchar)keys[i], values[i]);\n}\n"

static test_run run_kernel(const char *text, const char *options)
{
    return test_cases(POINTS " --kernel '%s' %s", test_file("mine.cl", text), options);
}

static void a_kernel_that_fails_the_battery_fails_at_every_point(void **state)
{
    (void)state;
    const test_run run = run_kernel(BYTE_KEYS, "");
    assert_status(&run, 1);
    const hx_table *failed = hx_table_where(test_table(&run, "scatter.csv"), "status", "failed");
    assert_int_equal(hx_table_rows(failed), 2);
    assert_contains(hx_table_text(failed, 1, "detail"), "in the battery, at clusters n=");
    assert_string_equal(hx_table_text(failed, 1, "time_s"), "");
    assert_null(strstr(run.out, "Use mine"));
}

static void a_kernel_is_skipped_where_it_declares_no_support(void **state)
{
    (void)state;
    const test_run run = run_kernel("#define SUPPORTS \"bins<=2^6\"\n" BYTE_KEYS, "");
    assert_status(&run, 0);
    const hx_table *rows = test_table(&run, "scatter.csv");
    assert_string_equal(hx_table_text(rows, 0, "status"), "ok");
    assert_string_equal(hx_table_text(rows, 0, "unproven"), "");
    assert_string_equal(hx_table_text(rows, 1, "status"), "skipped");
    assert_contains(hx_table_text(rows, 1, "detail"), "bins<=2^6");
}

static void assert_not_recommended(const test_run *run)
{
    assert_contains(run->out, "mine.cl) is not recommended: ");
    const hx_table *advice = test_table(run, "advice.csv");
    assert_true(hx_table_rows(advice) > 0);
    assert_int_equal(hx_table_rows(hx_table_where(advice, "variant", "mine")), 0);
}

static void a_declaration_cannot_dodge_the_whole_battery(void **state)
{
    (void)state;
    const test_run run = run_kernel("#define SUPPORTS \"n=300\"\n" BYTE_KEYS, "");
    assert_status(&run, 0);
    assert_contains(hx_table_text(test_table(&run, "scatter.csv"), 0, "unproven"), "no input");
    assert_not_recommended(&run);
}

static void a_bad_declaration_names_its_line(void **state)
{
    (void)state;
    static const char *const faults[][2] = {
        {"\"bin<=4\"", "unknown column 'bin'"},
        {"\"type=float\"", "the values are f32"},
        {"(bins <= 4)", "in quotes"},
    };
    for (size_t i = 0; i < HX_COUNT(faults); i++) {
        const test_run run = run_kernel(
            hx_format(test_arena(), "\n#define SUPPORTS %s\n%s", faults[i][0], BYTE_KEYS), "");
        assert_status(&run, 2);
        assert_contains(run.err, "mine.cl:2: SUPPORTS");
        assert_contains(run.err, faults[i][1]);
    }
}

static void require_cpu(void)
{
    if (test_device_is_gpu()) {
        test_skip("Oclgrind stands in only for a CPU device");
    }
}

// One group runs on one core, so no update is ever lost there.
static void a_race_that_a_cpu_hides_fails_with_its_line(void **state)
{
    (void)state;
    require_cpu();
    const test_run run = run_kernel("#define GROUPS 1\n#define GROUP_SIZE 2\n" HEAD
                                    "for (size_t k = i; k < n; k += 2)\n"
                                    "sums[keys[k]] += values[k];\n}\n",
                                    "");
    assert_status(&run, 1);
    assert_contains(run.err, "under Oclgrind");
    assert_contains(run.err, "data race");
    assert_contains(run.err, "mine.cl:8");
}

static void a_read_past_the_end_fails(void **state)
{
    (void)state;
    require_cpu();
    const test_run run = run_kernel(
        HEAD "const uint key = keys[i];\nif (i < n) GLOBAL_ADD(sums + key, values[i]);\n}\n", "");
    assert_status(&run, 1);
    assert_contains(run.err, "Invalid read");
}

static void without_oclgrind_no_kernel_is_recommended(void **state)
{
    (void)state;
    require_cpu();
    const char *folder = test_path("bin");
    const char *dir = test_path("run");
    test_run run = test_shell(
        "mkdir '%s' && ln -s /bin/false '%s/oclgrind' && PATH='%s':$PATH \"$HARNESS\" " POINTS
        " --no-plots --out '%s' --kernel '%s'",
        folder, folder, folder, dir,
        test_file("mine.cl", "#define SUPPORTS \"bins<=256\"\n" BYTE_KEYS));
    run.dir = dir;
    assert_status(&run, 0);
    assert_contains(hx_table_text(test_table(&run, "scatter.csv"), 0, "unproven"), "Oclgrind");
    assert_not_recommended(&run);
}

static const hx_table *survey(const int seed)
{
    const test_run run = test_cases("scatter --preset survey --variant atomic --seed %d", seed);
    assert_status(&run, 0);
    return test_table(&run, "scatter.csv");
}

static void the_survey_follows_its_seed(void **state)
{
    (void)state;
    const hx_table *runs[] = {survey(1), survey(1), survey(2)};
    assert_int_equal(hx_table_rows(runs[0]), 64);
    size_t shared = 0;
    for (size_t row = 0; row < 40; row++) {
        const char *n = hx_table_text(runs[0], row, "n");
        assert_string_equal(hx_table_text(runs[1], row, "n"), n);
        shared += hx_table_is(runs[2], row, "n", n);
        assert_true(__builtin_popcount((unsigned)hx_table_number(runs[0], row, "n")) > 1);
    }
    assert_int_equal(shared, 0);
    assert_true(hx_table_rows(hx_table_where(runs[0], "type", "u32")) > 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_kernel_that_fails_the_battery_fails_at_every_point),
        cmocka_unit_test(a_kernel_is_skipped_where_it_declares_no_support),
        cmocka_unit_test(a_declaration_cannot_dodge_the_whole_battery),
        cmocka_unit_test(a_bad_declaration_names_its_line),
        cmocka_unit_test(a_race_that_a_cpu_hides_fails_with_its_line),
        cmocka_unit_test(a_read_past_the_end_fails),
        cmocka_unit_test(without_oclgrind_no_kernel_is_recommended),
        cmocka_unit_test(the_survey_follows_its_seed),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
