// The sparse products through the public header. The case's tests have the hard inputs.
#include "fixture.h"

#define ROWS 13U
#define INNER 17U
#define COLS 71U

typedef struct product {
    size_t order; // 0 for CSR
    hk_sparse a;
    hk_sparse b;
    hk_sparse c;
} product;

// A matrix is named by its number of rows. Every fifth row is empty.
static bool has_entry(const size_t rows, const size_t row, const size_t col)
{
    return row % 5 != 1 && hx_random_below(rows, row * COLS + col, 3) == 0;
}

// Small integers, so that sums are exact in any order. `place` is within the block.
static float value_at(const size_t rows, const size_t row, const size_t col, const size_t place)
{
    return (float)hx_random_below(rows + 100 * place, row * COLS + col + 7, 9) - 4;
}

static hk_sparse new_matrix(const size_t rows, const size_t cols, const size_t order,
                            const size_t offset)
{
    const size_t places = order ? order * order : 1;
    uint32_t *starts = hx_alloc(fixture_arena(), rows + 1, sizeof *starts);
    uint32_t *columns = hx_alloc(fixture_arena(), rows * cols, sizeof *columns);
    float *values = hx_alloc(fixture_arena(), rows * cols * places, sizeof *values);
    size_t entries = 0;
    for (size_t row = 0; row < rows; row++) {
        for (uint32_t col = 0; col < cols; col++) {
            for (size_t place = 0; place < places; place++) {
                values[entries * places + place] = value_at(rows, row, col, place);
            }
            columns[entries] = col;
            entries += has_entry(rows, row, col);
        }
        starts[row + 1] = (uint32_t)entries;
    }
    return (hk_sparse){rows,
                       cols,
                       entries,
                       fixture_array(starts, (rows + 1) * sizeof *starts, offset),
                       fixture_array(columns, entries * sizeof *columns, offset),
                       fixture_array(values, entries * places * sizeof *values, offset)};
}

static product new_product(const size_t order, const size_t offset)
{
    return (product){order, .a = new_matrix(ROWS, INNER, order, offset),
                     .b = new_matrix(INNER, COLS, order, offset)};
}

static hk_status multiply(hk_handle *handle, void *state)
{
    product *job = state;
    return job->order ? hk_spgemm_bsr(handle, HK_F32, job->order, &job->a, &job->b, &job->c)
                      : hk_spgemm_csr(handle, HK_F32, &job->a, &job->b, &job->c);
}

// Returns whether the block has any term.
static bool expected_block(const product *job, const size_t row, const size_t col, float *block)
{
    const size_t n = job->order ? job->order : 1;
    bool any = false;
    for (size_t k = 0; k < job->a.cols; k++) {
        if (has_entry(job->a.rows, row, k) && has_entry(job->b.rows, k, col)) {
            any = true;
            for (size_t i = 0; i < n * n * n; i++) {
                block[i / n] += value_at(job->a.rows, row, k, i / n / n * n + i % n) *
                                value_at(job->b.rows, k, col, i % n * n + i / n % n);
            }
        }
    }
    return any;
}

static void check(hk_handle *handle, void *state)
{
    product *job = state;
    const hk_sparse c = job->c;
    const size_t places = job->order ? job->order * job->order : 1;
    assert_true(c.rows == job->a.rows && c.cols == job->b.cols);
    const uint32_t *starts = fixture_read(c.starts, (c.rows + 1) * sizeof *starts);
    const uint32_t *columns = fixture_read(c.columns, c.entries * sizeof *columns);
    const float *values = fixture_read(c.values, c.entries * places * sizeof *values);
    size_t entry = 0;
    for (size_t row = 0; row < c.rows; row++) {
        assert_int_equal(starts[row], entry);
        for (size_t col = 0; col < c.cols; col++) {
            float block[64] = {0};
            if (expected_block(job, row, col, block)) {
                assert_true(entry < c.entries && columns[entry] == col);
                for (size_t place = 0; place < places; place++) {
                    assert_true(values[entry * places + place] == block[place]);
                }
                entry++;
            }
        }
    }
    assert_true(starts[c.rows] == entry && c.entries == entry);
    assert_hk_ok(hk_release_sparse(handle, &job->c));
    assert_null(job->c.starts.base);
}

static void products_are_right_at_any_offset(void **state)
{
    (void)state;
    static const size_t orders[] = {0, 0, 5, 2, 1};
    for (size_t i = 0; i < HX_COUNT(orders); i++) {
        product job = new_product(orders[i], i % 2 ? FIXTURE_UNALIGNED : FIXTURE_ALIGNED);
        assert_hk_ok(multiply(fixture_handle(), &job));
        assert_hk_ok(hk_validate_sparse(fixture_handle(), &job.c));
        check(fixture_handle(), &job);
    }
}

// As in a chain of products: the result takes a factor's place, and outlasts the next call.
static void a_result_is_the_callers_until_it_is_released(void **state)
{
    (void)state;
    const hk_sparse a = new_matrix(INNER, INNER, 0, 0);
    product job = {0, a, a, a};
    assert_hk_ok(hk_spgemm_csr(fixture_handle(), HK_F32, &job.c, &job.c, &job.c));
    hk_sparse cube;
    assert_hk_ok(hk_spgemm_csr(fixture_handle(), HK_F32, &job.c, &a, &cube));
    assert_hk_ok(hk_release_sparse(fixture_handle(), &cube));
    assert_hk_ok(hk_release_sparse(fixture_handle(), &cube));
    assert_hk_ok(hk_trim(fixture_handle()));
    check(fixture_handle(), &job);
    assert_hk_ok(hk_trim(fixture_handle()));
    assert_int_equal(hk_usage_of(fixture_handle()).pool_bytes, 0);
}

static void assert_same_matrix(const hk_sparse *x, const hk_sparse *y)
{
    assert_true(x->rows == y->rows && x->cols == y->cols && x->entries == y->entries);
    const size_t start_bytes = (x->rows + 1) * sizeof(uint32_t);
    const size_t bytes = x->entries * sizeof(uint32_t);
    assert_memory_equal(fixture_read(x->starts, start_bytes), fixture_read(y->starts, start_bytes),
                        start_bytes);
    assert_memory_equal(fixture_read(x->columns, bytes), fixture_read(y->columns, bytes), bytes);
    const float *left = fixture_read(x->values, bytes);
    const float *right = fixture_read(y->values, bytes);
    for (size_t entry = 0; entry < x->entries; entry++) {
        assert_true(left[entry] == right[entry]);
    }
}

// From the patterns alone, and then the values.
static hk_status reuse(hk_handle *handle, const hk_spgemm_form form, const hk_sparse *a,
                       const hk_sparse *b, hk_sparse *c)
{
    hk_sparse patterns[] = {*a, *b};
    patterns[0].values = patterns[1].values = (hk_memory){0};
    hk_spgemm_plan plan;
    hk_status status = hk_spgemm_analyse(handle, HK_F32, form, patterns, patterns + 1, c, &plan);
    if (status == HK_OK) {
        status = hk_spgemm_compute(handle, &plan, a->values, b->values, c->values);
        assert_hk_ok(hk_release(handle, plan.memory));
    }
    return status;
}

static void transposes_and_plans_agree_with_the_plain_product(void **state)
{
    (void)state;
    hk_handle *handle = fixture_handle();
    product job = new_product(0, FIXTURE_UNALIGNED);
    assert_hk_ok(reuse(handle, HK_SPGEMM_AB, &job.a, &job.b, &job.c));
    check(handle, &job);

    hk_sparse made[6];
    assert_hk_ok(hk_transpose_sparse(handle, HK_F32, &job.a, &made[0]));
    assert_hk_ok(hk_validate_sparse(handle, &made[0]));
    assert_hk_ok(reuse(handle, HK_SPGEMM_ATB, &made[0], &job.b, &job.c));
    check(handle, &job);

    // P is A's transpose, so P^T is A.
    const hk_sparse square = new_matrix(INNER, INNER, 0, 0);
    assert_hk_ok(hk_spgemm_csr(handle, HK_F32, &job.a, &square, &made[1]));
    assert_hk_ok(hk_spgemm_csr(handle, HK_F32, &made[1], &made[0], &made[2]));
    assert_hk_ok(hk_spgemm_rap(handle, HK_F32, &square, &made[0], &made[3]));
    assert_same_matrix(&made[2], &made[3]);
    assert_hk_ok(reuse(handle, HK_SPGEMM_RAP, &square, &made[0], &made[4]));
    assert_same_matrix(&made[2], &made[4]);
    assert_hk_ok(hk_transpose_sparse(handle, HK_F32, &made[0], &made[5]));
    assert_same_matrix(&job.a, &made[5]);
    for (size_t i = 0; i < HX_COUNT(made); i++) {
        assert_hk_ok(hk_release_sparse(handle, &made[i]));
    }
    assert_hk_ok(hk_trim(handle));
    assert_int_equal(hk_usage_of(handle).pool_bytes, 0);
}

static void empty_factors_give_an_empty_product(void **state)
{
    (void)state;
    const uint32_t zeros[ROWS + 1] = {0};
    for (size_t i = 0; i < 4; i++) {
        product job = new_product(i / 2 * 2, 0);
        job.a = (hk_sparse){i % 2 * ROWS, INNER, .starts = fixture_array(zeros, sizeof zeros, 0)};
        assert_hk_ok(hk_validate_sparse(fixture_handle(), &job.a));
        assert_hk_ok(multiply(fixture_handle(), &job));
        assert_true(job.c.rows == job.a.rows && job.c.cols == COLS && job.c.entries == 0);
        const size_t bytes = (job.c.rows + 1) * sizeof *zeros;
        assert_memory_equal(fixture_read(job.c.starts, bytes), zeros, bytes);
        assert_hk_ok(hk_release_sparse(fixture_handle(), &job.c));
    }
}

static void wrong_calls_leave_the_result_alone(void **state)
{
    (void)state;
    hk_handle *handle = fixture_handle();
    const product job = new_product(0, 0);
    hk_sparse c = {.rows = 5};
    assert_hk(hk_spgemm_csr(handle, HK_F32, &job.b, &job.a, &c), HK_INVALID,
              "17 x 71 times 13 x 17");
    assert_hk(hk_spgemm_csr(handle, HK_F32, &job.a, NULL, &c), HK_INVALID, "`b` is NULL");
    assert_hk(hk_spgemm_csr(handle, HK_F32, &job.a, &job.b, NULL), HK_INVALID, "`c` is NULL");
    assert_hk(hk_spgemm_csr(handle, HK_U32, &job.a, &job.b, &c), HK_UNSUPPORTED, "HK_F32");
    assert_hk(hk_spgemm_bsr(handle, HK_F32, 0, &job.a, &job.b, &c), HK_INVALID, "order");
    assert_hk(hk_spgemm_bsr(handle, HK_F32, 9, &job.a, &job.b, &c), HK_UNSUPPORTED, "limit of 8");
    assert_hk(hk_spgemm_bsr(handle, HK_F32, 8, &job.a, &job.b, &c), HK_INVALID,
              "`a->values` needs");
    hk_spgemm_plan plan = {0};
    assert_hk(hk_spgemm_rap(handle, HK_F32, &job.a, &job.b, &c), HK_INVALID, "needs a square");
    assert_hk(hk_spgemm_analyse(handle, HK_F32, HK_SPGEMM_ATB, &job.a, &job.b, &c, &plan),
              HK_INVALID, "13 x 17, transposed, times 17 x 71");
    assert_hk(hk_spgemm_analyse(handle, HK_F32, HK_SPGEMM_AB, &job.a, &job.b, &c, NULL), HK_INVALID,
              "`plan` is NULL");
    assert_hk(hk_spgemm_compute(handle, &plan, job.a.values, job.b.values, c.values), HK_INVALID,
              "not from hk_spgemm_analyse");
    hk_sparse odd = job.a;
    odd.rows = 0;
    assert_hk(hk_spgemm_csr(handle, HK_F32, &odd, &job.b, &c), HK_INVALID, "cannot have");
    odd.rows = (size_t)1 << 31;
    assert_hk(hk_spgemm_csr(handle, HK_F32, &odd, &job.b, &c), HK_UNSUPPORTED, "rows");
    assert_true(c.rows == 5 && !c.starts.base);
}

static void validation_names_the_first_fault(void **state)
{
    (void)state;
    static const struct {
        uint32_t starts[4];
        uint32_t columns[4];
        const char *fault;
    } matrices[] = {
        {{0, 2, 2, 4}, {1, 4, 4, 5}, ""},
        {{0, 0, 3, 4}, {1, 4, 5, 0}, ""},
        {{1, 2, 2, 4}, {1, 4, 0, 5}, "starts[0] is 1"},
        {{0, 3, 2, 4}, {1, 2, 3, 4}, "starts[2] is 2, less"},
        {{0, UINT32_MAX, 2, 4}, {1, 2, 3, 4}, "starts[1] is 4294967295"},
        {{0, 2, 2, 3}, {1, 2, 3, 4}, "starts[3] is 3"},
        {{0, 2, 2, 4}, {1, 6, 0, 7}, "columns[1] is 6, which is not below 6"},
        {{0, 2, 2, 4}, {1, 4, 3, 3}, "columns[3] is 3 and follows 3"},
        {{0, 2, 2, 4}, {4, 1, 3, 2}, "columns[1] is 1 and follows 4"},
    };
    for (size_t i = 0; i < HX_COUNT(matrices); i++) {
        const hk_sparse matrix = {
            3, 6, 4, .starts = fixture_array(matrices[i].starts, sizeof matrices[i].starts, 4),
            .columns = fixture_array(matrices[i].columns, sizeof matrices[i].columns, 0)};
        assert_hk(hk_validate_sparse(fixture_handle(), &matrix),
                  matrices[i].fault[0] ? HK_INVALID : HK_OK, matrices[i].fault);
    }
}

// The product in BSR includes that in CSR.
static void no_failed_allocation_leaks_or_lasts(void **state)
{
    (void)state;
    product job = new_product(2, FIXTURE_UNALIGNED);
    fixture_fail_each_allocation(multiply, check, &job);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(products_are_right_at_any_offset),
        cmocka_unit_test(a_result_is_the_callers_until_it_is_released),
        cmocka_unit_test(transposes_and_plans_agree_with_the_plain_product),
        cmocka_unit_test(empty_factors_give_an_empty_product),
        cmocka_unit_test(wrong_calls_leave_the_result_alone),
        cmocka_unit_test(validation_names_the_first_fault),
        cmocka_unit_test(no_failed_allocation_leaks_or_lasts),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
