// Writing CSV that spreadsheets, gnuplot and line tools all read alike, and reading it back.
#ifndef DRIVER_RECORDS_H
#define DRIVER_RECORDS_H

#include "core/list.h"

#include <harness/table.h>

// Adds a record of exactly one line. Control characters become spaces, and a cell that a
// spreadsheet would take for a formula gets an apostrophe in front.
void record_add(builder *to, const strings *cells);
// The text as it reads back from a record.
char *record_clean(hx_arena *arena, const char *text);
// The cell for a number, which is empty unless it is finite.
const char *record_number(hx_arena *arena, double value);
// Undoes the apostrophe.
const char *record_unguard(const char *cell);

typedef struct record_file record_file;

// Creates the file, which must not exist, with its heading. The arena closes it.
record_file *record_file_create(hx_arena *arena, const char *path, const strings *heading);
// The same for a file that may be there already, with that heading and whole lines.
record_file *record_file_open(hx_arena *arena, const char *path, const strings *heading);
// Appends all of the records or, if the disk refuses, none of them and raises.
void record_file_append(record_file *file, const builder *records);
// Gives the file this text in one step or, if the disk refuses, leaves it as it was and raises.
void record_file_replace(const char *path, const builder *records);
// Raises for errno: a full disk is unavailable, and any other cause is the user's to mend.
HX_NORETURN void record_cannot_create(const char *path);

// Rejects a malformed file with its line.
const hx_table *table_read(hx_arena *arena, const char *path);
const strings *table_columns(const hx_table *table);
// A view of the columns between two others, not to be added to. A missing `before` is the end.
strings table_columns_between(const hx_table *table, const char *after, const char *before);

// For a CASE.csv. Its parameters are the columns between `variant` and `status`.
strings table_parameters(const hx_table *table);
bool table_same_point(const hx_table *table, size_t row, size_t other);
// Whether the row failed, crashed or timed out.
bool table_row_went_wrong(const hx_table *table, size_t row);

#endif
