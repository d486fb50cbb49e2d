// Samples through Google Benchmark. docs/method.md gives the reasons for these numbers.
#include "timing.h"

#include "bench.h"
#include "core/error.h"
#include "driver/base/host.h"
#include "driver/base/quantile.h"

#include <math.h>
#include <string.h>

enum {
    PILOT_SAMPLES = 3,
    LARGEST_BATCH = 256,
};
static const double noisy_spread = 0.1;   // between the quartiles, over the median
static const double clock_slack = 1e-3;   // seconds that waiting for a device may add
static const double starving_share = 0.8; // of a sample, spent on giving its commands
// Below these, the delay of a launch shows beside the drift that a device has anyway.
static const double short_on_gpu = 250e-6;
static const double short_on_cpu = 50e-6;

typedef struct sampler {
    const timing_rules *rules;
    const hx_work *work;
    size_t remaining; // samples in this round
    double seconds;   // of the latest sample
    size_t starved;   // samples in which the host barely kept ahead of the device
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

static void run_batch(const sampler *job)
{
    job->work->run(job->work->state);
    for (size_t i = 1; i < job->result.batch; i++) {
        device_begin_run(job->rules->device, POISON_NOTHING);
        job->work->run(job->work->state);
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
        const double timed_from = host_seconds();
        run_batch(job);
        const double giving = host_seconds() - timed_from;
        job->seconds = device_timer_stop(device);
        job->starved += giving > starving_share * job->seconds;
    } else {
        run_batch(job);
        device_wait(device);
    }
    const double runs = (double)job->result.batch;
    const double wall = (host_seconds() - start) / runs;
    job->seconds = device_clock ? job->seconds / runs : wall;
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

timing timing_round(const timing_rules *rules, const hx_work *work, const size_t count,
                    const size_t batch)
{
    double *seconds = hx_alloc(rules->arena, 2 * count, sizeof *seconds);
    double *sorted = seconds + count;
    sampler job = {rules, work, count,
                   .result = {count, seconds, sorted, .batch = batch, .fastest_wall = INFINITY,
                              .fastest_lap = INFINITY}};
    const size_t reported = bench_repeat(guarded_sample, &job, count, seconds);
    if (job.caught.kind != ERROR_NONE) {
        error_raise(&job.caught);
    }
    if (reported != count || job.remaining != 0) {
        hx_fail("Google Benchmark reported %zu of %zu samples", reported, count);
    }
    // Asked once a round, since a call into the driver between samples would disturb short ones.
    job.result.throttled = rules->device && device_throttled(rules->device);
    sort_numbers(memcpy(sorted, seconds, count * sizeof *sorted), count);
    job.result.single_seconds = timing_quantile(&job.result, 0.5);
    job.result.host_bound = batch > 1 && 2 * job.starved > count;
    return job.result;
}

static bool on_gpu(const timing_rules *rules)
{
    return rules->device && hx_device_describe(rules->device)->gpu;
}

static double short_seconds(const timing_rules *rules)
{
    return on_gpu(rules) ? short_on_gpu : short_on_cpu;
}

static bool is_short(const timing_rules *rules, const timing *singles)
{
    return singles->single_seconds > 0 && singles->single_seconds < short_seconds(rules);
}

// The pilot's samples stand only when the budget has no room for a longer round. Before a given
// count it only raises a GPU's clocks.
static timing after_pilot(const timing_rules *rules, const hx_work *work,
                          const size_t most_if_short)
{
    if (rules->samples) {
        if (on_gpu(rules)) {
            timing_round(rules, work, PILOT_SAMPLES, 1);
        }
        return timing_round(rules, work, rules->samples, 1);
    }
    const timing pilot = timing_round(rules, work, PILOT_SAMPLES, 1);
    const size_t most = is_short(rules, &pilot) ? most_if_short : USUAL_SAMPLES;
    const size_t count = (size_t)fmin(rules->budget / pilot.fastest_lap, (double)most);
    return count > PILOT_SAMPLES + 1 ? timing_round(rules, work, count, 1) : pilot;
}

timing timing_collect(const timing_rules *rules, const hx_work *work)
{
    return after_pilot(rules, work, USUAL_SAMPLES);
}

// A batch lasts twice the longest short run, so that it has two runs at least.
static timing in_batches(const timing_rules *rules, const hx_work *work, const timing *singles)
{
    const double runs =
        fmin(floor(2 * short_seconds(rules) / singles->single_seconds), LARGEST_BATCH);
    timing batches = timing_round(rules, work, singles->count, (size_t)runs);
    batches.method = TIMING_BATCH;
    batches.single_seconds = singles->single_seconds;
    return batches;
}

timing timing_collect_row(const timing_rules *rules, const hx_work *work)
{
    if (!rules->device) {
        return timing_collect(rules, work);
    }
    if (!work->reset && !work->host_clock && !rules->cold) {
        const timing singles = timing_collect(rules, work);
        if (!is_short(rules, &singles)) {
            return singles;
        }
        // Both are upper bounds: a driver may take longer to queue a short kernel than to run it.
        const timing batches = in_batches(rules, work, &singles);
        if (!batches.host_bound || timing_quantile(&batches, 0.5) < singles.single_seconds) {
            return batches;
        }
    }
    timing samples = after_pilot(rules, work, on_gpu(rules) ? MANY_SAMPLES : 2 * USUAL_SAMPLES);
    const bool many =
        samples.count > USUAL_SAMPLES && (!rules->samples || is_short(rules, &samples));
    samples.method = many ? TIMING_MANY : TIMING_SINGLE;
    return samples;
}

double timing_quantile(const timing *samples, const double fraction)
{
    return quantile(samples->sorted, samples->count, fraction);
}

const char *timing_method_name(const timing *samples)
{
    static const char *const names[] = {
        [TIMING_SINGLE] = "single", [TIMING_MANY] = "many", [TIMING_BATCH] = "batch"};
    return names[samples->method];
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
    if (samples->single_seconds < 2 * launch_seconds || samples->host_bound) {
        strings_add(arena, &flags, "launch-floor");
    }
    if (wall > 2 * fastest + clock_slack || fastest > 2 * wall) {
        strings_add(arena, &flags, "clock-mismatch");
    }
    return strings_join(arena, &flags, " ");
}
