// The case as a user runs it: results, files, planted faults and Oclgrind.
#include "grids.h"
#include "support.h"

#include <math.h>

#define KERNELS "cases/interp/kernels/"
#define SHIPPED "library/interp/kernels/"
#define SMALL "interp --set field=smooth --set grid=13x7x9 --set n=1001"
#define VARIANTS 9

static const hx_table *passed(const test_run *run, size_t rows)
{
    assert_status(run, 0);
    const hx_table *table = hx_table_where(test_table(run, "interp.csv"), "status", "ok");
    assert_int_equal(hx_table_rows(table), rows);
    return table;
}

static double metric(const hx_table *table, const char *variant, const char *column)
{
    return hx_table_number(hx_table_where(table, "variant", variant), 0, column);
}

static void the_model_shows_the_effect_and_float_cures_it(void **state)
{
    (void)state;
    const test_run run = test_cases("interp --set field=smooth --set grid=64 --set n=8000");
    const hx_table *table = passed(&run, VARIANTS);
    assert_true(fabs(log10(metric(table, "model8", "max_error")) + 3) < 0.5);
    assert_true(metric(table, "model8", "filter_steps") == 256);
    assert_true(metric(table, "model8", "force_max_error") > 1e-2);
    assert_contains(hx_table_text(hx_table_where(table, "variant", "model8"), 0, "detail"),
                    "model");
    static const char *const exact[] = {"nearest8", "buffer",      "packed",
                                        "auto",     "tetrahedral", "tricubic"};
    for (size_t i = 0; i < HX_COUNT(exact); i++) {
        assert_true(metric(table, exact[i], "max_error") < 1e-6);
        assert_true(metric(table, exact[i], "force_max_error") < 1e-4);
    }
    assert_true(metric(table, "tricubic", "grid_rms_error") <
                metric(table, "buffer", "grid_rms_error") / 10);
    assert_true(metric(table, "packed", "memory_bytes") >
                4 * metric(table, "buffer", "memory_bytes"));
    assert_true(metric(table, "packed", "pack_s") > 0);
    assert_true(metric(table, "bspline", "pack_s") > 0);
    assert_true(metric(table, "bspline", "total_error") <
                metric(table, "hardware", "total_error") / 50);
    assert_true(metric(table, "bspline", "memory_bytes") <
                1.2 * metric(table, "buffer", "memory_bytes"));
    assert_true(metric(table, "packed", "bandwidth_share") > 0);
    assert_contains(run.out, "grid error dominates");
    assert_true(hx_table_rows(test_table(&run, "interp.line.csv")) > 0);
    assert_true(hx_table_rows(test_table(&run, "interp.staircase.csv")) > 0);
    assert_true(hx_table_rows(test_table(&run, "interp.slice.csv")) > 0);
}

static void the_filter_dominates_on_a_fine_grid(void **state)
{
    (void)state;
    const test_run run = test_cases("interp --set field=smooth --set dims=2 --set grid=3000 --set "
                                    "channels=1 --set n=2000 --variant model8");
    assert_string_equal(hx_table_text(passed(&run, 1), 0, "dominant_error"), "filter");
    assert_contains(run.out, "filter error dominates");
}

static void two_dimensions_in_every_order(void **state)
{
    (void)state;
    const test_run run =
        test_cases("interp --set field=coulomb --set dims=2 --set grid=37x5,1 --set "
                   "boundary=clamp --set order=random,ordered,walk --set n=999");
    const hx_table *table = passed(&run, (size_t)6 * VARIANTS);
    assert_int_equal(hx_table_rows(hx_table_where(table, "scheme", "bicubic")), 6);
}

// Under a budget, only the spline needs no more than the middle grid.
static void the_advice_compares_schemes_across_grids(void **state)
{
    (void)state;
    const test_run run =
        test_cases("interp --set field=smooth --set grid=16,32,48 --set n=1000 --max-error 2e-3 "
                   "--variant auto --variant tricubic --variant bspline");
    passed(&run, 9);
    assert_contains(run.out, "bspline needs grid=32, where bspline takes ");
    assert_contains(run.out, "tricubic needs grid=48");
    assert_contains(run.out, "trilinear misses it up to grid=48");
}

static void a_file_decides_grid_and_boundary(void **state)
{
    (void)state;
    const test_run run =
        test_cases("interp --set n=500 --input %s --input %s",
                   test_shared("fields/qe_si_potential.xsf"), test_shared("fields/CO_homo.xsf.gz"));
    const hx_table *table = passed(&run, (size_t)2 * VARIANTS);
    const hx_table *crystal = hx_table_where(table, "field", "qe_si_potential");
    const hx_table *molecule = hx_table_where(table, "field", "CO_homo");
    assert_string_equal(hx_table_text(crystal, 0, "grid"), "25");
    assert_string_equal(hx_table_text(crystal, 0, "boundary"), "repeat");
    assert_string_equal(hx_table_text(molecule, 0, "grid"), "33x25x25");
    assert_string_equal(hx_table_text(molecule, 0, "boundary"), "clamp");
    assert_contains(run.out, "an estimate");
    assert_contains(run.out, " at field=");
}

static void bad_arguments_and_files_exit_2(void **state)
{
    (void)state;
    static const double zeros[6] = {0};
    const char *plane = write_npy("plane.npy", "(2, 3)", false, zeros, 6);
    const char *huge = write_npy("huge.npy", "(1, 3)", false, (const double[]){0, 1e60, 0}, 3);
    const char *const cases[][3] = {
        {"--set", "field=smoth", "smooth and coulomb"},
        {"--set", "grid=0", "from 1 to"},
        {"--set", "grid=4x4", "dims is 3"},
        {"--set", "grid=4x4x4x4", "one for each axis"},
        {"--set", "grid=2000", "past the limit"},
        {"--set dims=3 --input", plane, "needs dims=2"},
        {"--set dataset=1 --input", plane, "no data set 1"},
        {"--input", huge, "too large"},
        {"--input", test_file("cut.cube", "a\nb\n0 0 0 0\n2 1 0 0\n"), "cut.cube:4: the file ends"},
    };
    for (size_t i = 0; i < HX_COUNT(cases); i++) {
        const test_run run = test_cases("interp %s %s", cases[i][0], cases[i][1]);
        assert_status(&run, 2);
        assert_contains(run.err, cases[i][2]);
    }
}

static void planted_faults_are_caught(void **state)
{
    (void)state;
    static const char *const faults[][5] = {
        {"library/include/harness/interp.h", "-0.5f - below", "-0.50001f - below", "buffer",
         "values"},
        {(SHIPPED "cell.cl"), "size, HK_BOUNDARY_REPEAT)", "size, HK_BOUNDARY_CLAMP)", "nearest8",
         "values"},
        {(KERNELS "texture.cl"), "texture3d_read4(field, at.x, at.y, at.z)",
         "texture3d_read4(field, at.x, at.y, at.z + 0.01f)", "hardware", "values"},
        {(KERNELS "texture.cl"), "texture3d_read4(field, at.x,",
         "texture3d_read4(field, (at.x < 0.5f ? 0.25f : 0.75f),", "hardware",
         "the filter is not linear"},
        {(KERNELS "buffer.cl"), "STEPS 256.0f", "STEPS 512.0f", "model8", "the 8-bit model"},
        {(KERNELS "buffer.cl"), "7 ^ last", "last", "tetrahedral", "values"},
        {(KERNELS "buffer.cl"), "0.5f * t * s", "0.499f * t * s", "tricubic", "values"},
        {(SHIPPED "prefilter.cl"), "REACH 14", "REACH 5", "bspline", "values"},
        {(SHIPPED "faces.cl"), "wanted && first", "wanted && first + turn > 0 && first", "packed",
         "values"},
    };
    for (size_t i = 0; i < HX_COUNT(faults); i++) {
        const test_run run = test_mutated(faults[i][0], faults[i][1], faults[i][2],
                                          SMALL " --variant %s", faults[i][3]);
        assert_status(&run, 1);
        const hx_table *table = test_table(&run, "interp.csv");
        assert_string_equal(hx_table_text(table, 0, "status"), "failed");
        assert_contains(hx_table_text(table, 0, "detail"), faults[i][4]);
    }
}

static void a_texture_too_large_skips_only_its_variants(void **state)
{
    (void)state;
    const test_run run = test_cases("interp --set field=smooth --set grid=65536x1x1 --set n=100");
    passed(&run, VARIANTS - 2);
    const hx_table *skipped = hx_table_where(test_table(&run, "interp.csv"), "status", "skipped");
    assert_int_equal(hx_table_rows(skipped), 2);
    assert_contains(hx_table_text(skipped, 0, "detail"), "limit");
}

static void oclgrind_reports_nothing(void **state)
{
    (void)state;
    static const struct {
        const char *settings;
        size_t rows;
    } runs[] = {
        {"--set grid=3x11x13 --set n=67", VARIANTS},
        {"--set grid=9x3x3 --set order=ordered --set n=131 --variant packed", 1},
        {"--set n=67 --set grid=5x23 --set dims=2 --set channels=1 --set boundary=clamp --set "
         "order=walk",
         VARIANTS},
    };
    for (size_t i = 0; i < HX_COUNT(runs); i++) {
        const test_run run = test_oclgrind("interp --set field=smooth %s", runs[i].settings);
        passed(&run, runs[i].rows);
        assert_string_equal(run.err, "");
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_model_shows_the_effect_and_float_cures_it),
        cmocka_unit_test(the_filter_dominates_on_a_fine_grid),
        cmocka_unit_test(two_dimensions_in_every_order),
        cmocka_unit_test(the_advice_compares_schemes_across_grids),
        cmocka_unit_test(a_file_decides_grid_and_boundary),
        cmocka_unit_test(bad_arguments_and_files_exit_2),
        cmocka_unit_test(planted_faults_are_caught),
        cmocka_unit_test(a_texture_too_large_skips_only_its_variants),
        cmocka_unit_test(oclgrind_reports_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
