// Every variant on the inputs that break other codes, on random shapes, and with transposed
// factors.
#include "inputs.h"

#include <string.h>

#define OURS "--variant auto --variant 'esc*' --variant reuse "
#define LIBRARIES "--variant 'cusparse*' --variant cxsparse --variant graphblas "

// A library may be missing, and cuSPARSE needs CUDA. Its reuse may refuse a pattern.
static void assert_all_right(const test_run *run, size_t points)
{
    static const char *const variants[] = {"auto",     "esc-basic", "esc",      "reuse",
                                           "cusparse", "cxsparse",  "graphblas"};
    if (run->status != 0) {
        fail_msg("%s%s", run->out, run->err);
    }
    for (size_t i = 0; i < HX_COUNT(variants); i++) {
        const hx_table *rows =
            hx_table_where(test_table(run, "spgemm.csv"), "variant", variants[i]);
        const size_t right = hx_table_rows(hx_table_where(rows, "status", "ok"));
        if (right != points && (i < 4 || right > 0)) {
            fail_msg("%s is right at %zu of %zu points", variants[i], right, points);
        }
    }
    const hx_table *reuse = hx_table_where(test_table(run, "spgemm.csv"), "variant", "reuse");
    assert_int_equal(hx_table_rows(hx_table_where(reuse, "reproducible", "1")), points);
}

static void every_input_is_right_in_f64(void **state)
{
    (void)state;
    const test_inputs hard = spgemm_hard_inputs();
    const test_inputs wide = spgemm_wide_inputs();
    const test_inputs random = spgemm_random_inputs(1, 10, 300);
    const test_run run = test_cases("spgemm " OURS LIBRARIES "%s %s %s", hard.arguments,
                                    wide.arguments, random.arguments);
    assert_all_right(&run, hard.count + wide.count + random.count);
}

static void hard_inputs_are_right_in_f32(void **state)
{
    (void)state;
    const test_inputs hard = spgemm_hard_inputs();
    const test_run run = test_cases("spgemm " OURS LIBRARIES "--set type=f32 %s", hard.arguments);
    assert_all_right(&run, hard.count);
}

static void transposed_factors_are_right(void **state)
{
    (void)state;
    const test_run run = test_cases("spgemm " OURS LIBRARIES
                                    "--set op=ata,rap --set matrix=multigrid_7,rmat7_3,road_1");
    assert_all_right(&run, 6);

    // Only the variants for known patterns analyse, and they have no baseline among the others.
    const hx_table *table = test_table(&run, "spgemm.csv");
    for (size_t row = 0; row < hx_table_rows(table); row++) {
        if (hx_table_is(table, row, "status", "ok")) {
            const bool reuses = strstr(hx_table_text(table, row, "variant"), "reuse");
            const char *baseline = hx_table_text(table, row, "baseline");
            assert_true(!baseline[0] || (strstr(baseline, "reuse") != NULL) == reuses);
            assert_int_equal(hx_table_number(table, row, "analysis_s") > 0, reuses);
            assert_true(hx_table_number(table, row, "gflops") ==
                        2 * hx_table_number(table, row, "products") /
                            hx_table_number(table, row, "time_s") / 1e9);
        }
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_input_is_right_in_f64),
        cmocka_unit_test(hard_inputs_are_right_in_f32),
        cmocka_unit_test(transposed_factors_are_right),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
