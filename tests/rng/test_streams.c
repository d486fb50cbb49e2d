// The host generators against known answers, which need no CUDA toolkit.
#include "rng/battery.h"
#include "rng/reference.h"
#include "support.h"

static void philox_gives_the_random123_answers(void **state)
{
    (void)state;
    static const struct {
        hk_philox input;
        uint32_t words[4];
    } answers[] = {
        {{0, 0, 0}, {0x6627e8d5, 0xe169c58d, 0xbc57ac4c, 0x9b00dbd8}},
        {{UINT64_MAX, UINT64_MAX, UINT64_MAX}, {0x408f276d, 0x41c83b0e, 0xa20bc7c6, 0x6d5451fd}},
        {{0x299f31d0a4093822, 0x85a308d3243f6a88, 0x0370734413198a2e},
         {0xd16cfe09, 0x94fdcceb, 0x5001e420, 0x24126ea1}},
    };
    for (size_t i = 0; i < HX_COUNT(answers); i++) {
        hk_philox philox = answers[i].input;
        uint32_t words[4];
        hk_philox_next4(&philox, words);
        assert_memory_equal(words, answers[i].words, sizeof words);
    }
}

// The words are from curand_init and curand, in the CUDA 13.0 toolkit.
static void streams_give_the_curand_answers(void **state)
{
    (void)state;
    static const rng_origin origins[] = {
        {1234, 0, 0},
        {0, 1, 0},
        {0x0123456789abcdef, 1000003, 6},
        {UINT64_MAX, UINT64_MAX, UINT64_MAX},
    };
    static const struct {
        rng_family family;
        uint32_t origin;
        uint32_t words[4];
    } answers[] = {
        {RNG_XORWOW, 0, {0x253d5e15, 0x6f558604, 0xdee6daf2, 0x7485b394}},
        {RNG_XORWOW, 1, {0xebc63fb7, 0x75da7152, 0x555de696, 0x5f5d7f6c}},
        {RNG_XORWOW, 2, {0xc3721aa2, 0x169302ab, 0x9b7dc862, 0xe6783980}},
        {RNG_XORWOW, 3, {0x124068cb, 0x5ada1a8c, 0x74f9b2a4, 0x0191f6da}},
        {RNG_PHILOX, 0, {0x2090b348, 0xda7cf0ab, 0x4401906f, 0xcbca470e}},
        {RNG_PHILOX, 1, {0x844515e1, 0xf08d6eaa, 0x0f19c053, 0x83f875f0}},
        {RNG_PHILOX, 2, {0x24bdc10f, 0x082e9245, 0x2e88f852, 0x02fd1eb1}},
        {RNG_PHILOX, 3, {0x411fcefd, 0xc6c2f643, 0x593202a0, 0x1edab3f5}},
        {RNG_MRG32K3A, 0, {0xc96891f0, 0x9650c684, 0x0cbc7881, 0x5fa111cd}},
        {RNG_MRG32K3A, 1, {0x14537e00, 0x7af787a0, 0xdbbb01bd, 0xb780e304}},
        {RNG_MRG32K3A, 2, {0xbeaf45b3, 0x6a80de7b, 0x601e65f8, 0x05eccb23}},
    };
    for (size_t i = 0; i < HX_COUNT(answers); i++) {
        const rng_engine engine = rng_engine_new(test_arena(), answers[i].family);
        rng_stream stream = rng_stream_open(&engine, origins[answers[i].origin]);
        for (size_t k = 0; k < 4; k++) {
            assert_int_equal(rng_stream_next(&stream), answers[i].words[k]);
        }
    }
}

static void assert_same_words(rng_stream a, rng_stream b)
{
    for (int k = 0; k < 9; k++) {
        assert_int_equal(rng_stream_next(&a), rng_stream_next(&b));
    }
}

static void skipping_ahead_equals_stepping(void **state)
{
    (void)state;
    for (rng_family family = RNG_XORWOW; family <= RNG_MRG32K3A; family++) {
        const rng_engine engine = rng_engine_new(test_arena(), family);
        for (uint64_t seed = 0; seed < 30; seed++) {
            rng_origin origin = {hx_random(seed, 0), hx_random(seed, 1) >> 14,
                                 hx_random(seed, 2) >> 1};
            rng_stream stepped = rng_stream_open(&engine, origin);
            for (uint32_t left = hx_random_below(seed, 3, 3000); left > 0; left--) {
                rng_stream_next(&stepped);
                origin.offset++;
            }
            assert_same_words(stepped, rng_stream_open(&engine, origin));
            rng_stream_next_subsequence(&engine, &stepped);
            origin.subsequence++;
            assert_same_words(stepped, rng_stream_open(&engine, origin));
        }
    }
}

static void the_battery_meets_the_words_at_the_ends(void **state)
{
    (void)state;
    uint32_t words[4];
    hk_philox_next4(&(hk_philox){.seed = RNG_SEED_OF_LEAST_WORD}, words);
    assert_int_equal(words[3], 0);
    hk_philox_next4(&(hk_philox){.seed = RNG_SEED_OF_GREATEST_WORD}, words);
    assert_int_equal(words[1], UINT32_MAX);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(philox_gives_the_random123_answers),
        cmocka_unit_test(streams_give_the_curand_answers),
        cmocka_unit_test(skipping_ahead_equals_stepping),
        cmocka_unit_test(the_battery_meets_the_words_at_the_ends),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
