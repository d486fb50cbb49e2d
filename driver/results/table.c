// A results CSV in memory: its cells by the column's name, and subsets of its rows.
#include "table.h"

#include "core/arena.h"

#include <harness/file.h>

#include <math.h>
#include <string.h>

void table_add_row(hx_table *table, const table_row *row)
{
    table->rows = arena_grow(table->arena, table->rows, table->count, sizeof *table->rows);
    table->rows[table->count++] = *row;
}

uint64_t table_line(const hx_table *table, const size_t row)
{
    return table->rows[row].line;
}

void table_require(const hx_table *table, const char *path, const char *names)
{
    const strings needed = strings_split(table->arena, names, ',');
    for (size_t i = 0; i < needed.count; i++) {
        if (!strings_contain(table_columns(table), needed.items[i])) {
            hx_reject("%s: the heading has no column '%s'", path, needed.items[i]);
        }
    }
}

void table_replace(const hx_table *table, const char *column, const char *from, const char *to)
{
    const size_t index = strings_find(&table->columns, column);
    for (size_t row = 0; index < table->columns.count && row < table->count; row++) {
        if (strcmp(table->rows[row].cells[index], from) == 0) {
            table->rows[row].cells[index] = to;
        }
    }
}

const strings *table_columns(const hx_table *table)
{
    return &table->columns;
}

size_t hx_table_rows(const hx_table *table)
{
    return table->count;
}

const char *hx_table_text(const hx_table *table, const size_t row, const char *column)
{
    const size_t index = strings_find(&table->columns, column);
    return row < table->count && index < table->columns.count ? table->rows[row].cells[index] : "";
}

double hx_table_number(const hx_table *table, const size_t row, const char *column)
{
    double value = 0;
    return hx_text_real(hx_table_text(table, row, column), &value) == HX_PARSED ? value
                                                                                : (double)NAN;
}

bool hx_table_is(const hx_table *table, const size_t row, const char *column, const char *text)
{
    return strcmp(hx_table_text(table, row, column), text) == 0;
}

const hx_table *hx_table_where(const hx_table *table, const char *column, const char *text)
{
    hx_table *subset = hx_alloc(table->arena, 1, sizeof *subset);
    *subset = (hx_table){.arena = table->arena, .columns = table->columns};
    for (size_t row = 0; row < table->count; row++) {
        if (hx_table_is(table, row, column, text)) {
            table_add_row(subset, &table->rows[row]);
        }
    }
    return subset;
}

strings table_columns_between(const hx_table *table, const char *after, const char *before)
{
    const size_t first = strings_find(&table->columns, after) + 1;
    const size_t end = strings_find(&table->columns, before);
    return first < end ? (strings){table->columns.items + first, end - first} : (strings){0};
}

strings table_parameters(const hx_table *table)
{
    return table_columns_between(table, "variant", "status");
}

bool table_same_point(const hx_table *table, const size_t row, const size_t other)
{
    const strings parameters = table_parameters(table);
    for (size_t i = 0; i < parameters.count; i++) {
        const char *name = parameters.items[i];
        if (!hx_table_is(table, row, name, hx_table_text(table, other, name))) {
            return false;
        }
    }
    return true;
}

bool table_row_went_wrong(const hx_table *table, const size_t row)
{
    return hx_table_is(table, row, "status", "failed") ||
           hx_table_is(table, row, "status", "crashed") ||
           hx_table_is(table, row, "status", "timeout");
}
