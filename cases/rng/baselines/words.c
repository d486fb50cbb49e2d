// The baseline: raw words from curandGenerate, checked against our host generators.
#include "../check.h"
#include "../variants.h"
#include "generate.h"

typedef struct job {
    rng_input words;
    const rng_vendor *vendor;
    rng_vendor_generator *generator;
    hx_buffer *out;
} job;

// The default ordering interleaves a fixed number of subsequences: Philox's by fours, and the
// others word by word.
rng_input rng_curand_words(const rng_input *input)
{
    static const uint32_t subsequences[] = {
        [RNG_XORWOW] = 4096,
        [RNG_PHILOX] = 65536,
        [RNG_MRG32K3A] = 81920,
    };
    const rng_family family = input->engine.family;
    const uint64_t n = input->layout.n;
    return (rng_input){
        .engine = input->engine,
        .origin = {.seed = input->origin.seed},
        .team = {.threads = subsequences[family], .seeding = RNG_BY_SUBSEQUENCE},
        .layout = {n, family == RNG_PHILOX ? n : 0, subsequences[family]},
        .range_count = 1,
        .ranges = {rng_range_from(0, UINT32_MAX)},
    };
}

static void reset(void *state)
{
    const job *work = state;
    work->vendor->rewind(work->generator);
}

static void run(void *state)
{
    const job *work = state;
    work->vendor->generate(work->generator, work->out, work->words.layout.n);
}

// Over the full 32 bits, multiply-shift leaves a word as it is.
static void check(void *state)
{
    const job *work = state;
    rng_check(&work->words, RNG_MULTIPLY_SHIFT, hx_buffer_fetch(work->out));
}

void rng_run_curand(hx_trial *trial, const void *prepared)
{
    const rng_input *input = prepared;
    const rng_vendor *vendor = rng_vendor_load();
    job work = {
        .words = rng_curand_words(input),
        .vendor = vendor,
        .generator = vendor->open(trial, input->engine.family, input->origin.seed),
        .out = hx_buffer_output(hx_trial_device(trial), input->layout.n * sizeof(uint32_t)),
    };
    const hx_work generate = {&work, reset, run, check, .items = (double)input->layout.n};
    const double seconds = hx_trial_measure(trial, &generate);
    const double bytes = (double)hx_buffer_bytes(work.out);
    hx_trial_metric(trial, "draw_s", seconds);
    hx_trial_metric(trial, "bandwidth_share", bytes / seconds / hx_trial_copy_bandwidth(trial));
}
