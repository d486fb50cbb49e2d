// Exact bias: known answers, and the host's derivation against a device that tries every word.
#include "rng/exact.h"
#include "support.h"

static rng_range between(const int64_t min, const int64_t max)
{
    return rng_range_from(min, (uint32_t)(max - min));
}

static rng_exact derive(const rng_mapping mapping, const int64_t min, const int64_t max)
{
    return rng_exact_derive(test_arena(), mapping, between(min, max));
}

static void only_128_words_give_one(void **state)
{
    (void)state;
    assert_true(rng_uniform(0) > 0);
    assert_true(rng_uniform(UINT32_MAX) == 1);
    assert_true(rng_uniform(UINT32_MAX - 127) == 1);
    assert_true(rng_uniform(UINT32_MAX - 128) < 1);
    assert_int_equal(derive(RNG_FLOAT_NAIVE, 0, 0).losses[RNG_ABOVE], 128);
}

static void the_recipe_leaves_some_ranges(void **state)
{
    (void)state;
    static const struct {
        int64_t min, max;
        uint64_t above;
    } answers[] = {
        {1, 8, 0}, {2, 7, 0}, {1, 15, 0}, {1, 16, 128}, {1, 100, 128}, {1000, 1005, 21375},
    };
    for (size_t i = 0; i < HX_COUNT(answers); i++) {
        const rng_exact exact = derive(RNG_FLOAT_RECIPE, answers[i].min, answers[i].max);
        assert_int_equal(exact.losses[RNG_ABOVE], answers[i].above);
        assert_int_equal(exact.losses[RNG_BELOW], 0);
    }
}

static void modulo_doubles_the_first_values(void **state)
{
    (void)state;
    const rng_exact exact = derive(RNG_MODULO, 1, 3000000000);
    assert_int_equal(exact.tally.largest, 2);
    assert_int_equal(exact.tally.largest_values, 1294967296);
    assert_int_equal(exact.tally.smallest, 1);
    assert_int_equal(exact.tally.smallest_values, 3000000000 - 1294967296);
    assert_true(fabs(rng_exact_bias(&exact) - (6e9 / 0x1p32 - 1)) < 1e-15);
    assert_int_equal(rng_map(RNG_MODULO, exact.range, 1294967295), 1294967296);
    assert_int_equal(rng_map(RNG_MODULO, exact.range, UINT32_MAX), 1294967296);
}

static void floats_miss_a_quarter_of_2_to_the_25_values(void **state)
{
    (void)state;
    const rng_exact exact = derive(RNG_FLOAT_CEIL, 1, 1 << 25);
    assert_int_equal(rng_exact_never_drawn(&exact), 1 << 23);
}

static void truncation_folds_negative_values_onto_zero(void **state)
{
    (void)state;
    const rng_exact exact = derive(RNG_FLOAT_RECIPE, -3, 3);
    assert_true(exact.counts[0] < 1000);
    assert_true(fabs((double)exact.counts[3] / (double)exact.counts[4] - 2) < 1e-5);
}

// Both bounds are int32 or both uint32, and the size has any number of bits up to `bits`.
static rng_range any_range(const uint64_t seed, const uint32_t bits)
{
    const uint32_t span = (uint32_t)(hx_random(seed, 0) >> (63 - hx_random_below(seed, 1, bits)));
    const int64_t room = (int64_t)(hx_random(seed, 2) % (RNG_WORDS - span));
    const int64_t start = room >> hx_random_below(seed, 3, 32);
    return rng_range_from(seed % 2 ? start : INT32_MAX - (int64_t)span - start, span);
}

static void rejection_has_no_bias_in_any_range(void **state)
{
    (void)state;
    for (uint64_t seed = 0; seed < 200; seed++) {
        const rng_range range = seed > 0 ? any_range(seed, 32) : between(0, UINT32_MAX);
        const rng_exact exact = rng_exact_derive(test_arena(), RNG_REJECTION, range);
        assert_true(rng_exact_bias(&exact) == 0);
        // The mapping itself, on all the words of one value.
        const uint64_t size = rng_range_size(range);
        const uint64_t offset = hx_random(seed, 4) % size;
        uint64_t word = offset * RNG_WORDS / size;
        uint64_t accepted = 0;
        for (; size > 4096 && word < RNG_WORDS; word++) {
            const int64_t found = rng_map(RNG_REJECTION, range, (uint32_t)word) - range.min;
            if (found > (int64_t)offset) {
                break;
            }
            accepted +=
                found == (int64_t)offset && !rng_rejects(RNG_REJECTION, range, (uint32_t)word);
        }
        assert_true(size <= 4096 || accepted == exact.tally.smallest);
    }
}

static void every_word_is_accounted_for(void **state)
{
    (void)state;
    for (uint64_t seed = 0; seed < 120; seed++) {
        const rng_exact exact =
            rng_exact_derive(test_arena(), (rng_mapping)(seed / 2 % 6), any_range(seed, 12));
        uint64_t words = 0;
        for (size_t i = 0; i < RNG_LOSSES; i++) {
            words += exact.losses[i];
        }
        for (uint32_t i = 0; i <= exact.range.span; i++) {
            words += exact.counts[i];
        }
        assert_int_equal(words, RNG_WORDS);
    }
}

static void compare(void *argument)
{
    const rng_exact *pair = argument;
    rng_exact_expect(&pair[0], &pair[1]);
}

static void assert_same(const rng_exact expected, const rng_exact actual)
{
    const char *difference = test_raised(compare, (rng_exact[]){expected, actual});
    assert_string_equal(difference ? difference : "", "");
}

static void a_wrong_count_is_noticed(void **state)
{
    (void)state;
    rng_exact pair[] = {derive(RNG_MODULO, 2, 7), derive(RNG_MULTIPLY_SHIFT, 2, 7)};
    assert_contains(test_raised(compare, pair), "count of 4: expected 715827883, actual 715827882");
    pair[0] = pair[1] = derive(RNG_MODULO, 1, 10000);
    pair[1].tally.largest_values++;
    assert_contains(test_raised(compare, pair), "values with the largest count");
}

static void all_words_on_a_device_agree_with_the_host(void **state)
{
    (void)state;
    const rng_range range = between(1000, 1005);
    const rng_exact fair = rng_exact_count(test_arena(), test_device(), RNG_REJECTION, range, 0);
    assert_int_equal(fair.tally.smallest_values, 6);
    assert_same(rng_exact_derive(test_arena(), RNG_REJECTION, range), fair);
}

static void the_last_words_on_a_device_agree_with_the_host(void **state)
{
    (void)state;
    const uint32_t first = 0U - 1500001;
    for (uint64_t seed = 0; seed < 8; seed++) {
        const rng_range range = any_range(seed, 18);
        for (rng_mapping mapping = RNG_FLOAT_RECIPE; mapping <= RNG_REJECTION; mapping++) {
            assert_same(rng_exact_try(test_arena(), mapping, range, first),
                        rng_exact_count(test_arena(), test_device(), mapping, range, first));
        }
    }
}

// 2^64 is 6148914691 times 3 * 10^9, and 709551616.
static void every_value_gets_the_same_share_of_the_pairs(void **state)
{
    (void)state;
    rng_exact exact = rng_exact_derive_pairs(between(1, 3000000000), 0);
    assert_int_equal(exact.tally.smallest, 6148914691);
    assert_int_equal(exact.tally.smallest_values, 3000000000);
    assert_int_equal(exact.losses[RNG_REJECTED], 709551616);
    assert_true(rng_exact_bias(&exact) == 0);
    exact.tally.largest++;
    assert_true(fabs(rng_exact_bias(&exact) * 6148914691 - 1) < 1e-12);

    const rng_range ranges[] = {between(1, 3000000000), between(INT32_MIN, 5),
                                between(7, 33400006)};
    for (size_t i = 0; i < HX_COUNT(ranges); i++) {
        const uint32_t first = ranges[i].span - 100000;
        assert_true(rng_takes_pairs(RNG_AUTO, ranges[i]));
        assert_same(rng_exact_derive_pairs(ranges[i], first),
                    rng_exact_count_pairs(test_device(), ranges[i], first));
    }
}

// Where a range is large enough, the last words hold whole runs, which bisection must have found.
static void bisection_finds_the_runs_of_the_last_words(void **state)
{
    (void)state;
    for (rng_mapping mapping = RNG_FLOAT_RECIPE; mapping <= RNG_FLOAT_CEIL; mapping++) {
        const rng_range range = between(70000, 74000);
        const rng_exact derived = rng_exact_derive(test_arena(), mapping, range);
        const rng_exact counted = rng_exact_try(test_arena(), mapping, range, 0U - (1U << 24));
        assert_int_equal(derived.losses[RNG_ABOVE], counted.losses[RNG_ABOVE]);
        assert_memory_equal(derived.counts + 3987, counted.counts + 3987, 14 * sizeof(uint64_t));
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(only_128_words_give_one),
        cmocka_unit_test(the_recipe_leaves_some_ranges),
        cmocka_unit_test(modulo_doubles_the_first_values),
        cmocka_unit_test(floats_miss_a_quarter_of_2_to_the_25_values),
        cmocka_unit_test(truncation_folds_negative_values_onto_zero),
        cmocka_unit_test(rejection_has_no_bias_in_any_range),
        cmocka_unit_test(every_word_is_accounted_for),
        cmocka_unit_test(a_wrong_count_is_noticed),
        cmocka_unit_test(every_value_gets_the_same_share_of_the_pairs),
        cmocka_unit_test(bisection_finds_the_runs_of_the_last_words),
        cmocka_unit_test(the_last_words_on_a_device_agree_with_the_host),
        cmocka_unit_test(all_words_on_a_device_agree_with_the_host),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
