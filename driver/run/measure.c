// Check, then time, then check again; and the other runs that a variant can ask for.
#include "trial.h"

#include "core/arena.h"
#include "core/error.h"
#include "driver/base/host.h"
#include "driver/checked/device.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

enum {
    FIRST_AFFORDED_ITEMS = 1024,
    AFFORDED_GROWTH = 4
};
static const double slowest_full_run = 1.0;  // seconds, above which a variant may do fewer items
static const double trustworthy_run = 0.025; // seconds, from which a pilot may be extrapolated

static void run_untimed(const hx_trial *trial, const hx_work *work, const device_poison poison)
{
    timing_begin_run(trial->rules.device, work, poison);
    work->run(work->state);
    device_wait(trial->rules.device);
}

void hx_trial_repeat(hx_trial *trial, const hx_work *work)
{
    run_untimed(trial, work, POISON_OUTPUTS_AND_SCRATCH);
}

static void check_latest_run(const hx_trial *trial, const hx_work *work)
{
    if (trial->rules.device) {
        device_check_guards(trial->rules.device);
        device_check_inputs(trial->rules.device);
    }
    work->check(work->state);
}

typedef struct further_run {
    hx_trial *trial;
    const hx_work *work;
} further_run;

static void run_and_check(void *argument)
{
    const further_run *self = argument;
    run_untimed(self->trial, self->work, POISON_OUTPUTS);
    check_latest_run(self->trial, self->work);
}

void hx_trial_check(hx_trial *trial, const hx_work *work, const char *occasion_format, ...)
{
    va_list arguments;
    va_start(arguments, occasion_format);
    const char *occasion = arena_vformat(trial->arena, occasion_format, arguments);
    va_end(arguments);
    error caught;
    if (error_catch(run_and_check, &(further_run){trial, work}, &caught)) {
        const char *message = hx_format(trial->arena, "%s: %s", occasion, caught.message);
        snprintf(caught.message, sizeof caught.message, "%s", message);
        error_raise(&caught);
    }
}

const hx_kernel_time *hx_trial_profile(hx_trial *trial, const hx_work *work)
{
    static const hx_kernel_time none = {0};
    if (!trial->rules.device) {
        return &none;
    }
    timing_begin_run(trial->rules.device, work, POISON_NOTHING);
    device_wait(trial->rules.device);
    device_begin_profile(trial->rules.device);
    work->run(work->state);
    device_wait(trial->rules.device);
    return device_end_profile(trial->rules.device);
}

static void print_profile(hx_trial *trial, const hx_work *work)
{
    for (const hx_kernel_time *each = hx_trial_profile(trial, work); each->kernel; each++) {
        fprintf(stderr, "    %10.1f us  %4u x  %s\n", each->seconds * 1e6, each->launches,
                each->kernel);
    }
}

static timing check_and_time(hx_trial *trial, const hx_work *work,
                             timing (*collect)(const timing_rules *, const hx_work *))
{
    if (!work->run || !work->check) {
        hx_fail("timed work needs both `run` and `check`");
    }
    hx_trial_repeat(trial, work);
    check_latest_run(trial, work);
    if (hx_point_hard(trial->point)) {
        static const double no_time = (double)NAN;
        return (timing){1, &no_time, &no_time, .batch = 1};
    }
    const timing samples = collect(&trial->rules, work);
    check_latest_run(trial, work);
    if (timing_quantile(&samples, 0.5) <= 0) {
        hx_fail("the timer saw no work in the timed region");
    }
    if (getenv("HARNESS_PROFILE")) {
        print_profile(trial, work);
    }
    return samples;
}

hx_quartiles hx_trial_time_quartiles(hx_trial *trial, const hx_work *work)
{
    const timing samples = check_and_time(trial, work, timing_collect);
    return (hx_quartiles){timing_quantile(&samples, 0.25), timing_quantile(&samples, 0.5),
                          timing_quantile(&samples, 0.75)};
}

double hx_trial_time(hx_trial *trial, const hx_work *work)
{
    return hx_trial_time_quartiles(trial, work).median;
}

void hx_trial_begin_setup(hx_trial *trial)
{
    trial->started = host_seconds();
}

double hx_trial_measure(hx_trial *trial, const hx_work *work)
{
    if (trial->samples.count) {
        hx_fail("the variant called hx_trial_measure twice");
    }
    device_wait(trial->rules.device);
    trial->setup_seconds =
        host_seconds() - trial->started +
        (trial->rules.device ? device_reused_compile_seconds(trial->rules.device) : 0);
    trial->items = work->items;
    trial->host_clock = work->host_clock;
    trial->samples = check_and_time(trial, work, timing_collect_row);
    if (trial->rules.device) { // the library sets itself up in its first run
        trial->setup_seconds += device_library_setup_seconds(trial->rules.device);
    }
    return timing_quantile(&trial->samples, 0.5);
}

typedef struct trial_size {
    void (*pilot)(void *state, uint64_t items);
    void *state;
    uint64_t items;
} trial_size;

static void run_pilot(void *argument)
{
    const trial_size *size = argument;
    size->pilot(size->state, size->items);
}

// The faster of two runs, since the first at a size may pay for compiling or allocating.
static double time_pilot(const hx_trial *trial, trial_size *size)
{
    const hx_work work = {.state = size, .run = run_pilot, .host_clock = true};
    const timing samples = timing_round(&trial->rules, &work, 2, 1);
    return timing_quantile(&samples, 0);
}

// Grows in steps instead of predicting from the first, because contention makes time superlinear.
uint64_t hx_trial_afford(hx_trial *trial, const uint64_t items,
                         void (*pilot)(void *state, uint64_t items), void *state)
{
    if (hx_point_hard(trial->point)) {
        return items;
    }
    const double start = host_seconds();
    trial_size size = {pilot, state, FIRST_AFFORDED_ITEMS};
    for (; size.items < items; size.items *= AFFORDED_GROWTH) {
        const double seconds = time_pilot(trial, &size);
        const double predicted = seconds * (double)items / (double)size.items;
        if (seconds >= trustworthy_run && predicted > slowest_full_run) {
            hx_trial_note(trial,
                          "ran on %" PRIu64 " of %" PRIu64 " items: all would take about %.2g s",
                          size.items, items, predicted);
            break;
        }
    }
    if (trial->rules.device) {
        device_begin_run(trial->rules.device, POISON_NOTHING);
        device_trim_pool(trial->rules.device);
    }
    trial->started += host_seconds() - start; // not part of the variant's set-up
    return size.items < items ? size.items : items;
}

double hx_trial_copy_bandwidth(hx_trial *trial)
{
    return trial->rules.device ? trial->limits.copy_bandwidth : (double)NAN;
}
