// The arithmetic of a comparison. Changes and deviations are natural logarithms of ratios.
#ifndef DRIVER_COMPARE_STATISTICS_H
#define DRIVER_COMPARE_STATISTICS_H

#include <harness/core.h>

typedef struct estimate {
    double median;    // seconds
    double deviation; // the median's standard error
    double fastest;   // seconds
    double range;     // from the fastest sample to the slowest
    size_t count;
} estimate;

estimate estimate_time(hx_arena *arena, const double *samples, size_t count);
// The same for a row that is timed as `many`.
estimate estimate_short_time(hx_arena *arena, const double *samples, size_t count);
// These two sort the values.
double median_of(double *values, size_t count);
// The standard deviation of 4 or more values, from the nearest quarter of the distances between
// them. Up to half of the values can lie far off without raising it much.
double core_deviation(double *values, size_t count);
// The degrees of freedom that such an estimate is worth.
double core_freedom(size_t count);
// What a standard normal variable exceeds with this probability, which is at most 1/2.
double normal_exceeded(double probability);
// The same for Student's t, with 1 or more degrees of freedom.
double student_exceeded(double probability, double freedom);

#endif
