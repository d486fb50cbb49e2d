// The finished rows of a run that may have been cut short, as the very bytes that were written.
#ifndef DRIVER_LEDGER_H
#define DRIVER_LEDGER_H

#include "facts.h"

// Whole lines of a file.
typedef struct span {
    const char *text;
    size_t length;
} span;

typedef struct ledger_row {
    const span *lines; // for each of its case's tables
    span samples;
    const char *status;
    const char *detail;
    double rate; // NaN without a time
} ledger_row;

typedef struct ledger_case {
    strings tables; // CASE, then each CASE.SERIES
    span *headings; // of each table; empty if the run never wrote it
    ledger_row *rows;
    size_t row_count;
} ledger_case;

typedef struct ledger {
    const char *folder;
    fact_list facts;
    ledger_case *cases; // in the order of the plan
    size_t case_count;
} ledger;

// Reads run.csv alone. Both functions pass over a torn last line, and reject other damage.
ledger ledger_open(hx_arena *arena, const char *folder);
// Reads the rows. Samples and series without a row are dropped, and so is a row whose samples
// never reached the disk.
void ledger_read_rows(hx_arena *arena, ledger *book);
// The first record of `lines`, or no cells if it is malformed.
strings ledger_cells(hx_arena *arena, span lines);

// These replace each file in one step, so that it is whole at every moment.
void ledger_write_facts(const ledger *book);
// Leaves alone a file that has the right length, since a ledger can only have dropped lines.
void ledger_write_rows(const ledger *book);

#endif
