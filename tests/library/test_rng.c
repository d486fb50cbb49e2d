// Random integers: the header of device functions on the host and in a caller's kernel, and the
// call.
#include "fixture.h"
#include "rng_answers.h"

#include <harness/rng.h>

#define COUNT 10007U

static void assert_answer(const answer *wanted, const uint32_t *draws)
{
    for (size_t k = 0; k < ANSWER_DRAWS; k++) {
        assert_int_equal(draws[k], (uint32_t)wanted->draws[k]);
    }
}

static void the_host_gives_the_known_answers(void **state)
{
    (void)state;
    for (const answer *each = answers; each < answers + HX_COUNT(answers); each++) {
        const uint32_t min = (uint32_t)each->bounds[0];
        const uint32_t max = (uint32_t)each->bounds[1];
        hk_random first = hk_random_open(each->origin[0], each->origin[1], each->origin[2]);
        hk_random second = first;
        uint32_t draws[ANSWER_DRAWS];
        for (size_t k = 0; k < ANSWER_DRAWS; k++) {
            draws[k] = hk_random_in(&first, hk_range_of(min, max));
            assert_int_equal(hk_random_between(&second, min, max), draws[k]);
        }
        assert_answer(each, draws);
    }
    for (size_t i = 0; i < HX_COUNT(uniform_answers); i++) {
        const answer *each = &uniform_answers[i];
        const hk_range range = hk_range_of((uint32_t)each->bounds[0], (uint32_t)each->bounds[1]);
        uint32_t draws[ANSWER_DRAWS];
        for (size_t k = 0; k < ANSWER_DRAWS; k++) {
            draws[k] = hk_uniform_at(each->origin[0], each->origin[1], each->origin[2] + k, range);
        }
        assert_answer(each, draws);
    }
}

static void a_callers_kernel_gives_the_known_answers(void **state)
{
    (void)state;
    const char *sources[] = {hk_header_text("harness/rng.h"),
                             "kernel void draw(global const ulong *answers, global uint *out) {\n"
                             "    global const ulong *own = answers + 11 * get_global_id(0);\n"
                             "    hk_random random = hk_random_open(own[0], own[1], own[2]);\n"
                             "    for (int k = 0; k < 6; k++) {\n"
                             "        out[6 * get_global_id(0) + k] = k % 2 ? "
                             "hk_random_between(&random, own[3], own[4])\n"
                             "            : hk_random_in(&random, hk_range_of(own[3], own[4]));\n"
                             "    }\n"
                             "}\n"};
    cl_program program = clCreateProgramWithSource(fixture_context(), 2, sources, NULL, NULL);
    assert_int_equal(clBuildProgram(program, 0, NULL, "-cl-std=CL1.2 -Werror", NULL, NULL),
                     CL_SUCCESS);
    cl_kernel kernel = clCreateKernel(program, "draw", NULL);
    const size_t count = HX_COUNT(answers);
    const size_t bytes = count * ANSWER_DRAWS * sizeof(uint32_t);
    const hk_memory given = fixture_array(answers, sizeof answers, 0);
    const hk_memory out = fixture_array(NULL, bytes, 0);
    clSetKernelArg(kernel, 0, sizeof(cl_mem), &given.base);
    clSetKernelArg(kernel, 1, sizeof(cl_mem), &out.base);
    assert_int_equal(
        clEnqueueNDRangeKernel(fixture_queue(), kernel, 1, NULL, &count, NULL, 0, NULL, NULL),
        CL_SUCCESS);
    const uint32_t *draws = fixture_read(out, bytes);
    for (size_t i = 0; i < count; i++) {
        assert_answer(&answers[i], draws + i * ANSWER_DRAWS);
    }
    clReleaseKernel(kernel);
    clReleaseProgram(program);
}

static void assert_call_gives(const hk_random_method method, const answer *wanted)
{
    const hk_memory out = fixture_array(NULL, ANSWER_DRAWS * sizeof(uint32_t), 0);
    assert_hk_ok(hk_random_integers(
        fixture_handle(), method,
        (hk_streams){wanted->origin[0], wanted->origin[1], wanted->origin[2], 0},
        (hk_bounds){.min = wanted->bounds[0], .max = wanted->bounds[1]}, ANSWER_DRAWS, out));
    assert_answer(wanted, fixture_read(out, ANSWER_DRAWS * sizeof(uint32_t)));
}

static void the_call_gives_the_known_answers(void **state)
{
    (void)state;
    for (size_t i = 0; i < HX_COUNT(answers); i++) {
        assert_call_gives(HK_RANDOM_REJECTION, &answers[i]);
    }
    for (size_t i = 0; i < HX_COUNT(uniform_answers); i++) {
        assert_call_gives(HK_RANDOM_AUTO, &uniform_answers[i]);
    }
}

typedef struct job {
    hk_streams streams;
    size_t drawing;        // streams, as the header says
    const uint32_t *pairs; // NULL for one range
    hk_bounds bounds;
    hk_memory out;
    hk_random_method method;
} job;

// Any pair is a range, so random ones are signed, unsigned, or neither.
static job new_job(const size_t streams, const size_t drawing, const bool differ,
                   const size_t offset)
{
    job made = {{11, UINT32_MAX - 5, 3, streams},
                drawing,
                NULL,
                {.min = -5, .max = INT32_MAX},
                fixture_array(NULL, COUNT * sizeof(uint32_t), offset),
                HK_RANDOM_REJECTION};
    if (differ) {
        uint32_t *pairs = hx_alloc(fixture_arena(), 2 * streams, sizeof *pairs);
        for (size_t i = 0; i < 2 * streams; i++) {
            pairs[i] = (uint32_t)hx_random(1, i);
        }
        made.pairs = pairs;
        made.bounds.each = fixture_array(pairs, 2 * streams * sizeof *pairs, offset);
    }
    return made;
}

static hk_status draw(hk_handle *handle, void *state)
{
    const job *self = state;
    clEnqueueFillBuffer(fixture_queue(), self->out.base, &(uint32_t){0}, sizeof(uint32_t),
                        self->out.offset, COUNT * sizeof(uint32_t), 0, NULL, NULL);
    return hk_random_integers(handle, self->method, self->streams, self->bounds, COUNT, self->out);
}

static void check(hk_handle *handle, void *state)
{
    (void)handle;
    const job *self = state;
    const uint32_t *out = fixture_read(self->out, COUNT * sizeof *out);
    const size_t streams = self->drawing;
    size_t seen = 0;
    for (size_t t = 0; t < streams; t++) {
        hk_random random =
            hk_random_open(self->streams.seed, self->streams.subsequence + t, self->streams.offset);
        const uint32_t min = self->pairs ? self->pairs[2 * t] : (uint32_t)self->bounds.min;
        const uint32_t max = self->pairs ? self->pairs[2 * t + 1] : (uint32_t)self->bounds.max;
        for (size_t k = 0; k * streams + t < COUNT; k++, seen++) {
            const size_t at = k / 4 < COUNT / (4 * streams) ? 4 * streams * (k / 4) + 4 * t + k % 4
                                                            : k * streams + t;
            const hk_streams first = self->streams;
            assert_int_equal(out[at], self->method == HK_RANDOM_AUTO
                                          ? hk_uniform_at(first.seed, first.subsequence + t,
                                                          first.offset + k, hk_range_of(min, max))
                                          : hk_random_between(&random, min, max));
        }
    }
    assert_int_equal(seen, COUNT);
}

static void the_draws_lie_where_the_header_says(void **state)
{
    (void)state;
    job jobs[] = {
        new_job(0, COUNT / 64 + 1, false, FIXTURE_ALIGNED),
        new_job(1, 1, false, FIXTURE_UNALIGNED),
        new_job(301, 301, true, FIXTURE_UNALIGNED),
        new_job(COUNT + 9, COUNT, true, FIXTURE_ALIGNED),
    };
    for (size_t i = 0; i < 2 * HX_COUNT(jobs); i++) {
        job *work = &jobs[i / 2];
        work->method = i % 2 ? HK_RANDOM_AUTO : HK_RANDOM_REJECTION;
        assert_hk_ok(draw(fixture_handle(), work));
        check(NULL, work);
    }
}

static hk_status draw_in(const hk_bounds bounds, const size_t streams, const size_t count)
{
    return hk_random_integers(fixture_handle(), HK_RANDOM_REJECTION, (hk_streams){.count = streams},
                              bounds, count, fixture_array(NULL, 64, 0));
}

static void empty_and_wrong_calls(void **state)
{
    (void)state;
    const hk_bounds die = {.min = 1, .max = 6};
    const hk_bounds one_pair = {.each = fixture_array(NULL, 8, 0)};
    const hk_memory none = {0};
    assert_hk_ok(
        hk_random_integers(fixture_handle(), HK_RANDOM_REJECTION, (hk_streams){0}, die, 0, none));
    assert_hk(
        hk_random_integers(fixture_handle(), HK_RANDOM_REJECTION, (hk_streams){0}, die, 1, none),
        HK_INVALID, "`integers` is NULL");
    assert_hk(
        hk_random_integers(fixture_handle(), HK_RANDOM_AUTO + 1, (hk_streams){0}, die, 0, none),
        HK_INVALID, "no hk_random_method");
    assert_hk(draw_in((hk_bounds){.min = 6, .max = 1}, 0, 1), HK_INVALID, "above the maximum");
    assert_hk(draw_in((hk_bounds){.min = -1, .max = 1LL << 31}, 0, 1), HK_INVALID, "int32");
    assert_hk(draw_in((hk_bounds){.max = 1LL << 32}, 0, 1), HK_INVALID, "int32");
    assert_hk(draw_in((hk_bounds){.min = INT32_MIN - 1LL}, 0, 1), HK_INVALID, "int32");
    assert_hk(draw_in(one_pair, 0, 1), HK_INVALID, "need a count");
    assert_hk(draw_in(one_pair, 16, 16), HK_INVALID, "`bounds.each` needs");
    assert_hk(draw_in(die, 0, 1000), HK_INVALID, "`integers` needs");
    assert_hk(draw_in(die, 0, (size_t)1 << 32), HK_UNSUPPORTED, "over the limit");
    assert_hk(draw_in(die, (size_t)1 << 31, 1), HK_UNSUPPORTED, "over the limit");
}

static void no_failed_allocation_leaks_or_lasts(void **state)
{
    (void)state;
    job work = new_job(301, 301, true, FIXTURE_UNALIGNED);
    fixture_fail_each_allocation(draw, check, &work);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_host_gives_the_known_answers),
        cmocka_unit_test(a_callers_kernel_gives_the_known_answers),
        cmocka_unit_test(the_call_gives_the_known_answers),
        cmocka_unit_test(the_draws_lie_where_the_header_says),
        cmocka_unit_test(empty_and_wrong_calls),
        cmocka_unit_test(no_failed_allocation_leaks_or_lasts),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
