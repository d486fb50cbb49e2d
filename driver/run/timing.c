// Samples through Google Benchmark. docs/method.md gives the reasons for these numbers.
#include "timing.h"

#include "bench.h"
#include "core/error.h"
#include "driver/base/host.h"
#include "driver/base/quantile.h"

#include <math.h>

enum {
    PILOT_SAMPLES = 3
};
static const double noisy_spread = 0.1; // between the quartiles, over the median
static const double clock_slack = 1e-3; // seconds that waiting for a device may add

typedef struct sampler {
    const timing_rules *rules;
    const hx_work *work;
    size_t remaining; // runs in this round
    double seconds;   // of the latest run
    timing result;
    error caught;
} sampler;

void timing_begin_run(hx_device *device, const hx_work *work, const device_poison poison)
{
    if (device) {
        device_begin_run(device, poison);
    }
    if (work->reset) {
        work->reset(work->state);
    }
}

static void time_run(sampler *job)
{
    hx_device *device = job->rules->device;
    const bool device_clock = device && !job->work->host_clock;
    device_wait(device);
    const double start = host_seconds();
    if (device_clock) {
        device_timer_start(device);
        job->work->run(job->work->state);
        job->seconds = device_timer_stop(device);
    } else {
        job->work->run(job->work->state);
        device_wait(device);
    }
    const double wall = host_seconds() - start;
    job->seconds = device_clock ? job->seconds : wall;
    job->result.fastest_wall = fmin(job->result.fastest_wall, wall);
}

static void take_sample(void *argument)
{
    sampler *job = argument;
    hx_device *device = job->rules->device;
    const double start = host_seconds();
    timing_begin_run(device, job->work,
                     --job->remaining == 0 ? POISON_OUTPUTS_AND_SCRATCH : POISON_NOTHING);
    if (job->rules->cold && device) {
        device_flush_cache(device);
    } else if (job->rules->cold) {
        host_flush_cache();
    }
    time_run(job);
    job->result.fastest_lap = fmin(job->result.fastest_lap, host_seconds() - start);
}

// An error must not jump through Google Benchmark, so it waits until the round is over.
static double guarded_sample(void *argument)
{
    sampler *job = argument;
    if (job->caught.kind == ERROR_NONE) {
        error_catch(take_sample, job, &job->caught);
    }
    return job->seconds;
}

timing timing_round(const timing_rules *rules, const hx_work *work, const size_t count)
{
    sampler job = {rules, work, count,
                   .result = {.count = count, .fastest_wall = INFINITY, .fastest_lap = INFINITY}};
    const size_t reported = bench_repeat(guarded_sample, &job, count, job.result.seconds);
    if (job.caught.kind != ERROR_NONE) {
        error_raise(&job.caught);
    }
    if (reported != count || job.remaining != 0) {
        hx_fail("Google Benchmark reported %zu of %zu samples", reported, count);
    }
    // Asked once a round, since a call into the driver between samples would disturb short ones.
    job.result.throttled = rules->device && device_throttled(rules->device);
    return job.result;
}

// The pilot's samples stand only when the budget has no room for a longer round.
timing timing_collect(const timing_rules *rules, const hx_work *work)
{
    const timing pilot = timing_round(rules, work, PILOT_SAMPLES);
    const size_t count = (size_t)fmin(rules->budget / pilot.fastest_lap, MAX_SAMPLES);
    return count > PILOT_SAMPLES + 1 ? timing_round(rules, work, count) : pilot;
}

double timing_quantile(const timing *samples, const double fraction)
{
    timing sorted = *samples;
    sort_numbers(sorted.seconds, sorted.count);
    return quantile(sorted.seconds, sorted.count, fraction);
}

const char *timing_flags(hx_arena *arena, const timing *samples, const double launch_seconds)
{
    const double median = timing_quantile(samples, 0.5);
    const double fastest = timing_quantile(samples, 0);
    const double wall = samples->fastest_wall;
    strings flags = {0};
    if (timing_quantile(samples, 0.75) - timing_quantile(samples, 0.25) > noisy_spread * median) {
        strings_add(arena, &flags, "noisy");
    }
    if (samples->throttled) {
        strings_add(arena, &flags, "throttled");
    }
    if (median < 2 * launch_seconds) {
        strings_add(arena, &flags, "launch-floor");
    }
    if (wall > 2 * fastest + clock_slack || fastest > 2 * wall) {
        strings_add(arena, &flags, "clock-mismatch");
    }
    return strings_join(arena, &flags, " ");
}
