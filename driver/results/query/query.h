// Questions about a run's CSV, as claims, advice and the docs' tables ask them. docs/claims.md has
// the language. A malformed text or an unknown column is rejected.
#ifndef DRIVER_QUERY_H
#define DRIVER_QUERY_H

#include "core/list.h"

#include <harness/table.h>

// Conditions such as "variant=auto bins<=4096"; all must hold, or all on one side of an `or`.
bool query_matches(hx_arena *arena, const hx_table *table, size_t row, const char *conditions);

// The same, but a condition on a column that is not among `columns` counts as holding.
bool query_matches_on(hx_arena *arena, const hx_table *table, size_t row, const char *conditions,
                      const strings *columns);

typedef struct query_value {
    double number; // NaN if a cell that it needs is empty or absent
    bool broken;   // a row that it needs failed, crashed or timed out
} query_value;

// An expression such as "rate / rate[variant=cub]", for one row.
query_value query_evaluate(hx_arena *arena, const hx_table *table, size_t row,
                           const char *expression);

#define QUERY_TAKES "min,max,mean,geomean,sum,count"
#define QUERY_QUARTILES "q1,median,q3"
// One of those, of the values that are numbers, or NaN if none is. It reorders the values.
double query_take(const char *take, double *values, size_t given);
// Ends `text` at the keyword and returns what follows that, or "".
const char *query_cut(char *text, const char *keyword);

// "TAKE EXPRESSION from FILE where CONDITIONS", cut into its parts.
typedef struct query {
    const char *take;
    const char *expression;
    const char *file; // CASE or CASE.SERIES
    const char *study;
    const char *conditions;
} query;

query query_parse(hx_arena *arena, const char *text);
// NaN when the folder has no such file, or no row gives a number. A count of no rows is 0 if the
// run has tried the variants and points that the conditions name.
query_value query_run(hx_arena *arena, const char *folder, const query *asked);
// The same for a count whose variants the run has tried at any point.
query_value query_run_anywhere(hx_arena *arena, const char *folder, const query *asked);
// The names and globs that its conditions give for `variant`, those in brackets too.
strings query_variants(hx_arena *arena, const query *asked);

// The column's name, rejected unless the table has it.
const char *query_column(hx_arena *arena, const hx_table *table, const char *name, size_t length);

#endif
