// The spgemm case as a user runs it: parameters, metrics, limits and the saved product.
#include "inputs.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#define BANNER "%%MatrixMarket matrix coordinate real general\n"
#define AUTO "spgemm --variant auto "

static const char *rectangle(void)
{
    return test_file("rectangle.mtx", BANNER "2 3 3\n1 1 1\n1 3 2\n2 3 3\n");
}

static const char *saved_product(const test_run *run)
{
    assert_products_right(run, 1);
    const test_run listing = test_shell("cat '%s'/outputs/*.mtx", run->dir);
    assert_status(&listing, 0);
    return listing.out;
}

static void the_saved_product_keeps_entries_that_cancel(void **state)
{
    (void)state;
    const char *path = test_file("cancel.mtx", BANNER "2 2 4\n1 1 1\n1 2 1\n2 1 1\n2 2 -1\n");
    const test_run run = test_cases(AUTO "--save --input '%s'", path);
    assert_string_equal(saved_product(&run), BANNER "2 2 4\n1 1 2\n1 2 0\n2 1 0\n2 2 2\n");
    const hx_table *table = test_table(&run, "spgemm.csv");
    assert_string_equal(hx_table_text(table, 0, "matrix"), "cancel");
    assert_string_equal(hx_table_text(table, 0, "op"), "aa");
    assert_string_equal(hx_table_text(table, 0, "products"), "8");
    assert_string_equal(hx_table_text(table, 0, "nnz_c"), "4");
    assert_string_equal(hx_table_text(table, 0, "max_error"), "0");
    assert_string_equal(hx_table_text(table, 0, "reproducible"), "1");
}

static void a_rectangle_is_multiplied_by_its_transpose(void **state)
{
    (void)state;
    const test_run run = test_cases(AUTO "--save --set type=f32 --input '%s'", rectangle());
    assert_string_equal(saved_product(&run), BANNER "2 2 4\n1 1 5\n1 2 6\n2 1 6\n2 2 9\n");
    assert_string_equal(hx_table_text(test_table(&run, "spgemm.csv"), 0, "op"), "aat");
}

static void two_files_are_multiplied_in_their_order(void **state)
{
    (void)state;
    const char *column = test_file("column.mtx", BANNER "3 1 2\n1 1 10\n3 1 100\n");
    const test_run run =
        test_cases(AUTO "--save --set op=ab --input '%s' --input '%s'", rectangle(), column);
    assert_string_equal(saved_product(&run), BANNER "2 1 2\n1 1 210\n2 1 300\n");

    const test_run swapped =
        test_cases(AUTO "--set op=ab --input '%s' --input '%s'", column, rectangle());
    assert_status(&swapped, 2);
    assert_contains(swapped.err, "3 x 1 times 2 x 3");
}

// The analysis sees other values, and what is saved comes from these.
static void a_triple_product_takes_a_and_then_p(void **state)
{
    (void)state;
    const char *a = test_file("a.mtx", BANNER "2 2 3\n1 1 2\n1 2 -1\n2 2 5\n");
    const test_run run = test_cases(
        "spgemm --variant reuse --save --set op=rap --input '%s' --input '%s'", a, rectangle());
    assert_string_equal(saved_product(&run), BANNER "3 3 4\n1 1 2\n1 3 1\n3 1 4\n3 3 47\n");
    const hx_table *table = test_table(&run, "spgemm.csv");
    assert_string_equal(hx_table_text(table, 0, "products"), "9");
    assert_string_equal(hx_table_text(table, 0, "rows"), "3");
    // A parcel for each product, with 3 pieces of 8 bytes that are padded to 4.
    assert_true(hx_table_number(table, 0, "kept_bytes") == 2 * (4480 + 4 * 8));
}

static void bad_arguments_exit_2(void **state)
{
    (void)state;
    const char *const refusals[][2] = {
        {hx_format(test_arena(), "--set op=aa --input '%s'", rectangle()), "shapes do not match"},
        {hx_format(test_arena(), "--set op=ab --input '%s'", rectangle()), "files"},
        {"--set op=ab", "two files"},
        {hx_format(test_arena(), "--set op=rap --input '%s'", rectangle()), "files"},
        {"--set op=rap --set matrix=ones_2x3", "needs a square A"},
        {"--set matrix=stencil4_10", "stencil5_N"},
        {"--set matrix=ones_46341x1", "2147488281 entries, and the limit is 2147483647"},
    };
    for (size_t i = 0; i < HX_COUNT(refusals); i++) {
        const test_run run = test_cases(AUTO "%s", refusals[i][0]);
        assert_status(&run, 2);
        assert_contains(run.err, refusals[i][1]);
    }
}

static void a_value_beyond_f32_is_a_skip(void **state)
{
    (void)state;
    const char *path = test_file("large.mtx", BANNER "1 1 1\n1 1 1e100\n");
    const test_run run = test_cases(AUTO "--set type=f32,f64 --input '%s'", path);
    const hx_table *table = test_table(&run, "spgemm.csv");
    assert_contains(hx_table_text(hx_table_where(table, "type", "f32"), 0, "detail"),
                    "does not fit f32");
    assert_string_equal(hx_table_text(hx_table_where(table, "type", "f64"), 0, "status"), "ok");
}

// Each is a row times a column.
static void total_error_is_against_the_files_values(void **state)
{
    (void)state;
    static const struct {
        const char *type;
        const char *row[3];
        const char *column[3];
        double error;
    } sums[] = {
        {"f32", {"1", "2", "-3"}, {"1", "1", "1"}, 0},
        // 123456792 - 123456784 for 9.12, with no rounding after the reading.
        {"f32", {"123456789.12", "-123456780", "0"}, {"1", "1", "1"}, 1.12 / 9.12},
        // Beyond what long double holds.
        {"f64", {"1e40", "1", "-1e40"}, {"1", "1", "1"}, 1},
        {"f64", {"0.1", "0", "0"}, {"3", "1", "1"}, 0x1p-55 / 0.3},
        {"f32", {"1e-30", "0", "0"}, {"1e-30", "1", "1"}, 1},
        {"f32", {"1e-50", "0", "0"}, {"1", "1", "1"}, 1},
        {"f64", {"1e-200", "0", "0"}, {"1e-200", "1", "1"}, 1},
        {"f32", {"1e30", "0", "0"}, {"1e30", "1", "1"}, 1},
        {"f64", {"1e200", "1e200", "1"}, {"1e200", "-1e200", "1"}, 1},
        {"f64", {"inf", "1", "1"}, {"1", "1", "1"}, 0},
    };
    const char *inputs = "";
    for (size_t i = 0; i < HX_COUNT(sums); i++) {
        const char *const *x = sums[i].row;
        const char *const *y = sums[i].column;
        const char *row =
            hx_format(test_arena(), "%s1 3 3\n1 1 %s\n1 2 %s\n1 3 %s\n", BANNER, x[0], x[1], x[2]);
        const char *column =
            hx_format(test_arena(), "%s3 1 3\n1 1 %s\n2 1 %s\n3 1 %s\n", BANNER, y[0], y[1], y[2]);
        inputs = hx_format(test_arena(), "%s --input '%s' --input '%s'", inputs,
                           test_file(hx_format(test_arena(), "row%zu.mtx", i), row),
                           test_file(hx_format(test_arena(), "column%zu.mtx", i), column));
    }
    const test_run run = test_cases(
        "spgemm --variant esc-basic --max-error 1e-6 --set op=ab --set type=f32,f64 %s", inputs);
    assert_status(&run, 0);
    for (size_t i = 0; i < HX_COUNT(sums); i++) {
        const hx_table *rows = hx_table_where(test_table(&run, "spgemm.csv"), "type", sums[i].type);
        assert_true(fabs(hx_table_number(rows, i, "total_error") - sums[i].error) <=
                    1e-3 * sums[i].error);
        const char *point = hx_format(test_arena(), "matrix=%s type=%s op=ab",
                                      hx_table_text(rows, i, "matrix"), sums[i].type);
        const hx_table *advice = hx_table_where(test_table(&run, "advice.csv"), "point", point);
        assert_string_equal(hx_table_text(advice, 0, "variant"),
                            sums[i].error <= 1e-6 ? "esc-basic" : "");
    }
}

static void the_survey_takes_each_family_in_turn(void **state)
{
    (void)state;
    const test_run run = test_cases("spgemm --variant esc-basic --preset survey");
    assert_products_right(&run, 28);
    const hx_table *table = test_table(&run, "spgemm.csv");
    const double least = test_device_is_gpu() ? 1e6 : 1e4;
    for (size_t row = 0; row < 28; row++) {
        assert_memory_equal(hx_table_text(table, row, "matrix"),
                            hx_table_text(table, row % 14, "matrix"), 3);
        const double products = hx_table_number(table, row, "products");
        // A small web graph's products scatter widely.
        assert_true(products > (row % 14 == 10 ? 0.4 : 0.8) * least && products < 310 * least);
    }
}

// PoCL takes its memory limit, in GiB, from the environment, and allows a quarter in one buffer.
static void a_product_that_does_not_fit_is_a_skip(void **state)
{
    (void)state;
    setenv("POCL_MEMORY_LIMIT", "1", 1);
    const test_run run = test_cases(AUTO "--set matrix=ones_5800x1,ones_2");
    unsetenv("POCL_MEMORY_LIMIT");
    assert_status(&run, 0);
    const hx_table *table = test_table(&run, "spgemm.csv");
    if (strncmp(hx_table_text(table, 0, "device"), "pthread", 7) != 0 &&
        strncmp(hx_table_text(table, 0, "device"), "cpu", 3) != 0) {
        test_skip("only PoCL lets its memory be limited");
    }
    assert_string_equal(hx_table_text(table, 0, "status"), "skipped");
    assert_contains(hx_table_text(table, 0, "detail"),
                    "need 269120000 bytes of device memory, and 268435456 are available");
    assert_string_equal(hx_table_text(table, 0, "nnz_c"), "33640000");
    assert_string_equal(hx_table_text(table, 1, "status"), "ok");
}

static void a_device_without_doubles_runs_in_f32(void **state)
{
    (void)state;
    const char *harness = "OPENCL_LAYERS=\"$BUILD/harness-no-doubles.so\" \"$HARNESS\"";
    if (!strstr(test_shell("%s devices", harness).out, "no double")) {
        test_skip("the OpenCL loader takes no layers");
    }
    const char *command = hx_format(test_arena(),
                                    "%s spgemm --device %s --variant auto --no-plots --set "
                                    "matrix=stencil5_10",
                                    harness, test_device_selector());
    const char *folder = test_path("no-doubles");
    const test_run plain = test_shell("%s --out '%s'", command, folder);
    assert_status(&plain, 0);
    assert_contains(plain.err, "has no double precision, so spgemm runs with type=f32");
    const hx_table *table = test_csv(hx_format(test_arena(), "%s/spgemm.csv", folder));
    assert_int_equal(hx_table_rows(table), 1);
    assert_string_equal(hx_table_text(table, 0, "type"), "f32");
    assert_string_equal(hx_table_text(table, 0, "status"), "ok");

    const test_run asked = test_shell("%s --set type=f64 --out '%s-f64'", command, folder);
    assert_null(strstr(asked.err, "runs with"));
    table = test_csv(hx_format(test_arena(), "%s-f64/spgemm.csv", folder));
    assert_contains(hx_table_text(table, 0, "detail"), "no double precision");
}

static void memory_and_phases_add_up(void **state)
{
    (void)state;
    const test_run run = test_cases(AUTO "--set matrix=stencil5_10");
    assert_products_right(&run, 1);
    const hx_table *table = test_table(&run, "spgemm.csv");
    const double a_and_c = 2 * 101 * 4 + (460 + 1104) * 12;
    assert_true(hx_table_number(table, 0, "peak_bytes") ==
                a_and_c + hx_table_number(table, 0, "scratch_bytes"));
    assert_true(hx_table_number(table, 0, "bandwidth_share") ==
                hx_table_number(table, 0, "floor_s") / hx_table_number(table, 0, "time_s"));

    const hx_table *phases = test_table(&run, "spgemm.phases.csv");
    double shares = 0;
    for (size_t row = 0; row < hx_table_rows(phases); row++) {
        shares += hx_table_number(phases, row, "share");
    }
    assert_true(fabs(shares - 1) < 1e-9);
    assert_int_equal(hx_table_rows(hx_table_where(phases, "phase", "other")), 0);
}

static void the_figures_take_odd_names_and_an_empty_product(void **state)
{
    (void)state;
    if (test_shell("command -v gnuplot").status != 0) {
        test_skip("gnuplot is absent");
    }
    const char *odd = test_file("a `c` <d>_é.mtx", BANNER "1 1 1\n1 1 2\n");
    const char *empty = test_file("empty.mtx", BANNER "3 3 0\n");
    const test_run run = test_cases(AUTO "--input '%s' --input '%s'", odd, empty);
    assert_products_right(&run, 2);
    const test_run drawn =
        test_shell("\"$HARNESS\" plot '%s' && ls '%s'/plots/spgemm-scaling.*.png && cat "
                   "'%s'/plots/*phases*.svg",
                   run.dir, run.dir, run.dir);
    assert_status(&drawn, 0);
    assert_contains(drawn.out, "a `c` &lt;d>_é");
}

static void real_matrices_give_their_published_counts(void **state)
{
    (void)state;
    const hx_table *index = test_csv(test_shared("matrices/INDEX.csv"));
    const test_run run = test_cases(
        AUTO "--input '%s' --input '%s' --input '%s'", test_shared("matrices/add32.mtx.gz"),
        test_shared("matrices/wiki-Vote.mtx.gz"), test_shared("matrices/maros-r7.mtx.gz"));
    assert_products_right(&run, 3);
    const hx_table *table = test_table(&run, "spgemm.csv");
    for (size_t row = 0; row < hx_table_rows(table); row++) {
        const hx_table *known = hx_table_where(index, "name", hx_table_text(table, row, "matrix"));
        assert_string_equal(hx_table_text(table, row, "products"),
                            hx_table_text(known, 0, "products"));
        assert_string_equal(hx_table_text(table, row, "nnz_c"), hx_table_text(known, 0, "nnz_C"));
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_saved_product_keeps_entries_that_cancel),
        cmocka_unit_test(a_rectangle_is_multiplied_by_its_transpose),
        cmocka_unit_test(two_files_are_multiplied_in_their_order),
        cmocka_unit_test(a_triple_product_takes_a_and_then_p),
        cmocka_unit_test(bad_arguments_exit_2),
        cmocka_unit_test(a_value_beyond_f32_is_a_skip),
        cmocka_unit_test(total_error_is_against_the_files_values),
        cmocka_unit_test(the_survey_takes_each_family_in_turn),
        cmocka_unit_test(a_product_that_does_not_fit_is_a_skip),
        cmocka_unit_test(a_device_without_doubles_runs_in_f32),
        cmocka_unit_test(memory_and_phases_add_up),
        cmocka_unit_test(the_figures_take_odd_names_and_an_empty_product),
        cmocka_unit_test(real_matrices_give_their_published_counts),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
