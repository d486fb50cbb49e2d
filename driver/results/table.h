// The inside of a table, for the files that read a run's folder. Others use records.h.
#ifndef DRIVER_TABLE_H
#define DRIVER_TABLE_H

#include "records.h"

typedef struct table_row {
    const char **cells;
    uint64_t line;
} table_row;

struct hx_table {
    hx_arena *arena;
    strings columns;
    table_row *rows;
    size_t count;
};

void table_add_row(hx_table *table, const table_row *row);
// The file's columns, or none. Its rows are not read.
strings table_heading(hx_arena *arena, const char *path);
// The line of the file on which the row ends.
uint64_t table_line(const hx_table *table, size_t row);
// Rejects the file unless it has these columns, which commas separate.
void table_require(const hx_table *table, const char *path, const char *names);
// Changes each cell of the column that equals `from`. Only for a table straight from table_read.
void table_replace(const hx_table *table, const char *column, const char *from, const char *to);

#endif
