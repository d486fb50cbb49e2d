// The shared scan and radix sort against plain host code.
#include "support.h"

#include <harness/primitives.h>

#include <stdlib.h>
#include <string.h>

#define LOAD_SORT "--load \"$(dirname \"$HARNESS\")/harness-sort.so\" sort --variant radix "

enum {
    SEED = 2015
};

// Around the tile sizes of CPU devices and of GPUs.
static const uint32_t counts[] = {0,    1,    2,    3,    31,   511,  512,   513,  1535,
                                  1536, 2047, 2048, 2049, 4864, 8192, 12288, 70001};

typedef struct item {
    uint64_t key;
    uint64_t rank; // the bits of the key that count
    uint32_t index;
} item;

typedef struct sort_test {
    size_t key_bytes;
    size_t value_bytes;
    bool never_waits;
    bool numbered;     // the job has no values
    uint64_t key_mask; // few bits give many equal keys
    const uint32_t *segment_starts;
    hx_sort_job job;
} sort_test;

static void check_scan(const hx_scan *scan, uint32_t count, bool in_place)
{
    const size_t bytes = ((size_t)count + 1) * sizeof(uint32_t);
    uint32_t *words = hx_alloc(test_arena(), 1, bytes);
    uint32_t *expected = hx_alloc(test_arena(), 1, bytes);
    for (uint32_t i = 0; i < count; i++) {
        words[i] = (uint32_t)hx_random(SEED, i);
        expected[i + 1] = expected[i] + words[i];
    }
    words[count] = HX_POISON;
    hx_buffer *from = hx_buffer_from(test_device(), words, bytes);
    hx_buffer *to = in_place ? from : hx_buffer_new(test_device(), bytes);
    hx_scan_run(scan, to, from, count);
    assert_memory_equal(hx_buffer_fetch(to), expected, bytes);
}

static void scan_sums_what_comes_before(void **state)
{
    (void)state;
    const hx_scan *scan = hx_scan_new(test_arena(), test_device());
    for (size_t i = 0; i < HX_COUNT(counts); i++) {
        check_scan(scan, counts[i], false);
        check_scan(scan, counts[i], true);
    }
    check_scan(scan, 3000001, true);
}

static int compare_items(const void *left, const void *right)
{
    const item *a = left;
    const item *b = right;
    if (a->rank != b->rank) {
        return a->rank < b->rank ? -1 : 1;
    }
    return a->index < b->index ? -1 : 1;
}

static uint64_t value_of(const sort_test *test, uint32_t index)
{
    return test->numbered ? index : hx_mix(index);
}

// The low bytes of each item's key or value, on a little-endian host.
static void *pack(const sort_test *test, const item *items, bool keys)
{
    const size_t bytes = keys ? test->key_bytes : test->value_bytes;
    char *packed = hx_alloc(test_arena(), test->job.count, sizeof(uint64_t));
    for (uint32_t i = 0; i < test->job.count; i++) {
        const uint64_t word = keys ? items[i].key : value_of(test, items[i].index);
        memcpy(packed + i * bytes, &word, bytes);
    }
    return packed;
}

static void assert_pairs(const sort_test *test, hx_pairs pairs, const item *items)
{
    const size_t count = test->job.count;
    if (count == 0) {
        return;
    }
    assert_memory_equal(hx_buffer_fetch(pairs.keys), pack(test, items, true),
                        count * test->key_bytes);
    if (pairs.values != NULL) {
        assert_memory_equal(hx_buffer_fetch(pairs.values), pack(test, items, false),
                            count * test->value_bytes);
    }
}

static void check_sort(sort_test test)
{
    hx_device *device = test_device();
    hx_sort_job *job = &test.job;
    item *items = hx_alloc(test_arena(), job->count, sizeof *items);
    for (uint32_t i = 0; i < job->count; i++) {
        const uint64_t key = i % 7 == 3 ? UINT64_MAX : hx_random(SEED, i) & test.key_mask;
        const uint64_t rank = job->bits == 0 ? 0 : key >> job->first_bit << (64 - job->bits);
        items[i] = (item){.key = key, .rank = rank, .index = i};
    }
    job->input.keys = hx_buffer_from(device, pack(&test, items, true), job->count * test.key_bytes);
    if (test.value_bytes > 0 && !test.numbered) {
        job->input.values =
            hx_buffer_from(device, pack(&test, items, false), job->count * test.value_bytes);
    }
    if (job->segments > 0) {
        job->segment_starts = hx_buffer_from(device, test.segment_starts,
                                             ((size_t)job->segments + 1) * sizeof(uint32_t));
    }

    hx_sort *sort = hx_sort_new(test_arena(), device, test.key_bytes, test.value_bytes);
    if (test.never_waits) {
        hx_sort_never_wait(sort);
    }
    const hx_pairs sorted = hx_sort_run(sort, job);
    if (job->keep_input) {
        assert_pairs(&test, job->input, items);
    }
    if (job->segments == 0) {
        qsort(items, job->count, sizeof *items, compare_items);
    }
    for (uint32_t i = 0; i < job->segments; i++) {
        const uint32_t start = test.segment_starts[i];
        qsort(items + start, test.segment_starts[i + 1] - start, sizeof *items, compare_items);
    }
    assert_int_equal(sorted.values != NULL, test.value_bytes > 0);
    assert_pairs(&test, sorted, items);
}

static void sort_is_stable_at_every_size(void **state)
{
    (void)state;
    for (size_t i = 0; i < HX_COUNT(counts); i++) {
        check_sort((sort_test){4, 4, .key_mask = i % 2 == 0 ? UINT64_MAX : 0x80010203,
                               .job = {.count = counts[i], .bits = 32}});
    }
}

static void sort_takes_every_width(void **state)
{
    (void)state;
    for (uint32_t key_bytes = 4; key_bytes <= 8; key_bytes += 4) {
        for (size_t value_bytes = 0; value_bytes <= 8; value_bytes += 4) {
            check_sort((sort_test){key_bytes, value_bytes, .key_mask = UINT64_MAX,
                                   .job = {.count = 9001, .bits = 8 * key_bytes}});
        }
    }
}

static void sort_compares_only_the_given_bits(void **state)
{
    (void)state;
    for (uint32_t bits = 0; bits <= 32; bits++) {
        const hx_sort_job job = {
            .count = 8000 + bits,
            .first_bit = hx_random_below(SEED, bits, 33 - bits),
            .bits = bits,
            .keep_input = bits % 2 == 0,
        };
        check_sort(
            (sort_test){4, 4, .numbered = bits % 3 == 0, .key_mask = UINT64_MAX, .job = job});
    }
    check_sort((sort_test){8, 8, .key_mask = UINT64_MAX,
                           .job = {.count = 5000, .first_bit = 27, .bits = 37}});
}

static void sort_keeps_segments_apart(void **state)
{
    (void)state;
    static const uint32_t starts[] = {0, 0, 1, 2048, 4096, 4096, 4100, 23000, 23001, 32216, 32216};
    const hx_sort_job job = {.count = 32216, .bits = 17, .segments = HX_COUNT(starts) - 1};
    check_sort((sort_test){4, 8, .key_mask = UINT64_MAX, .segment_starts = starts, .job = job});
    check_sort((sort_test){4, 8, .never_waits = true, .key_mask = UINT64_MAX,
                           .segment_starts = starts, .job = job});
}

static void run_job(void *job)
{
    hx_sort_run(hx_sort_new(test_arena(), test_device(), 4, 0), job);
}

static void make_odd_sort(void *unused)
{
    (void)unused;
    hx_sort_new(test_arena(), test_device(), 2, 0);
}

static void scan_without_room_for_the_total(void *buffer)
{
    hx_scan_run(hx_scan_new(test_arena(), test_device()), buffer, buffer, 4);
}

static void bad_requests_name_their_cause(void **state)
{
    (void)state;
    hx_buffer *four = hx_buffer_new(test_device(), 4 * sizeof(uint32_t));
    assert_contains(test_raised(run_job, &(hx_sort_job){.input.keys = four, .count = 5}),
                    "too small");
    assert_contains(test_raised(run_job, &(hx_sort_job){.first_bit = 30, .bits = 3}), "do not fit");
    assert_contains(test_raised(run_job, &(hx_sort_job){.count = HX_SORT_MAX_COUNT}), "fewer than");
    assert_contains(test_raised(make_odd_sort, NULL), "4 or 8 bytes");
    assert_contains(test_raised(scan_without_room_for_the_total, four), "too small");
}

static void the_compiler_is_asked_about_local_arrays(void **state)
{
    (void)state;
    assert_false(hx_device_compiles_local(test_device(), (size_t)1 << 63));
    assert_true(hx_device_compiles_local(test_device(), 1024));
}

static void benchmark_notices_an_unstable_sort(void **state)
{
    (void)state;
    const test_run run =
        test_mutated("backends/primitives/radix.cl", "peers & subgroup_lanes_before()",
                     "peers & ~subgroup_lanes_before() << 1", LOAD_SORT "--set n=32 --set bits=2");
    assert_status(&run, 1);
    assert_contains(test_read(hx_format(test_arena(), "%s/sort.csv", run.dir)), "out of place");
}

static void sort_has_no_race(void **state)
{
    (void)state;
    const test_run run = test_oclgrind(LOAD_SORT "--set n=2101 --set bits=9 --set value=u64");
    assert_status(&run, 0);
    assert_string_equal(run.err, "");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(benchmark_notices_an_unstable_sort),
        cmocka_unit_test(sort_has_no_race),
        cmocka_unit_test(scan_sums_what_comes_before),
        cmocka_unit_test(sort_is_stable_at_every_size),
        cmocka_unit_test(sort_takes_every_width),
        cmocka_unit_test(sort_compares_only_the_given_bits),
        cmocka_unit_test(sort_keeps_segments_apart),
        cmocka_unit_test(the_compiler_is_asked_about_local_arrays),
        cmocka_unit_test(bad_requests_name_their_cause),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
