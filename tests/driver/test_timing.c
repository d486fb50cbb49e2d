// Timing against a mock device, whose clock says what the test tells it to.
#include "support.h"

#include "driver/checked/device.h"
#include "driver/run/timing.h"

#include <math.h>
#include <string.h>
#include <unistd.h>

static struct mock {
    double first_seconds; // what the clock says of the first run
    double seconds;       // and of the later ones
    double jitter;        // added to every other run
    useconds_t sleep;     // that a run really takes
    bool throttled;
    bool timing;
    double delay; // that the clock adds once, however many runs it times
    double gap;   // that it adds between two runs
    unsigned runs_at_start;
    unsigned runs;
    unsigned untimed_fills;
    unsigned timed_fills;
} mock;

static backend_context *open_mock(const size_t index)
{
    (void)index;
    return NULL;
}

static void do_nothing(backend_context *context)
{
    (void)context;
}

static void timer_start(backend_context *context)
{
    (void)context;
    mock.timing = true;
    mock.runs_at_start = mock.runs;
}

static double timer_stop(backend_context *context)
{
    (void)context;
    mock.timing = false;
    return (mock.runs == 1 && mock.first_seconds > 0 ? mock.first_seconds : mock.seconds) *
               (mock.runs - mock.runs_at_start) +
           mock.delay + mock.gap * (mock.runs - mock.runs_at_start - 1) +
           mock.jitter * (mock.runs % 2);
}

static bool throttled(backend_context *context)
{
    (void)context;
    return mock.throttled;
}

static void *memory_create(backend_context *context, const size_t bytes, const void *contents)
{
    (void)context, (void)bytes, (void)contents;
    return &mock;
}

static void fill(backend_context *context, void *memory, const size_t offset, const uint32_t word,
                 const size_t bytes)
{
    (void)context, (void)memory, (void)offset, (void)word;
    assert_true(bytes >= 2 << 20);
    *(mock.timing ? &mock.timed_fills : &mock.untimed_fills) += 1;
}

static void run(void *unused)
{
    (void)unused;
    mock.runs++;
    if (mock.sleep) {
        usleep(mock.sleep);
    }
}

static hx_device *mock_gpu(const struct mock behaviour)
{
    static const backend_table table = {
        .open = open_mock,
        .activate = do_nothing,
        .finish = do_nothing,
        .timer_start = timer_start,
        .timer_stop = timer_stop,
        .throttled = throttled,
        .memory_create = memory_create,
        .fill = fill,
    };
    mock = behaviour;
    const device_entry entry = {
        .info = {.gpu = true, .cache_bytes = 1 << 20, .max_buffer_bytes = 1 << 30}};
    hx_device *device = device_open_table(&table, &entry);
    device_begin_trial(device);
    return device;
}

static timing measure(const struct mock behaviour, const double budget, const bool cold)
{
    const timing_rules rules = {test_arena(), mock_gpu(behaviour), budget, .cold = cold};
    return timing_collect(&rules, &(hx_work){.run = run});
}

static bool flagged(const timing *samples, const double launch_seconds, const char *flag)
{
    return strstr(timing_flags(test_arena(), samples, launch_seconds), flag) != NULL;
}

static void a_slow_first_call_does_not_count(void **state)
{
    (void)state;
    const struct mock behaviour = {.first_seconds = 0.1, .seconds = 0.001, .sleep = 1000};
    const timing ample = measure(behaviour, 1000, false);
    assert_int_equal(ample.count, USUAL_SAMPLES);
    assert_true(timing_quantile(&ample, 1) == 0.001);
    assert_false(flagged(&ample, 1e-5, "noisy") || flagged(&ample, 1e-5, "launch-floor") ||
                 flagged(&ample, 1e-5, "throttled"));
    const timing scarce = measure(behaviour, 0, false);
    assert_true(timing_quantile(&scarce, 0.5) == 0.001);
}

static void a_clock_that_disagrees_is_flagged(void **state)
{
    (void)state;
    timing samples = measure((struct mock){.seconds = 0.001, .sleep = 100000}, 0.15, false);
    assert_true(flagged(&samples, 0, "clock-mismatch"));
    samples.fastest_wall = 0.0012;
    assert_false(flagged(&samples, 0, "clock-mismatch"));
    samples.fastest_wall = 0.0001;
    assert_true(flagged(&samples, 0, "clock-mismatch"));
}

// Each run takes at least 10 ms, so a budget of 100 ms holds at most ten after the pilot's three.
static void constant_throttling_ends_within_the_budget(void **state)
{
    (void)state;
    const timing samples =
        measure((struct mock){.seconds = 0.01, .sleep = 10000, .throttled = true}, 0.1, false);
    assert_true(flagged(&samples, 0, "throttled"));
    assert_in_range(mock.runs, 3, 13);
}

static void noise_and_the_launch_floor_are_flagged(void **state)
{
    (void)state;
    const timing samples = measure((struct mock){.seconds = 4e-6, .jitter = 1e-6}, 1000, false);
    assert_true(flagged(&samples, 3e-6, "noisy launch-floor"));
}

static void a_cold_cache_is_flushed_outside_the_timer(void **state)
{
    (void)state;
    measure((struct mock){.seconds = 1e-6}, 1000, true);
    assert_int_equal(mock.untimed_fills, mock.runs);
    assert_int_equal(mock.timed_fills, 0);
    measure((struct mock){.seconds = 1e-6}, 1000, false);
    assert_int_equal(mock.untimed_fills, 0);
}

static void reset(void *unused)
{
    (void)unused;
    assert_false(mock.timing);
}

static void short_work_goes_in_batches_or_gets_more_samples(void **state)
{
    (void)state;
    static const struct {
        double seconds;
        size_t asked;
        const char *method;
        size_t count;
        size_t batch;
        bool resets;
        bool cold;
    } rows[] = {
        {8e-6, 0, "batch", USUAL_SAMPLES, 45, false, false},
        {8e-6, 7, "batch", 7, 45, false, false},
        {8e-6, 0, "many", MANY_SAMPLES, 1, true, false},
        {8e-6, 0, "many", MANY_SAMPLES, 1, false, true},
        {8e-6, 1, "single", 1, 1, true, false},
        {1e-3, 0, "single", USUAL_SAMPLES, 1, false, false},
        {1e-3, 0, "single", USUAL_SAMPLES, 1, true, false},
        {1e-3, 300, "single", 300, 1, false, false},
    };
    const double delay = 3e-6;
    for (size_t i = 0; i < HX_COUNT(rows); i++) {
        hx_device *device = mock_gpu((struct mock){.seconds = rows[i].seconds, .delay = delay});
        const timing samples =
            timing_collect_row(&(timing_rules){test_arena(), device, rows[i].asked ? 0 : 1000,
                                               rows[i].cold, rows[i].asked},
                               &(hx_work){.reset = rows[i].resets ? reset : NULL, .run = run});
        assert_string_equal(timing_method_name(&samples), rows[i].method);
        assert_int_equal(samples.count, rows[i].count);
        assert_int_equal(samples.batch, rows[i].batch);
        const double shared = rows[i].seconds + delay / (double)rows[i].batch;
        assert_true(fabs(timing_quantile(&samples, 0.5) - shared) < 1e-12);
        assert_true(fabs(samples.single_seconds - rows[i].seconds - delay) < 1e-12);
    }
}

static void a_batch_that_waits_for_the_host_is_flagged_or_dropped(void **state)
{
    (void)state;
    const hx_work work = {.run = run};
    timing_rules rules = {test_arena(), mock_gpu((struct mock){.seconds = 1e-4, .delay = 3e-6}),
                          .budget = 1000};
    timing samples = timing_collect_row(&rules, &work);
    assert_false(flagged(&samples, 0, "launch-floor"));
    rules.device = mock_gpu((struct mock){.seconds = 1e-4, .delay = 3e-6, .sleep = 200});
    samples = timing_collect_row(&rules, &work);
    assert_true(samples.method == TIMING_BATCH && flagged(&samples, 0, "launch-floor"));
    rules.device = mock_gpu((struct mock){.seconds = 1e-4, .gap = 1e-4, .sleep = 200});
    samples = timing_collect_row(&rules, &work);
    assert_true(samples.method == TIMING_MANY && timing_quantile(&samples, 0.5) == 1e-4);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_slow_first_call_does_not_count),
        cmocka_unit_test(a_clock_that_disagrees_is_flagged),
        cmocka_unit_test(constant_throttling_ends_within_the_budget),
        cmocka_unit_test(noise_and_the_launch_floor_are_flagged),
        cmocka_unit_test(short_work_goes_in_batches_or_gets_more_samples),
        cmocka_unit_test(a_batch_that_waits_for_the_host_is_flagged_or_dropped),
        cmocka_unit_test(a_cold_cache_is_flushed_outside_the_timer),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
