// What the lines above a table's first row say of its columns.
#ifndef SHARED_HEADING_H
#define SHARED_HEADING_H

#include "cells.h"

typedef enum shared_labels {
    SHARED_LABELS_NONE,
    SHARED_LABELS_HEADED,   // by an empty cell, as pandas and R's write.csv do it
    SHARED_LABELS_QUOTED,   // with no cell in the heading, as R's write.table does it
    SHARED_LABELS_COUNTING, // the same without quotes
} shared_labels;

typedef struct shared_heading {
    shared_cells *cells;  // none if there is no heading
    bool named;           // it names a wanted column, so it is no title
    shared_labels labels; // in the first column of each row
    size_t shift;         // the column that its first cell heads
} shared_heading;

// The text after the marks of a comment, or NULL if the line is none.
const char *shared_comment_text(const char *line);
// Whether the cells are pandas' heading for columns without names. `below` has the lines after it.
bool shared_heading_is_numbered(const shared_cells *cells, const char *below);
// Chooses among `count` lines, the nearest last, for the row `first` that was cut from `text`.
shared_heading shared_heading_find(hx_arena *arena, const char *const *lines, size_t count,
                                   const shared_cells *first, const char *text, const char *names);

#endif
