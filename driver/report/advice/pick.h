// A variant at some points, each row beside a rival's at the same point, and what that comes to.
#ifndef DRIVER_REPORT_PICK_H
#define DRIVER_REPORT_PICK_H

#include "qualify.h"

#define NO_ROW SIZE_MAX

typedef struct row_pair {
    size_t row;
    size_t rival; // or NO_ROW
} row_pair;

// Starts zeroed.
typedef struct pick {
    row_pair *pairs;
    size_t count;
} pick;

typedef struct margin {
    size_t rivalled; // pairs that have a rival
    double lead;     // the geometric mean of the rate over the rival's; NaN without any
    bool clear;      // it is ahead by more than a tie
} margin;

void pick_add(hx_arena *arena, pick *to, row_pair pair);
// The rivals, each beside its row. Every pair must have one.
pick pick_reversed(hx_arena *arena, const pick *chosen);
// The rate in the median run.
double pick_rate(const assessment *all, size_t row);
margin pick_margin(const assessment *all, const pick *chosen);
// Whether the row is clearly ahead of its rival.
bool pick_beats(const assessment *all, row_pair pair);
// Whether the two compute the same thing, so that their own errors compare.
bool pick_same_scheme(const assessment *all, row_pair pair);
// The largest value of a column in the pick's own rows. NaN if any of them has none.
double pick_largest(const assessment *all, const pick *chosen, const char *column);
// Whether it has a row at each of the assessment's points.
const bool *pick_points(const assessment *all, const pick *chosen);

#endif
