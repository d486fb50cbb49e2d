// The points that variants have in common, so that none is ranked on easier work than another.
#ifndef DRIVER_REPORT_COMMON_POINTS_H
#define DRIVER_REPORT_COMMON_POINTS_H

#include "groups.h"

typedef struct tier {
    item_group own;    // its variants' rows at the points that all of them have; none ends the list
    item_group others; // the rows at those points of each other variant that has them all
} tier;

// Deals the variants of some rows into tiers, the one with the most points first. A variant joins
// a tier if that leaves nine tenths of its points, so a rare failure costs a point, while a variant
// that suits few inputs gets a tier of its own. Both arguments group the same rows.
const tier *common_points(hx_arena *arena, const grouping *variants, const grouping *points);

#endif
