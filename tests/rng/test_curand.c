// Our generators against cuRAND itself, bit for bit. It needs the toolkit but no GPU.
#include "oracle.h"
#include "rng/check.h"
#include "rng/variants.h"
#include "support.h"

#include <curand.h>

static const struct {
    void (*draw)(const uint64_t origin[3], uint32_t *words, size_t count);
    curandRngType_t type;
    uint64_t last_subsequence;
} oracles[] = {
    [RNG_XORWOW] = {oracle_xorwow, CURAND_RNG_PSEUDO_XORWOW, UINT64_MAX},
    [RNG_PHILOX] = {oracle_philox, CURAND_RNG_PSEUDO_PHILOX4_32_10, UINT64_MAX},
    [RNG_MRG32K3A] = {oracle_mrg32k3a, CURAND_RNG_PSEUDO_MRG32K3A, RNG_MRG_SUBSEQUENCES - 1},
};

// Of every length, from 1 bit to 64.
static uint64_t any_number(const uint64_t seed, const uint64_t index)
{
    return hx_random(seed, 2 * index) >> hx_random_below(seed, 2 * index + 1, 64);
}

static void streams_equal_the_device_api(void **state)
{
    (void)state;
    for (rng_family family = RNG_XORWOW; family <= RNG_MRG32K3A; family++) {
        const rng_engine engine = rng_engine_new(test_arena(), family);
        for (uint64_t seed = 0; seed < 400; seed++) {
            const uint64_t at[3] = {any_number(seed, 0),
                                    any_number(seed, 1) & oracles[family].last_subsequence,
                                    any_number(seed, 2)};
            uint32_t words[50];
            oracles[family].draw(at, words, HX_COUNT(words));
            rng_stream stream = rng_stream_open(&engine, (rng_origin){at[0], at[1], at[2]});
            for (size_t i = 0; i < HX_COUNT(words); i++) {
                assert_int_equal(rng_stream_next(&stream), words[i]);
            }
        }
    }
}

static void floats_equal_curand_uniform(void **state)
{
    (void)state;
    for (uint32_t i = 0; i < 100000; i++) {
        const uint32_t words[] = {i, UINT32_MAX - i, (uint32_t)any_number(1, i)};
        for (size_t k = 0; k < HX_COUNT(words); k++) {
            assert_true(rng_uniform(words[k]) == oracle_uniform(words[k]));
        }
    }
}

typedef struct batch {
    rng_input input;
    uint32_t *words;
} batch;

static void check_batch(void *argument)
{
    const batch *made = argument;
    rng_check(&made->input, RNG_MULTIPLY_SHIFT, made->words);
}

static void the_baseline_check_knows_curand_generate(void **state)
{
    (void)state;
    const size_t n = 600003;
    for (rng_family family = RNG_XORWOW; family <= RNG_MRG32K3A; family++) {
        const rng_input point = {
            .engine = rng_engine_new(test_arena(), family), .origin.seed = 99, .layout.n = n};
        batch made = {rng_curand_words(&point), hx_alloc(test_arena(), n, sizeof(uint32_t))};
        curandGenerator_t generator = NULL;
        assert_int_equal(curandCreateGeneratorHost(&generator, oracles[family].type), 0);
        assert_int_equal(curandSetPseudoRandomGeneratorSeed(generator, point.origin.seed), 0);
        assert_int_equal(curandGenerate(generator, made.words, n), 0);
        assert_int_equal(curandDestroyGenerator(generator), 0);

        assert_null(test_raised(check_batch, &made));
        made.words[n - 1] ^= 1;
        assert_contains(test_raised(check_batch, &made), "out[600002]");
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(streams_equal_the_device_api),
        cmocka_unit_test(floats_equal_curand_uniform),
        cmocka_unit_test(the_baseline_check_knows_curand_generate),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
