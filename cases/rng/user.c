// A user's kernel, which must draw what one of our mappings draws from Philox.
#include "reference.h"
#include "remark.h"
#include "study.h"
#include "variants.h"

enum {
    ARGUMENTS = 7,
    ARGUMENT_N = 3,
    ARGUMENT_THREADS = 4,
    UNEVEN_THREADS = 4096,
    PROBE_THREADS = 64,
    PROBE_DRAWS = 64,
};
// So wide a range rejects three words in ten.
#define PROBE_SPAN 3000000000U

typedef struct job {
    hx_user *user;
    rng_input input;
    rng_mapping mapping;
    hx_buffer *bounds;
    hx_buffer *out;
    hx_arg args[ARGUMENTS];
    const uint32_t *values; // the output that was last checked
} job;

static job job_new(hx_trial *trial, hx_user *user, const rng_input *input)
{
    hx_buffer *bounds = rng_upload_bounds(trial, input);
    hx_buffer *out = hx_buffer_output(hx_trial_device(trial), input->layout.n * sizeof(uint32_t));
    return (job){
        .user = user,
        .input = *input,
        .mapping = RNG_REJECTION,
        .bounds = bounds,
        .out = out,
        .args = {hx_arg_buffer(bounds), hx_arg_buffer(out), hx_arg_u32(input->range_count > 1),
                 hx_arg_u32((uint32_t)input->layout.n), hx_arg_u32(input->team.threads),
                 hx_arg_u64(input->origin.seed), hx_arg_u64(input->origin.subsequence)},
    };
}

static void draw(void *state)
{
    const job *work = state;
    hx_user_launch(work->user, "rng", work->args, ARGUMENTS);
}

static void check(void *state)
{
    job *work = state;
    work->values = hx_buffer_fetch(work->out);
    rng_reference_check(&work->input, work->mapping, work->values);
}

static void set_counts(rng_input *input, const uint32_t threads, const uint32_t n)
{
    input->team = (rng_team){threads, n / threads, n % threads, RNG_BY_SUBSEQUENCE};
    input->layout = (rng_layout){n, n - n % (4 * threads), threads};
}

// A small range rejects one word in a billion, so a kernel that never rejects would pass there, and
// be called exactly uniform.
static void check_rejection(hx_trial *trial, const job *work)
{
    rng_input wide = work->input;
    const uint32_t threads = wide.team.threads < PROBE_THREADS ? wide.team.threads : PROBE_THREADS;
    set_counts(&wide, threads, threads * PROBE_DRAWS);
    wide.ranges[0] = rng_range_from(wide.ranges[0].min < 0 ? INT32_MIN : 0, PROBE_SPAN);
    wide.range_count = 1;
    job probe = job_new(trial, work->user, &wide);
    draw(&probe);
    rng_reference_check_as("with a range of 3,000,000,001 values, where words are often rejected: ",
                           &wide, RNG_REJECTION, hx_buffer_fetch(probe.out));
    hx_buffer_release(probe.bounds);
    hx_buffer_release(probe.out);
}

static void check_uneven(void *state)
{
    const job *work = state;
    hx_user_expect_unwritten("out", work->out, work->input.layout.n, sizeof(uint32_t));
    check(state);
}

// An odd number of threads, in buffers with room for the surplus. With four draws each, a surplus
// thread writes past the end, where no other hides it. Seven and a half need the single draws too.
static void recheck(hx_trial *trial, const job *work)
{
    const uint32_t most = work->input.team.threads;
    const uint32_t threads = ((most < UNEVEN_THREADS ? most : UNEVEN_THREADS) - 1) | 1;
    const uint32_t counts[] = {4 * threads, 7 * threads + threads / 2};
    rng_input roomy = work->input;
    set_counts(&roomy, 2 * UNEVEN_THREADS, 16 * UNEVEN_THREADS);
    job probe = job_new(trial, work->user, &roomy);
    probe.mapping = work->mapping;
    probe.args[ARGUMENT_THREADS] = hx_arg_u32(threads);
    for (size_t i = 0; i < HX_COUNT(counts); i++) {
        set_counts(&probe.input, threads, counts[i]);
        probe.args[ARGUMENT_N] = hx_arg_u32(counts[i]);
        hx_user_recheck(trial, &(hx_work){.state = &probe, .run = draw, .check = check_uneven},
                        "n = %u and threads = %u", counts[i], threads);
    }
}

static void run(hx_trial *trial, const void *prepared)
{
    const rng_input *input = prepared;
    if (input->generator->family != RNG_PHILOX || input->team.seeding != RNG_BY_SUBSEQUENCE ||
        input->origin.offset != 0) {
        hx_skip("a user's kernel draws from Philox, with seeding=subsequence and offset=0");
    }
    hx_user *user = hx_user_load(
        trial,
        "SIGNED_BOUNDS=%d MAP_FLOAT_RECIPE=%d MAP_FLOAT_NAIVE=%d MAP_FLOAT_CEIL=%d MAP_MODULO=%d "
        "MAP_MULTIPLY_SHIFT=%d MAP_REJECTION=%d",
        input->ranges[0].min < 0, RNG_FLOAT_RECIPE, RNG_FLOAT_NAIVE, RNG_FLOAT_CEIL, RNG_MODULO,
        RNG_MULTIPLY_SHIFT, RNG_REJECTION);
    job work = job_new(trial, user, input);
    const uint64_t mapping = hx_user_setting(user, "rng", work.args, ARGUMENTS, RNG_REJECTION);
    if (mapping > RNG_REJECTION) {
        hx_reject("%s: MAPPING is none of the MAP_ macros", hx_trial_variant(trial)->source);
    }
    work.mapping = (rng_mapping)mapping;

    const double n = (double)input->layout.n;
    const double seconds = hx_trial_measure(
        trial, &(hx_work){.state = &work, .run = draw, .check = check, .items = n});
    recheck(trial, &work);
    if (work.mapping == RNG_REJECTION) {
        check_rejection(trial, &work);
    }
    const double bytes = (double)(hx_buffer_bytes(work.out) + hx_buffer_bytes(work.bounds));
    hx_trial_metric(trial, "bandwidth_share", bytes / seconds / hx_trial_copy_bandwidth(trial));
    hx_trial_metric(trial, "draws_per_thread", n / input->team.threads);
    hx_trial_metric(trial, "draw_s", seconds);
    hx_trial_note(trial, "it drew what %s draws, and the exact counts are that mapping's",
                  rng_case.variants[work.mapping].name);
    rng_study(trial, input, work.mapping, work.values);
}

static const hx_entry entries[] = {
    {.name = "rng",
     .summary =
         "Thread t draws from Philox4x32-10, as after curand_init(seed, subsequence + t, 0), "
         "between the x and y of bounds[t * bounds_step], both included. Its draw k goes to "
         "out[4 * threads * (k / 4) + 4 * t + k % 4] while k / 4 is below n / threads / 4, "
         "and then to out[k * threads + t] while that is below n. The draws must equal "
         "those of `rejection`, or of the mapping that the file's macro MAPPING names.",
     .parameters = "global const uint2 *bounds, global uint *out, uint bounds_step, uint n, "
                   "uint threads, ulong seed, ulong subsequence",
     .items = "threads",
     .setting = "MAPPING"},
    {0},
};

static const hx_macro macros[] = {
    {"SIGNED_BOUNDS", "1 if the bounds are to be read as int, else 0"},
    {"MAP_REJECTION", "a value for MAPPING, like MAP_MODULO and so on for each variant"},
    {0},
};

const hx_contract rng_contract = {&rng_case, entries, macros, "rejection", run};
