// Faults planted in a right product on the device, which the checker must notice.
#include "inputs.h"

#include "spgemm/check.h"

#include <float.h>
#include <math.h>

// A product on the device that starts as a copy of the reference.
typedef struct planted {
    host_csr a;
    host_csr b;
    spgemm_problem problem;
    spgemm_checker checker;
    device_csr c;
} planted;

static planted *plant(host_csr a, host_csr b, bool f64)
{
    planted *p = hx_alloc(test_arena(), 1, sizeof *p);
    p->a = a;
    p->b = b;
    p->problem = (spgemm_problem){
        f64, &p->a, &p->b, .reference = spgemm_reference_product(test_arena(), "test", &a, &b)};
    p->checker = (spgemm_checker){.arena = test_arena(), .problem = &p->problem};
    const host_csr *c = &p->problem.reference.c;
    const void *values = f64 ? (const void *)c->values : spgemm_float_values(test_arena(), c);
    p->c = (device_csr){
        .rows = c->rows,
        .cols = c->cols,
        .nnz = c->nnz,
        .starts = hx_buffer_from(test_device(), c->starts, (c->rows + 1) * sizeof(uint32_t)),
        .columns = hx_buffer_from(test_device(), c->columns, c->nnz * sizeof(uint32_t)),
        .values = hx_buffer_from(test_device(), values, c->nnz * spgemm_value_bytes(f64)),
    };
    return p;
}

static planted *plant_random(bool f64)
{
    return plant(spgemm_random_matrix(1, 20, 20, 6), spgemm_random_matrix(2, 20, 30, 6), f64);
}

// The 1 x 1 product x0 * y0 + x1 * y1.
static planted *plant_sum(double x0, double y0, double x1, double y1, bool f64)
{
    entry_list row = {.arena = test_arena(), .rows = 1, .cols = 2};
    entry_list column = {.arena = test_arena(), .rows = 2, .cols = 1};
    spgemm_entries_add(&row, 0, 0, x0);
    spgemm_entries_add(&row, 0, 1, x1);
    spgemm_entries_add(&column, 0, 0, y0);
    spgemm_entries_add(&column, 1, 0, y1);
    return plant(spgemm_csr_from_entries(test_arena(), &row),
                 spgemm_csr_from_entries(test_arena(), &column), f64);
}

static void run_check(void *argument)
{
    planted *p = argument;
    spgemm_check_device(&p->checker, &p->c);
}

// The checker's complaint, or "right".
static const char *verdict(planted *p)
{
    const char *message = test_raised(run_check, p);
    return message ? message : "right";
}

static const char *verdict_with(planted *p, uint32_t k, double value)
{
    const float single = (float)value;
    const size_t bytes = spgemm_value_bytes(p->problem.f64);
    hx_buffer_write(p->c.values, k * bytes, p->problem.f64 ? (const void *)&value : &single, bytes);
    return verdict(p);
}

static void the_tolerance_is_a_few_roundoffs_of_the_terms(void **state)
{
    (void)state;
    for (int f64 = 0; f64 < 2; f64++) {
        const double epsilon = f64 ? DBL_EPSILON : (double)FLT_EPSILON;
        planted *p = plant_sum(1, 0.5, 1, 0.5, f64);
        assert_string_equal(verdict_with(p, 0, 1 + epsilon), "right");
        assert_true(p->checker.max_error == epsilon);
        assert_contains(verdict_with(p, 0, 1 + 3 * epsilon), "C[0,0]: expected 1, actual 1.0000");

        planted *cancelling = plant_sum(1024, 0.5, 1024, -0.5, f64);
        assert_string_equal(verdict_with(cancelling, 0, 1024 * epsilon), "right");
        assert_contains(verdict_with(cancelling, 0, 4096 * epsilon), "expected 0, actual");
    }
}

static void a_small_entry_gets_no_slack_from_large_ones(void **state)
{
    (void)state;
    const host_csr a = spgemm_random_matrix(1, 2, 1, 1);
    a.values[0] = 1e12;
    a.values[1] = 1e-12;
    planted *p = plant(a, spgemm_random_matrix(2, 1, 1, 1), true);
    assert_contains(verdict_with(p, 1, p->problem.reference.c.values[1] * (1 + 1e-14)), "C[1,0]");
}

static void structure_is_exact(void **state)
{
    (void)state;
    planted *p = plant_random(true);
    assert_string_equal(verdict(p), "right");
    const uint32_t *columns = p->problem.reference.c.columns;
    hx_buffer_write(p->c.columns, 0, (uint32_t[]){columns[1], columns[0]}, 2 * sizeof(uint32_t));
    assert_contains(verdict(p), "C, row 0, entry 0: expected column");

    p = plant_random(true);
    hx_buffer_fill(p->c.starts, 3 * sizeof(uint32_t), p->problem.reference.c.starts[3] - 1, 4);
    assert_contains(verdict(p), "row starts");

    p = plant_random(true);
    p->c.nnz--;
    assert_contains(verdict(p), "entries");
    p->c.cols++;
    assert_contains(verdict(p), "expected 20 x 30, actual 20 x 31");
}

static void unwritten_output_is_noticed(void **state)
{
    (void)state;
    for (int f64 = 0; f64 < 2; f64++) {
        const size_t bytes = spgemm_value_bytes(f64);
        planted *p = plant_random(f64);
        hx_buffer_fill(p->c.values, (p->c.nnz - 1) * bytes, HX_POISON, bytes);
        assert_contains(verdict(p), "never written");

        p = plant_random(f64);
        hx_buffer_fill(p->c.columns, 0, HX_POISON, sizeof(uint32_t));
        assert_contains(verdict(p), "never written");

        // Poison is itself a NaN.
        p = plant_sum((double)NAN, 1, 1, 1, f64);
        hx_buffer_fill(p->c.values, 0, HX_POISON, bytes);
        assert_contains(verdict(p), "never written");
    }
}

static void nan_and_infinity_match_only_themselves(void **state)
{
    (void)state;
    const double infinity = (double)INFINITY;
    const double candidates[] = {(double)NAN, infinity, -infinity, 2};
    for (int f64 = 0; f64 < 2; f64++) {
        planted *const sums[] = {plant_sum(infinity, 0, 1, 1, f64),
                                 plant_sum(infinity, 1, 1, 1, f64),
                                 plant_sum(infinity, -1, 1, 1, f64), plant_sum(1, 1, 1, 1, f64)};
        for (size_t i = 0; i < HX_COUNT(sums); i++) {
            for (size_t j = 0; j < HX_COUNT(candidates); j++) {
                assert_contains(verdict_with(sums[i], 0, candidates[j]),
                                i == j ? "right" : "expected");
            }
        }
    }
}

static void overflow_and_underflow_are_allowed_only_where_they_can_happen(void **state)
{
    (void)state;
    planted *huge = plant_sum(0x1p100, 0x1p100, 0x1p100, -0x1p100, false);
    assert_string_equal(verdict_with(huge, 0, (double)NAN), "right");
    assert_contains(verdict_with(plant_sum(0x1p100, 0x1p100, 1, 1, true), 0, (double)INFINITY),
                    "expected");
    assert_contains(verdict_with(plant_sum(0x1p600, 0x1p600, 1, 1, true), 0, 1), "expected inf");

    assert_string_equal(verdict_with(plant_sum(0x1p-70, 0x1p-70, 0, 0, false), 0, 0), "right");
    assert_contains(verdict_with(plant_sum(0x1p-70, 0x1p-70, 0, 0, true), 0, 0), "expected");
}

static void one_bit_between_repeats_is_noticed(void **state)
{
    (void)state;
    planted *p = plant_sum(1, 0.5, 1, 0.5, true);
    assert_string_equal(verdict(p), "right");
    assert_string_equal(verdict(p), "right");
    assert_false(p->checker.repeats_differ);
    assert_string_equal(verdict_with(p, 0, 1 + DBL_EPSILON), "right");
    assert_true(p->checker.repeats_differ);
}

static void the_last_entry_of_a_product_read_in_pieces_is_checked(void **state)
{
    (void)state;
    planted *p =
        plant(spgemm_random_matrix(1, 2100, 1, 1), spgemm_random_matrix(2, 1, 2100, 50000), false);
    assert_true(p->c.nnz > 1U << 22);
    assert_string_equal(verdict(p), "right");
    assert_contains(verdict_with(p, p->c.nnz - 1, 100), "C[2099,2099]");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_tolerance_is_a_few_roundoffs_of_the_terms),
        cmocka_unit_test(a_small_entry_gets_no_slack_from_large_ones),
        cmocka_unit_test(structure_is_exact),
        cmocka_unit_test(unwritten_output_is_noticed),
        cmocka_unit_test(nan_and_infinity_match_only_themselves),
        cmocka_unit_test(overflow_and_underflow_are_allowed_only_where_they_can_happen),
        cmocka_unit_test(one_bit_between_repeats_is_noticed),
        cmocka_unit_test(the_last_entry_of_a_product_read_in_pieces_is_checked),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
