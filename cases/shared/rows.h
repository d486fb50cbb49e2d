// A text table of numbers as spreadsheets, NumPy, pandas and R save it. The first row with two
// numbers settles the separator; what stands above it is titles, comments and a heading.
#ifndef SHARED_ROWS_H
#define SHARED_ROWS_H

#include "cells.h"

typedef struct shared_rows shared_rows;

// What a reader looks for.
typedef struct shared_rows_subject {
    const char *pair;  // for messages, such as "a key and a value"
    const char *names; // a pattern: a line with such a name is the heading, even as a comment
    bool two_columns;  // so a third that counts the rows, and has no name, must be their labels
} shared_rows_subject;

// Reads up to the first row. Rejects a file that has none, or a broken one above it.
shared_rows *shared_rows_open(hx_arena *arena, hx_file *file, const shared_rows_subject *subject);
// For `recognises`: the same on the bytes that hx_file_peek shows. NULL if there is no row.
shared_rows *shared_rows_peek(hx_arena *arena, hx_file *file, const shared_rows_subject *subject);

// Moves to the next row, the first one first, past comments and empty rows. NULL at the end.
const shared_cells *shared_rows_next(shared_rows *rows);
// The row as it was written.
const char *shared_rows_line(const shared_rows *rows);
// What heads the column, or "".
const char *shared_rows_name(const shared_rows *rows, size_t column);
// The column that the heading names so, or SHARED_NO_COLUMN.
size_t shared_rows_named(const shared_rows *rows, const char *pattern);
// The column of the first row's cell number `index`, not counting empty cells and the labels that
// pandas and R put before each row. SHARED_NO_COLUMN if there are fewer.
size_t shared_rows_column(const shared_rows *rows, size_t index);
// Whether the column holds such labels.
bool shared_rows_is_label(const shared_rows *rows, size_t column);
// Whether the start of a line above the first row matches the extended glob, in any letter case.
bool shared_rows_mention(const shared_rows *rows, const char *glob);
// A cell of the row. Rejects what is not a number, and `what` names it in the message.
double shared_rows_number(shared_rows *rows, size_t column, const char *what);

#endif
