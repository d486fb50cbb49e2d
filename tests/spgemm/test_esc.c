// Both forms of expand, sort, compress: shapes that reach each path, chunks, and planted faults.
#include "support.h"

#include "spgemm/check.h"
#include "spgemm/esc.h"
#include "spgemm/generate.h"

#include <math.h>

enum {
    SEED = 2015
};

typedef struct method_under_test {
    const char *name;
    const spgemm_method *method;
    void *(*create)(hx_arena *arena, hx_device *device, bool f64, uint32_t chunk_products);
} method_under_test;

static const method_under_test methods[] = {
    {"esc-basic", &spgemm_esc_basic, spgemm_esc_basic_new},
    {"esc", &spgemm_esc, spgemm_esc_new},
};

typedef struct attempt {
    const method_under_test *tested;
    spgemm_problem problem;
    uint32_t chunk_products;
} attempt;

static device_csr upload(const host_csr *matrix)
{
    hx_device *device = test_device();
    return (device_csr){
        .rows = matrix->rows,
        .cols = matrix->cols,
        .nnz = matrix->nnz,
        .starts = hx_buffer_from(device, matrix->starts, (matrix->rows + 1) * sizeof(uint32_t)),
        .columns = hx_buffer_from(device, matrix->columns, matrix->nnz * sizeof(uint32_t)),
        .values = hx_buffer_from(device, matrix->values, matrix->nnz * sizeof(double)),
    };
}

static void multiply_and_check(void *argument)
{
    const attempt *tried = argument;
    const device_csr a = upload(tried->problem.a);
    const device_csr b = upload(tried->problem.b);
    void *state = tried->tested->create(test_arena(), test_device(), true, tried->chunk_products);
    const device_csr c = tried->tested->method->multiply(state, &a, &b);
    spgemm_check_device(&(spgemm_checker){.arena = test_arena(), .problem = &tried->problem}, &c);
}

static void check_product(host_csr a, host_csr b, uint32_t chunk_products)
{
    attempt tried = {
        .problem = {true, &a, &b,
                    .reference = spgemm_reference_product(test_arena(), "test", &a, &b)},
        .chunk_products = chunk_products,
    };
    for (size_t i = 0; i < HX_COUNT(methods); i++) {
        tried.tested = &methods[i];
        const char *error = test_raised(multiply_and_check, &tried);
        if (error != NULL) {
            fail_msg("%s, %u x %u x %u: %s", methods[i].name, a.rows, a.cols, b.cols, error);
        }
    }
}

static host_csr generate(const char *name)
{
    return spgemm_generate(test_arena(), name, SEED);
}

static void check_square(const char *name, uint32_t chunk_products)
{
    const host_csr a = generate(name);
    check_product(a, a, chunk_products);
}

// Low rows get most entries, so that rows range from empty to dense.
static host_csr skewed(uint32_t rows, uint32_t cols, uint32_t entries, uint64_t seed)
{
    entry_list list = {.arena = test_arena(), .rows = rows, .cols = cols};
    for (uint64_t i = 0; i < entries; i++) {
        const uint32_t row = (uint32_t)(pow(hx_random_unit(seed, 3 * i), 4) * rows);
        spgemm_entries_add(&list, row, hx_random_below(seed, 3 * i + 1, cols),
                           hx_random_unit(seed, 3 * i + 2) - 0.5);
    }
    return spgemm_csr_from_entries(test_arena(), &list);
}

static void random_shapes_are_right(void **state)
{
    (void)state;
    for (uint64_t seed = 0; seed < 24; seed++) {
        const uint32_t rows = 1 + hx_random_below(seed, 0, 700);
        const uint32_t inner = 1 + hx_random_below(seed, 1, 400);
        const uint32_t cols = 1 + hx_random_below(seed, 2, 1U << (seed % 20));
        check_product(skewed(rows, inner, hx_random_below(seed, 3, 2000), seed + 100),
                      skewed(inner, cols, hx_random_below(seed, 4, 9000), seed + 200),
                      seed % 3 == 0 ? 20000 : 0);
    }
}

static void empty_products_are_right(void **state)
{
    (void)state;
    check_product(skewed(0, 0, 0, SEED), skewed(0, 0, 0, SEED), 0);
    check_product(skewed(300, 5, 0, SEED), skewed(5, 7, 20, SEED), 0);
    check_product(skewed(300, 5, 90, SEED), skewed(5, 7, 0, SEED), 0);
}

static void short_rows_are_packed(void **state)
{
    (void)state;
    check_square("identity_1025", 0);
    check_square("stencil5_23", 0);
    check_square("stencil27_7_shuffled", 0);
}

// Lengths around the tiles of CPU devices and of GPUs, as one run and as that many.
static void rows_span_tiles(void **state)
{
    (void)state;
    static const uint32_t lengths[] = {1535, 1536, 1537, 3072, 6656, 6657, 30001};
    for (size_t i = 0; i < HX_COUNT(lengths); i++) {
        check_product(generate(hx_format(test_arena(), "ones_2x%u", lengths[i])),
                      generate(hx_format(test_arena(), "ones_%ux1", lengths[i])), 0);
        check_product(generate("ones_2x1"),
                      generate(hx_format(test_arena(), "ones_1x%u", lengths[i])), 0);
    }
    check_product(generate("ones_2x7001"), generate("ones_7001x5"), 0);
}

// Row and column no longer fit one 32-bit key unless packs are small.
static void wide_columns_fill_the_key(void **state)
{
    (void)state;
    for (uint32_t cols = 1U << 24; cols <= 1U << 25; cols *= 2) {
        check_product(skewed(600, 900, 3000, SEED), skewed(900, cols, 3000, SEED + 1), 0);
    }
}

static void chunks_give_the_same_product(void **state)
{
    (void)state;
    check_square("stencil5_9", 1);
    check_square("rmat9_8", 30000);
}

static void assert_no_race(const char *variant, const char *matrices)
{
    const test_run run = test_oclgrind("spgemm --variant %s --set matrix=%s", variant, matrices);
    assert_status(&run, 0);
    assert_string_equal(run.err, "");
}

// For `esc`: a pack sorted by counting, one sorted by digits, and a long row.
static void kernels_have_no_race(void **state)
{
    (void)state;
    assert_no_race("esc-basic", "stencil5_3");
    assert_no_race("esc", "stencil5_3,ones_7,ones_1x1601");
}

static void lost_carries_are_noticed(void **state)
{
    (void)state;
    const test_run run =
        test_mutated("cases/spgemm/kernels/esc_long_rows.cl", "carries[index] = sum;",
                     "carries[index] = 0;", "spgemm --variant esc --set matrix=ones_1x9001");
    assert_status(&run, 1);
    assert_contains(test_read(hx_format(test_arena(), "%s/spgemm.csv", run.dir)), "expected 9001");
}

static void real_matrix_is_right_in_single_precision(void **state)
{
    (void)state;
    const test_run run = test_cases("spgemm --variant 'esc*' --set type=f32 --input %s",
                                    test_shared("matrices/add32.mtx.gz"));
    assert_status(&run, 0);
    const hx_table *rows = test_table(&run, "spgemm.csv");
    assert_int_equal(hx_table_rows(rows), 2);
    for (size_t row = 0; row < 2; row++) {
        assert_string_equal(hx_table_text(rows, row, "status"), "ok");
        assert_string_equal(hx_table_text(rows, row, "nnz_c"), "102422");
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(kernels_have_no_race),
        cmocka_unit_test(lost_carries_are_noticed),
        cmocka_unit_test(real_matrix_is_right_in_single_precision),
        cmocka_unit_test(empty_products_are_right),
        cmocka_unit_test(short_rows_are_packed),
        cmocka_unit_test(rows_span_tiles),
        cmocka_unit_test(wide_columns_fill_the_key),
        cmocka_unit_test(chunks_give_the_same_product),
        cmocka_unit_test(random_shapes_are_right),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
