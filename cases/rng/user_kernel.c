// A user's kernel, which must draw what one of our mappings draws from Philox.
#include "measure.h"

enum {
    ARGUMENTS = 7
};

typedef struct job {
    rng_job base;
    hx_user *user;
} job;

typedef struct arguments {
    hx_arg each[ARGUMENTS];
} arguments;

static arguments arguments_of(const rng_job *work)
{
    const rng_input *input = &work->input;
    return (arguments){{hx_arg_buffer(work->bounds), hx_arg_buffer(work->out),
                        hx_arg_u32(input->range_count > 1), hx_arg_u32((uint32_t)input->layout.n),
                        hx_arg_u32(input->team.threads), hx_arg_u64(input->origin.seed),
                        hx_arg_u64(input->origin.subsequence)}};
}

static void draw(void *state)
{
    const job *work = state;
    const arguments given = arguments_of(&work->base);
    hx_user_launch(work->user, "rng", given.each, ARGUMENTS);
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
        "MAP_MULTIPLY_SHIFT=%d MAP_REJECTION=%d MAP_AUTO=%d",
        input->ranges[0].min < 0, RNG_FLOAT_RECIPE, RNG_FLOAT_NAIVE, RNG_FLOAT_CEIL, RNG_MODULO,
        RNG_MULTIPLY_SHIFT, RNG_REJECTION, RNG_AUTO);
    job work = {rng_job_new(trial, input, RNG_REJECTION), user};
    const arguments given = arguments_of(&work.base);
    const uint64_t mapping = hx_user_setting(user, "rng", given.each, ARGUMENTS, RNG_REJECTION);
    if (mapping > RNG_AUTO) {
        hx_reject("%s: MAPPING is none of the MAP_ macros", hx_trial_variant(trial)->source);
    }
    work.base.mapping = (rng_mapping)mapping;
    hx_trial_note(trial, "it drew what %s draws, and the exact counts are that mapping's",
                  rng_case.variants[mapping].name);
    hx_trial_metric(trial, "draw_s", rng_measure(trial, &work.base, draw));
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
