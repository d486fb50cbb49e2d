// One line of a text table, cut into cells.
#ifndef SHARED_CELLS_H
#define SHARED_CELLS_H

#include <harness.h>

#define SHARED_MAX_COLUMNS 64
#define SHARED_CELL_BYTES 400 // the longest double, written without an exponent, fits
#define SHARED_NO_COLUMN SIZE_MAX

typedef struct shared_cells {
    char separator; // ' ' stands for any run of blanks and tabs
    size_t count;   // up to the last cell that is not empty; may be past SHARED_MAX_COLUMNS
    size_t seen;    // with the empty cells after it
    struct csv_parser *parser;
    char text[SHARED_MAX_COLUMNS][SHARED_CELL_BYTES];
} shared_cells;

shared_cells *shared_cells_new(hx_arena *arena);
// Between blanks, a cell that starts with # or % starts a comment.
void shared_cells_split(shared_cells *cells, const char *line, char separator);
// Without quotes and surrounding blanks. "" beyond the last.
const char *shared_cell(const shared_cells *cells, size_t column);
// A comma is a decimal mark unless it is the separator.
hx_parsed shared_cell_number(const shared_cells *cells, size_t column, double *value);
bool shared_cell_is_number(const shared_cells *cells, size_t column);
size_t shared_cells_numbers(const shared_cells *cells);
size_t shared_cells_words(const shared_cells *cells);
// The first cell that shared_name_matches, or SHARED_NO_COLUMN.
size_t shared_cells_find(const shared_cells *cells, const char *pattern);

// Whether a name, in lower case, with only its letters and digits and without a unit in brackets,
// matches one of the globs that `|` separates in `pattern`.
bool shared_name_matches(const char *name, const char *pattern);

#endif
