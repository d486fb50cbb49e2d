// Sorts numbers, and picks from sorted ones.
#include "quantile.h"

#include <math.h>
#include <stdlib.h>

static int by_size(const void *left, const void *right)
{
    return (*(const double *)left > *(const double *)right) -
           (*(const double *)left < *(const double *)right);
}

void sort_numbers(double *values, const size_t count)
{
    qsort(values, count, sizeof *values, by_size);
}

double quantile(const double *sorted, const size_t count, const double fraction)
{
    const double position = fraction * (double)(count - 1);
    const double below = sorted[(size_t)floor(position)];
    return below + (sorted[(size_t)ceil(position)] - below) * (position - floor(position));
}

double quartile(const double *sorted, const size_t count, const size_t which)
{
    const size_t above = which < 4 ? which * count / 4 : count - 1;
    const size_t below = which > 0 ? (which * count - 1) / 4 : 0;
    return above == below ? sorted[above] : (sorted[below] + sorted[above]) / 2;
}
