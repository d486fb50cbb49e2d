// Aligned columns.
#include "grid.h"

#include "core/arena.h"

#include <stdio.h>

void grid_line(grid *table, const char *first)
{
    table->lines = arena_grow(table->arena, table->lines, table->count, sizeof *table->lines);
    table->lines[table->count++] = (strings){0};
    grid_cell(table, first);
}

void grid_cell(grid *table, const char *text)
{
    strings_add(table->arena, &table->lines[table->count - 1], text);
}

void grid_add(grid *table, const strings *cells)
{
    grid_line(table, cells->items[0]);
    for (size_t i = 1; i < cells->count; i++) {
        grid_cell(table, cells->items[i]);
    }
}

void grid_drop_if_empty(grid *table)
{
    const strings *line = &table->lines[table->count - 1];
    bool any = false;
    for (size_t i = 1; i < line->count; i++) {
        any = any || line->items[i][0];
    }
    table->count -= any ? 0 : 1;
}

// Counts UTF-8 characters, not bytes.
static int text_width(const char *text)
{
    int width = 0;
    for (; *text; text++) {
        width += ((unsigned char)*text & 0xc0U) != 0x80U;
    }
    return width;
}

static size_t column_count(const grid *table)
{
    size_t columns = 0;
    for (size_t i = 0; i < table->count; i++) {
        columns = table->lines[i].count > columns ? table->lines[i].count : columns;
    }
    return columns;
}

static const int *column_widths(const grid *table)
{
    int *widths = hx_alloc(table->arena, column_count(table), sizeof *widths);
    for (size_t i = 0; i < table->count; i++) {
        for (size_t k = 0; k < table->lines[i].count; k++) {
            const int width = text_width(table->lines[i].items[k]);
            widths[k] = width > widths[k] ? width : widths[k];
        }
    }
    return widths;
}

void grid_print(const grid *table, const size_t left)
{
    const int *widths = column_widths(table);
    for (size_t i = 0; i < table->count; i++) {
        int owed = 0; // blanks are printed only before text, so no line ends in them
        for (size_t k = 0; k < table->lines[i].count; k++) {
            const char *text = table->lines[i].items[k];
            const int padding = widths[k] - text_width(text);
            owed += 2 + (k < left ? 0 : padding);
            if (text[0]) {
                printf("%*s%s", owed, "", text);
                owed = 0;
            }
            owed += k < left ? padding : 0;
        }
        putchar('\n');
    }
}

// The first column and those from `begin` to `end`, without the lines that have nothing there.
static grid columns_of(const grid *table, const size_t begin, const size_t end)
{
    grid part = {.arena = table->arena};
    for (const strings *line = table->lines; line < table->lines + table->count; line++) {
        grid_line(&part, line->items[0]);
        for (size_t k = begin; k < end && k < line->count; k++) {
            grid_cell(&part, line->items[k]);
        }
        grid_drop_if_empty(&part);
    }
    return part;
}

void grid_print_wrapped(const grid *table, const int width)
{
    const int *widths = column_widths(table);
    const size_t columns = column_count(table);
    for (size_t begin = 1, end; begin < columns; begin = end) {
        int used = 2 + widths[0] + 2 + widths[begin];
        for (end = begin + 1; end < columns && used + 2 + widths[end] <= width; end++) {
            used += 2 + widths[end];
        }
        const grid part = columns_of(table, begin, end);
        fputs(begin > 1 ? "\n" : "", stdout);
        grid_print(&part, 1);
    }
}
