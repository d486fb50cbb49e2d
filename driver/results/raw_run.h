// The finished rows of a run that may have been cut short, as the very bytes that were written.
#ifndef DRIVER_RAW_RUN_H
#define DRIVER_RAW_RUN_H

#include "facts.h"

// Whole lines of a file.
typedef struct span {
    const char *text;
    size_t length;
} span;

typedef struct raw_row {
    const span *lines; // for each of its case's tables
    span samples;
    const char *status;
    const char *detail;
    double rate; // NaN without a time
} raw_row;

typedef struct raw_case {
    strings tables; // CASE, then each CASE.SERIES
    span *headings; // of each table; empty if the run never wrote it
    raw_row *rows;
    size_t row_count;
} raw_case;

typedef struct raw_run {
    const char *folder;
    fact_list facts;
    raw_case *cases; // in the order of the plan
    size_t case_count;
} raw_run;

// Reads run.csv alone. Both functions pass over a torn last line, and reject other damage.
raw_run raw_run_open(hx_arena *arena, const char *folder);
// Reads the rows. Samples and series without a row are dropped, and so is a row whose samples
// never reached the disk.
void raw_run_read_rows(hx_arena *arena, raw_run *raw);
// The first record of `lines`, or no cells if it is malformed.
strings raw_cells(hx_arena *arena, span lines);

// These replace each file in one step, so that it is whole at every moment.
void raw_run_write_facts(const raw_run *raw);
// Leaves alone a file that has the right length, since reading can only have dropped lines.
void raw_run_write_rows(const raw_run *raw);

#endif
