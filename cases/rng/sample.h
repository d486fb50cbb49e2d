// What the drawn integers themselves show: bins, chi-square and correlation.
#ifndef RNG_SAMPLE_H
#define RNG_SAMPLE_H

#include "problem.h"

// Up to this many values, each has its own bin and its own exact count.
#define RNG_LISTED_VALUES 4096U
// A larger range is cut into this many bins, as equal as can be.
#define RNG_COARSE_BINS 32U

typedef struct rng_histogram {
    rng_range range;
    uint32_t bins;
    const uint64_t *counts;
    uint64_t draws;        // that fell in the range
    uint64_t out_of_range; // the others
    double chi_square;     // with bins - 1 degrees of freedom; NaN where the test does not apply
} rng_histogram;

typedef struct rng_sample {
    rng_histogram histograms[RNG_MAX_RANGES]; // one for each of the input's ranges
    double odd_share;
    double correlation; // between the same draw of neighbouring threads; NaN where there is none
    double correlation_p_value;
} rng_sample;

rng_sample rng_sample_study(hx_arena *arena, const rng_input *input, const uint32_t *values);

// The offset from the minimum at which a bin starts; `bin` may be one past the last.
uint64_t rng_bin_start(const rng_histogram *histogram, uint32_t bin);
// The share of the range's values that are in the bin.
double rng_bin_share(const rng_histogram *histogram, uint32_t bin);

// The chance of a chi-square at least this large.
double rng_chi_square_p(double chi_square, uint32_t freedom);

#endif
