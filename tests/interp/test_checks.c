// What a user's kernel is held to, and what total_error and --save give.
#include "grids.h"
#include "shared/npy.h"
#include "support.h"

#include "driver/base/install.h"

#include <math.h>
#include <string.h>

#define TEXTBOOK "tests/checker/right/interp-textbook.cl"
#define POINT "interp --set n=256"
#define CUBE "--set field=smooth --set grid=8"
// Each form costs a compilation, and the tests of the checker cover the others.
#define ONE_FORM "#define SUPPORTS \"dims=3 channels=1 boundary=repeat\"\n"

static double number(const test_run *run, const char *variant, const char *column)
{
    assert_status(run, 0);
    return hx_table_number(hx_table_where(test_table(run, "interp.csv"), "variant", variant), 0,
                           column);
}

static test_run run_altered(const char *head, const char *from, const char *to, const char *options)
{
    const char *text = test_read(install_data_path(test_arena(), TEXTBOOK));
    const char *at = strstr(text, from);
    assert_non_null(at);
    const char *altered =
        hx_format(test_arena(), "%s%.*s%s%s", head, (int)(at - text), text, to, at + strlen(from));
    return test_cases(POINT " --set channels=1 --kernel '%s' --variant mine %s",
                      test_file("mine.cl", altered), options);
}

static void a_rounded_position_passes_and_its_row_shows_the_cost(void **state)
{
    (void)state;
    const size_t count = (size_t)3001 * 3 * 5;
    double *noise = hx_alloc(test_arena(), count, sizeof *noise);
    for (size_t i = 0; i < count; i++) {
        noise[i] = hx_random_unit(1, i);
    }
    const char *path = write_npy("noise.npy", "(3001, 3, 5)", true, noise, count);
    const test_run run = run_altered(
        ONE_FORM, "", "",
        hx_format(test_arena(), "--set boundary=repeat --variant buffer --input '%s'", path));
    assert_true(number(&run, "buffer", "error_bound") < 1.3e-6);
    assert_true(number(&run, "mine", "max_error") > 50 * number(&run, "buffer", "max_error"));
    assert_true(number(&run, "mine", "coordinate_error") > 1e-5);
    assert_true(isnan(number(&run, "buffer", "coordinate_error")));
}

// Each is right on the cube that it is asked to run on.
static void everyday_mistakes_fail_the_battery(void **state)
{
    (void)state;
    static const char *const faults[][3] = {
        {"(index % size + size) % size", "(index + size) % size", "signs"},
        {"(index % size + size) % size", "index & (size - 1)", "signs"},
        {"i >= n", "false", "write past the end of `values`"},
        {"i >= n", "i >= n / 64 * 64", "never written"},
        {"const uint i", "const ushort i", "n=6"},
        {"const int column", "const ushort column", "x1x3"},
        {"const int row", "const ushort row", "grid=3x"},
        {"const int plane", "const ushort plane", "grid=1x3x"},
        {"(plane * ny + row) * nx", "plane * (ushort)(nx * ny) + row * nx", "signs"},
        {"(plane * ny + row)", "(ushort)(plane * ny + row)", "signs"},
        {"values[i] = sum", "values[i] = fabs(sum) < 1e-20f ? 0 : sum", "tiny"},
        {"values[i] = sum", "values[i] = clamp(sum, -1e20f, 1e20f)", "huge"},
        {"values[i] = sum;", "values[i] = sum; ((global POINT *)points)[i].w = 1;",
         "changed its input `points`"},
    };
    for (size_t i = 0; i < HX_COUNT(faults); i++) {
        print_message("# %s\n", faults[i][1]);
        const test_run run = run_altered(ONE_FORM, faults[i][0], faults[i][1], CUBE);
        assert_status(&run, 1);
        assert_contains(run.err, "in the battery");
        assert_contains(run.err, faults[i][2]);
    }
}

// It keeps each value in scratch memory, and trusts it while a key stays the same.
static void a_kept_answer_fails(void **state)
{
    (void)state;
    static const char *const keys[][2] = {
        {"1.0f", "with other values in the same buffers"},
        {"field[0]", "after one point changed"},
        {"point.x + point.y", "after one sample changed"},
    };
    for (size_t i = 0; i < HX_COUNT(keys); i++) {
        const char *head =
            hx_format(test_arena(),
                      ONE_FORM "#define SCRATCH_BYTES (8 * n)\n#define KEY (%s)\n"
                               "#define interp(...) fresh(__VA_ARGS__)\n#define kernel\n",
                      keys[i][0]);
        const test_run run = run_altered(
            head, "values[i] = sum;\n}",
            "values[i] = sum;\n}\n#undef interp\n"
            "__kernel void interp(global const TEXEL *field, global const POINT *points,\n"
            "global TEXEL *values, uint n, uint nx, uint ny, uint nz, global float2 *kept)\n{\n"
            "const uint i = get_global_id(0);\nif (i >= n) return;\nconst POINT point = "
            "points[i];\n"
            "fresh(field, points, values, n, nx, ny, nz);\n"
            "if (kept[i].x != KEY) kept[i] = (float2)(KEY, values[i]);\nvalues[i] = kept[i].y;\n}",
            CUBE);
        assert_status(&run, 1);
        assert_contains(run.err, keys[i][1]);
    }
}

// The example is bicubic, and right at a border, only with an unfiltered texture that has one.
static void a_kernel_names_its_scheme_and_takes_a_texture(void **state)
{
    (void)state;
    static const char *const edits[][2] = {
        {"", ""},
        {"s/\"bicubic\"/\"bspline\"/", "in the battery"},
        {"s/\"bicubic\"/\"quintic\"/", "mine.cl:6: SCHEME is \"quintic\"; the choices are"},
    };
    for (int i = 0; i < (int)HX_COUNT(edits); i++) {
        const char *path = test_path("mine.cl");
        const test_run made =
            test_shell("sed -e 's/ boundary=.*/ channels=1 boundary=border\"/' -e '%s' "
                       "examples/kernels/interp-texture.cl >'%s'",
                       edits[i][0], path);
        assert_status(&made, 0);
        const test_run run =
            test_cases(POINT " " CUBE " --set dims=2 --set channels=1 --set boundary=border "
                             "--kernel '%s' --variant mine",
                       path);
        assert_status(&run, i);
        assert_contains(run.err, edits[i][1]);
        if (i == 0) {
            assert_true(number(&run, "mine", "max_error") < 1e-6);
            assert_true(hx_table_is(test_table(&run, "interp.csv"), 0, "scheme", "bicubic"));
            assert_true(hx_table_is(test_table(&run, "interp.csv"), 0, "unproven", ""));
        }
    }
}

static void the_total_error_holds_the_grids_and_the_filters(void **state)
{
    (void)state;
    const test_run run = test_cases(POINT " --set field=smooth --set grid=32 --variant buffer "
                                          "--variant model8 --variant tricubic --max-error 1e-6");
    const double grid = number(&run, "buffer", "grid_max_error");
    assert_true(grid > 1e-2);
    assert_true(fabs(number(&run, "buffer", "total_error") - grid) < 1e-6);
    assert_true(fabs(number(&run, "model8", "total_error") - grid) <=
                number(&run, "model8", "max_error"));
    assert_true(number(&run, "tricubic", "total_error") < grid / 10);
    assert_null(strstr(run.out, "Use "));
    assert_contains(run.out, "a finer grid");
}

// The line through samples of x^2 errs by 1/4 half way. In so small a grid, all cells are at an
// edge.
static void the_total_error_of_a_file_covers_its_edge_cells(void **state)
{
    (void)state;
    double bowl[3 * 5];
    for (size_t i = 0; i < HX_COUNT(bowl); i++) {
        bowl[i] = (double)(i % 5 * (i % 5));
    }
    const test_run run =
        test_cases("interp --set n=4000 --set channels=1 --variant buffer --input '%s'",
                   write_npy("bowl.npy", "(3, 5)", false, bowl, HX_COUNT(bowl)));
    assert_true(isnan(number(&run, "buffer", "grid_max_error")));
    assert_true(fabs(number(&run, "buffer", "total_error") - 0.25 / 16) < 1e-6);
}

static void samples_that_float_cannot_hold_meet_no_budget(void **state)
{
    (void)state;
    static const double faint[6] = {1e-50, 2e-50, 3e-50, 1e-50, 2e-50, 3e-50};
    const test_run run = test_cases(
        "interp --set n=100 --set channels=1 --variant buffer --max-error 0.1 --input '%s'",
        write_npy("faint.npy", "(2, 3)", false, faint, 6));
    assert_true(number(&run, "buffer", "max_error") == 0);
    assert_true(number(&run, "buffer", "total_error") == 1);
    assert_null(strstr(run.out, "Use "));
}

static void the_values_are_saved(void **state)
{
    (void)state;
    static const double level[6] = {2.5, 2.5, 2.5, 2.5, 2.5, 2.5};
    const test_run run =
        test_cases("interp --set n=37 --set channels=1,4 --variant buffer --save --input '%s'",
                   write_npy("level.npy", "(2, 3)", false, level, 6));
    assert_status(&run, 0);
    for (size_t row = 0; row < 2; row++) {
        const char *name =
            strstr(hx_table_text(test_table(&run, "interp.csv"), row, "detail"), "outputs/");
        assert_non_null(name);
        const hx_npy saved = hx_npy_read(
            test_arena(),
            hx_file_open(test_arena(), hx_format(test_arena(), "%s/%s", run.dir, name)));
        const size_t channels = row == 0 ? 1 : 4;
        assert_int_equal(saved.dimensions, row + 1);
        assert_int_equal(saved.shape[0], 37);
        assert_int_equal(saved.count, 37 * channels);
        for (size_t i = 0; i < saved.count; i++) {
            assert_true(hx_npy_element(&saved, i) == (i % channels == channels - 1 ? 2.5 : 0));
        }
    }
}

static void the_survey_has_32_points_on_uneven_grids(void **state)
{
    (void)state;
    const test_run run = test_cases("interp --preset survey --variant buffer");
    assert_status(&run, 0);
    const hx_table *rows = test_table(&run, "interp.csv");
    assert_int_equal(hx_table_rows(rows), 32);
    for (size_t row = 0; row < 32; row++) {
        assert_true(hx_table_number(rows, row, "total_error") > 0);
        assert_contains(hx_table_text(rows, row, "grid"), "x");
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_rounded_position_passes_and_its_row_shows_the_cost),
        cmocka_unit_test(everyday_mistakes_fail_the_battery),
        cmocka_unit_test(a_kept_answer_fails),
        cmocka_unit_test(a_kernel_names_its_scheme_and_takes_a_texture),
        cmocka_unit_test(the_total_error_holds_the_grids_and_the_filters),
        cmocka_unit_test(the_total_error_of_a_file_covers_its_edge_cells),
        cmocka_unit_test(samples_that_float_cannot_hold_meet_no_budget),
        cmocka_unit_test(the_values_are_saved),
        cmocka_unit_test(the_survey_has_32_points_on_uneven_grids),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
