// The mappings on any generator, and the library's call where that serves.
#include "variants.h"
#include "baselines/generate.h"
#include "measure.h"

#include <harness/library.h>

#include <string.h>

#define LARGEST_GROUP 512U
#define SMALLEST_GROUP 64U
// So many XORWOW subsequences are opened directly, and each later launch multiplies them by 16.
// Opening costs more products than spreading, which only a GPU has idle cores for.
#define GPU_OPENED_LOG2 12U
#define CPU_OPENED_LOG2 3U
#define SPREAD_LOG2 4U

typedef struct job {
    rng_job base;
    const hx_device_info *info;
    hx_kernel *draw;
    hx_kernel *set_up; // NULL where no state is stored
    hx_kernel *spread; // NULL unless consecutive subsequences of our XORWOW are set up
    hx_buffer *states;
    hx_buffer *jumps;
} job;

static hx_program *load_program(hx_device *device, const rng_generator *generator)
{
    static const char path[] = "cases/rng/kernels/draw.cl";
    if (!generator->curand_state) {
        return hx_program_load(device, path, "%s=1",
                               generator->family == RNG_PHILOX ? "PHILOX" : "XORWOW");
    }
    if (strcmp(hx_device_describe(device)->backend, "cuda") != 0) {
        hx_skip("cuRAND's device API needs CUDA");
    }
    // This skips where cuRAND is not installed, and its headers are missing too.
    (void)rng_vendor_load();
    return hx_program_load(device, path, "CURAND_STATE=%s STATE_BYTES=%zu", generator->curand_state,
                           generator->state_bytes);
}

static job job_new(hx_trial *trial, const rng_input *input, const rng_mapping mapping)
{
    hx_device *device = hx_trial_device(trial);
    const rng_generator *generator = input->generator;
    hx_program *program = load_program(device, generator);
    job work = {
        .base = rng_job_new(trial, input, mapping),
        .info = hx_device_describe(device),
        .draw = hx_program_kernel(program, "rng_draw"),
    };
    if (generator->state_bytes > 0) {
        work.set_up = hx_program_kernel(program, "rng_set_up");
        work.states = hx_buffer_output(device, input->team.threads * generator->state_bytes);
    }
    if (generator->family == RNG_XORWOW && !generator->curand_state) {
        work.jumps = hx_buffer_from(device, input->engine.xorwow_jumps,
                                    RNG_XORWOW_JUMPS * sizeof(rng_xorwow_jump));
        if (input->team.seeding == RNG_BY_SUBSEQUENCE) {
            work.spread = hx_program_kernel(program, "rng_spread");
        }
    }
    return work;
}

// Large groups write longer pieces, which GPU memory takes faster, but few would leave cores idle.
static hx_shape shape_for(const job *work, const hx_kernel *kernel, const uint32_t threads)
{
    const hx_device_info *info = work->info;
    uint32_t size = info->gpu ? LARGEST_GROUP : SMALLEST_GROUP;
    while (size > hx_kernel_max_group_size(kernel) ||
           (size > SMALLEST_GROUP && threads / size < info->compute_units * 3 / 4)) {
        size /= 2;
    }
    return hx_shape_cover(threads, size);
}

static uint32_t at_most(const uint32_t count, const uint32_t limit_log2)
{
    return (uint64_t)count >> limit_log2 ? 1U << limit_log2 : count;
}

static void set_up(void *state)
{
    const job *work = state;
    const rng_origin origin = work->base.input.origin;
    const rng_team team = work->base.input.team;
    uint32_t known_log2 = work->info->gpu ? GPU_OPENED_LOG2 : CPU_OPENED_LOG2;
    uint32_t known = work->spread ? at_most(team.threads, known_log2) : team.threads;
    HX_LAUNCH(work->set_up, shape_for(work, work->set_up, known), hx_arg_buffer(work->states),
              hx_arg_u32(known), hx_arg_u64(origin.seed), hx_arg_u64(origin.subsequence),
              hx_arg_u64(origin.offset), hx_arg_value(&team, sizeof team),
              hx_arg_buffer(work->jumps));
    for (; known < team.threads; known_log2 += SPREAD_LOG2) {
        const uint32_t next = at_most(team.threads, known_log2 + SPREAD_LOG2);
        HX_LAUNCH(work->spread, shape_for(work, work->spread, known), hx_arg_buffer(work->states),
                  hx_arg_u32(next), hx_arg_u32(known_log2), hx_arg_buffer(work->jumps));
        known = next;
    }
}

static void draw(void *state)
{
    const job *work = state;
    const rng_input *input = &work->base.input;
    HX_LAUNCH(work->draw, shape_for(work, work->draw, input->team.threads),
              hx_arg_buffer(work->base.out), hx_arg_buffer(work->base.bounds),
              hx_arg_u32(input->range_count > 1), hx_arg_u32(input->ranges[0].min < 0),
              hx_arg_buffer(work->states), hx_arg_u64(input->origin.seed),
              hx_arg_u64(input->origin.subsequence), hx_arg_u64(input->origin.offset),
              hx_arg_value(&input->team, sizeof input->team), hx_arg_u32(work->base.mapping));
}

static void set_up_and_draw(void *state)
{
    const job *work = state;
    if (work->set_up) {
        set_up(state);
    }
    draw(state);
}

// States are right if what is drawn from them is.
static void check_states(void *state)
{
    draw(state);
    rng_job_check(state);
}

static void report_parts(hx_trial *trial, const double set_up_seconds, const double draw_seconds,
                         const size_t state_bytes)
{
    hx_trial_metric(trial, "state_setup_s", set_up_seconds);
    hx_trial_metric(trial, "draw_s", draw_seconds);
    hx_trial_metric(trial, "state_bytes", (double)state_bytes);
}

static void time_parts(hx_trial *trial, job *work)
{
    const hx_work first = {.state = work, .run = set_up, .check = check_states};
    const hx_work second = {.state = work, .reset = set_up, .run = draw, .check = rng_job_check};
    const double set_up_seconds = hx_trial_time(trial, &first);
    report_parts(trial, set_up_seconds, hx_trial_time(trial, &second),
                 hx_buffer_bytes(work->states));
}

typedef struct library_job {
    rng_job base;
    hx_device *device;
} library_job;

static void draw_by_library(void *state)
{
    const library_job *work = state;
    const rng_input *input = &work->base.input;
    const rng_origin first = input->origin;
    const hk_streams streams = {first.seed, first.subsequence, first.offset, input->team.threads};
    const hk_bounds bounds = {input->ranges[0].min, rng_range_max(input->ranges[0]),
                              hx_memory(input->range_count > 1 ? work->base.bounds : NULL)};
    const hk_random_method method =
        work->base.mapping == RNG_AUTO ? HK_RANDOM_AUTO : HK_RANDOM_REJECTION;
    HX_CALL(work->device, hk_random_integers, method, streams, bounds, input->layout.n,
            hx_memory(work->base.out));
}

static bool library_serves(const rng_input *input, const rng_mapping mapping)
{
    return (mapping == RNG_REJECTION || mapping == RNG_AUTO) &&
           input->generator->family == RNG_PHILOX && !input->generator->curand_state &&
           input->team.seeding == RNG_BY_SUBSEQUENCE;
}

void rng_run_mapping(hx_trial *trial, const void *prepared)
{
    rng_mapping mapping = *(const rng_mapping *)hx_trial_variant(trial)->config;
    if (mapping == RNG_AUTO && !library_serves(prepared, mapping)) {
        if (hx_point_hard(hx_trial_point(trial))) {
            hx_skip("here it is rejection, which meets this input itself");
        }
        hx_trial_note(trial, "drawn by rejection: its own method needs generator=philox and "
                             "seeding=subsequence");
        mapping = RNG_REJECTION;
    }
    if (mapping == RNG_FLOAT_RECIPE && !hx_device_describe(hx_trial_device(trial))->fp64) {
        hx_skip("the recipe multiplies in double, which this device lacks");
    }
    if (library_serves(prepared, mapping)) {
        library_job work = {rng_job_new(trial, prepared, mapping), hx_trial_device(trial)};
        report_parts(trial, 0, rng_measure(trial, &work.base, draw_by_library), 0);
        return;
    }
    job work = job_new(trial, prepared, mapping);
    report_parts(trial, 0, rng_measure(trial, &work.base, set_up_and_draw), 0);
    if (work.set_up) {
        time_parts(trial, &work);
    }
}
