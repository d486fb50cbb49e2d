// The copies of a run's CSV that gnuplot reads: plain cells between commas, however it was saved.
#ifndef DRIVER_REPORT_COPIES_H
#define DRIVER_REPORT_COPIES_H

#include "core/list.h"

#include <harness/table.h>

// Within the run's folder.
#define COPIES_FOLDER "plots/.csv/"

// Adds a row in that form, or the heading if `row` is NULL.
void copies_add_line(builder *to, const hx_table *table, const size_t *row);
// Copies every CASE.SERIES.csv of the case `name`, and `table`, its CASE.csv, with the rows of each
// point together. Returns the place of each of that table's rows in its copy. The copies, and their
// folders where that leaves them empty, go with the arena.
const size_t *copies_write(hx_arena *arena, const char *folder, const char *name,
                           const hx_table *table);

#endif
