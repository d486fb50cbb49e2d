// Order statistics of one or more numbers.
#ifndef DRIVER_QUANTILE_H
#define DRIVER_QUANTILE_H

#include <stddef.h>

void sort_numbers(double *values, size_t count);
// Between the two nearest values, in proportion.
double quantile(const double *sorted, size_t count, double fraction);
// `which` is from 0 for the least to 4 for the greatest. It is where a cumulative curve crosses
// that level: one of the values, or halfway between two.
double quartile(const double *sorted, size_t count, size_t which);

#endif
