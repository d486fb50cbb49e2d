// Turns a row's samples and exact counts into metrics and series.
#include "statistics.h"

#include "exact.h"
#include "published.h"

#include <inttypes.h>

// A fair bin's count is within this many standard deviations of its mean 95 times in 100.
#define BAND_DEVIATIONS 1.959963984540054
#define LAST_WORDS 512U
#define LAST_VALUES 512U

static hx_cell whole(const uint64_t number)
{
    return (hx_cell){.number = (double)number};
}

static hx_cell value_cell(const rng_range range, const uint64_t offset)
{
    return (hx_cell){.number = (double)(range.min + (int64_t)offset)};
}

static void write_bins(hx_trial *trial, const char *bounds, const rng_histogram *histogram)
{
    for (uint32_t bin = 0; bin < histogram->bins; bin++) {
        const double share = rng_bin_share(histogram, bin);
        const double expected = (double)histogram->draws * share;
        const double reach = BAND_DEVIATIONS * sqrt(expected * (1 - share));
        HX_SERIES(trial, "bins", {.text = bounds},
                  value_cell(histogram->range, rng_bin_start(histogram, bin)),
                  value_cell(histogram->range, rng_bin_start(histogram, bin + 1) - 1),
                  whole(histogram->counts[bin]), {.number = expected},
                  {.number = round(fmax(expected - reach, 0))},
                  {.number = round(expected + reach)});
    }
}

static void write_series(hx_trial *trial, const rng_histogram *histogram, const rng_exact *exact)
{
    const rng_range range = histogram->range;
    const char *bounds =
        hx_format(hx_trial_arena(trial), "%" PRId64 "..%" PRId64, range.min, rng_range_max(range));
    const double p_value = rng_chi_square_p(histogram->chi_square, histogram->bins - 1);
    write_bins(trial, bounds, histogram);
    HX_SERIES(trial, "ranges", {.text = bounds}, whole(rng_range_size(range)),
              whole(histogram->draws + histogram->out_of_range), whole(histogram->out_of_range),
              {.number = histogram->chi_square}, whole(histogram->bins - 1), {.number = p_value},
              {.number = rng_exact_bias(exact)}, whole(exact->tally.smallest),
              whole(exact->tally.smallest_values), whole(exact->tally.largest),
              whole(exact->tally.largest_values), whole(rng_exact_never_drawn(exact)),
              whole(exact->losses[RNG_BELOW]), whole(exact->losses[RNG_ABOVE]),
              whole(exact->losses[RNG_REJECTED]));
    for (uint32_t i = 0; exact->counts && i <= range.span; i++) {
        HX_SERIES(trial, "exact", {.text = bounds}, value_cell(range, i), whole(exact->counts[i]));
    }
}

// The ranges' draws are independent, so their chi-squares and degrees of freedom add up.
static void report_sample(hx_trial *trial, const rng_sample *sample, const uint32_t ranges)
{
    double chi_square = 0;
    uint32_t freedom = 0;
    uint64_t out_of_range = 0;
    for (uint32_t i = 0; i < ranges; i++) {
        chi_square += sample->histograms[i].chi_square;
        freedom += sample->histograms[i].bins - 1;
        out_of_range += sample->histograms[i].out_of_range;
    }
    if (freedom > 0 && isnan(chi_square)) {
        hx_trial_note(trial, "too few draws for chi-square");
    }
    hx_trial_metric(trial, "chi_square", chi_square);
    hx_trial_metric(trial, "degrees_of_freedom", freedom);
    hx_trial_metric(trial, "p_value", rng_chi_square_p(chi_square, freedom));
    hx_trial_metric(trial, "out_of_range", (double)out_of_range);
    hx_trial_metric(trial, "odd_share", sample->odd_share);
    hx_trial_metric(trial, "correlation", sample->correlation);
    hx_trial_metric(trial, "correlation_p_value", sample->correlation_p_value);
}

// Each metric is that of the range where it is worst.
static void report_exact(hx_trial *trial, const rng_exact *exact, const uint32_t ranges)
{
    double bias = 0;
    double escapes = 0;
    double never_drawn = 0;
    for (uint32_t i = 0; i < ranges; i++) {
        bias = fmax(bias, rng_exact_bias(&exact[i]));
        escapes = fmax(escapes, (double)(exact[i].losses[RNG_BELOW] + exact[i].losses[RNG_ABOVE]));
        never_drawn = fmax(never_drawn, (double)rng_exact_never_drawn(&exact[i]));
    }
    hx_trial_metric(trial, "max_error", bias);
    hx_trial_metric(trial, "total_error", bias);
    hx_trial_metric(trial, "values", (double)rng_range_size(exact[ranges - 1].range));
    hx_trial_metric(trial, "words_out_of_range", escapes);
    hx_trial_metric(trial, "never_drawn", never_drawn);
    if (escapes > 0) {
        hx_trial_inexact(trial);
        hx_trial_note(trial, "%.0f of the 2^32 words leave the range", escapes);
    }
}

// A GPU must confirm the host's answer value by value, and a CPU device for the last values.
static rng_exact find_exact_pairs(hx_trial *trial, const rng_range range)
{
    hx_device *device = hx_trial_device(trial);
    const bool gpu = hx_device_describe(device)->gpu;
    const uint32_t first = gpu ? 0 : range.span - (LAST_VALUES - 1);
    const rng_exact expected = rng_exact_derive_pairs(range, first);
    const rng_exact counted = rng_exact_count_pairs(device, range, first);
    rng_exact_expect(&expected, &counted);
    hx_trial_metric_text(trial, "exact_by", gpu ? "device" : "host");
    hx_trial_note(trial, "a draw takes two words, so the exact counts are of 2^64 pairs");
    return rng_exact_derive_pairs(range, 0);
}

// A GPU must confirm the host's answer word by word. That would take a CPU device seconds, so it
// confirms only the last words, which samples miss and where mappings leave the range.
static rng_exact find_exact(hx_trial *trial, const rng_mapping mapping, const rng_range range)
{
    hx_arena *arena = hx_trial_arena(trial);
    hx_device *device = hx_trial_device(trial);
    const hx_device_info *info = hx_device_describe(device);
    const rng_exact derived = rng_exact_derive(arena, mapping, range);
    if (info->atomics64 && (info->gpu || derived.counts)) {
        const uint32_t first = info->gpu ? 0 : 0U - LAST_WORDS;
        const rng_exact expected =
            info->gpu ? derived : rng_exact_try(arena, mapping, range, first);
        const rng_exact counted = rng_exact_count(arena, device, mapping, range, first);
        rng_exact_expect(&expected, &counted);
    }
    hx_trial_metric_text(trial, "exact_by", info->atomics64 && info->gpu ? "device" : "host");
    return derived;
}

void rng_report_statistics(hx_trial *trial, const rng_input *input, const rng_mapping mapping,
                           const uint32_t *values)
{
    const rng_sample sample = rng_sample_study(hx_trial_arena(trial), input, values);
    if (rng_published_applies(input, mapping)) {
        rng_published_check(&sample.histograms[0]);
        hx_trial_note(trial, RNG_PUBLISHED_NOTE);
    }
    rng_exact exact[RNG_MAX_RANGES] = {0};
    for (uint32_t i = 0; i < input->range_count; i++) {
        const rng_range range = input->ranges[i];
        exact[i] = rng_takes_pairs(mapping, range) ? find_exact_pairs(trial, range)
                                                   : find_exact(trial, mapping, range);
        write_series(trial, &sample.histograms[i], &exact[i]);
    }
    report_sample(trial, &sample, input->range_count);
    report_exact(trial, exact, input->range_count);
}
