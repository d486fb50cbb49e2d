// The rows without a time, gathered by what happened to them.
#ifndef DRIVER_REPORT_CAUSES_H
#define DRIVER_REPORT_CAUSES_H

#include "groups.h"

// Rows of one status whose details differ only in files, numbers and quoted text.
typedef struct cause {
    item_group rows; // of the table
    strings variants;
    size_t points;
    bool skipped; // else it failed, crashed or timed out
} cause;

typedef struct cause_list {
    const cause *items; // skips last, and otherwise those at the most points first
    size_t count;
} cause_list;

// Among the given rows of a CASE.csv, which must come point by point.
cause_list causes_find(hx_arena *arena, const hx_table *table, const item_group *among);

#endif
