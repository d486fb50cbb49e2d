// The variant `auto` on inputs that are built to reach each of its kernels and their limits.
#include "inputs.h"

#define AUTO "spgemm --variant auto"

static const char *product_of(const char *name, host_csr a, host_csr b)
{
    return hx_format(test_arena(), "--set op=ab --input '%s' --input '%s'",
                     spgemm_matrix_file(name, &a),
                     spgemm_matrix_file(hx_format(test_arena(), "%s-right", name), &b));
}

// One row of C, from about `products` products spread over `cols` columns.
static const char *row_of(const char *name, uint32_t products, uint32_t cols)
{
    return product_of(name, spgemm_random_matrix(1, 1, 5, 40),
                      spgemm_random_matrix(2, 5, cols, products / 5));
}

// Repeats the rows of a random matrix 1, 2, ... `longest` times in turn, with other values. The
// last row of every other run has one column moved, in the middle, where no cheap test sees it.
static host_csr repeated_rows(uint64_t seed, uint32_t rows, uint32_t cols, uint32_t per_row,
                              uint32_t longest)
{
    const host_csr patterns = spgemm_random_matrix(seed, rows, cols / 2, per_row);
    entry_list list = {.arena = test_arena(), .rows = rows, .cols = cols};
    for (uint32_t row = 0, run = 0; row < rows; run++) {
        const uint32_t begin = patterns.starts[run];
        const uint32_t end = patterns.starts[run + 1];
        for (uint32_t left = run % longest + 1; left > 0 && row < rows; left--, row++) {
            for (uint32_t k = begin; k < end; k++) {
                const bool moved = left == 1 && run % 2 == 1 && k == (begin + end) / 2;
                spgemm_entries_add(&list, row, 2 * patterns.columns[k] + moved,
                                   0.5 + hx_random_unit(seed, list.count));
            }
        }
    }
    return spgemm_csr_from_entries(test_arena(), &list);
}

static void assert_right_with(const test_run *run, size_t rows, const char *kernel)
{
    assert_products_right(run, rows);
    const hx_table *kernels = test_table(run, "spgemm.kernels.csv");
    if (hx_table_rows(hx_table_where(kernels, "kernel", kernel)) != rows) {
        fail_msg("%s did not run on %s", kernel, hx_table_text(kernels, 0, "matrix"));
    }
}

static void check_both_types(const char *arguments, const char *kernel)
{
    const test_run run = test_cases(AUTO " --set type=f32,f64 %s", arguments);
    assert_right_with(&run, 2, kernel);
}

static void the_shortest_rows_are_merged(void **state)
{
    (void)state;
    check_both_types("--set matrix=stencil5_37", "compute_merge");
}

static void rows_with_few_products_are_sorted(void **state)
{
    (void)state;
    check_both_types("--set matrix=uniform_1001_8", "compute_sort");
    check_both_types("--set matrix=ones_21", "compute_sort");
}

static void rows_over_a_wide_window_are_hashed(void **state)
{
    (void)state;
    check_both_types("--set matrix=stencil27_6_shuffled", "compute_hash");
    check_both_types(row_of("long-hash", 2900, 3000017), "compute_hash");
}

static void rows_of_a_graph_use_a_bitmap(void **state)
{
    (void)state;
    check_both_types("--set matrix=rmat10_8", "compute_bitmap");
}

static void a_window_wider_than_local_memory_is_done_in_parts(void **state)
{
    (void)state;
    check_both_types(row_of("parts", 15000, 9000011), "count_bitmap");
}

static void sums_beyond_local_memory_are_made_in_place(void **state)
{
    (void)state;
    check_both_types(row_of("in-place", 200000, 400009), "compute_bitmap");
}

static void runs_of_equal_rows_are_multiplied_together(void **state)
{
    (void)state;
    check_both_types("--set matrix=fem3_4", "compute_runs");
    check_both_types("--set matrix=fem8_3", "compute_runs");
    const char *uneven = product_of("uneven-runs", repeated_rows(3, 401, 46, 40, 9),
                                    repeated_rows(4, 46, 301, 70, 8));
    check_both_types(uneven, "compute_runs");
}

static void a_run_too_large_for_a_block_shares_only_its_count(void **state)
{
    (void)state;
    const char *arguments = product_of("large-runs", repeated_rows(5, 31, 40, 9, 7),
                                       spgemm_random_matrix(6, 40, 9001, 900));
    check_both_types(arguments, "compute_bitmap");
}

static void more_rows_than_the_groups_that_lay_them_out(void **state)
{
    (void)state;
    const test_run run = test_cases(AUTO " --set matrix=identity_600001");
    assert_right_with(&run, 1, "compute_merge");
}

static void empty_rows_cost_less_scratch_than_the_matrices(void **state)
{
    (void)state;
    const uint32_t rows = 1000003;
    entry_list list = {.arena = test_arena(), .rows = rows, .cols = 50};
    for (uint32_t i = 0; i < 900; i++) {
        spgemm_entries_add(&list, i / 30 * 33331, hx_random_below(7, i, list.cols), i + 1);
    }
    const char *arguments = product_of("empty-rows", spgemm_csr_from_entries(test_arena(), &list),
                                       spgemm_random_matrix(8, 50, 700, 40));
    const test_run run = test_cases(AUTO " %s", arguments);
    assert_products_right(&run, 1);
    const hx_table *table = test_table(&run, "spgemm.csv");
    assert_true(2 * hx_table_number(table, 0, "scratch_bytes") <
                hx_table_number(table, 0, "peak_bytes"));
}

static void assert_no_race(const char *arguments, const char *kernel)
{
    const test_run run = test_oclgrind(AUTO " %s", arguments);
    assert_right_with(&run, 1, kernel);
    assert_string_equal(run.err, "");
}

static void oclgrind_reports_nothing(void **state)
{
    (void)state;
    assert_no_race("--set matrix=stencil5_5", "compute_merge");
    assert_no_race(row_of("small-sort", 100, 61), "compute_sort");
    assert_no_race(row_of("small-hash", 540, 1000003), "compute_hash");
    assert_no_race(row_of("small-bitmap", 600, 701), "compute_bitmap");
    assert_no_race(row_of("small-parts", 3600, 100003), "compute_bitmap");
    assert_no_race(
        product_of("small-runs", repeated_rows(3, 6, 24, 40, 9), repeated_rows(4, 24, 131, 90, 8)),
        "compute_runs");
}

static void a_fault_in_a_kernel_fails_the_run(void **state)
{
    (void)state;
    const test_run run = test_mutated("library/spgemm/kernels/runs.cl", "slot] = sums[row][i]",
                                      "slot] = sums[0][i]", AUTO " --set matrix=fem3_4");
    assert_status(&run, 1);
    assert_contains(hx_table_text(test_table(&run, "spgemm.csv"), 0, "detail"), "C[");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_shortest_rows_are_merged),
        cmocka_unit_test(rows_with_few_products_are_sorted),
        cmocka_unit_test(rows_over_a_wide_window_are_hashed),
        cmocka_unit_test(rows_of_a_graph_use_a_bitmap),
        cmocka_unit_test(a_window_wider_than_local_memory_is_done_in_parts),
        cmocka_unit_test(sums_beyond_local_memory_are_made_in_place),
        cmocka_unit_test(runs_of_equal_rows_are_multiplied_together),
        cmocka_unit_test(a_run_too_large_for_a_block_shares_only_its_count),
        cmocka_unit_test(more_rows_than_the_groups_that_lay_them_out),
        cmocka_unit_test(empty_rows_cost_less_scratch_than_the_matrices),
        cmocka_unit_test(oclgrind_reports_nothing),
        cmocka_unit_test(a_fault_in_a_kernel_fails_the_run),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
