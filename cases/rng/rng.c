// Are integers drawn in a range, which may differ for each thread, uniform?
#include "battery.h"
#include "remark.h"
#include "study.h"
#include "variants.h"

#define KERNELS "cases/rng/draw.cl"

static const hx_parameter parameters[] = {
    {"generator", "source of the words; the curand- ones are cuRAND's device API", "philox",
     .choices = RNG_GENERATORS},
    {"range", "MIN..MAX, both included, or `mixed`: 1..2 up to 1..8, by thread", .quick = "2..7"},
    {"n", "integers in all", "2^16", "2^22", .min = 1, .max = UINT32_MAX},
    {"threads", "threads that share the draws", "2^10", "2^16", .min = 1, .max = 1U << 30},
    {"seeding", "what differs between the threads' streams; `alike` is nothing", "subsequence",
     .choices = RNG_SEEDINGS},
    {"seed", "of the first thread; empty for the run's", "", .max = UINT64_MAX},
    {"subsequence", "of the first thread", "0", .max = UINT64_MAX},
    {"offset", "of the first thread, in words", "0", .max = UINT64_MAX},
    {0},
};

#define PUBLISHED_TABLE                                                                            \
    "generator=xorwow range=2..7 n=1e7 threads=1000 seeding=offset seed=1234 variant=float-recipe"

static const char *const quick_sweeps[] = {
    PUBLISHED_TABLE,
    "range=2..7,mixed,1..16,1..10000,1..1000000",
    "range=1..3000000000 variant=modulo,rejection",
    "generator=xorwow,philox threads=2^8,2^11,2^14 variant=rejection",
    NULL,
};

static const char *const full_sweeps[] = {
    PUBLISHED_TABLE,
    "range=2..7,mixed,1..16,1000..1005,1..10000,1..1000000,1..33554432,1..3000000000",
    "range=2..7,mixed,1..3000000000 n=2^28 threads=2^20 variant=rejection,curand",
    ("generator=" RNG_GENERATORS " n=2^24 threads=2^14,2^16,2^18,2^20,2^22 variant=rejection"),
    NULL,
};

// The first six are in the order of rng_mapping.
static const hx_variant variants[] = {
    {"float-recipe", "a float in (0, 1] times max - min + 0.999999, plus min, truncated", KERNELS,
     HX_ON_DEVICE, rng_run_mapping, &(const rng_mapping){RNG_FLOAT_RECIPE}},
    {"float-naive", "the same with 1 in place of 0.999999", KERNELS, HX_ON_DEVICE, rng_run_mapping,
     &(const rng_mapping){RNG_FLOAT_NAIVE}},
    {"float-ceil", "the float times the number of values, rounded up, plus min - 1", KERNELS,
     HX_ON_DEVICE, rng_run_mapping, &(const rng_mapping){RNG_FLOAT_CEIL}},
    {"modulo", "the word modulo the number of values", KERNELS, HX_ON_DEVICE, rng_run_mapping,
     &(const rng_mapping){RNG_MODULO}},
    {"multiply-shift", "the high half of the word times the number of values", KERNELS,
     HX_ON_DEVICE, rng_run_mapping, &(const rng_mapping){RNG_MULTIPLY_SHIFT}},
    {"rejection", "multiply-shift that discards the surplus words: exactly uniform", KERNELS,
     HX_ON_DEVICE, rng_run_mapping, &(const rng_mapping){RNG_REJECTION}},
    {"curand", "raw words from curandGenerate, in no range", "cases/rng/vendor_curand.c",
     HX_ON_CUDA, rng_run_curand, NULL},
    {0},
};

static const hx_trait traits[] = {
    {"values", "in the largest range"},
    {"signed", "1 if the bounds are int, else 0"},
    {0},
};

static void validate(const hx_point *point)
{
    (void)rng_input_read(point);
}

static const void *prepare(hx_point *point)
{
    hx_arena *arena = hx_point_arena(point);
    rng_input *input = hx_alloc(arena, 1, sizeof *input);
    *input = rng_input_read(point);
    input->engine = rng_engine_new(arena, input->generator->family);
    rng_harden(point, input);
    uint64_t values = 0;
    for (uint32_t i = 0; i < input->range_count; i++) {
        const uint64_t size = rng_range_size(input->ranges[i]);
        values = size > values ? size : values;
    }
    hx_point_trait(point, "values", (double)values);
    hx_point_trait(point, "signed", input->ranges[0].min < 0);
    return input;
}

const hx_case rng_case = {
    .version = HX_INTERFACE_VERSION,
    .name = "rng",
    .question = "Are integers drawn in a range, which may differ for each thread, uniform?",
    .rate_unit = "integers/s",
    .parameters = parameters,
    .quick_sweeps = quick_sweeps,
    .full_sweeps = full_sweeps,
    .metrics = rng_metrics,
    .series = rng_series,
    .variants = variants,
    .baselines = "curand",
    .validate = validate,
    .prepare = prepare,
    .remark = rng_remark,
    .survey = rng_survey,
    .battery = rng_battery,
    .traits = traits,
};
