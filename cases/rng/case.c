// Are integers drawn in a range, which may differ for each thread, uniform?
#include "battery.h"
#include "measure.h"
#include "variants.h"

#define KERNELS "cases/rng/kernels/draw.cl"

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
    {"offset", "of the first thread, in words; for `auto`, in draws", "0", .max = UINT64_MAX},
    {0},
};

#define PUBLISHED_TABLE                                                                            \
    "generator=xorwow range=2..7 n=1e7 threads=1000 seeding=offset seed=1234 "                     \
    "variant=float-recipe "                                                                        \
    "keep=generator,range,n,seeding,seed,subsequence,offset"

static const char *const quick_sweeps[] = {
    (PUBLISHED_TABLE),
    "range=2..7,mixed,1..16,1..10000,1..1000000",
    "range=1..3000000000 variant=modulo,rejection,auto",
    "generator=xorwow,philox threads=2^8,2^11,2^14 variant=rejection,auto",
    NULL,
};

static const char *const full_sweeps[] = {
    (PUBLISHED_TABLE),
    "range=2..7,mixed,1..16,1000..1005,1..10000,1..1000000,1..33554432,1..3000000000",
    "range=2..7,mixed,1..3000000000 n=2^28 threads=2^20 variant=rejection,auto,curand",
    ("generator=" RNG_GENERATORS " n=2^24 threads=2^14,2^16,2^18,2^20,2^22 variant=rejection,auto"),
    NULL,
};

static const hx_metric metrics[] = {
    {"max_error", "largest relative bias of any value, over all 2^32 words", HX_SHOW_LARGEST},
    {"total_error", "the same, since nothing else is lost", HX_SHOW_NEVER},
    {"values", "values in the range; for `mixed`, in the largest", HX_SHOW_NEVER},
    {"words_out_of_range", "of the 2^32 words, those that leave the range", HX_SHOW_LARGEST},
    {"never_drawn", "values that no word gives", HX_SHOW_NEVER},
    {"exact_by", "`device` if it tried every word and agreed with the host, else `host`",
     HX_SHOW_NEVER},
    {"chi_square", "of the sample's bins, summed over the ranges", HX_SHOW_NEVER},
    {"degrees_of_freedom", "of chi_square", HX_SHOW_NEVER},
    {"p_value", "chance that fair draws give a chi_square so large", HX_SHOW_SMALLEST},
    {"out_of_range", "integers in the sample that left their range", HX_SHOW_NEVER},
    {"odd_share", "share of the sample that is odd", HX_SHOW_NEVER},
    {"correlation", "between the same draw of neighbouring threads", HX_SHOW_NEVER},
    {"correlation_p_value", "chance that independent threads give one so far from 0",
     HX_SHOW_NEVER},
    {"bandwidth_share", "bounds read and integers written a second, over the copy bandwidth",
     HX_SHOW_NEVER},
    {"draws_per_thread", "n over the threads that draw", HX_SHOW_NEVER},
    {"state_setup_s", "setting up the stored states, timed alone; 0 where none are stored",
     HX_SHOW_NEVER},
    {"draw_s", "drawing, timed alone", HX_SHOW_NEVER},
    {"state_bytes", "device memory for the stored states", HX_SHOW_NEVER},
    {0},
};

static const hx_series series[] = {
    {"bins", "the sample's count of each value, or of each of 32 bins above 4096 values",
     "bounds,value,last_value,count,expected,band_low,band_high"},
    {"ranges", "sampled and exact figures for each distinct range",
     "bounds,values,draws,out_of_range,chi_square,degrees_of_freedom,p_value,bias,smallest_count,"
     "smallest_values,largest_count,largest_values,never_drawn,words_below,words_above,"
     "words_rejected"},
    {"exact", "how many of the 2^32 words give each value, up to 4096 values",
     "bounds,value,words"},
    {0},
};

// The first seven are in the order of rng_mapping.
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
    {"rejection", "multiply-shift that discards the surplus words: exactly uniform",
     "library/rng/kernels/rejection.cl", HX_ON_DEVICE, rng_run_mapping,
     &(const rng_mapping){RNG_REJECTION}},
    {"auto", "rejection that redraws from counters of its own, on 64 bits in large ranges",
     "library/rng/kernels/auto.cl", HX_ON_DEVICE, rng_run_mapping, &(const rng_mapping){RNG_AUTO}},
    {"curand", "raw words from curandGenerate, in no range", "cases/rng/baselines/generate.c",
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

const hx_case rng_case = {
    .version = HX_INTERFACE_VERSION,
    .name = "rng",
    .question = "Are integers drawn in a range, which may differ for each thread, uniform?",
    .rate_unit = "integers/s",
    .parameters = parameters,
    .quick_sweeps = quick_sweeps,
    .full_sweeps = full_sweeps,
    .metrics = metrics,
    .series = series,
    .variants = variants,
    .baselines = "curand",
    .validate = validate,
    .prepare = rng_prepare,
    .remark = rng_remark,
    .survey = rng_survey,
    .battery = rng_battery,
    .traits = traits,
};
