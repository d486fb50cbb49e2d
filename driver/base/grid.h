// Text in aligned columns on stdout.
#ifndef DRIVER_GRID_H
#define DRIVER_GRID_H

#include "core/list.h"

// Starts as {.arena = arena}.
typedef struct grid {
    hx_arena *arena;
    strings *lines;
    size_t count;
} grid;

// Starts a line with its first cell.
void grid_line(grid *table, const char *first);
void grid_cell(grid *table, const char *text);
// A whole line, of one cell at least.
void grid_add(grid *table, const strings *cells);
// Takes back the last line if all but its first cell are empty.
void grid_drop_if_empty(grid *table);
// The first `left` columns are aligned left, the others right.
void grid_print(const grid *table, size_t left);
// In blocks of columns that fit the width, each headed by the first, which alone is aligned left.
void grid_print_wrapped(const grid *table, int width);

#endif
