// The variant `auto` on inputs that are built to reach each of its kernels and their limits.
#include "inputs.h"

#include "spgemm/generate.h"

#include <math.h>

#define AUTO "spgemm --variant auto"

static const char *product_of(const char *name, host_csr a, host_csr b)
{
    return hx_format(test_arena(), "--input '%s' --input '%s'", spgemm_matrix_file(name, &a),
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

// A row of A names a row of B with about `length` entries, and two with about `others` each. The
// short ones start with columns of the long one.
static const char *spliced(const char *name, uint32_t length, uint32_t others)
{
    entry_list list = {.arena = test_arena(), .rows = 3, .cols = 3000017};
    for (uint32_t row = 0; row < list.rows; row++) {
        for (uint32_t i = 0; i < (row == 1 ? length : others); i++) {
            spgemm_entries_add(&list, row, hx_random_below(i % 2 ? row : 1, i, list.cols),
                               i % 7 + 1);
        }
    }
    spgemm_entries_add(&list, 0, 0, 2);
    spgemm_entries_add(&list, 2, list.cols - 1, 3);
    return product_of(name, spgemm_generate(test_arena(), "ones_1x3", 1),
                      spgemm_csr_from_entries(test_arena(), &list));
}

// A stencil, whose rows are merged, with one row that is too long for that and one infinite value.
static const char *nearly_regular(const char *name)
{
    const host_csr stencil = spgemm_generate(test_arena(), "stencil5_23", 1);
    entry_list list = {.arena = test_arena(), .rows = stencil.rows, .cols = stencil.cols};
    for (uint32_t row = 0; row < stencil.rows; row++) {
        for (uint32_t k = stencil.starts[row]; k < stencil.starts[row + 1]; k++) {
            spgemm_entries_add(&list, row, stencil.columns[k],
                               k == 999 ? HUGE_VAL : stencil.values[k]);
        }
    }
    for (uint32_t i = 0; i < 20; i++) {
        spgemm_entries_add(&list, 300, 7 * i, i + 1);
    }
    return product_of(name, spgemm_csr_from_entries(test_arena(), &list), stencil);
}

// A row of A with `length` entries, which name short rows of B.
static const char *long_row_of(const char *name, uint32_t length, uint32_t cols)
{
    return product_of(name, spgemm_random_matrix(9, 1, length, 4 * length),
                      spgemm_random_matrix(10, length, cols, 3));
}

static void assert_right_with(const test_run *run, size_t rows, const char *kernel)
{
    assert_products_right(run, rows);
    const hx_table *kernels = test_table(run, "spgemm.kernels.csv");
    if (hx_table_rows(hx_table_where(kernels, "kernel", kernel)) != rows) {
        fail_msg("%s did not run on %s", kernel, hx_table_text(kernels, 0, "matrix"));
    }
}

static const char *square_of(const char *name)
{
    const host_csr matrix = spgemm_generate(test_arena(), name, 1);
    return product_of(name, matrix, matrix);
}

// A product is its arguments, and a kernel that it must reach.
static const char *inputs_of(const char *const products[][2], size_t count)
{
    const char *arguments = "";
    for (size_t i = 0; i < count; i++) {
        arguments = hx_format(test_arena(), "%s %s", arguments, products[i][0]);
    }
    return arguments;
}

static void assert_kernels_ran(const test_run *run, const char *const products[][2], size_t count,
                               size_t types)
{
    assert_products_right(run, types * count);
    const hx_table *rows = hx_table_where(test_table(run, "spgemm.csv"), "type", "f64");
    for (size_t i = 0; i < count; i++) {
        const char *name = hx_table_text(rows, i, "matrix");
        const hx_table *kernels =
            hx_table_where(test_table(run, "spgemm.kernels.csv"), "matrix", name);
        if (hx_table_rows(hx_table_where(kernels, "kernel", products[i][1])) != types) {
            fail_msg("%s did not run on %s in each type", products[i][1], name);
        }
    }
}

// In one run, since each run compiles every kernel.
static void each_kind_of_row_gets_its_kernel(void **state)
{
    (void)state;
    const char *const products[][2] = {
        {square_of("stencil5_37"), "compute_merge"},
        {nearly_regular("nearly-regular"), "compute_sort"},
        {square_of("uniform_1001_8"), "compute_sort"},
        {square_of("ones_15"), "compute_sort"},
        {square_of("stencil27_6_shuffled"), "compute_hash"},
        // Windows that are wide, and far wider.
        {row_of("sparse", 2900, 3000017), "compute_sparse"},
        {row_of("brief-hash", 400, 8300017), "compute_hash"},
        {row_of("long-hash", 1500, 8300017), "compute_hash"},
        // Only a sample of the row is read.
        {long_row_of("sampled", 3000, 8800013), "count_sparse"},
        {spliced("few-spliced", 900, 9), "compute_splice"},
        {spliced("many-spliced", 2000, 300), "compute_splice"},
        {product_of("wide-runs", repeated_rows(3, 21, 92, 200, 6),
                    repeated_rows(4, 92, 50001, 20, 13)),
         "compute_runs"},
        {square_of("rmat10_8"), "compute_bitmap"},
        // A window, and then sums, beyond local memory.
        {row_of("sparse-parts", 60000, 12000017), "compute_sparse"},
        {row_of("parts", 90000, 12000017), "count_bitmap"},
        {row_of("in-place", 200000, 400009), "compute_bitmap"},
        {square_of("fem3_4"), "compute_runs"},
        {square_of("fem8_3"), "compute_runs"},
        {product_of("uneven-runs", repeated_rows(3, 401, 46, 40, 9),
                    repeated_rows(4, 46, 301, 70, 8)),
         "compute_runs"},
        // A run too large for a block shares only its count.
        {product_of("large-runs", repeated_rows(5, 31, 40, 9, 7),
                    spgemm_random_matrix(6, 40, 9001, 900)),
         "compute_bitmap"},
    };
    const test_run run = test_cases(AUTO " --set op=ab --set type=f32,f64%s",
                                    inputs_of(products, HX_COUNT(products)));
    assert_kernels_ran(&run, products, HX_COUNT(products), 2);
}

static void a_key_with_few_bits_to_spare_takes_smaller_chunks(void **state)
{
    (void)state;
    const test_run run = test_cases(AUTO " --set op=ab %s",
                                    product_of("widest", spgemm_random_matrix(1, 99, 70001, 12),
                                               spgemm_random_matrix(2, 70001, 17000023, 3)));
    assert_right_with(&run, 1, "compute_sort");
}

// P has columns that share a slot of the transposition, and one group's rows fill several batches.
static void a_triple_product_transposes_any_prolongator(void **state)
{
    (void)state;
    entry_list list = {.arena = test_arena(), .rows = 3000, .cols = 9001};
    for (uint32_t i = 0; i < 5000; i++) {
        spgemm_entries_add(&list, i % 1000, hx_random_below(3, i, list.cols), i % 5 + 1);
    }
    const test_run run = test_cases(AUTO " --set op=rap %s",
                                    product_of("colliding", spgemm_random_matrix(1, 3000, 3000, 2),
                                               spgemm_csr_from_entries(test_arena(), &list)));
    assert_right_with(&run, 1, "expand_columns");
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
    const test_run run = test_cases(AUTO " --set op=ab %s", arguments);
    assert_products_right(&run, 1);
    const hx_table *table = test_table(&run, "spgemm.csv");
    assert_true(2 * hx_table_number(table, 0, "scratch_bytes") <
                hx_table_number(table, 0, "peak_bytes"));
}

static void oclgrind_reports_nothing(void **state)
{
    (void)state;
    const char *const products[][2] = {
        {row_of("small-sort", 230, 161), "compute_sort"},
        {row_of("small-hash", 300, 8000009), "compute_hash"},
        {row_of("small-sparse", 540, 1000003), "compute_sparse"},
        {row_of("small-sparse-parts", 1600, 8000009), "compute_sparse"},
        {spliced("small-splice", 800, 9), "compute_splice"},
        {row_of("small-bitmap", 600, 701), "compute_bitmap"},
        {row_of("small-parts", 3600, 130003), "compute_bitmap"},
        {product_of("small-runs", repeated_rows(3, 6, 24, 40, 9), repeated_rows(4, 24, 131, 90, 8)),
         "compute_runs"},
    };
    const test_run run =
        test_oclgrind(AUTO " --set op=ab%s", inputs_of(products, HX_COUNT(products)));
    assert_kernels_ran(&run, products, HX_COUNT(products), 1);
    assert_string_equal(run.err, "");

    // Its analysis multiplies by the merge, and cuts a row between two parcels.
    const test_run reuse = test_oclgrind("spgemm --variant reuse --set matrix=stencil5_10");
    assert_right_with(&reuse, 1, "compute_parcels");
    assert_string_equal(reuse.err, "");
}

static void a_fault_in_a_kernel_fails_the_run(void **state)
{
    (void)state;
    const test_run run = test_mutated("library/spgemm/kernels/runs.cl", "slot] = sums[row]",
                                      "slot] = sums[0]", AUTO " --set matrix=fem3_4");
    assert_status(&run, 1);
    assert_contains(hx_table_text(test_table(&run, "spgemm.csv"), 0, "detail"), "C[");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_kind_of_row_gets_its_kernel),
        cmocka_unit_test(a_key_with_few_bits_to_spare_takes_smaller_chunks),
        cmocka_unit_test(a_triple_product_transposes_any_prolongator),
        cmocka_unit_test(more_rows_than_the_groups_that_lay_them_out),
        cmocka_unit_test(empty_rows_cost_less_scratch_than_the_matrices),
        cmocka_unit_test(oclgrind_reports_nothing),
        cmocka_unit_test(a_fault_in_a_kernel_fails_the_run),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
