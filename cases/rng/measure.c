// Checks and times the drawing, and checks it again on other inputs in the same buffers.
#include "measure.h"

#include "battery.h"
#include "check.h"
#include "statistics.h"

#include <assert.h>

static size_t bounds_count(const rng_input *input)
{
    return input->range_count > 1 ? input->team.threads : 1;
}

// The kernel is not told that the ranges repeat: each thread reads its own.
static const void *bounds_of(hx_trial *trial, const rng_input *input)
{
    assert(input->range_count > 0);
    uint32_t(*bounds)[2] = hx_alloc(hx_trial_arena(trial), bounds_count(input), sizeof *bounds);
    for (uint32_t thread = 0; thread < bounds_count(input); thread++) {
        const rng_range range = rng_thread_range(input, thread);
        bounds[thread][0] = (uint32_t)range.min;
        bounds[thread][1] = (uint32_t)rng_range_max(range);
    }
    return bounds;
}

rng_job rng_job_new(hx_trial *trial, const rng_input *input, const rng_mapping mapping)
{
    hx_device *device = hx_trial_device(trial);
    return (rng_job){
        .input = rng_input_for(input, mapping),
        .mapping = mapping,
        .bounds = hx_buffer_input(device, "bounds", bounds_of(trial, input),
                                  bounds_count(input) * 2 * sizeof(uint32_t)),
        .out = hx_buffer_output(device, input->layout.n * sizeof(uint32_t)),
    };
}

void rng_job_check(void *job)
{
    rng_job *self = job;
    self->values = hx_buffer_fetch(self->out);
    rng_check(&self->input, self->mapping, self->values);
}

// It keeps its size and the sign of its minimum, which a kernel may have been declared for.
static rng_range moved(const rng_range range)
{
    const bool is_signed = range.min < 0;
    if (range.min > (is_signed ? INT32_MIN : 0)) {
        return rng_range_from(range.min - 1, range.span);
    }
    return rng_range_from(range.min + (range.span < UINT32_MAX), range.span);
}

static void upload_bounds(hx_trial *trial, const rng_job *job)
{
    hx_buffer_write(job->bounds, 0, bounds_of(trial, &job->input), hx_buffer_bytes(job->bounds));
}

static void check_other_inputs(hx_trial *trial, const hx_work *work)
{
    rng_job *job = work->state;
    rng_input *input = &job->input;
    const rng_input timed = *input;
    for (uint32_t i = 0; i < input->range_count; i++) {
        input->ranges[i] = moved(timed.ranges[(i + 1) % input->range_count]);
    }
    upload_bounds(trial, job);
    hx_trial_check(trial, work, "with other bounds in the same buffer");
    if (input->range_count > 1 && input->team.threads > 1) {
        const uint64_t seed = hx_point_seed(hx_trial_point(trial));
        input->odd_thread = 1 + hx_random_below(seed, 0, input->team.threads - 1);
        upload_bounds(trial, job);
        hx_trial_check(trial, work, "after one thread's bounds changed");
    }
    // Whatever the range, this shows a kernel that would be called uniform and does not reject.
    input->origin.seed = RNG_SEED_OF_LEAST_WORD + (timed.origin.seed == RNG_SEED_OF_LEAST_WORD);
    input->origin.subsequence = 0;
    hx_trial_check(trial, work, "with seed %u and subsequence 0", (unsigned)input->origin.seed);
    *input = timed;
    upload_bounds(trial, job);
}

double rng_measure(hx_trial *trial, rng_job *job, void (*draw)(void *job))
{
    const double n = (double)job->input.layout.n;
    const hx_work work = {.state = job, .run = draw, .check = rng_job_check, .items = n};
    const double seconds = hx_trial_measure(trial, &work);
    const double bytes = (double)(hx_buffer_bytes(job->out) + hx_buffer_bytes(job->bounds));
    hx_trial_metric(trial, "bandwidth_share", bytes / seconds / hx_trial_copy_bandwidth(trial));
    hx_trial_metric(trial, "draws_per_thread", n / job->input.team.threads);
    if (!hx_point_hard(hx_trial_point(trial))) {
        rng_report_statistics(trial, &job->input, job->mapping, job->values);
    }
    check_other_inputs(trial, &work);
    return seconds;
}
