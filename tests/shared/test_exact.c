// Sums that no floating-point type can hold.
#include "shared/exact.h"
#include "support.h"

#include <float.h>

static void the_ends_of_the_range_meet(void **state)
{
    (void)state;
    shared_exact sum = {0};
    shared_exact_add_product(&sum, DBL_MAX, DBL_MAX);
    shared_exact_add_product(&sum, DBL_TRUE_MIN, -DBL_TRUE_MIN);
    shared_exact_add_product(&sum, -DBL_MAX, DBL_MAX);
    assert_true(shared_exact_value(&sum) == -0x1p-2148L);
}

static void terms_and_their_negatives_leave_nothing(void **state)
{
    (void)state;
    shared_exact sum = {0};
    for (uint64_t i = 0; i < 1000; i++) {
        shared_exact_add(&sum, hx_random_hard(1, i, 1000));
        shared_exact_add(&sum, -hx_random_hard(1, 999 - i, 1000));
    }
    assert_true(shared_exact_value(&sum) == 0);
    shared_exact_add_product(&sum, 1 + 0x1p-30, 1 - 0x1p-30);
    assert_true(shared_exact_value(&sum) == 1 - 0x1p-60L);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_ends_of_the_range_meet),
        cmocka_unit_test(terms_and_their_negatives_leave_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
