// The tables of a report, before they become HTML, LaTeX or Markdown.
#ifndef DRIVER_REPORT_TITLED_H
#define DRIVER_REPORT_TITLED_H

#include "driver/base/grid.h"

typedef struct titled_table {
    const char *name; // of its files, without the extension
    const char *title;
    const char *note; // may be ""
    grid cells;       // the heading first; a first cell that starts with a blank is indented
    bool folded;      // on the page
} titled_table;

// Starts as {.arena = arena}.
typedef struct titled_tables {
    hx_arena *arena;
    titled_table *items;
    size_t count;
} titled_tables;

// Leaves out a table that has only its heading.
void titled_add(titled_tables *to, titled_table table);
// Writes FOLDER/tables/NAME.tex and NAME.md for each.
void titled_save(const titled_tables *tables, const char *folder);

#endif
