// Two runs, row against row: matched, judged, and then written out.
#ifndef DRIVER_COMPARISON_H
#define DRIVER_COMPARISON_H

#include "driver/plan/catalog.h"
#include "driver/results/stored.h"

typedef enum run_side {
    SIDE_BASE,
    SIDE_NEW,
    SIDE_COUNT,
} run_side;

// The gravest first.
typedef enum verdict {
    VERDICT_WRONG,
    VERDICT_MISSING,
    VERDICT_SLOWER,
    VERDICT_INCONCLUSIVE,
    VERDICT_FASTER,
    VERDICT_FIXED,
    VERDICT_ADDED,
    VERDICT_UNTIMED, // neither run has a time, and nothing got worse
    VERDICT_SAME,
    VERDICT_COUNT,
} verdict;

// What the two rows of a pair were measured on.
typedef enum likeness {
    SAME_INPUT,
    OTHER_SEED,
    EDITED_FILE,
} likeness;

typedef struct pair {
    const stored_row *base; // NULL where that run lacks the row
    const stored_row *next; // of NEW
    likeness input;
    verdict verdict;
    strings notes;
    // If both have a time: the medians, the logarithm of their ratio, and the half width of the
    // interval behind the verdict. NaN otherwise.
    double base_seconds;
    double next_seconds;
    double change;
    double margin;
} pair;

typedef struct comparison {
    hx_arena *arena;
    const catalog *known; // may be NULL
    stored_run base;
    stored_run next;
    double threshold;
    bool strict;
    pair *pairs;
    size_t count;
    strings differences; // in how the runs were made
    size_t tally[VERDICT_COUNT];
} comparison;

// The steps, in order.
void comparison_match(comparison *runs);
void comparison_find_differences(comparison *runs);
void comparison_judge(comparison *runs);
// For rows that both have a time. Overrules the verdict on the times where the result got worse.
void pair_judge_errors(hx_arena *arena, pair *rows);

void comparison_print(const comparison *runs);
void comparison_save_markdown(const comparison *runs, const char *path);
void comparison_save_junit(const comparison *runs, const char *path);

// The exit status that a row with this verdict causes.
int verdict_status(verdict kind, bool strict);

// The row that names the pair.
static inline const stored_row *pair_row(const pair *rows)
{
    return rows->next ? rows->next : rows->base;
}

#endif
