// Whether each of one device's rows may be recommended, and if not, what stands in its way.
#ifndef DRIVER_REPORT_QUALIFY_H
#define DRIVER_REPORT_QUALIFY_H

#include "driver/report/groups.h"
#include "driver/results/demands.h"
#include "rules.h"

// A later one is closer to qualifying.
typedef enum obstacle {
    OBSTACLE_OTHER_QUESTION,
    OBSTACLE_SKIPPED,
    OBSTACLE_BAD_INPUT,
    OBSTACLE_INEXACT,
    OBSTACLE_WENT_WRONG,
    OBSTACLE_DISTRUSTED, // a user's kernel that went wrong at another point
    OBSTACLE_UNPROVEN,
    OBSTACLE_UNFIT,
    OBSTACLE_IRREPRODUCIBLE,
    OBSTACLE_OVER_BOUND,
    OBSTACLE_CLOCK_MISMATCH,
    OBSTACLE_NONE,
} obstacle;

typedef struct row_verdict {
    obstacle obstacle;
    const error_bound *broken; // for OBSTACLE_OVER_BOUND: the one that it misses by most
    double excess;             // its value over that bound's limit; infinite if it has no value
} row_verdict;

// What holds for a variant at all of its points.
typedef struct variant_facts {
    const char *name;
    bool users;           // it came from --kernel
    const char *file;     // of a user's kernel, or NULL
    const char *unproven; // why a user's kernel could not be vouched for, or NULL
    size_t faults;        // rows that failed, crashed or timed out, other than for a bad input
    bool apart;           // it is one of the case's `apart`
    bool ever_qualifies;
} variant_facts;

typedef struct assessment {
    hx_arena *arena;
    const hx_case *study;
    const hx_table *rows;
    const advice_rules *rules;
    bool apart;                       // the question is that of the case's `apart` variants
    const char *error_column;         // what a bare budget bounds
    demands applied;                  // those that concern this case, with every metric named
    const error_bound *default_bound; // the case's own among them, or NULL
    grouping points;
    grouping variants;
    variant_facts *facts;  // for each of `variants`
    row_verdict *verdicts; // for each row
} assessment;

// `run_facts` is the run's run.csv.
const assessment *qualify_rows(hx_arena *arena, const hx_case *study, const hx_table *run_facts,
                               const demands *wanted, const hx_table *device_rows);
// The same rows, of which only those that the case ranks apart can qualify.
const assessment *qualify_apart(const assessment *usual, const hx_table *run_facts);

static inline bool row_qualifies(const assessment *all, const size_t row)
{
    return all->verdicts[row].obstacle == OBSTACLE_NONE;
}

static inline const variant_facts *variant_of(const assessment *all, const size_t row)
{
    return &all->facts[all->variants.group_of[row]];
}

#endif
