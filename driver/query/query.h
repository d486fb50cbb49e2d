// Questions about a run's CSV, as claims, advice and the docs' tables ask them. docs/claims.md has
// the language. A malformed text or an unknown column is rejected.
#ifndef DRIVER_QUERY_H
#define DRIVER_QUERY_H

#include <harness/table.h>

// Conditions such as "variant=auto bins<=4096"; all must hold, or all on one side of an `or`.
bool query_matches(hx_arena *arena, const hx_table *table, size_t row, const char *conditions);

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
// NaN when the folder has no such file, or no row gives a number.
query_value query_run(hx_arena *arena, const char *folder, const query *asked);

// The column's name, rejected unless the table has it.
const char *query_column(hx_arena *arena, const hx_table *table, const char *name, size_t length);

#endif
