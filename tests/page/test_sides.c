// report and plot on several runs: which rows stand side by side, and what their means come to.
#include "compare/synthetic.h"

#include <string.h>
#include <unistd.h>

// Gives the runs the names `old` and `new`. The command's folder is `dir`.
static test_run side_by_side(const char *command, const char *old, const char *new)
{
    const char *home = test_path("home");
    test_run run = test_shell("mkdir '%s' && cd '%s' && cp -R '%s' old && cp -R '%s' new && "
                              "%s old new --out out",
                              home, home, old, new, command);
    run.dir = hx_format(test_arena(), "%s/out", home);
    return run;
}

static const char *file_of(const test_run *run, const char *file)
{
    return test_read(hx_format(test_arena(), "%s/%s", run->dir, file));
}

#define REPORT_WITHOUT_FIGURES "PATH=/nonexistent \"$HARNESS\" report"

static void a_variant_is_set_against_itself_at_the_points_in_common(void **state)
{
    (void)state;
    const test_run run = side_by_side(
        REPORT_WITHOUT_FIGURES,
        toy_run(1, NULL, NULL,
                TOY_ROWS({"a", .n = "1"}, {"a", .n = "2"}, {"a", "3", .seconds = 1},
                         {"b", "1", .seconds = 2e-5}, {"a", "1", "opencl", .seconds = 4e-3})),
        toy_run(2, "Other GPU", "seed,2\n",
                TOY_ROWS({"a", "1", "opencl", .seconds = 1e-3}, {"a", "2", .seconds = 125e-6},
                         {"a", "1", .seconds = 5e-4}, {"a", "3", .status = "failed"},
                         {"b", "1", .seconds = 1e-5, .single = "2e-5"})));
    assert_status(&run, 0);
    assert_contains(
        run.out,
        "toy: new opencl is 4.00 times as fast as old opencl over 1 row; new cuda is 2.52 times as "
        "fast as old cuda over 3 rows; 1 of the rows of new cuda went wrong.\n");
    const char *summary = file_of(&run, "tables/toy-sides.md");
    assert_contains(summary, "| variant | points | old cuda | old opencl | new opencl | new cuda | "
                             "new opencl / old opencl | new cuda / old cuda |\n");
    assert_contains(summary, "\n| a | 1 | 1M | 250k | 1M | 2M | 4.00 | 2.00 |\n| b | 1 | 50M |  |  "
                             "| 100M |  | 1.00 |\n");
    assert_contains(file_of(&run, "tables/toy-rows.tex"),
                    "\na & n=3 & 1k &  &  & failed &  &  \\\\\n");
    assert_contains(file_of(&run, "tables/differences.md"), "| seed | 1 | 2 |");
    assert_contains(file_of(&run, "report.html"), "<td>Other GPU</td>");
}

// As when a release adds one: the older run stands at its first value.
static void a_parameter_that_one_run_lacks_still_tells_rows_apart(void **state)
{
    (void)state;
    const char *old = toy_run(1, NULL, NULL, TOY_ROWS({.variant = "a"}));
    const char *new = toy_run(1, NULL, NULL, TOY_ROWS({"a", .seconds = 5e-4}, {"a", .seconds = 1}));
    const test_run widened = test_shell(
        "sed -i '1s/,n,/,n,width,/; 2s/,ok,/,1,ok,/; 3s/,ok,/,8,ok,/' '%s/toy.csv'", new);
    assert_status(&widened, 0);
    const test_run run = side_by_side(REPORT_WITHOUT_FIGURES, old, new);
    assert_contains(run.out, "new is 2.00 times as fast as old over 1 row.");
}

static void names_stay_text_in_the_figures(void **state)
{
    (void)state;
    const char *name = TOY_AWKWARD_NAME;
    const test_run run = side_by_side(
        "\"$HARNESS\" plot", toy_run(1, name, NULL, TOY_ROWS({.variant = name}, {.variant = "b"})),
        toy_run(1, NULL, NULL, TOY_ROWS({name, .seconds = 5e-4})));
    assert_string_equal(run.err, "");
    assert_contains(run.out, "(2, as SVG");
    assert_contains(file_of(&run, "plots/toy-rates.svg"), "new: Toy GPU");
    assert_contains(file_of(&run, "plots/toy-rates.svg"), "c`d&lt;script");
    assert_contains(file_of(&run, "plots/toy-ratios.svg"), "new / old");
    const hx_table *means = hx_table_where(test_table(&run, "sides.csv"), "side", "new");
    assert_float_equal(hx_table_number(means, 0, "ratio"), 2, 1e-6);
}

static void out_leaves_one_run_as_it_is(void **state)
{
    (void)state;
    const char *folder = toy_run(
        1, NULL, NULL, TOY_ROWS({.variant = "a"}, {"a", .backend = "opencl", .seconds = 2e-3}));
    test_run run = {.dir = test_path("out")};
    run.status = test_shell("\"$HARNESS\" report '%s' --out '%s'", folder, run.dir).status;
    assert_int_equal(run.status, 0);
    assert_contains(file_of(&run, "tables/toy-sides.md"), "| a | 1 | 1M | 500k | 0.50 |");
    assert_int_not_equal(access(hx_format(test_arena(), "%s/advice.csv", folder), F_OK), 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_variant_is_set_against_itself_at_the_points_in_common),
        cmocka_unit_test(a_parameter_that_one_run_lacks_still_tells_rows_apart),
        cmocka_unit_test(names_stay_text_in_the_figures),
        cmocka_unit_test(out_leaves_one_run_as_it_is),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
