// Compares a device's sums with the reference, keeping lost updates and rounding apart.
#ifndef SCATTER_CHECK_H
#define SCATTER_CHECK_H

#include "problem.h"

// Adds the sums of one pass over ones to `counts`.
void scatter_add_counts(const scatter_problem *problem, const void *sums, double *counts);

typedef struct scatter_loss {
    double updates;
    double share; // of those that were counted
} scatter_loss;

// The updates that `counts` lacks. Unless `racy`, any difference from the reference fails.
scatter_loss scatter_judge_counts(const scatter_problem *problem, const double *counts, bool racy);

// One item that has left its bin and weights for others.
typedef struct scatter_change {
    bool made;
    uint32_t item;
    uint32_t key;
} scatter_change;

uint32_t scatter_changed_weight(const scatter_problem *problem, uint32_t item, uint32_t column);
// Fails unless the sums of the probe's weights equal the reference, after the change.
void scatter_judge_weights(const scatter_problem *problem, const scatter_change *change,
                           const void *sums);

typedef struct scatter_rounding {
    double absolute;    // the largest error of a bin
    double relative;    // the largest error of a bin over the sum of its absolute values
    double of_data;     // total_error
    double total;       // of the bins
    uint64_t overflows; // bins whose sum left the range of the type; the first two leave them out
} scatter_rounding;

typedef enum scatter_bound {
    SCATTER_UNBOUNDED,
    SCATTER_ANY_ORDER, // adds in the type
    SCATTER_IN_FLOAT,  // adds halves in float32, and rounds once
    SCATTER_FIXED_POINT,
} scatter_bound;

// Measures the error on the real values. Fails if rounding cannot have caused it.
scatter_rounding scatter_judge_rounding(const scatter_problem *problem, const void *sums,
                                        scatter_bound bound);

// Differs, almost surely, if any bit of the sums does.
uint64_t scatter_fingerprint(const scatter_problem *problem, const void *sums);

#endif
