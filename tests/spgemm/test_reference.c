// The generators and the reference product, against known answers and a dense product.
#include "inputs.h"

#include "spgemm/generate.h"
#include "spgemm/problem.h"

#include <string.h>

static host_csr generate(const char *name)
{
    return spgemm_generate(test_arena(), name, 1);
}

static spgemm_reference square(const host_csr *a)
{
    return spgemm_reference_product(test_arena(), "test", a, a);
}

static void assert_well_formed(const host_csr *matrix)
{
    assert_int_equal(matrix->starts[0], 0);
    assert_int_equal(matrix->starts[matrix->rows], matrix->nnz);
    for (uint32_t row = 0; row < matrix->rows; row++) {
        for (uint32_t k = matrix->starts[row]; k < matrix->starts[row + 1]; k++) {
            assert_true(matrix->columns[k] < matrix->cols);
            assert_true(k == matrix->starts[row] || matrix->columns[k - 1] < matrix->columns[k]);
        }
    }
}

static host_csr two_by_two(const matrix_entry *entries, size_t count)
{
    entry_list list = {.arena = test_arena(), .rows = 2, .cols = 2};
    for (size_t i = 0; i < count; i++) {
        spgemm_entries_add(&list, entries[i].row, entries[i].col, entries[i].value);
    }
    return spgemm_csr_from_entries(test_arena(), &list);
}

static void entries_that_cancel_stay(void **state)
{
    (void)state;
    const host_csr a = two_by_two((matrix_entry[]){{0, 0, 1}, {0, 1, 1}, {1, 0, 1}, {1, 1, -1}}, 4);
    const spgemm_reference product = square(&a);
    assert_int_equal(product.products, 8);
    assert_int_equal(product.c.nnz, 4);
    assert_memory_equal(product.c.values, ((double[]){2, 0, 0, 2}), 4 * sizeof(double));
    assert_memory_equal(product.magnitudes, ((double[]){2, 2, 2, 2}), 4 * sizeof(double));
}

static void unsorted_duplicates_are_summed(void **state)
{
    (void)state;
    const host_csr a = two_by_two((matrix_entry[]){{0, 1, 2}, {0, 0, 1}, {0, 1, 3}, {1, 1, 4}}, 4);
    const host_csr c = square(&a).c;
    assert_memory_equal(c.starts, ((uint32_t[]){0, 2, 3}), 3 * sizeof(uint32_t));
    assert_memory_equal(c.columns, ((uint32_t[]){0, 1, 1}), 3 * sizeof(uint32_t));
    assert_memory_equal(c.values, ((double[]){1, 25, 16}), 3 * sizeof(double));
}

// NULL where the matrix has no entry.
static const double *find(const host_csr *matrix, uint32_t row, uint32_t col)
{
    for (uint32_t k = matrix->starts[row]; k < matrix->starts[row + 1]; k++) {
        if (matrix->columns[k] == col) {
            return &matrix->values[k];
        }
    }
    return NULL;
}

static void assert_inner_product(const host_csr *a, const host_csr *b,
                                 const spgemm_reference *product, uint32_t row, uint32_t col)
{
    uint32_t terms = 0;
    long double sum = 0;
    for (uint32_t inner = 0; inner < a->cols; inner++) {
        const double *left = find(a, row, inner);
        const double *right = left ? find(b, inner, col) : NULL;
        if (right) {
            terms++;
            sum += (long double)*left * (long double)*right;
        }
    }
    const double *value = find(&product->c, row, col);
    assert_int_equal(value != NULL, terms > 0);
    if (value) {
        assert_true(*value == (double)sum);
        assert_int_equal(product->terms[value - product->c.values], terms);
    }
}

static void random_shapes_match_inner_products(void **state)
{
    (void)state;
    for (uint64_t seed = 0; seed < 40; seed++) {
        const uint32_t inner = 1 + hx_random_below(seed, 0, 30);
        const host_csr a = spgemm_random_matrix(2 * seed, 1 + hx_random_below(seed, 1, 30), inner,
                                                hx_random_below(seed, 2, 8));
        const host_csr b = spgemm_random_matrix(
            2 * seed + 1, inner, 1 + hx_random_below(seed, 3, 200), hx_random_below(seed, 4, 20));
        const spgemm_reference product = spgemm_reference_product(test_arena(), "test", &a, &b);
        assert_well_formed(&product.c);
        for (uint32_t row = 0; row < a.rows; row++) {
            for (uint32_t col = 0; col < b.cols; col++) {
                assert_inner_product(&a, &b, &product, row, col);
            }
        }
    }
}

static void transposing_swaps_the_indices(void **state)
{
    (void)state;
    const host_csr a = spgemm_random_matrix(7, 3001, 70001, 3);
    const host_csr transpose = spgemm_csr_transpose(test_arena(), &a);
    assert_well_formed(&transpose);
    assert_int_equal(transpose.rows, a.cols);
    assert_int_equal(transpose.nnz, a.nnz);
    for (uint32_t row = 0; row < a.rows; row++) {
        for (uint32_t k = a.starts[row]; k < a.starts[row + 1]; k++) {
            assert_true(*find(&transpose, a.columns[k], row) == a.values[k]);
        }
    }
}

static spgemm_reference triple(const host_csr *a, const host_csr *p)
{
    spgemm_problem problem = {true, a, p, .form = HK_SPGEMM_RAP};
    spgemm_transpose_left(test_arena(), &problem);
    return spgemm_reference_of(test_arena(), "test", &problem);
}

// Rounding A * P to double, or to long double, would lose all of these.
static void a_triple_product_is_exact_in_all_three_factors(void **state)
{
    (void)state;
    const host_csr p = two_by_two((matrix_entry[]){{0, 0, 1}, {1, 0, 1}}, 2);
    static const double small[] = {0x1p-55, 0x1p-200, 0};
    for (size_t i = 0; i < HX_COUNT(small); i++) {
        const host_csr a = two_by_two((matrix_entry[]){{0, 0, 1}, {0, 1, small[i]}, {1, 1, -1}}, 3);
        const spgemm_reference product = triple(&a, &p);
        assert_int_equal(product.c.nnz, 1);
        assert_int_equal(product.products, 3 + 2);
        assert_int_equal(product.terms[0], 2 + 2 + 1);
        assert_true(product.exact[0] == (long double)small[i]);
        assert_true(product.magnitudes[0] == 2);
    }
}

static double mean_row(const host_csr *matrix)
{
    return (double)matrix->nnz / matrix->rows;
}

static bool has_symmetric_pattern(const host_csr *a)
{
    const host_csr transpose = spgemm_csr_transpose(test_arena(), a);
    return memcmp(a->columns, transpose.columns, a->nnz * sizeof *a->columns) == 0;
}

static void irregular_generators_have_their_character(void **state)
{
    (void)state;
    static const struct {
        const char *name;
        double mean[2];
        uint32_t longest[2];
        bool symmetric;
    } kinds[] = {
        {"mesh1_4000", {14, 16.5}, {20, 30}, true},
        {"mesh3_500", {3 * 12, 3 * 16.5}, {3 * 18, 3 * 30}, true},
        {"amg_20", {20, 32}, {30, 50}, true},
        {"road_50", {2.55, 2.75}, {4, 4}, true},
        {"web_20000", {3, 5.5}, {500, 4000}, false},
        {"circuit_10000", {5.3, 5.6}, {380, 420}, false},
        {"band_3000_10", {9.9, 10}, {10, 10}, false},
    };
    for (size_t i = 0; i < HX_COUNT(kinds); i++) {
        const host_csr a = generate(kinds[i].name);
        assert_well_formed(&a);
        uint32_t longest = 0;
        for (uint32_t row = 0; row < a.rows; row++) {
            const uint32_t length = a.starts[row + 1] - a.starts[row];
            longest = length > longest ? length : longest;
        }
        if (mean_row(&a) < kinds[i].mean[0] || mean_row(&a) > kinds[i].mean[1]) {
            fail_msg("%s has %g entries a row", kinds[i].name, mean_row(&a));
        }
        assert_in_range(longest, kinds[i].longest[0], kinds[i].longest[1]);
        assert_int_equal(has_symmetric_pattern(&a), kinds[i].symmetric);
    }
}

// On a path, nodes 0 and 3 found aggregates with their neighbours, and node 5 joins the second.
static void a_prolongator_smooths_aggregates(void **state)
{
    (void)state;
    entry_list path = {.arena = test_arena(), .rows = 6, .cols = 6};
    for (uint32_t node = 1; node < path.rows; node++) {
        spgemm_entries_add(&path, node, node - 1, 1);
        spgemm_entries_add(&path, node - 1, node, 1);
    }
    const host_csr a = spgemm_csr_from_entries(test_arena(), &path);
    const host_csr p = spgemm_prolongator(test_arena(), &a, 1);
    assert_int_equal(p.cols, 2);
    assert_memory_equal(p.starts, ((uint32_t[]){0, 1, 3, 5, 6, 7, 8}), 7 * sizeof(uint32_t));
    assert_memory_equal(p.columns, ((uint32_t[]){0, 0, 1, 0, 1, 1, 1, 1}), 8 * sizeof(uint32_t));
}

// On a side of n, an axis has 3n - 2 pairs of nodes within one step and 5n - 6 within two.
static void generators_have_their_known_sizes(void **state)
{
    (void)state;
    static const struct {
        const char *name;
        uint32_t rows;
        uint32_t nnz;
        uint32_t nnz_c;
    } known[] = {
        {"stencil5_10", 100, 460, 1104},
        {"stencil9_10", 100, 28 * 28, 44 * 44},
        {"stencil7_2", 8, 32, 56},
        {"stencil27_6", 216, 16 * 16 * 16, 24 * 24 * 24},
        {"stencil27_6_shuffled", 216, 16 * 16 * 16, 24 * 24 * 24},
        {"fem3_4", 192, 9 * 10 * 10 * 10, 9 * 14 * 14 * 14},
        {"identity_1k", 1024, 1024, 1024},
        {"ones_5", 5, 25, 25},
    };
    for (size_t i = 0; i < HX_COUNT(known); i++) {
        const host_csr a = generate(known[i].name);
        assert_well_formed(&a);
        assert_int_equal(a.rows, known[i].rows);
        assert_int_equal(a.nnz, known[i].nnz);
        assert_int_equal(square(&a).c.nnz, known[i].nnz_c);
    }
}

static void random_generators_follow_the_seed(void **state)
{
    (void)state;
    static const char *const names[] = {"uniform_1k_8", "rmat10_8", "stencil5_32_shuffled"};
    for (size_t i = 0; i < HX_COUNT(names); i++) {
        const host_csr a = generate(names[i]);
        const host_csr again = generate(names[i]);
        const host_csr other = spgemm_generate(test_arena(), names[i], 2);
        assert_well_formed(&a);
        assert_int_equal(a.rows, 1024);
        assert_in_range(a.nnz, 4 * 1024, 8 * 1024);
        assert_memory_equal(a.columns, again.columns, a.nnz * sizeof(uint32_t));
        assert_memory_not_equal(a.columns, other.columns, 1024 * sizeof(uint32_t));
        for (uint32_t k = 0; k < a.nnz; k++) {
            assert_true(a.values[k] >= 0.5 && a.values[k] < 1.5);
        }
    }
}

static void validate(void *name)
{
    spgemm_generator_validate(name);
}

static void bad_names_are_refused(void **state)
{
    (void)state;
    static struct {
        char name[40];
        const char *cause;
    } bad[] = {
        {"stencil6_10", "stencil27_N"},
        {"stencil5_", "names no generator"},
        {"stencil5_0", "positive"},
        {"rmat8_4x", "names no generator"},
        {"", "names no generator"},
        {"rmat99999_8", "limit of 2147483647"},
        {"ones_46341", "limit of 2147483647"},
        {"ones_3x2_shuffled", "square"},
    };
    for (size_t i = 0; i < HX_COUNT(bad); i++) {
        const char *message = test_raised(validate, bad[i].name);
        assert_non_null(message);
        assert_contains(message, bad[i].cause);
    }
}

static void the_identity_past_2_to_the_22_squares_to_itself(void **state)
{
    (void)state;
    hx_arena *arena = hx_arena_new(NULL);
    const host_csr a = spgemm_generate(arena, "identity_4194305", 1);
    const host_csr c = spgemm_reference_product(arena, "test", &a, &a).c;
    assert_int_equal(c.nnz, 4194305);
    assert_int_equal(memcmp(c.columns, a.columns, a.nnz * sizeof(uint32_t)), 0);
    assert_int_equal(memcmp(c.values, a.values, a.nnz * sizeof(double)), 0);
    hx_arena_free(arena);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(entries_that_cancel_stay),
        cmocka_unit_test(unsorted_duplicates_are_summed),
        cmocka_unit_test(random_shapes_match_inner_products),
        cmocka_unit_test(transposing_swaps_the_indices),
        cmocka_unit_test(a_triple_product_is_exact_in_all_three_factors),
        cmocka_unit_test(irregular_generators_have_their_character),
        cmocka_unit_test(a_prolongator_smooths_aggregates),
        cmocka_unit_test(generators_have_their_known_sizes),
        cmocka_unit_test(random_generators_follow_the_seed),
        cmocka_unit_test(bad_names_are_refused),
        cmocka_unit_test(the_identity_past_2_to_the_22_squares_to_itself),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
