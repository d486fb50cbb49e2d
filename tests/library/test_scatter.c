// Scatter-add and the sort through the public header. The case's tests have the hard inputs.
#include "fixture.h"

#include <math.h>

#define COUNT 40009U
#define BINS 3001U

typedef struct items {
    hk_scatter_method method;
    hk_memory keys;
    hk_memory values;
    hk_memory sums;
} items;

static uint32_t key_at(const size_t index)
{
    return hx_random_below(1, index, BINS);
}

// Small integers, so that sums are exact in any order.
static float value_at(const size_t index)
{
    return (float)hx_random_below(2, index, 9) - 4;
}

static float *first_sums(void)
{
    float *sums = hx_alloc(fixture_arena(), BINS, sizeof *sums);
    for (size_t bin = 0; bin < BINS; bin++) {
        sums[bin] = (float)bin;
    }
    return sums;
}

static items new_items(const hk_scatter_method method, const size_t offset)
{
    uint32_t *keys = hx_alloc(fixture_arena(), COUNT, sizeof *keys);
    float *values = hx_alloc(fixture_arena(), COUNT, sizeof *values);
    for (size_t i = 0; i < COUNT; i++) {
        keys[i] = key_at(i);
        values[i] = value_at(i);
    }
    return (items){method, fixture_array(keys, COUNT * sizeof *keys, offset),
                   fixture_array(values, COUNT * sizeof *values, offset),
                   fixture_array(NULL, BINS * sizeof *values, offset)};
}

static hk_status add_scalars(hk_handle *handle, const hk_scatter_method method, const hk_type type,
                             const hk_memory keys, const hk_memory values, const size_t count,
                             const hk_memory sums, const size_t bins)
{
    return hk_scatter_add(
        handle, method, &(hk_scatter){type, count, 1, bins, keys, values, sums, .keys_64 = false});
}

static hk_status add(hk_handle *handle, void *state)
{
    static float start[BINS];
    for (size_t bin = 0; bin < BINS; bin++) {
        start[bin] = (float)bin;
    }
    const items *job = state;
    clEnqueueWriteBuffer(fixture_queue(), job->sums.base, CL_TRUE, job->sums.offset,
                         BINS * sizeof *start, start, 0, NULL, NULL);
    return add_scalars(handle, job->method, HK_F32, job->keys, job->values, COUNT, job->sums, BINS);
}

static void check(hk_handle *handle, void *state)
{
    (void)handle;
    const items *job = state;
    float *wanted = first_sums();
    for (size_t i = 0; i < COUNT; i++) {
        wanted[key_at(i)] += value_at(i);
    }
    assert_memory_equal(fixture_read(job->sums, BINS * sizeof *wanted), wanted,
                        BINS * sizeof *wanted);
}

static void every_method_adds_to_what_the_sums_hold(void **state)
{
    (void)state;
    for (hk_scatter_method method = HK_SCATTER_FASTEST; method <= HK_SCATTER_SORT; method++) {
        items job = new_items(method, method % 2 ? FIXTURE_UNALIGNED : FIXTURE_ALIGNED);
        assert_hk_ok(add(fixture_handle(), &job));
        check(NULL, &job);
    }
}

// The padding's rows are NaN, and the sums do not start as zeros.
static void wide_keys_and_padding_suit_scalars_and_rows(void **state)
{
    (void)state;
    enum {
        ITEMS = 1001,
        MOST_WIDTH = 12
    };
    static const hk_scatter_method methods[] = {HK_SCATTER_FASTEST, HK_SCATTER_REPRODUCIBLE,
                                                HK_SCATTER_SORT};
    for (size_t round = 0; round < 2 * HX_COUNT(methods); round++) {
        const size_t width = round % 2 ? MOST_WIDTH : 1;
        const size_t bins = BINS / MOST_WIDTH;
        static int64_t keys[ITEMS];
        static float values[ITEMS * MOST_WIDTH];
        float *wanted = first_sums();
        const hk_memory sums = fixture_array(wanted, BINS * sizeof *wanted, FIXTURE_UNALIGNED);
        for (size_t i = 0; i < ITEMS * width; i++) {
            const int64_t key = i / width % 5 == 0 ? -1 : (int64_t)(key_at(i / width) % bins);
            keys[i / width] = key;
            values[i] = key < 0 ? NAN : value_at(i);
            if (key >= 0) {
                wanted[(size_t)key * width + i % width] += values[i];
            }
        }
        const hk_scatter given = {HK_F32,
                                  ITEMS,
                                  width,
                                  bins,
                                  fixture_array(keys, sizeof keys, 0),
                                  fixture_array(values, sizeof values, 0),
                                  sums,
                                  .keys_64 = true};
        assert_hk_ok(hk_scatter_add(fixture_handle(), methods[round / 2], &given));
        assert_memory_equal(fixture_read(sums, BINS * sizeof *wanted), wanted,
                            BINS * sizeof *wanted);
    }
}

// The handle keeps plans, which must not carry one call's route into the next.
static void the_route_follows_each_call(void **state)
{
    (void)state;
    items job = new_items(HK_SCATTER_CACHED, 0);
    const char *route = NULL;
    assert_hk_ok(add(fixture_handle(), &job));
    assert_hk_ok(hk_scatter_route(fixture_handle(), &route));
    assert_string_equal(route, "cached");
    const uint32_t zeros[2] = {0};
    const hk_memory sum = fixture_array(zeros, sizeof(float), 0);
    assert_hk_ok(add_scalars(fixture_handle(), HK_SCATTER_FASTEST, HK_F32,
                             fixture_array(zeros, sizeof zeros, 0),
                             fixture_array((const float[]){1, 2}, sizeof zeros, 0), 2, sum, 1));
    assert_hk_ok(hk_scatter_route(fixture_handle(), &route));
    assert_string_equal(route, "reduced");
    assert_true(*(const float *)fixture_read(sum, sizeof(float)) == 3);
}

static void empty_and_wrong_calls(void **state)
{
    (void)state;
    hk_handle *handle = fixture_handle();
    const hk_memory none = {0};
    const items job = new_items(HK_SCATTER_FASTEST, 0);
    assert_hk_ok(add_scalars(handle, HK_SCATTER_FASTEST, HK_F32, none, none, 0, none, 0));
    assert_hk(add_scalars(handle, HK_SCATTER_FASTEST, HK_F32, job.keys, job.values, 1, none, 0),
              HK_INVALID, "no bins");
    assert_hk(add_scalars(handle, HK_SCATTER_SORT + 1, HK_F32, none, none, 0, none, 0), HK_INVALID,
              "no hk_scatter_method");
    assert_hk(
        add_scalars(handle, HK_SCATTER_SORT, HK_F64, job.keys, job.values, COUNT, job.sums, 1),
        HK_INVALID, "`values` needs");
    hk_scatter rows = {
        .count = 1, .bins = 1, .keys = job.keys, .values = job.values, .sums = job.sums};
    assert_hk(hk_scatter_add(handle, HK_SCATTER_FASTEST, NULL), HK_INVALID, "`items` is NULL");
    assert_hk(hk_scatter_add(handle, HK_SCATTER_FASTEST, &rows), HK_INVALID, "the width is 0");
    rows.width = 4097;
    assert_hk(hk_scatter_add(handle, HK_SCATTER_FASTEST, &rows), HK_UNSUPPORTED, "limit of 4096");
    rows.width = 2;
    assert_hk(hk_scatter_add(handle, HK_SCATTER_CACHED, &rows), HK_UNSUPPORTED, "only scalars");
    rows.keys_alone = true;
    assert_hk(hk_scatter_add(handle, HK_SCATTER_FASTEST, &rows), HK_INVALID, "keys alone");
}

static void validation_names_the_first_bad_key(void **state)
{
    (void)state;
    const uint32_t keys[] = {4, 0, 5, UINT32_MAX, 5};
    const hk_memory array = fixture_array(keys, sizeof keys, 4);
    assert_hk_ok(hk_validate_keys(fixture_handle(), array, 2, 5));
    assert_hk_ok(hk_validate_keys(fixture_handle(), array, 5, (size_t)1 << 32));
    assert_hk(hk_validate_keys(fixture_handle(), array, 5, 5), HK_INVALID, "item 2 has the key 5");

    hk_scatter padded = {.count = 5, .bins = 6, .keys = array};
    assert_hk_ok(hk_validate_scatter(fixture_handle(), &padded));
    padded.unpadded = true;
    assert_hk(hk_validate_scatter(fixture_handle(), &padded), HK_INVALID,
              "item 3 has the key -1, which is not one of 6 bins");
    const int64_t wide[][3] = {
        {-1, 5, 6}, {0, -1, -2}, {0, -1, UINT32_MAX}, {0, 1, INT64_C(1) << 32}};
    for (size_t i = 0; i < HX_COUNT(wide); i++) {
        padded = (hk_scatter){.count = 3,
                              .bins = 6,
                              .keys = fixture_array(wide[i], sizeof wide[i], 0),
                              .keys_64 = true};
        assert_hk(hk_validate_scatter(fixture_handle(), &padded), HK_INVALID,
                  hx_format(fixture_arena(), "item 2 has the key %lld,", (long long)wide[i][2]));
    }
}

static void no_failed_allocation_leaks_or_lasts(void **state)
{
    (void)state;
    items job = new_items(HK_SCATTER_SORT, FIXTURE_UNALIGNED);
    fixture_fail_each_allocation(add, check, &job);
}

// An odd and an even number of passes, in place and not.
static void the_sort_is_stable_and_leaves_its_input(void **state)
{
    (void)state;
    for (uint32_t kind = 0; kind < 6; kind++) {
        const hk_sort_format format = {4, 4, .bits = (const uint32_t[]){5, 12, 24}[kind / 2]};
        const uint32_t mask = (1U << format.bits) - 1;
        const hk_memory keys = new_items(HK_SCATTER_SORT, 0).keys;
        const size_t bytes = COUNT * sizeof mask;
        const hk_memory sorted = kind % 2 ? keys : fixture_array(NULL, bytes, FIXTURE_UNALIGNED);
        const hk_memory order = fixture_array(NULL, bytes, 0);
        assert_hk_ok(hk_sort(fixture_handle(), format, keys, (hk_memory){0}, COUNT, sorted, order));
        const uint32_t *before = fixture_read(keys, bytes);
        const uint32_t *key = fixture_read(sorted, bytes);
        const uint32_t *index = fixture_read(order, bytes);
        for (size_t i = 0; i < COUNT; i++) {
            assert_true(index[i] < COUNT && key[i] == key_at(index[i]));
            assert_true(kind % 2 || before[i] == key_at(i));
            assert_true(i == 0 || ((uint64_t)(key[i - 1] & mask) << 32 | index[i - 1]) <
                                      ((uint64_t)(key[i] & mask) << 32 | index[i]));
        }
    }
    const hk_memory none = {0};
    assert_hk_ok(
        hk_sort(fixture_handle(), (hk_sort_format){.key_bytes = 8}, none, none, 0, none, none));
    assert_hk(hk_sort(fixture_handle(), (hk_sort_format){4, 0, 32, 0}, none, none, 0, none, none),
              HK_INVALID, "do not fit");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_method_adds_to_what_the_sums_hold),
        cmocka_unit_test(wide_keys_and_padding_suit_scalars_and_rows),
        cmocka_unit_test(the_route_follows_each_call),
        cmocka_unit_test(empty_and_wrong_calls),
        cmocka_unit_test(validation_names_the_first_bad_key),
        cmocka_unit_test(no_failed_allocation_leaks_or_lasts),
        cmocka_unit_test(the_sort_is_stable_and_leaves_its_input),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
