// Robust estimates. docs/compare.md gives the reasons for them.
#include "statistics.h"

#include "driver/base/quantile.h"

#include <math.h>
#include <string.h>

enum {
    SAMPLES_FOR_QUARTILES = 5,
    // Samples in a row share the device's clocks and the host's load, so more tell nothing new.
    INDEPENDENT_SAMPLES = 8,
    // Short work scatters by the delay of each launch, and so more of its samples count.
    SHORT_SAMPLES_AS_ONE = 3,
    BISECTIONS = 32,
    INTEGRATION_STEPS = 100,
    MOST_FREEDOM = 200, // more would need finer steps, and change t by under 3%
};
// For a normal distribution: the width of the middle half in standard deviations, and the standard
// error of the median over that of the mean.
static const double middle_half = 1.349;
static const double median_penalty = 1.253;
// The distance that a quarter of its pairs are within, and the share of the values that an estimate
// from that distance is worth when they are few.
static const double nearest_quarter = 0.4506;
static const double core_efficiency = 0.6;

estimate estimate_time(hx_arena *arena, const double *samples, const size_t count)
{
    double *sorted =
        memcpy(hx_alloc(arena, count, sizeof *sorted), samples, count * sizeof *sorted);
    sort_numbers(sorted, count);
    const double median = quantile(sorted, count, 0.5);
    estimate made = {median, (double)INFINITY, sorted[0], 0, count};
    if (count < 2 || median <= 0) {
        return made;
    }
    const double spread =
        count < SAMPLES_FOR_QUARTILES
            ? sorted[count - 1] - sorted[0]
            : (quantile(sorted, count, 0.75) - quantile(sorted, count, 0.25)) / middle_half;
    const double independent = fmin((double)count, INDEPENDENT_SAMPLES);
    made.deviation = median_penalty * spread / median / sqrt(independent);
    made.range = log(sorted[count - 1] / sorted[0]);
    return made;
}

estimate estimate_short_time(hx_arena *arena, const double *samples, const size_t count)
{
    estimate made = estimate_time(arena, samples, count);
    made.deviation *=
        sqrt(fmin(1, (double)INDEPENDENT_SAMPLES * SHORT_SAMPLES_AS_ONE / (double)count));
    return made;
}

double median_of(double *values, const size_t count)
{
    sort_numbers(values, count);
    return quantile(values, count, 0.5);
}

static size_t pairs_within(const double *sorted, const size_t count, const double distance)
{
    size_t pairs = 0;
    for (size_t first = 0, last = 0; last < count; last++) {
        while (sorted[last] - sorted[first] > distance) {
            first++;
        }
        pairs += last - first;
    }
    return pairs;
}

// By bisection, since thousands of rows have too many distances to list.
double core_deviation(double *values, const size_t count)
{
    sort_numbers(values, count);
    const size_t quarter = (count * (count - 1) / 2 + 3) / 4;
    double low = 0;
    double high = values[count - 1] - values[0];
    for (int step = 0; step < BISECTIONS; step++) {
        const double middle = (low + high) / 2;
        *(pairs_within(values, count, middle) < quarter ? &low : &high) = middle;
    }
    return high / nearest_quarter;
}

double core_freedom(const size_t count)
{
    return core_efficiency * (double)(count - 1);
}

double normal_exceeded(const double probability)
{
    double low = 0;
    double high = 40;
    while (high - low > 1e-9) {
        const double middle = (low + high) / 2;
        if (erfc(middle * M_SQRT1_2) / 2 > probability) {
            low = middle;
        } else {
            high = middle;
        }
    }
    return low;
}

// With t = sqrt(freedom) / tan(angle), the density is a power of the angle's sine.
static double student_area(const double angle, const double freedom)
{
    const double step = angle / INTEGRATION_STEPS;
    double sum = 0;
    for (int i = 0; i < INTEGRATION_STEPS; i++) {
        sum += pow(sin((i + 0.5) * step), freedom - 1);
    }
    return sum * step;
}

double student_exceeded(const double probability, double freedom)
{
    freedom = fmin(freedom, MOST_FREEDOM);
    const double wanted = 2 * probability * student_area(M_PI_2, freedom);
    double low = 0;
    double high = M_PI_2;
    for (int step = 0; step < BISECTIONS; step++) {
        const double middle = (low + high) / 2;
        *(student_area(middle, freedom) < wanted ? &low : &high) = middle;
    }
    return sqrt(freedom) / tan(high);
}
