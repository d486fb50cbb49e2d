// The verdicts' error rates, on seeded runs in which the drift between processes is known.
#include "synthetic.h"

#include "driver/report/compare/comparison.h"
#include "driver/report/compare/statistics.h"

#include <math.h>

enum {
    ROWS = 40,
    COMPARISONS = 40
};

typedef struct model {
    double row_drift;     // standard deviations, for one run: of each row on its own,
    double process_drift; // and of all rows together
    size_t slowed;        // so many of the rows are 20% slower in NEW
} model;

static const char *modelled_run(const uint64_t seed, const model *drift, const size_t slowed)
{
    toy_row rows[ROWS + 1] = {0};
    const double common = drift->process_drift * toy_normal(seed, ROWS);
    for (size_t i = 0; i < ROWS; i++) {
        rows[i] = (toy_row){
            .variant = "kernel",
            .n = hx_format(test_arena(), "%zu", i),
            .seconds = 2e-4 * (double)(i + 1) * (i < slowed ? 1.2 : 1) *
                       exp(common + drift->row_drift * toy_normal(seed, i)),
            .noise = i % 4 == 3 ? 0.02 : 0.007,
        };
    }
    return toy_run(seed, NULL, NULL, rows);
}

typedef struct rates {
    size_t alarms;       // comparisons in which an unchanged row was slower
    size_t caught;       // those in which a slowed row was
    size_t inconclusive; // rows
} rates;

static rates rates_of(const model *drift)
{
    rates found = {0};
    for (uint64_t round = 0; round < COMPARISONS; round++) {
        comparison runs = {.arena = hx_arena_new(NULL), .threshold = 0.1};
        runs.base = stored_read(runs.arena, modelled_run(2 * round, drift, 0));
        runs.next = stored_read(runs.arena, modelled_run(2 * round + 1, drift, drift->slowed));
        comparison_match(&runs);
        comparison_judge(&runs);
        size_t caught = 0;
        for (size_t i = 0; i < drift->slowed; i++) {
            caught += runs.pairs[i].verdict == VERDICT_SLOWER;
        }
        found.caught += caught > 0;
        found.alarms += runs.tally[VERDICT_SLOWER] > caught;
        found.inconclusive += runs.tally[VERDICT_INCONCLUSIVE];
        hx_arena_free(runs.arena);
    }
    print_message("# %zu alarms, %zu caught, %zu inconclusive\n", found.alarms, found.caught,
                  found.inconclusive);
    return found;
}

static void one_slowed_row_is_caught_and_the_rest_are_the_same(void **state)
{
    (void)state;
    const rates found = rates_of(&(model){.row_drift = 0.01, .process_drift = 0.005, .slowed = 1});
    assert_int_equal(found.alarms, 0);
    assert_in_range(found.caught, COMPARISONS * 9 / 10, COMPARISONS);
    assert_in_range(found.inconclusive, 0, ROWS * COMPARISONS / 100);
}

static void slowed_rows_do_not_pass_for_drift(void **state)
{
    (void)state;
    const rates half = rates_of(&(model){.row_drift = 0.005, .slowed = ROWS / 2});
    assert_int_equal(half.caught, COMPARISONS);
    assert_int_equal(half.alarms, 0);
    assert_int_equal(rates_of(&(model){.row_drift = 0.01, .slowed = ROWS}).caught, COMPARISONS);
}

// Here a test on the samples alone would raise an alarm in nearly every comparison.
static void drift_far_above_the_samples_spread_raises_few_alarms(void **state)
{
    (void)state;
    const rates found = rates_of(&(model){.row_drift = 0.06, .process_drift = 0.01});
    assert_in_range(found.alarms, 0, COMPARISONS / 20);
    assert_in_range(found.inconclusive, ROWS * COMPARISONS / 2, ROWS * COMPARISONS);
}

static void estimates_have_known_answers(void **state)
{
    (void)state;
    assert_true(fabs(normal_exceeded(0.025) - 1.959964) < 1e-6);
    assert_true(fabs(normal_exceeded(1e-4) - 3.719016) < 1e-6);
    assert_true(fabs(student_exceeded(0.025, 1) - 12.7062) < 1e-2);
    assert_true(fabs(student_exceeded(0.005, 4) - 4.6041) < 1e-3);
    assert_true(fabs(student_exceeded(0.001, 120) - 3.1595) < 1e-2);

    const estimate five = estimate_time(test_arena(), (const double[]){11, 1000, 9, 10, 8}, 5);
    assert_true(five.median == 10);
    assert_true(fabs(five.deviation - 1.253 * (2 / 1.349) / 10 / sqrt(5)) < 1e-12);
    assert_true(isinf(estimate_time(test_arena(), (const double[]){1}, 1).deviation));

    static double values[4000];
    for (size_t i = 0; i < HX_COUNT(values); i++) {
        values[i] = 7 + 3 * toy_normal(1, i);
    }
    assert_true(fabs(core_deviation(values, HX_COUNT(values)) - 3) < 0.2);
}

static void drift_is_not_underestimated_from_few_rows(void **state)
{
    (void)state;
    enum {
        ROUNDS = 1000
    };
    for (size_t count = 4; count <= 16; count++) {
        double mean = 0;
        for (uint64_t round = 0; round < ROUNDS; round++) {
            double values[16];
            for (size_t i = 0; i < count; i++) {
                values[i] = toy_normal(round, i);
            }
            mean += core_deviation(values, count) / ROUNDS;
        }
        assert_true(mean > 0.95 && mean < 1.4);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(one_slowed_row_is_caught_and_the_rest_are_the_same),
        cmocka_unit_test(slowed_rows_do_not_pass_for_drift),
        cmocka_unit_test(drift_far_above_the_samples_spread_raises_few_alarms),
        cmocka_unit_test(estimates_have_known_answers),
        cmocka_unit_test(drift_is_not_underestimated_from_few_rows),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
