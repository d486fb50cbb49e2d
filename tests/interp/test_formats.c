// VASP files, MRC maps, colour tables, and the dialects of cube and OpenDX that programs write.
#include "interp/formats/grid.h"
#include "support.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#define LATTICE "2 0 0\n0 3 0\n0 1 4\n"
#define VASP_ATOMS "Direct\n0 0 0\n.5 .5 .5\n"
#define VASP_GRID "\n2 3 1\n1 2 3 4 5\n6\n"
#define VASP "title\n1\n" LATTICE "Zn S\n1 1\n" VASP_ATOMS VASP_GRID
#define CUBE(atoms) "a\nb\n" atoms " 0 0 0\n2 1 0 0\n1 0 1 0\n2 0 0 1\n1 1 0 0 0\n"
#define FOUR "1.0E+00 3.0E+00\n2.0E+00 4.0E+00\n"
#define CORNERS "0 0 0\n1 0 0\n0 2 0\n1 2 0\n0 0 3\n1 0 3\n0 2 3\n1 2 3\n"

typedef struct reading {
    const char *path;
    uint32_t dataset;
    interp_grid grid;
} reading;

static void read_file(void *state)
{
    reading *r = state;
    r->grid = interp_grid_read(test_arena(), hx_file_open(test_arena(), r->path), r->dataset);
}

static interp_grid grid_of(const char *path, uint32_t dataset)
{
    reading r = {.path = path, .dataset = dataset};
    const char *cause = test_raised(read_file, &r);
    assert_string_equal(cause ? cause : "", "");
    return r.grid;
}

static const char *refusal(const char *path)
{
    const char *cause = test_raised(read_file, &(reading){.path = path});
    return cause ? cause : "accepted";
}

static void assert_counts_up(const interp_grid *grid, size_t count, double first)
{
    assert_int_equal(interp_grid_count(grid->size), count);
    for (size_t i = 0; i < count; i++) {
        assert_true(grid->samples[i] == first + (double)i);
    }
}

static void vasp_dialects_give_the_same_grid(void **state)
{
    (void)state;
    static const char *const texts[] = {
        VASP,
        "\n1\n" LATTICE "2\n" VASP_ATOMS VASP_GRID,
        "# t\n-24 volume\n4 0 0\n0 6 0\n0 2 8\nS\n2\nSelective\ncart\n0 0 0 T T F\n1 1 1 "
        "S\n" VASP_GRID,
        "t\n2 1 4\n1 0 0\n0 3 0\n0 1 1\n2\n" VASP_ATOMS VASP_GRID,
        VASP "augmentation occupancies 1 7\n1 2 3 4 5 6 7\n",
    };
    for (size_t i = 0; i < HX_COUNT(texts); i++) {
        const interp_grid grid = grid_of(test_file("density", texts[i]), 0);
        assert_counts_up(&grid, 6, 1);
        assert_true(grid.size[0] == 2 && interp_grid_periodic(&grid) && !grid.ends_repeat);
        static const double steps[] = {1, 0, 0, 0, 1, 0, 0, 1, 4};
        for (int k = 0; k < 9; k++) {
            assert_true(fabs(grid.step.vector[k / 3][k % 3] - steps[k]) < 1e-14);
        }
    }
    const interp_grid spin =
        grid_of(test_file("LOCPOT", VASP "1.0 1.0\n2 3 1\n7 8 9 10 11 12\n"), 1);
    assert_int_equal(spin.datasets, 2);
    assert_counts_up(&spin, 6, 7);
}

static void cube_ids_and_dx_keywords_may_come_and_go(void **state)
{
    (void)state;
    static const char *const files[][2] = {
        {"a.cube", CUBE("-1") FOUR},
        {"a.cube", CUBE("-1") "1 7\n" FOUR},
        {"a.cube", CUBE("1") "1 7\n" FOUR},
        {"a.cube", CUBE("1") "1 3\n2.0 4\n"},
        {"a.dx",
         "object 1 class gridpositions counts 2 1 2\nobject 2 class array items 4 follows\n" FOUR},
    };
    for (size_t i = 0; i < HX_COUNT(files); i++) {
        const interp_grid grid = grid_of(test_file(files[i][0], files[i][1]), 0);
        assert_counts_up(&grid, 4, 1);
    }
}

static void a_colour_table_has_a_domain_and_may_have_a_shaper(void **state)
{
    (void)state;
    interp_grid grid =
        grid_of(test_file("a.cube", "TITLE \"1 #2\"\nLUT_3D_SIZE 2\nDOMAIN_MIN 0 1 0\n"
                                    "DOMAIN_MAX 2 2 4\n" CORNERS),
                0);
    assert_true(grid.components == 3 && grid.samples[3] == 1 && grid.samples[14] == 3);
    assert_true(grid.origin[1] == 1 && grid.step.vector[1][1] == 1 && grid.step.vector[2][2] == 4);

    grid = grid_of(test_file("a.cube", "LUT_1D_SIZE 3\nLUT_1D_INPUT_RANGE 0 4\nLUT_3D_SIZE 2\n"
                                       "0 0 0.25\n0.5 0.75 0.5\n1 1 1\n" CORNERS),
                   0);
    assert_true(grid.size[2] == 2 && grid.samples[3] == 1 && grid.step.vector[0][0] == 1);
    double colour[] = {9, 3, -1};
    interp_shaper_apply(&grid.shaper, colour);
    assert_true(colour[0] == 1 && colour[1] == 0.875 && colour[2] == 0.25);

    grid = grid_of(test_file("a.cube", "LUT_1D_SIZE 8\n" CORNERS), 0);
    assert_true(grid.size[0] == 8 && interp_grid_count(grid.size) == 8 && grid.shaper.size == 0);
}

// 3 columns along z, 2 rows along x and 2 sections along y, of 16-bit integers that count up from
// -4 in the order of x, y and z. Word `place` of the header is then set to `value`.
static const char *map_file(bool big_endian, size_t place, uint32_t value)
{
    const uint32_t eight = 0x41000000; // as floats
    const uint32_t ninety = 0x42b40000;
    uint32_t words[256] = {3,     2,     2,     1,      1,      2,      3, 4, 8, 16,
                           eight, eight, eight, ninety, ninety, ninety, 3, 1, 2, [23] = 6};
    words[place] = value;
    unsigned char bytes[1024 + 6 + 24] = {0};
    for (size_t i = 0; i < 1024; i++) {
        bytes[big_endian ? i ^ 3 : i] = (unsigned char)(words[i / 4] >> 8 * (i % 4));
    }
    for (size_t i = 0; i < 24; i++) {
        const size_t k = i / 2;
        const size_t sample = k % 3 * 4 + k / 6 * 2 + k / 3 % 2 - 4;
        bytes[1030 + (i ^ big_endian)] = (unsigned char)(sample >> 8 * (i % 2));
    }
    return test_file_bytes("a.map", bytes, sizeof bytes);
}

static void a_map_is_put_in_the_order_of_its_axes(void **state)
{
    (void)state;
    for (int big_endian = 0; big_endian < 2; big_endian++) {
        const interp_grid grid = grid_of(map_file(big_endian, 255, 0), 0);
        assert_counts_up(&grid, 12, -4);
        assert_true(grid.size[2] == 3 && grid.step.vector[0][0] == 2 &&
                    grid.step.vector[2][2] == 0.5);
        assert_true(grid.origin[0] == 4 && grid.origin[1] == 3 && grid.origin[2] == 0.5);
    }
    const interp_grid skewed = grid_of(map_file(false, 15, 0x42f00000), 0); // gamma is 120
    assert_true(fabs(skewed.step.vector[1][0] + 0.5) < 1e-15);
    assert_true(grid_of(map_file(false, 3, 6), 0).samples[0] == 65532);
    assert_contains(refusal(map_file(false, 3, 4)), "mode 4 is not");
    assert_contains(refusal(map_file(false, 16, 1)), "do not name the axes");
    assert_contains(refusal(map_file(false, 0, 60000)), "the file ends after 24 of");
    assert_contains(refusal(map_file(false, 0, 70000)), "from 1 to 65536");
    assert_contains(refusal(map_file(false, 23, 99)), "an extended header of 99");
}

static void bad_files_name_line_and_cause(void **state)
{
    (void)state;
    static const char *const files[][3] = {
        {"POSCAR", "t\n1\n" LATTICE "2\n" VASP_ATOMS, "this is no"},
        {"CHGCAR", "t\n1\n" LATTICE "2\n" VASP_ATOMS, ":9: the file ends before the grid's size"},
        {"CHGCAR", "t\n1\n" LATTICE "2\n" VASP_ATOMS "2 2 2\n1\n", "before value 2 of 8"},
        {"CHGCAR", VASP "1 2 3 4 5 6 7\n", ":15: there are more values"},
        {"CHGCAR", VASP "2 3 1\n1\n", "before value 2 of 6"},
        {"a.cube", "LUT_3D_SIZE 1025\n", "past the limit"},
        {"a.cube", "LUT_3D_SIZE 3\n" CORNERS, ":9: the file ends before value 25 of 81"},
        {"a.cube", "LUT_3D_SIZE 2\n" CORNERS "0 0 0\n", ":10: there are more values"},
        {"a.cube", "LUT_3D_SIZE 2\nDOMAIN_MAX 1 0 1\n" CORNERS, "channel 2 runs from 0 to 0"},
        {"a.mrc", "text\n", "within the 1024 bytes"},
    };
    for (size_t i = 0; i < HX_COUNT(files); i++) {
        assert_contains(refusal(test_file(files[i][0], files[i][1])), files[i][2]);
    }
}

static void real_files_agree_with_their_index(void **state)
{
    (void)state;
    const hx_table *index = test_csv(test_shared("wild/INDEX.csv"));
    size_t tried = 0;
    for (size_t row = 0; row < hx_table_rows(index); row++) {
        if (!hx_table_is(index, row, "kind", "field")) {
            continue;
        }
        const char *name = hx_format(test_arena(), "wild/%s", hx_table_text(index, row, "file"));
        const interp_grid grid = grid_of(test_shared(name), 0);
        static const char *const sizes[] = {"nx", "ny", "nz"};
        uint32_t at[3];
        char *probe = hx_format(test_arena(), "%s", hx_table_text(index, row, "probe_index"));
        for (int axis = 0; axis < 3; axis++) {
            assert_true(grid.size[axis] == hx_table_number(index, row, sizes[axis]));
            at[axis] = (uint32_t)strtoul(probe, &probe, 10);
        }
        assert_true(grid.components == hx_table_number(index, row, "channels"));
        double sum = 0;
        for (size_t i = 0; i < interp_grid_count(grid.size) * grid.components; i++) {
            sum += grid.samples[i];
        }
        assert_true(fabs(sum - hx_table_number(index, row, "sum")) <=
                    1e-12 * hx_table_number(index, row, "sum_abs"));
        const size_t probed = interp_grid_index(grid.size, at[0], at[1], at[2]) * grid.components;
        assert_true(fabs(grid.samples[probed] / hx_table_number(index, row, "probe_value") - 1) <
                    1e-14);
        tried++;
    }
    assert_true(tried >= 15);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(vasp_dialects_give_the_same_grid),
        cmocka_unit_test(cube_ids_and_dx_keywords_may_come_and_go),
        cmocka_unit_test(a_colour_table_has_a_domain_and_may_have_a_shaper),
        cmocka_unit_test(a_map_is_put_in_the_order_of_its_axes),
        cmocka_unit_test(bad_files_name_line_and_cause),
        cmocka_unit_test(real_files_agree_with_their_index),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
