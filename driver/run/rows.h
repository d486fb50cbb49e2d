// Writes one case's rows, series and samples as they arrive, with each row's speed-up.
#ifndef DRIVER_ROWS_H
#define DRIVER_ROWS_H

#include "driver/plan/plan.h"
#include "driver/results/folder.h"

typedef struct case_rows case_rows;

// Opens CASE.csv and each CASE.SERIES.csv to add to them. The arena closes them.
case_rows *rows_open(hx_arena *arena, const run_folder *folder, const case_plan *part);
// Forgets the baselines of the point before.
void rows_begin_point(case_rows *rows);
// Takes note of a row that an earlier run wrote, since it may be a baseline. `rate` is NaN if none.
void rows_recall(case_rows *rows, const slot *row, const char *status, double rate);
// Held until the slot's row comes, and dropped if that has no time. `fields` is a series message's.
void rows_add_series(case_rows *rows, const slot *row, const strings *values,
                     const strings *fields);
// `fields` is a row message's.
void rows_add(case_rows *rows, const slot *row, const strings *values, const strings *fields);

#endif
