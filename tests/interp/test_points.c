// The user's own points, and the errors that are reported at them.
#include "grids.h"
#include "interp/formats/positions.h"
#include "shared/npy.h"
#include "support.h"

#include <math.h>
#include <string.h>

#define SCALAR "interp --set channels=1 --variant buffer --save "

static hx_npy saved_by(const test_run *run)
{
    assert_status(run, 0);
    const char *name =
        strstr(hx_table_text(test_table(run, "interp.csv"), 0, "detail"), "outputs/");
    assert_non_null(name);
    return hx_npy_read(
        test_arena(), hx_file_open(test_arena(), hx_format(test_arena(), "%s/%s", run->dir, name)));
}

static double number(const test_run *run, const char *column)
{
    return hx_table_number(test_table(run, "interp.csv"), 0, column);
}

static double slope_at(const double at[3])
{
    return 2 * at[0] - 3 * at[1] + 0.5 * at[2] + 1;
}

static void points_are_in_the_files_coordinates_and_keep_their_order(void **state)
{
    (void)state;
    interp_grid grid = {.size = {7, 5, 6},
                        .components = 1,
                        .origin = {-3, 1, 10},
                        .step = {{{0.5, 0.125, 0}, {-0.25, 0.75, 0.125}, {0.125, 0, -0.5}}}};
    static const double cells[3][3] = {{5.5, 0.25, 4.75}, {0.125, 3.5, 1}, {3, 2, 0.5}};
    const size_t count = interp_grid_count(grid.size);
    double(*places)[3] = hx_alloc(test_arena(), count + 3, sizeof *places);
    double *samples = hx_alloc(test_arena(), count + 3, sizeof *samples);
    for (size_t i = 0; i < count + 3; i++) {
        const size_t row = i / 7;
        const size_t layer = row / 5;
        const double *index =
            i < count ? (const double[]){(double)(i % 7), (double)(row % 5), (double)layer}
                      : cells[i - count];
        for (int k = 0; k < 3; k++) {
            places[i][k] = grid.origin[k] + index[0] * grid.step.vector[0][k] +
                           index[1] * grid.step.vector[1][k] + index[2] * grid.step.vector[2][k];
        }
        samples[i] = slope_at(places[i]);
    }
    grid.samples = samples;
    const test_run run =
        test_cases(SCALAR "--input '%s' --points '%s'", write_dx("skewed.dx", &grid, 1),
                   write_npy("points.npy", "(3, 3)", false, (const double *)(places + count), 9));
    const hx_npy values = saved_by(&run);
    assert_int_equal(values.dimensions, 1);
    assert_int_equal(values.count, 3);
    for (size_t i = 0; i < 3; i++) {
        assert_true(fabs(hx_npy_element(&values, i) - samples[count + i]) < 1e-5);
    }
    assert_true(number(&run, "n") == 3);
    assert_true(number(&run, "total_error") < 1e-6);
}

// The shaper squares the middle input, and the table then swaps red and blue.
static void a_colour_passes_through_the_shaper(void **state)
{
    (void)state;
    const char *table =
        test_file("look.cube", "LUT_1D_SIZE 3\nLUT_3D_SIZE 2\n0 0 0\n.25 .25 .25\n1 1 1\n"
                               "0 0 0\n0 0 1\n0 1 0\n0 1 1\n1 0 0\n1 0 1\n1 1 0\n1 1 1\n");
    const test_run run =
        test_cases("interp --variant tetrahedral --save --input '%s' --points '%s'", table,
                   test_file("colours.csv", "0.5,0.75,0.25\n"));
    const hx_npy values = saved_by(&run);
    static const double expected[] = {0.125, 0.625, 0.25, 0};
    assert_int_equal(values.count, 4);
    for (size_t i = 0; i < 4; i++) {
        assert_true(fabs(hx_npy_element(&values, i) - expected[i]) < 1e-6);
    }
}

static void a_line_has_every_boundary(void **state)
{
    (void)state;
    static const struct {
        const char *boundary;
        double values[4];
    } answers[] = {{"clamp", {3, 2, 8, 2}},
                   {"repeat", {3, 3.5, 3, 6}},
                   {"border", {3, 1.5, 0, 0}},
                   {"mirror", {3, 2, 6, 3}}};
    const char *line = write_npy("line.npy", "(3,)", false, (const double[]){2, 4, 8}, 3);
    const char *points = test_file("x.csv", "x\n0.5\n-0.25\n3.5\n-1.5\n");
    for (size_t i = 0; i < HX_COUNT(answers); i++) {
        const test_run run = test_cases(SCALAR "--set boundary=%s --input '%s' --points '%s'",
                                        answers[i].boundary, line, points);
        const hx_npy values = saved_by(&run);
        for (size_t k = 0; k < 4; k++) {
            assert_true(fabs(hx_npy_element(&values, k) - answers[i].values[k]) < 1e-5);
        }
    }
}

// Between samples of 2^-x the chord is off by 0.0429 of the larger, however large that is.
static void a_peak_hides_no_error(void **state)
{
    (void)state;
    double samples[40];
    for (int i = 0; i < 40; i++) {
        samples[i] = ldexp(1000, -i);
    }
    const test_run run = test_cases(SCALAR "--input '%s' --points '%s'",
                                    write_npy("peak.npy", "(40,)", false, samples, 40),
                                    test_file("far.csv", "20.5\n25.5\n30.5\n38\n"));
    assert_status(&run, 0);
    const double share = 0.75 - sqrt(0.5);
    assert_true(number(&run, "total_error") < 1e-7);
    assert_true(fabs(number(&run, "local_median_error") / share - 1) < 0.01);
    assert_true(fabs(number(&run, "local_p99_error") / share - 1) < 0.01);
    assert_true(fabs(number(&run, "abs_total_error") / (share * samples[20]) - 1) < 0.01);
    assert_true(number(&run, "abs_edge_error") < 1e-5 * samples[38]);
    assert_contains(run.out, "in the file's units");
}

typedef struct reading {
    const char *text;
    uint32_t columns;
    interp_positions found;
} reading;

static void read_text(void *argument)
{
    reading *job = argument;
    job->found = interp_positions_read(
        test_arena(), hx_file_open(test_arena(), test_file("p.csv", job->text)), job->columns);
}

static void tables_are_read_as_people_save_them(void **state)
{
    (void)state;
    reading tables[] = {
        {.text = "1.5,2,3\n4,5,6", .columns = 3},
        {.text = "\xef\xbb\xbfX;Y;Z\r\n1,5;2;3\r\n\r\n4;5;6\r\n", .columns = 3},
        {.text = "# x y z\n 1.5e0  2 3\n 4 5 6\n", .columns = 3},
        {.text = "My atoms\natom,z,y,x\nC,3,2,1.5\nO,6,5,4\n", .columns = 3},
        {.text = ",0,1\n0,1.5,2\n1,4,5\n", .columns = 2},
        {.text = "Radii\r\n\r\n\"1.5\"\r\n# a note\r\n 4 \r\n", .columns = 1},
        {.text = ",x\n0,1.5\n1,4\n", .columns = 1},
    };
    static const double expected[2][3] = {{1.5, 2, 3}, {4, 5, 6}};
    for (reading *each = tables; each < tables + HX_COUNT(tables); each++) {
        read_text(each);
        assert_int_equal(each->found.count, 2);
        assert_memory_equal(each->found.at[0], expected[0], each->columns * sizeof(double));
        assert_memory_equal(each->found.at[1], expected[1], each->columns * sizeof(double));
    }
}

static void bad_points_are_refused(void **state)
{
    (void)state;
    static const struct {
        const char *text;
        uint32_t columns;
        const char *message;
    } tables[] = {
        {"1,2,3\n4,5\n", 3, "p.csv:2: the row has 2 cells"},
        {"x,y,z\n1,2,3\n", 2, "p.csv:2: the row has 3 cells"},
        {"1,2,3\n4,nan,6\n", 3, "p.csv:2: point 1"},
        {"1,2,3\n4,five,6\n", 3, "p.csv:2: the coordinate 'five'"},
        {"1\ntwo\n", 1, "p.csv:2: 'two'"},
        {"x\nn/a\n1\n", 1, "p.csv:2: 'n/a'"},
        {"x\n", 1, "no point"},
    };
    for (size_t i = 0; i < HX_COUNT(tables); i++) {
        reading job = {.text = tables[i].text, .columns = tables[i].columns};
        const char *fault = test_raised(read_text, &job);
        assert_non_null(fault);
        assert_contains(fault, tables[i].message);
    }
    const char *pairs = write_npy("pairs.npy", "(1, 2)", false, (const double[]){1, 2}, 2);
    const char *const commands[][3] = {
        {"interp --set field=smooth --set grid=4 --variant buffer", pairs, "need (n, 3)"},
        {"interp --set n=5", pairs, "--points decides it"},
        {"rng", pairs, "interp does"},
        {"interp", test_path("none.npy"), "No such file"},
    };
    for (size_t i = 0; i < HX_COUNT(commands); i++) {
        const test_run run = test_cases("%s --points '%s'", commands[i][0], commands[i][1]);
        assert_status(&run, 2);
        assert_contains(run.err, commands[i][2]);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(points_are_in_the_files_coordinates_and_keep_their_order),
        cmocka_unit_test(a_colour_passes_through_the_shaper),
        cmocka_unit_test(a_line_has_every_boundary),
        cmocka_unit_test(a_peak_hides_no_error),
        cmocka_unit_test(tables_are_read_as_people_save_them),
        cmocka_unit_test(bad_points_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
