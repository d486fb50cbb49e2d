// libcsv cuts at a tab, a semicolon or a comma. It has no runs of blanks, so those are cut here.
#include "cells.h"

#include <csv.h>
#include <ctype.h>
#include <fnmatch.h>
#include <stdio.h>
#include <string.h>

#define BLANKS " \t"
#define PATTERN_BYTES 1024

static void free_parser(void *parser)
{
    csv_free(parser);
}

shared_cells *shared_cells_new(hx_arena *arena)
{
    shared_cells *cells = hx_alloc(arena, 1, sizeof *cells);
    cells->parser = hx_alloc(arena, 1, sizeof *cells->parser);
    csv_init(cells->parser, 0);
    hx_arena_defer(arena, free_parser, cells->parser);
    return cells;
}

static void keep(shared_cells *cells, const char *text, const size_t length)
{
    const size_t column = cells->seen++;
    if (column < SHARED_MAX_COLUMNS) {
        char *kept = cells->text[column];
        if (length >= SHARED_CELL_BYTES) {
            snprintf(kept, SHARED_CELL_BYTES, "%.20s...", text);
        } else {
            *(char *)mempcpy(kept, length > 0 ? text : "", length) = '\0';
        }
    }
    if (length > 0) {
        cells->count = column + 1;
    }
}

static void keep_parsed(void *text, const size_t length, void *cells)
{
    keep(cells, text, length);
}

static void split_at_blanks(shared_cells *cells, const char *at)
{
    for (at += strspn(at, BLANKS); *at && *at != '#' && *at != '%'; at += strspn(at, BLANKS)) {
        const char *quote = *at == '"' ? strchr(at + 1, '"') : NULL;
        if (quote && (quote[1] == '\0' || isblank((unsigned char)quote[1]))) {
            keep(cells, at + 1, (size_t)(quote - at - 1));
            at = quote + 1;
        } else {
            const size_t length = strcspn(at, BLANKS);
            const bool unit = cells->seen > 0 && strchr("[(", *at) && strchr("])", at[length - 1]);
            if (!unit) { // "mass [kg]" heads one column
                keep(cells, at, length);
            }
            at += length;
        }
    }
}

void shared_cells_split(shared_cells *cells, const char *line, const char separator)
{
    cells->separator = separator;
    cells->count = 0;
    cells->seen = 0;
    if (separator == ' ') {
        split_at_blanks(cells, line);
        return;
    }
    csv_set_delim(cells->parser, (unsigned char)separator);
    const size_t length = strlen(line);
    // It is not strict, so only memory can fail.
    if (csv_parse(cells->parser, line, length, keep_parsed, NULL, cells) != length ||
        csv_fini(cells->parser, keep_parsed, NULL, cells) != 0) {
        hx_skip("ran out of host memory");
    }
}

static size_t kept_count(const shared_cells *cells)
{
    return cells->count < SHARED_MAX_COLUMNS ? cells->count : SHARED_MAX_COLUMNS;
}

const char *shared_cell(const shared_cells *cells, const size_t column)
{
    return column < kept_count(cells) ? cells->text[column] : "";
}

hx_parsed shared_cell_number(const shared_cells *cells, const size_t column, double *value)
{
    const char *text = shared_cell(cells, column);
    char copy[SHARED_CELL_BYTES];
    memcpy(copy, text, strlen(text) + 1);
    char *comma = strchr(copy, ',');
    if (comma && cells->separator != ',') {
        *comma = '.';
    }
    // Fortran's exponent without a letter would turn a month such as 2024-03 into a number.
    const char *sign = copy[0] != '\0' ? strpbrk(copy + 1, "+-") : NULL;
    return sign && !strchr("eEdD", sign[-1]) ? HX_NOT_A_NUMBER : hx_text_real(copy, value);
}

bool shared_cell_is_number(const shared_cells *cells, const size_t column)
{
    double value = 0;
    return shared_cell_number(cells, column, &value) != HX_NOT_A_NUMBER;
}

size_t shared_cells_numbers(const shared_cells *cells)
{
    size_t found = 0;
    for (size_t column = 0; column < kept_count(cells); column++) {
        found += shared_cell_is_number(cells, column);
    }
    return found;
}

size_t shared_cells_words(const shared_cells *cells)
{
    size_t found = 0;
    for (size_t column = 0; column < kept_count(cells); column++) {
        found += cells->text[column][0] != '\0' && !shared_cell_is_number(cells, column);
    }
    return found;
}

bool shared_name_matches(const char *name, const char *pattern)
{
    char plain[SHARED_CELL_BYTES] = "";
    size_t length = 0;
    for (; *name && !strchr("[(", *name) && length + 1 < sizeof plain; name++) {
        if (isalnum((unsigned char)*name) || !isascii(*name)) {
            plain[length++] = (char)tolower((unsigned char)*name);
        }
    }
    char choice[PATTERN_BYTES];
    snprintf(choice, sizeof choice, "@(%s)", pattern);
    return fnmatch(choice, plain, FNM_EXTMATCH) == 0;
}

size_t shared_cells_find(const shared_cells *cells, const char *pattern)
{
    for (size_t column = 0; column < kept_count(cells); column++) {
        if (shared_name_matches(cells->text[column], pattern)) {
            return column;
        }
    }
    return SHARED_NO_COLUMN;
}
