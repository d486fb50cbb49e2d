// The grid readers, on real files, on each format's dialects and on broken files.
#include "grids.h"
#include "interp/reference.h"
#include "support.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#define CUBE_HEADER "a\nb\n1 0 0 0\n2 1 0 0\n2 0 1 0\n2 0 0 1\n1 1 0 0 0\n"
#define DX_GRID                                                                                    \
    "object 1 class gridpositions counts 2 2 2\norigin 0 0 0\n"                                    \
    "delta 1 0 0\ndelta 0 1 0\ndelta 0 0 1\n"
#define DX_ARRAY "object 3 class array type double rank 0 items 8 data follows\n"
#define XSF_HEADER                                                                                 \
    "BEGIN_BLOCK_DATAGRID_3D\nname\nBEGIN_DATAGRID_3D\n2 2 2\n0 0 0\n1 0 0\n0 1 0\n0 0 1\n"
#define XSF_END "END_DATAGRID_3D\nEND_BLOCK_DATAGRID_3D\n"
#define EIGHT "1 2 3 4 5 6 7 8\n"

#define assert_near(actual, expected, tolerance)                                                   \
    assert_true(fabs((actual) - (expected)) <= (tolerance))

static interp_grid read_set(const char *path, uint32_t dataset)
{
    return interp_grid_read(test_arena(), hx_file_open(test_arena(), path), dataset);
}

static interp_grid read_text(const char *name, const char *text)
{
    return read_set(test_file(name, text), 0);
}

static void read_first_set(void *path)
{
    read_set(*(const char **)path, 0);
}

static const char *refusal(const char *path)
{
    const char *message = test_raised(read_first_set, (void *)&path);
    return message ? message : "accepted";
}

static interp_field field_of(const interp_grid *grid, uint32_t channels, bool repeat)
{
    return interp_field_from_grid(
        test_arena(), (interp_form){3, channels, repeat ? HK_BOUNDARY_REPEAT : HK_BOUNDARY_CLAMP},
        grid, "test");
}

// `index` counts samples, and may have a fraction.
static double linear_at(const interp_field *field, const double index[3])
{
    float point[3];
    for (int axis = 0; axis < 3; axis++) {
        point[axis] = (float)((index[axis] + 0.5) / field->size[axis]);
    }
    double value = 0;
    interp_scheme_at(field, INTERP_LINEAR, point, &value);
    return value;
}

static void parse_numbers(const hx_table *table, size_t row, const char *column, double *numbers,
                          size_t count)
{
    const char *at = hx_table_text(table, row, column);
    for (size_t i = 0; i < count; i++) {
        char *end = NULL;
        numbers[i] = strtod(at, &end);
        assert_ptr_not_equal(end, at);
        at = end;
    }
}

static void check_inspect(const hx_table *index, size_t row, const char *path)
{
    static const char *const keys[] = {"nx", "ny", "nz", "min", "max", "sum", "datasets"};
    const test_run run = test_shell("$HARNESS inspect '%s'", path);
    assert_status(&run, 0);
    for (size_t i = 0; i < HX_COUNT(keys); i++) {
        const char *key = hx_format(test_arena(), "\n%s=", keys[i]);
        assert_contains(run.out, key);
        const double slack = strcmp(keys[i], "sum") ? 0 : hx_table_number(index, row, "sum_abs");
        assert_near(strtod(strstr(run.out, key) + strlen(key), NULL),
                    hx_table_number(index, row, keys[i]), 1e-14 * slack);
    }
}

static void real_files_agree_with_their_index(void **state)
{
    (void)state;
    const hx_table *index = test_csv(test_shared("fields/INDEX.csv"));
    assert_true(hx_table_rows(index) > 0);
    for (size_t row = 0; row < hx_table_rows(index); row++) {
        const char *path =
            test_shared(hx_format(test_arena(), "fields/%s", hx_table_text(index, row, "file")));
        check_inspect(index, row, path);
        const interp_grid grid = read_set(path, (uint32_t)hx_table_number(index, row, "dataset"));
        assert_string_equal(grid.unit, hx_table_text(index, row, "length_unit"));
        assert_int_equal(interp_grid_periodic(&grid),
                         hx_table_is(index, row, "end_planes_equal", "True"));

        double at[9];
        parse_numbers(index, row, "step_vectors", at, 9);
        for (int i = 0; i < 9; i++) {
            assert_near(grid.step.vector[i / 3][i % 3], at[i], 1e-8);
        }
        parse_numbers(index, row, "origin", at, 3);
        assert_memory_equal(grid.origin, at, sizeof grid.origin);
        parse_numbers(index, row, "probe_index", at, 3);
        const size_t probe =
            interp_grid_index(grid.size, (uint32_t)at[0], (uint32_t)at[1], (uint32_t)at[2]);
        assert_true(grid.samples[probe] == hx_table_number(index, row, "probe_value"));

        const interp_field field = field_of(&grid, 1, false);
        const double expected = hx_table_number(index, row, "trilinear_value");
        parse_numbers(index, row, "trilinear_at_index", at, 3);
        assert_near(linear_at(&field, at), expected, 1e-5 * fabs(expected));
    }
}

static void one_run_gives_one_field_in_both_formats(void **state)
{
    (void)state;
    const interp_grid cube = read_set(test_shared("fields/qe_si_potential.cube"), 0);
    const interp_grid xsf = read_set(test_shared("fields/qe_si_potential.xsf"), 0);
    const interp_field a = field_of(&cube, 1, true);
    const interp_field b = field_of(&xsf, 1, true);
    assert_memory_equal(a.size, b.size, sizeof a.size);
    for (size_t i = 0; i < interp_grid_count(a.size); i++) {
        assert_near((double)a.texels[i], (double)b.texels[i], 1e-3);
    }
}

static const char *ramp_xsf(const char *structure)
{
    return hx_format(test_arena(),
                     "%sBEGIN_BLOCK_DATAGRID_3D\nramp\nBEGIN_DATAGRID_3D_ramp\n5 2 2\n0 0 0\n"
                     "4 0 0\n0 1 0\n0 0 1\n0 1 2 3 0 0 1 2 3 0 0 1 2 3 0 0 1 2 3 0\n" XSF_END,
                     structure);
}

static void a_periodic_xsf_axis_drops_its_last_sample(void **state)
{
    (void)state;
    const interp_grid grid =
        read_text("a.xsf", ramp_xsf("CRYSTAL\nPRIMVEC\n4 0 0\n0 1 0\n0 0 1\n"));
    assert_true(interp_grid_periodic(&grid));
    assert_true(grid.step.vector[0][0] == 1);
    const interp_field field = field_of(&grid, 1, true);
    assert_int_equal(field.size[0], 4);
    assert_true(linear_at(&field, (const double[]){3.5, 0, 0}) == 1.5);
    assert_true(linear_at(&field, (const double[]){-0.5, 0, 0}) == 1.5);
    assert_int_equal(field_of(&grid, 1, false).size[0], 5);
}

static void equal_end_planes_alone_are_not_periodic(void **state)
{
    (void)state;
    const interp_grid molecule = read_text("b.xsf", ramp_xsf("ATOMS\n1 0 0 0\n"));
    const interp_grid part =
        read_text("c.xsf", ramp_xsf("CRYSTAL\nPRIMVEC\n7 0 0\n0 1 0\n0 0 1\n"));
    assert_false(interp_grid_periodic(&molecule));
    assert_false(interp_grid_periodic(&part));
}

static interp_grid random_grid(uint64_t shape_seed, uint64_t value_seed)
{
    interp_grid grid = {.components = 1};
    for (uint32_t axis = 0; axis < 3; axis++) {
        grid.size[axis] = 2 + hx_random_below(shape_seed, axis, 5);
        grid.origin[axis] = hx_random_unit(shape_seed, 3 + axis) - 0.5;
        for (uint32_t i = 0; i < 3; i++) {
            grid.step.vector[axis][i] =
                (axis == i ? 1 + axis : 0) + 0.4 * hx_random_unit(shape_seed, 6 + 3 * axis + i);
        }
    }
    double *samples = hx_alloc(test_arena(), interp_grid_count(grid.size), sizeof *samples);
    for (size_t i = 0; i < interp_grid_count(grid.size); i++) {
        samples[i] = hx_random_unit(value_seed, i) - 0.5;
    }
    grid.samples = samples;
    return grid;
}

static void random_grids_survive_each_text_format(void **state)
{
    (void)state;
    for (uint64_t seed = 0; seed < 24; seed++) {
        const uint32_t count = 1 + (uint32_t)seed % 3;
        const interp_grid sets[] = {random_grid(seed, 100 + seed), random_grid(seed, 200 + seed),
                                    random_grid(seed, 300 + seed)};
        const char *paths[] = {write_cube("r.cube", sets, count), write_dx("r.dx", sets, count),
                               write_xsf("r.xsf", sets, count)};
        for (uint32_t i = 0; i < HX_COUNT(paths) * count; i++) {
            const interp_grid grid = read_set(paths[i / count], i % count);
            assert_int_equal(grid.datasets, count);
            assert_memory_equal(grid.size, sets->size, sizeof grid.size);
            assert_memory_equal(grid.origin, sets->origin, sizeof grid.origin);
            assert_memory_equal(grid.samples, sets[i % count].samples,
                                interp_grid_count(grid.size) * sizeof(double));
            for (int j = 0; j < 9; j++) {
                assert_near(grid.step.vector[j / 3][j % 3], sets->step.vector[j / 3][j % 3], 1e-14);
            }
        }
    }
}

static void the_force_in_a_skewed_cell_is_cartesian(void **state)
{
    (void)state;
    static const double slope[3] = {0.5, -2, 3};
    interp_grid grid = random_grid(5, 0);
    const size_t count = interp_grid_count(grid.size);
    double *samples = hx_alloc(test_arena(), count, sizeof *samples);
    for (size_t i = 0; i < count; i++) {
        size_t rest = i;
        for (int axis = 0; axis < 3; rest /= grid.size[axis++]) {
            samples[i] +=
                (double)(rest % grid.size[axis]) * interp_dot(slope, grid.step.vector[axis]);
        }
    }
    grid.samples = samples;
    const interp_field field = field_of(&grid, 4, false);
    for (size_t i = 0; i < 4 * count; i++) {
        assert_near((double)field.texels[i], i % 4 == 3 ? samples[i / 4] : -slope[i % 4], 1e-5);
    }
}

static void dialects_give_the_same_grid(void **state)
{
    (void)state;
    static const double expected[8] = {1, 5, 3, 7, 2, 6, 4, 8};
    static const char *const files[][2] = {
        {"d.cube", CUBE_HEADER EIGHT},
        {"d.CUB",
         "\xef\xbb\xbf\r\n\r\n0\t0 0 0 1\r\n2 1 0 0\r\n2 0 1 0\r\n2 0 0 1\r\n1 2 3 4 5 6 7 8"},
        {"d.cube", CUBE_HEADER "0.1D+01+2.0d0 30.0-001 .4E1 1*5 6. +7 8\n\n\n"},
        {"d.cube", "a\nb\n1 0 0 0 2\n2 1 0 0\n2 0 1 0\n2 0 0 1\n1 0.0-10.0-10.0\n"
                   "1-1.0 2-1.0 3 0 4 0 5 0 6 0 7 0 8 0\n"},
        {"d.dx", DX_GRID DX_ARRAY "1 2 3 # comment\n4 5 6 7 8\n"},
        {"d.dx", "OBJECT \"my data\" ARRAY TYPE \"float\" ITEMS 8\nDATA FOLLOWS\n" EIGHT
                 "object 2 gridpositions 2 2 2\nend\n"},
        {"potential.txt", DX_GRID DX_ARRAY EIGHT},
        {"d.xsf", XSF_HEADER "1 5 3 7 2 6 4 8\n" XSF_END},
        {"d.xsf", "# comment\nbegin_block_datagrid3d\ndatagrid_3d_name\ndatagrid_3d_a\n2 2 2 3*0\n"
                  "1 0 0 0 1 0 2*0 1\n1 5 3 7 2 6 4 8\nend_datagrid_3d\nend_block_datagrid3d"},
    };
    for (size_t i = 0; i < HX_COUNT(files); i++) {
        const interp_grid grid = read_text(files[i][0], files[i][1]);
        assert_int_equal(interp_grid_count(grid.size), 8);
        assert_memory_equal(grid.samples, expected, sizeof expected);
    }
}

static void units_planes_vectors_and_binary_data(void **state)
{
    (void)state;
    const interp_grid negative =
        read_text("e.cube", "a\nb\n0 0 0 0\n-2 1 0 0\n-2 0 1 0\n-2 0 0 1\n" EIGHT);
    assert_contains(negative.unit, "angstrom (assumed");

    const interp_grid plane = read_text(
        "e.xsf", "BEGIN_BLOCK_DATAGRID_2D\nname\nBEGIN_DATAGRID_2D\n4 2\n"
                 "0 0 0\n3 0 0\n0 0 2\n" EIGHT "END_DATAGRID_2D\nEND_BLOCK_DATAGRID_2D\n");
    assert_memory_equal(plane.size, ((const uint32_t[]){4, 2, 1}), sizeof plane.size);

    const interp_grid force =
        read_text("e.dx", DX_GRID
                  "object 2 class array rank 1 shape 3 items 8 data follows\n" EIGHT EIGHT EIGHT);
    assert_int_equal(force.components, 3);
    assert_memory_equal(field_of(&force, 4, false).texels + 16, ((const float[]){4, 5, 6, 0}), 16);

    static const char binary[] = "object 1 class gridpositions counts 1 1 2\n"
                                 "object 2 class array type float items 2 msb binary data follows\n"
                                 "\x3f\x80\x00\x00\xc0\x20\x00\x00\nend\n";
    const interp_grid raw = read_set(test_file_bytes("e.dxbin", binary, sizeof binary - 1), 0);
    assert_true(raw.samples[0] == 1 && raw.samples[1] == -2.5);
}

static void npy_axes_components_and_data_sets(void **state)
{
    (void)state;
    double values[48];
    for (size_t i = 0; i < HX_COUNT(values); i++) {
        values[i] = (double)i;
    }
    const interp_grid c = read_set(write_npy("c.npy", "(2, 3, 4)", false, values, 24), 0);
    const interp_grid f = read_set(write_npy("f.npy", "(2, 3, 4)", true, values, 24), 0);
    assert_true(c.samples[interp_grid_index(c.size, 1, 0, 2)] == 14);
    assert_true(f.samples[interp_grid_index(f.size, 1, 0, 2)] == 13);

    const interp_grid texels = read_set(write_npy("t.npy", "(2, 3, 2, 4)", false, values, 48), 0);
    assert_memory_equal(field_of(&texels, 4, true).texels + 4, ((const float[]){24, 25, 26, 27}),
                        16);
    assert_true(field_of(&texels, 1, true).texels[1] == 27);

    const interp_grid second = read_set(write_npy("s.npy", "(2, 3, 4, 2)", false, values, 48), 1);
    assert_int_equal(second.datasets, 2);
    assert_true(second.samples[1] == 25);

    assert_int_equal(read_set(write_npy("p.npy", "(2, 3)", false, values, 6), 0).size[2], 1);
    assert_contains(refusal(write_npy("k.npy", "(3, 2)", false, values, 6)), "no Gaussian cube");
    assert_contains(refusal(write_npy("z.npy", "(2, 0, 4)", false, values, 0)), "axis 1 has 0");
    values[5] = (double)NAN;
    assert_contains(refusal(write_npy("n.npy", "(2, 3)", false, values, 6)), "element 5");
}

static void bad_files_name_line_and_cause(void **state)
{
    (void)state;
    static const char *const files[][3] = {
        {"x.cube", "", "the file ends before the atom count"},
        {"x.cube", "title\n" CUBE_HEADER EIGHT, "x.cube:3: expected the atom count"},
        {"x.cube", CUBE_HEADER "1 2 3\n", "x.cube:8: the file ends before value 4 of 8"},
        {"x.cube", CUBE_HEADER EIGHT "9\n", "x.cube:9: there are more values"},
        {"x.cube", CUBE_HEADER EIGHT "end\n", "x.cube:9: \"end\" follows"},
        {"x.cube", CUBE_HEADER "1 2 NaN 4 5 6 7 8\n", "x.cube:8: \"NaN\" is not a finite"},
        {"x.cube", CUBE_HEADER "1 2 ******** 4 5 6 7 8\n", "too wide for its column"},
        {"x.cube", CUBE_HEADER "1,5 2 3 4 5 6 7 8\n", "decimal point"},
        {"x.cube", CUBE_HEADER "9*1\n", "more values"},
        {"x.cube", CUBE_HEADER "99999999999*1\n", "repeat count"},
        {"x.cube", "a\nb\n0 0 0 0\n2 1 0 0\n0 0 1 0\n", "x.cube:5: an axis has no voxels"},
        {"x.cube", "a\nb\n0 0 0 0\n2.5 1 0 0\n", "x.cube:4: an axis's voxel count is 2.5"},
        {"x.cube", "a\nb\n0 0 0 0\n2 1 0 0\n2 2 0 0\n2 0 0 1\n", "not independent"},
        {"x.cube", "a\nb\n0 0 0 0\n9999 1 0 0\n9999 0 1 0\n9999 0 0 1\n", "past the limit"},
        {"x.cube", "a\nb\n0 0 0 0\n1024 1 0 0\n1024 0 1 0\n1024 0 0 1\n1\n",
         "value 2 of 1073741824"},
        {"x.cube", "a\nb\n1 0 0 0\n2 1 0 0\n2 0 1 0\n2 0 0 1\n" EIGHT,
         "x.cube:7: expected an atom"},
        {"x.dx", "<html>\n", "x.dx:1: expected an OpenDX object"},
        {"x.dx", "object 1 class gridpositions counts 2 2 2\norgin 0 0 0\n", "x.dx:2: expected an"},
        {"x.dx", DX_GRID "object 2 class camera\n", "x.dx:6: \"camera\" is no class"},
        {"x.dx", DX_GRID, "without an array"},
        {"x.dx", "object 1 class array type float rank 1 shape 3 items 1 data follows\n0 0 0\n",
         "x.dx:1: no gridpositions object"},
        {"x.dx", DX_GRID "object 3 class array items 1 data follows\n1\n",
         "x.dx:6: the array has 1"},
        {"x.dx", DX_GRID "object 3 class array items 8 data file a.bin,0\n", "data follows"},
        {"x.dx", DX_GRID "object 3 class array items 8 binary data follows\nabcde", "value 2 of 8"},
        {"x.dx", "object 1 class gridpositions counts 2 2 2\ndelta 1 0 0\n" DX_ARRAY,
         "only 1 delta"},
        {"x.xsf", "ATOMS\n1 0 0 0\n", "x.xsf:2: the file ends without an XSF DATAGRID"},
        {"x.xsf", XSF_HEADER "1 2 3\n" XSF_END, "x.xsf:10: expected value 4 of 8"},
        {"x.xsf", XSF_HEADER EIGHT, "END_DATAGRID is missing"},
        {"x.xsf", XSF_HEADER EIGHT "END_DATAGRID_3D\n", "before END_BLOCK_DATAGRID"},
    };
    for (size_t i = 0; i < HX_COUNT(files); i++) {
        assert_contains(refusal(test_file(files[i][0], files[i][1])), files[i][2]);
    }
}

static void a_file_cut_before_its_last_value_is_refused(void **state)
{
    (void)state;
    static const char *const files[][2] = {{"cut.cube", CUBE_HEADER EIGHT},
                                           {"cut.dx", DX_GRID DX_ARRAY EIGHT},
                                           {"cut.xsf", XSF_HEADER EIGHT}};
    for (size_t i = 0; i < HX_COUNT(files); i++) {
        for (size_t length = 0; length < strlen(files[i][1]) - 1; length++) {
            assert_contains(refusal(test_file_bytes(files[i][0], files[i][1], length)),
                            files[i][0]);
        }
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(real_files_agree_with_their_index),
        cmocka_unit_test(one_run_gives_one_field_in_both_formats),
        cmocka_unit_test(a_periodic_xsf_axis_drops_its_last_sample),
        cmocka_unit_test(equal_end_planes_alone_are_not_periodic),
        cmocka_unit_test(random_grids_survive_each_text_format),
        cmocka_unit_test(the_force_in_a_skewed_cell_is_cartesian),
        cmocka_unit_test(dialects_give_the_same_grid),
        cmocka_unit_test(units_planes_vectors_and_binary_data),
        cmocka_unit_test(npy_axes_components_and_data_sets),
        cmocka_unit_test(bad_files_name_line_and_cause),
        cmocka_unit_test(a_file_cut_before_its_last_value_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
