// Finds a table's first row, holds the others to its shape, and reads their numbers.
#include "rows.h"

#include "heading.h"

#include <fnmatch.h>
#include <stdio.h>
#include <string.h>

#define LINES_ABOVE 32  // that are kept, as the heading may be among them
#define QUOTED_BYTES 60 // of a line, in a message
#define MENTION_BYTES 128
#define KEPT_BYTES ((size_t)SHARED_MAX_COLUMNS * SHARED_CELL_BYTES)
#define COMMA_HINT                                                                                 \
    "; a comma is a decimal mark only between semicolons, tabs or blanks, and thousands must not " \
    "be grouped"

// In order of preference.
static const char separators[] = {'\t', ';', ',', ' '};

// A place to come back to in a message. `line` is 0 if there is none.
typedef struct place {
    uint64_t line;
    char text[QUOTED_BYTES];
} place;

struct shared_rows {
    hx_arena *arena;
    hx_file *file;
    char *peeked; // the lines to come, if they are not read from the file
    const char *line;
    shared_cells *cells;
    uint64_t count; // of rows so far
    char separator;

    char *above[LINES_ABOVE];
    size_t above_count;
    // A line with one number is a title if a heading follows it, and else a broken row. The second
    // is for tables with blanks, whose titles often hold a number.
    place doubtful[2];
    shared_heading heading;
    size_t columns[SHARED_MAX_COLUMNS];
    size_t column_count;
    size_t first_seen;
    double label; // of the latest row, if they count

    char decimal_mark; // the first that was seen, or NUL
    bool mark_is_sure; // a number has shown that it does not group thousands
    place marked;      // the first number with that mark
};

static place here(const shared_rows *rows, const char *text)
{
    place found = {.line = hx_file_line_number(rows->file)};
    snprintf(found.text, sizeof found.text, "%.*s", QUOTED_BYTES - 1, text);
    return found;
}

static const char *next_line(shared_rows *rows)
{
    if (!rows->peeked) {
        return hx_file_line(rows->file);
    }
    char *line = rows->peeked;
    char *end = line + strcspn(line, "\r\n");
    rows->peeked = end + strspn(end, "\r\n");
    const bool more = rows->peeked > line;
    *end = '\0';
    return more ? line : NULL;
}

static void remember(shared_rows *rows, const char *line)
{
    char *kept = NULL;
    if (rows->above_count == LINES_ABOVE) {
        kept = rows->above[1]; // the first line stays, since it may name the format
        memmove(rows->above + 1, rows->above + 2, (LINES_ABOVE - 2) * sizeof *rows->above);
        rows->above_count--;
    }
    const size_t length = strnlen(line, KEPT_BYTES);
    kept = hx_resize(rows->arena, kept, length + 1, 1);
    *(char *)mempcpy(kept, line, length) = '\0';
    rows->above[rows->above_count++] = kept;
}

// Words between blanks are a title, unless they come after two numbers or under as many names.
static bool is_row_between_blanks(shared_rows *rows, const char *line)
{
    shared_cells *cells = rows->cells;
    const size_t count = cells->count;
    const size_t first = line[strspn(line, " \t")] == '"' && count > 2;
    if (shared_cell_is_number(cells, first) && shared_cell_is_number(cells, first + 1)) {
        return true;
    }
    const char *above = rows->above_count ? rows->above[rows->above_count - 1] : "";
    const char *comment = shared_comment_text(above);
    shared_cells_split(cells, comment ? comment : above, ' ');
    const bool headed = cells->count == count && shared_cells_numbers(cells) == 0 &&
                        !strpbrk(above, ",;") && !strpbrk(line, ",;");
    shared_cells_split(cells, line, ' ');
    return headed;
}

static bool is_numbered_heading(shared_rows *rows)
{
    size_t bytes = 0;
    return shared_heading_is_numbered(rows->cells, rows->peeked ? rows->peeked
                                                                : hx_file_peek(rows->file, &bytes));
}

static void note_doubt(shared_rows *rows, const bool blanks, const bool doubtful,
                       const bool heading)
{
    place *doubt = &rows->doubtful[blanks];
    if (doubtful && doubt->line == 0) {
        *doubt = here(rows, rows->line);
    } else if (heading && !doubtful) {
        doubt->line = 0;
    }
}

// Whether the line is the first row. If so, it is left in `cells`.
static bool starts_rows(shared_rows *rows)
{
    shared_cells *cells = rows->cells;
    bool one_number = false;
    bool words = false;
    for (size_t i = 0; i < sizeof separators; i++) {
        shared_cells_split(cells, rows->line, separators[i]);
        const size_t numbers = shared_cells_numbers(cells);
        const bool blanks = separators[i] == ' ';
        if (numbers > 0 && (!blanks || numbers > 1) && is_numbered_heading(rows)) {
            rows->doubtful[0].line = rows->doubtful[1].line = 0;
            return false;
        }
        if (numbers >= 2 && (!blanks || is_row_between_blanks(rows, rows->line))) {
            return true;
        }
        one_number = one_number || (!blanks && numbers == 1);
        words = words || (!blanks && shared_cells_words(cells) >= 2);
    }
    note_doubt(rows, false, one_number, words);
    const bool gap = shared_name_matches(shared_cell(cells, 0), "na|null|none");
    note_doubt(rows, true, one_number || gap || shared_cell_is_number(cells, 0),
               cells->count >= 2 && shared_cells_numbers(cells) == 0);
    return false;
}

// False if there is no row.
static bool read_top(shared_rows *rows, const shared_rows_subject *subject)
{
    char *copy = NULL; // a peek may move the line
    const char *line = NULL;
    while ((line = next_line(rows))) {
        copy = hx_resize(rows->arena, copy, strlen(line) + 1, 1);
        rows->line = memcpy(copy, line, strlen(line) + 1);
        if (copy[strspn(copy, " \t,;")] == '\0') {
            continue;
        }
        if (!shared_comment_text(copy) && starts_rows(rows)) {
            break;
        }
        remember(rows, copy);
    }
    if (!line) {
        return false;
    }
    const shared_cells *first = rows->cells;
    rows->separator = first->separator;
    rows->first_seen = first->seen;
    rows->heading = shared_heading_find(rows->arena, (const char *const *)rows->above,
                                        rows->above_count, first, copy, subject->names);
    if (rows->heading.labels == SHARED_LABELS_COUNTING && !subject->two_columns) {
        rows->heading.labels = SHARED_LABELS_NONE;
        rows->heading.shift = 0;
    }
    for (size_t column = 0; column < SHARED_MAX_COLUMNS; column++) {
        if (shared_cell(first, column)[0] != '\0' && !shared_rows_is_label(rows, column)) {
            rows->columns[rows->column_count++] = column;
        }
    }
    return true;
}

static shared_rows *new_rows(hx_arena *arena, hx_file *file)
{
    shared_rows *rows = hx_alloc(arena, 1, sizeof *rows);
    *rows = (shared_rows){.arena = arena, .file = file, .cells = shared_cells_new(arena)};
    return rows;
}

shared_rows *shared_rows_open(hx_arena *arena, hx_file *file, const shared_rows_subject *subject)
{
    shared_rows *rows = new_rows(arena, file);
    const bool found = read_top(rows, subject);
    const place *doubt = &rows->doubtful[rows->separator == ' '];
    if (doubt->line != 0) {
        hx_file_reject_at(file, doubt->line, "expected two numbers, %s, but found '%s'%s",
                          subject->pair, doubt->text, strchr(doubt->text, '"') ? COMMA_HINT : "");
    }
    if (!found) {
        hx_file_reject(file,
                       "no row has %s with a comma, a semicolon, a tab or blanks between them",
                       subject->pair);
    }
    return rows;
}

shared_rows *shared_rows_peek(hx_arena *arena, hx_file *file, const shared_rows_subject *subject)
{
    size_t bytes = 0;
    const char *top = hx_file_peek(file, &bytes);
    if (strlen(top) < bytes) {
        return NULL;
    }
    shared_rows *rows = new_rows(arena, file);
    rows->peeked = hx_format(arena, "%s", strncmp(top, "\xef\xbb\xbf", 3) == 0 ? top + 3 : top);
    return read_top(rows, subject) ? rows : NULL;
}

static bool label_fits(shared_rows *rows)
{
    if (rows->heading.labels == SHARED_LABELS_QUOTED) {
        return rows->line[strspn(rows->line, " \t")] == '"';
    }
    if (rows->heading.labels != SHARED_LABELS_COUNTING) {
        return true;
    }
    const double expected = rows->label + 1;
    return shared_cell_number(rows->cells, 0, &rows->label) == HX_PARSED &&
           (rows->count == 1 || rows->label == expected);
}

// A cell too many or too few moves the others into wrong columns.
static void check_shape(shared_rows *rows)
{
    const shared_cells *cells = rows->cells;
    if (cells->count > SHARED_MAX_COLUMNS) {
        hx_file_reject(rows->file, "the row is past the limit of %d columns", SHARED_MAX_COLUMNS);
    }
    const shared_cells *heading = rows->heading.cells;
    if (!rows->heading.named && rows->heading.labels == SHARED_LABELS_NONE) {
        return;
    }
    const size_t headed = heading->seen + rows->heading.shift;
    const char *hint = rows->separator == ',' ? COMMA_HINT : "";
    if (cells->count > headed || !label_fits(rows)) {
        hx_file_reject(rows->file, "the row has %zu cells, but the heading has %zu%s", cells->count,
                       heading->seen, hint);
    }
    const bool spare = headed > 2U + (rows->heading.labels != SHARED_LABELS_NONE);
    const size_t most = cells->seen > rows->first_seen ? cells->seen : rows->first_seen;
    if (spare && cells->seen != rows->first_seen &&
        (rows->separator == ' ' || (rows->separator == ',' && most > headed))) {
        hx_file_reject(rows->file, "the row has %zu cells, but the first has %zu%s", cells->seen,
                       rows->first_seen, hint);
    }
}

// Where tabs separate, 1,234 is as likely a thousand, and so is 1.234 between semicolons.
static void require_sure_mark(const shared_rows *rows)
{
    const char unusual = rows->separator == ';' ? '.' : ',';
    if (rows->decimal_mark == unusual && !rows->mark_is_sure) {
        hx_file_reject_at(rows->file, rows->marked.line,
                          "no number shows whether the '%c' in '%s' is a decimal mark or groups "
                          "thousands; save the file with commas between the cells and no thousands "
                          "separator",
                          unusual, rows->marked.text);
    }
}

static bool read_row(shared_rows *rows)
{
    while ((rows->line = next_line(rows))) {
        if (shared_comment_text(rows->line)) {
            continue;
        }
        shared_cells_split(rows->cells, rows->line, rows->separator);
        if (rows->separator == '\t' && rows->cells->count == 1 && rows->column_count > 0 &&
            rows->columns[0] == 0) {
            shared_cells_split(rows->cells, rows->line, ' '); // an editor has mixed the two
        }
        if (rows->cells->count > 0) {
            return true;
        }
    }
    return false;
}

const shared_cells *shared_rows_next(shared_rows *rows)
{
    if (rows->count++ > 0 && !read_row(rows)) {
        require_sure_mark(rows);
        return NULL;
    }
    if (!rows->peeked) {
        check_shape(rows);
    }
    return rows->cells;
}

const char *shared_rows_line(const shared_rows *rows)
{
    return rows->line;
}

const char *shared_rows_name(const shared_rows *rows, const size_t column)
{
    const size_t shift = rows->heading.shift;
    return column < shift ? "" : shared_cell(rows->heading.cells, column - shift);
}

size_t shared_rows_named(const shared_rows *rows, const char *pattern)
{
    const size_t column = shared_cells_find(rows->heading.cells, pattern);
    return column == SHARED_NO_COLUMN ? column : column + rows->heading.shift;
}

size_t shared_rows_column(const shared_rows *rows, const size_t index)
{
    return index < rows->column_count ? rows->columns[index] : SHARED_NO_COLUMN;
}

bool shared_rows_is_label(const shared_rows *rows, const size_t column)
{
    return column == 0 && rows->heading.labels != SHARED_LABELS_NONE;
}

bool shared_rows_mention(const shared_rows *rows, const char *glob)
{
    for (size_t i = 0; i < rows->above_count; i++) {
        char start[MENTION_BYTES];
        snprintf(start, sizeof start, "%s", rows->above[i] + strspn(rows->above[i], " \t"));
        if (fnmatch(glob, start, FNM_CASEFOLD | FNM_EXTMATCH) == 0) {
            return true;
        }
    }
    return false;
}

static bool may_be_grouped(const char *text, const char *mark)
{
    text += *text == '-' || *text == '+';
    return mark > text && mark - text <= 3 && *text != '0' && strspn(mark + 1, "0123456789") == 3 &&
           mark[4] == '\0';
}

// With both marks in one file, one of them groups thousands, and 1,234 could be either.
static void check_decimal_mark(shared_rows *rows, const char *text)
{
    const char *mark = strpbrk(text, ".,");
    if (mark && rows->decimal_mark == '\0') {
        rows->decimal_mark = *mark;
        rows->marked = here(rows, text);
    } else if (mark && *mark != rows->decimal_mark) {
        hx_file_reject(rows->file,
                       "'%s' has '%c' where earlier numbers have '%c'; save the numbers with one "
                       "decimal mark and no thousands separator",
                       text, *mark, rows->decimal_mark);
    }
    rows->mark_is_sure = rows->mark_is_sure || (mark && !may_be_grouped(text, mark));
}

double shared_rows_number(shared_rows *rows, const size_t column, const char *what)
{
    const char *text = shared_cell(rows->cells, column);
    if (text[0] == '\0') {
        hx_file_reject(rows->file, "the %s is missing", what);
    }
    double number = 0;
    const hx_parsed parsed = shared_cell_number(rows->cells, column, &number);
    if (parsed == HX_NOT_A_NUMBER) {
        hx_file_reject(rows->file, "the %s '%s' is not a plain number%s", what, text,
                       strchr(text, ',') ? COMMA_HINT : "");
    }
    if (parsed == HX_OUT_OF_RANGE) {
        hx_file_reject(rows->file, "the %s %s is too large", what, text);
    }
    check_decimal_mark(rows, text);
    return number;
}
