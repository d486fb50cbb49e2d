// What every operation shares, shown on the scan: memory, queues, errors, threads and the cache.
#include "fixture.h"

#include <glob.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define COUNT 5003U

typedef struct scan {
    hk_memory from;
    hk_memory to;
} scan;

static uint32_t word_at(const size_t index)
{
    return (uint32_t)hx_random(1, index);
}

static scan new_scan(const size_t offset)
{
    uint32_t *words = hx_alloc(fixture_arena(), COUNT, sizeof *words);
    for (size_t i = 0; i < COUNT; i++) {
        words[i] = word_at(i);
    }
    return (scan){fixture_array(words, COUNT * sizeof *words, offset),
                  fixture_array(NULL, (COUNT + 1) * sizeof *words, offset)};
}

static hk_status run_scan(hk_handle *handle, void *state)
{
    const scan *job = state;
    return hk_scan(handle, job->from, COUNT, job->to);
}

// Then spoils the result, so that the next check needs a new one.
static void check_scan(hk_handle *handle, void *state)
{
    (void)handle;
    const scan *job = state;
    const uint32_t *sums = fixture_read(job->to, (COUNT + 1) * sizeof *sums);
    uint32_t sum = 0;
    for (size_t i = 0; i <= COUNT; i++) {
        assert_int_equal(sums[i], sum);
        sum += word_at(i);
    }
    clEnqueueWriteBuffer(fixture_queue(), job->to.base, CL_TRUE, job->to.offset, sizeof sum,
                         &(uint32_t){1}, 0, NULL, NULL);
}

static void scan_with(const hk_options *options)
{
    hk_handle *handle = NULL;
    scan job = new_scan(0);
    assert_hk_ok(hk_create_opencl(fixture_queue(), options, &handle));
    assert_hk_ok(run_scan(handle, &job));
    hk_destroy(handle);
    check_scan(NULL, &job);
}

static void arrays_start_at_any_element(void **state)
{
    (void)state;
    static const size_t offsets[] = {0, 4, FIXTURE_UNALIGNED, FIXTURE_ALIGNED};
    for (size_t i = 0; i < HX_COUNT(offsets); i++) {
        scan job = new_scan(offsets[i]);
        assert_hk_ok(run_scan(fixture_handle(), &job));
        check_scan(NULL, &job);
    }
}

static void a_part_of_a_sub_buffer_is_used_in_place(void **state)
{
    (void)state;
    scan job = new_scan(2 * (size_t)FIXTURE_ALIGNED);
    const cl_buffer_region region = {FIXTURE_ALIGNED,
                                     FIXTURE_ALIGNED + (COUNT + 1) * sizeof(uint32_t)};
    cl_mem part = clCreateSubBuffer(job.to.base, 0, CL_BUFFER_CREATE_TYPE_REGION, &region, NULL);
    assert_hk_ok(hk_trim(fixture_handle()));
    assert_hk_ok(hk_scan(fixture_handle(), job.from, COUNT, (hk_memory){part, FIXTURE_ALIGNED}));
    check_scan(NULL, &job);
    assert_true(hk_usage_of(fixture_handle()).pool_bytes < COUNT);
    clReleaseMemObject(part);
}

static void wrong_arguments_are_named_and_the_handle_works_on(void **state)
{
    (void)state;
    hk_handle *handle = fixture_handle();
    hk_handle *other = handle;
    scan job = new_scan(0);
    assert_hk(hk_scan(NULL, job.from, COUNT, job.to), HK_INVALID, "handle is NULL");
    assert_hk(hk_scan(handle, (hk_memory){0}, COUNT, job.to), HK_INVALID, "`from` is NULL");
    assert_hk(hk_scan(handle, job.from, 2 * (size_t)COUNT, job.to), HK_INVALID, "`to` needs 40028");
    assert_hk(hk_scan(handle, (hk_memory){job.from.base, SIZE_MAX - 3}, COUNT, job.to), HK_INVALID,
              "`from` needs");
    assert_hk(hk_scan(handle, job.from, SIZE_MAX, job.to), HK_UNSUPPORTED, "over the limit");
    assert_hk(hk_release(handle, job.to), HK_INVALID, "no result of this handle");
    assert_hk(hk_set_queue(handle, NULL), HK_INVALID, "no OpenCL command queue");
    assert_hk(hk_create_opencl(NULL, NULL, &other), HK_INVALID, "no OpenCL command queue");
    assert_null(other);
    assert_hk(hk_create_opencl(fixture_queue(), NULL, NULL), HK_INVALID, "no place");
    assert_hk_ok(run_scan(handle, &job));
    check_scan(NULL, &job);
}

static void a_missing_source_is_a_status(void **state)
{
    (void)state;
    hk_handle *handle = NULL;
    scan job = new_scan(0);
    const hk_options options = {.cache_folder = "", .kernel_folder = "/nowhere"};
    assert_hk_ok(hk_create_opencl(fixture_queue(), &options, &handle));
    assert_hk(run_scan(handle, &job), HK_FAILED, "prelude.cl is missing");
    hk_destroy(handle);
}

// The queue is held by an event that only this thread can set, so a call that waited would hang.
static void no_call_waits_for_the_queue(void **state)
{
    (void)state;
    scan job = new_scan(FIXTURE_UNALIGNED);
    const uint32_t zeros[2] = {0};
    const hk_memory keys = fixture_array(zeros, sizeof zeros, 0);
    const hk_memory sums = fixture_array(zeros, sizeof zeros, 0);
    cl_event gate = clCreateUserEvent(fixture_context(), NULL);
    clEnqueueBarrierWithWaitList(fixture_queue(), 1, &gate, NULL);
    alarm(600);
    hk_handle *handle = NULL;
    assert_hk_ok(hk_create_opencl(fixture_queue(), &(hk_options){.cache_folder = ""}, &handle));
    assert_hk_ok(run_scan(handle, &job));
    assert_hk_ok(hk_scatter_add(handle, HK_SCATTER_FASTEST,
                                &(hk_scatter){.type = HK_U32,
                                              .count = 2,
                                              .width = 1,
                                              .bins = 2,
                                              .keys = keys,
                                              .values = job.from,
                                              .sums = sums}));
    alarm(0);
    clSetUserEventStatus(gate, CL_COMPLETE);
    check_scan(NULL, &job);
    assert_int_equal(*(uint32_t *)fixture_read(sums, sizeof zeros), word_at(0) + word_at(1));
    clReleaseEvent(gate);
    hk_destroy(handle);
}

static void a_new_queue_follows_the_old_one_even_out_of_order(void **state)
{
    (void)state;
    cl_command_queue unordered = fixture_new_queue(CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE);
    scan job = new_scan(FIXTURE_UNALIGNED);
    assert_hk_ok(hk_set_queue(fixture_handle(), unordered));
    clReleaseCommandQueue(unordered);
    assert_hk_ok(run_scan(fixture_handle(), &job));
    assert_hk_ok(hk_set_queue(fixture_handle(), fixture_queue()));
    check_scan(NULL, &job);
}

static void the_pool_is_reused_and_trimmed(void **state)
{
    (void)state;
    hk_handle *handle = fixture_handle();
    scan job = new_scan(FIXTURE_UNALIGNED);
    assert_hk_ok(run_scan(handle, &job));
    const size_t held = hk_usage_of(handle).pool_bytes;
    assert_true(held >= 2 * sizeof(uint32_t[COUNT]));
    assert_hk_ok(run_scan(handle, &job));
    assert_int_equal(hk_usage_of(handle).pool_bytes, held);
    assert_hk_ok(hk_trim(handle));
    assert_int_equal(hk_usage_of(handle).pool_bytes, 0);
    check_scan(NULL, &job);
}

static void note_command(void *state, const char *kernel, void *event)
{
    assert_int_equal(clWaitForEvents(1, (const cl_event *)&event), CL_SUCCESS);
    *(const char **)state = kernel;
}

static void an_observer_gets_each_event(void **state)
{
    (void)state;
    const char *latest = NULL;
    scan job = new_scan(0);
    assert_hk_ok(hk_observe(fixture_handle(), &(hk_observer){(void *)&latest, NULL, note_command}));
    assert_hk_ok(run_scan(fixture_handle(), &job));
    assert_hk_ok(hk_observe(fixture_handle(), NULL));
    assert_string_equal(latest, "scan_spans");
    assert_true(hk_usage_of(fixture_handle()).pool_bytes > 0);
}

static void no_failed_allocation_leaks_or_lasts(void **state)
{
    (void)state;
    scan job = new_scan(FIXTURE_UNALIGNED);
    fixture_fail_each_allocation(run_scan, check_scan, &job);
}

static const char *new_folder(void)
{
    const char *parent = getenv("TMPDIR");
    const char *folder =
        mkdtemp(hx_format(fixture_arena(), "%s/cache-XXXXXX", parent ? parent : "/tmp"));
    assert_non_null(folder);
    return folder;
}

static const char *only_entry(const char *folder)
{
    glob_t found;
    assert_int_equal(glob(hx_format(fixture_arena(), "%s/*", folder), 0, NULL, &found), 0);
    assert_int_equal(found.gl_pathc, 1);
    const char *path = hx_format(fixture_arena(), "%s", found.gl_pathv[0]);
    globfree(&found);
    return path;
}

static void remove_cache(const char *folder)
{
    assert_int_equal(unlink(only_entry(folder)), 0);
    assert_int_equal(rmdir(folder), 0);
}

static unsigned compiles_with(const char *folder)
{
    const unsigned before = fixture_compiles();
    scan_with(&(hk_options){.cache_folder = folder});
    return fixture_compiles() - before;
}

static void flip_byte(const char *path, const long from_end)
{
    FILE *file = fopen(path, "r+e");
    assert_non_null(file);
    assert_int_equal(fseek(file, -from_end, SEEK_END), 0);
    const int byte = fgetc(file);
    assert_int_equal(fseek(file, -from_end, SEEK_END), 0);
    fputc(~byte, file);
    fclose(file);
}

static void the_cache_spares_the_compiler_unless_it_is_damaged_or_shared(void **state)
{
    (void)state;
    const char *parent = new_folder();
    const char *folder = hx_format(fixture_arena(), "%s/made", parent);
    assert_int_equal(compiles_with(folder), 1);
    assert_int_equal(compiles_with(folder), 0);
    const char *entry = only_entry(folder);
    struct stat facts;
    assert_int_equal(stat(folder, &facts), 0);
    assert_int_equal(facts.st_mode & 077, 0);
    assert_int_equal(stat(entry, &facts), 0);
    assert_int_equal(facts.st_mode & 077, 0);

    flip_byte(entry, 100);
    assert_int_equal(compiles_with(folder), 1);
    assert_int_equal(truncate(entry, facts.st_size - 1), 0);
    assert_int_equal(compiles_with(folder), 1);
    assert_int_equal(chmod(folder, 0500), 0);
    assert_int_equal(compiles_with(folder), 0);
    assert_int_equal(chmod(folder, 0777), 0);
    assert_int_equal(compiles_with(folder), 1);
    assert_int_equal(compiles_with(hx_format(fixture_arena(), "%s/under a file", entry)), 1);
    remove_cache(folder);
    assert_int_equal(rmdir(parent), 0);
}

static void the_cache_drops_what_was_used_least_and_nothing_foreign(void **state)
{
    (void)state;
    const char *folder = new_folder();
    const char *paths[] = {hx_format(fixture_arena(), "%s/0123456789abcdef.kernel", folder),
                           hx_format(fixture_arena(), "%s/notes", folder)};
    for (size_t i = 0; i < HX_COUNT(paths); i++) {
        FILE *file = fopen(paths[i], "we");
        assert_non_null(file);
        assert_int_equal(ftruncate(fileno(file), 256 << 20), 0);
        fclose(file);
    }
    assert_int_equal(compiles_with(folder), 1);
    assert_int_equal(unlink(paths[1]), 0);
    assert_string_not_equal(only_entry(folder), paths[0]);
    remove_cache(folder);
}

typedef struct worker {
    cl_command_queue queue;
    const char *folder;
    scan job;
    unsigned faults;
} worker;

// Its errors must not show in the other thread's message.
static void *work(void *argument)
{
    worker *self = argument;
    for (int life = 0; life < 3; life++) {
        hk_handle *handle = NULL;
        const hk_options options = {.cache_folder = self->folder};
        self->faults += hk_create_opencl(self->queue, &options, &handle) != HK_OK;
        for (int i = 0; i < 50; i++) {
            self->faults += hk_scan(handle, (hk_memory){0}, 1, self->job.to) != HK_INVALID;
            self->faults += run_scan(handle, &self->job) != HK_OK || hk_message()[0];
        }
        hk_destroy(handle);
    }
    clFinish(self->queue);
    return NULL;
}

static void two_threads_share_one_cache(void **state)
{
    (void)state;
    const char *folder = new_folder();
    worker workers[2];
    pthread_t threads[2];
    for (size_t i = 0; i < 2; i++) {
        workers[i] = (worker){fixture_new_queue(0), folder, new_scan(0), 0};
    }
    for (size_t i = 0; i < 2; i++) {
        assert_int_equal(pthread_create(&threads[i], NULL, work, &workers[i]), 0);
    }
    for (size_t i = 0; i < 2; i++) {
        pthread_join(threads[i], NULL);
        clReleaseCommandQueue(workers[i].queue);
    }
    for (size_t i = 0; i < 2; i++) {
        assert_int_equal(workers[i].faults, 0);
        check_scan(NULL, &workers[i].job);
    }
    remove_cache(folder);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(arrays_start_at_any_element),
        cmocka_unit_test(a_part_of_a_sub_buffer_is_used_in_place),
        cmocka_unit_test(wrong_arguments_are_named_and_the_handle_works_on),
        cmocka_unit_test(a_missing_source_is_a_status),
        cmocka_unit_test(no_call_waits_for_the_queue),
        cmocka_unit_test(a_new_queue_follows_the_old_one_even_out_of_order),
        cmocka_unit_test(the_pool_is_reused_and_trimmed),
        cmocka_unit_test(an_observer_gets_each_event),
        cmocka_unit_test(no_failed_allocation_leaks_or_lasts),
        cmocka_unit_test(the_cache_spares_the_compiler_unless_it_is_damaged_or_shared),
        cmocka_unit_test(the_cache_drops_what_was_used_least_and_nothing_foreign),
        cmocka_unit_test(two_threads_share_one_cache),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
