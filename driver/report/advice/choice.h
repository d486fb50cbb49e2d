// Which variant to use at each of a device's points, and at all of them together.
#ifndef DRIVER_REPORT_CHOICE_H
#define DRIVER_REPORT_CHOICE_H

#include "pick.h"

typedef struct point_choice {
    row_pair best;  // the fastest row that qualifies, or NO_ROW, and the next fastest
    size_t closest; // the row that comes closest to qualifying
    bool counts;    // it is one of "all points", unlike a bad input or one that the rules leave out
} point_choice;

typedef struct pick_list {
    pick *items; // one for each of some variants, that with the most points first
    size_t count;
} pick_list;

typedef struct choice {
    const assessment *all;
    point_choice *at; // each point
    size_t counted;   // the points that count
    size_t unmet;     // those of them at which no row qualifies
    // The fastest variant that qualifies at every counted point and wherever else it ran, beside
    // the next fastest such variant. Empty if there is none.
    pick overall;
    // The fastest at each counted point. With an overall choice, only where that is notably slower,
    // and then with it as the rival.
    pick_list local;
    size_t widest; // the variant that qualifies at the most counted points
} choice;

choice choice_make(const assessment *all);
// Whether the row keeps its variant from being the overall choice.
bool choice_is_barred(const choice *made, size_t row);
// Whether `row` is closer to qualifying than `other`.
bool choice_is_closer(const assessment *all, size_t row, size_t other);
// A variant whose largest `column` is under a tenth of the chosen one's on the points that they
// share, with the chosen rows as its rivals: that which shares most, and then the fastest. It may
// be empty.
pick choice_more_accurate(const assessment *all, const pick *chosen, const char *column);

#endif
