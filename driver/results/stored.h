// A run's folder, read back whole. It needs no knowledge of the cases.
#ifndef DRIVER_STORED_H
#define DRIVER_STORED_H

#include "records.h"

typedef struct stored_row {
    const hx_table *table; // CASE.csv
    size_t index;
    const char *point;     // "name=value name=value"
    const double *samples; // seconds, in the order taken
    size_t sample_count;   // 0 for a row without a time
} stored_row;

typedef struct stored_case {
    const char *name;
    const hx_table *table;
    strings parameters;
    strings metrics;
    const stored_row *rows;
    size_t row_count;
} stored_case;

typedef struct stored_run {
    const char *folder;
    const hx_table *facts; // run.csv
    strings devices;       // such as cuda:0
    stored_case *cases;    // by name
    size_t case_count;
} stored_run;

// Rejects a folder that is no run, and files that lack columns or contradict each other.
stored_run stored_read(hx_arena *arena, const char *folder);
// The same without samples.csv, so the rows have no `point` and no samples.
stored_run stored_read_tables(hx_arena *arena, const char *folder);
// A value of run.csv, or "".
const char *stored_fact(const stored_run *run, const char *key);
// NULL if the run lacks the case.
const stored_case *stored_find(const stored_run *run, const char *name);

const char *stored_text(const stored_row *row, const char *column);
double stored_number(const stored_row *row, const char *column);
bool stored_is(const stored_row *row, const char *column, const char *text);
// Whether the status is failed, crashed or timeout.
bool stored_failed(const stored_row *row);
// Whether `time_s` is from batches of runs, and `single_s` has that of a run alone.
bool stored_in_batches(const stored_row *row);
// Whether both are, and neither is at the launch floor, where a batch shows only the host's pace.
// Otherwise two rows are compared by their single runs.
bool stored_batches_compare(const stored_row *one, const stored_row *other);
// "name=value name=value" for those of the parameters that have a value.
const char *stored_label(hx_arena *arena, const stored_row *row, const strings *parameters);

#endif
