// Keys and values as spreadsheets save them. The first row with two numbers settles the separator
// and the columns; what stands above it is titles and a heading.
#include "input.h"

#include <csv.h>
#include <string.h>
#include <strings.h>

#define MAX_COLUMNS 64
#define CELL_BYTES 400  // the longest double, written without an exponent, fits
#define QUOTED_BYTES 60 // of a line, in a message
#define NO_COLUMN SIZE_MAX
#define COMMA_HINT                                                                                 \
    "; a comma is a decimal mark only between semicolons or tabs, and thousands must not be "      \
    "grouped"

// In order of preference: with either of the first two, a comma is a decimal mark.
static const char separators[] = {'\t', ';', ','};

typedef struct reader {
    hx_file *file;
    struct csv_parser parser;
    char separator;
    char decimal_mark;  // the first that was seen, or NUL
    bool mark_is_sure;  // a number has shown that it does not group thousands
    uint64_t mark_line; // of the first number with that mark
    char mark_text[QUOTED_BYTES];
    size_t key_column;
    size_t value_column;
    bool named;     // by the heading, so that other columns may hold anything
    size_t columns; // in the latest row, up to its last cell that is not empty
    size_t seen;    // cells of that row so far
    char cells[MAX_COLUMNS][CELL_BYTES];
} reader;

static void keep_cell(void *text, size_t length, void *state)
{
    reader *r = state;
    const size_t column = r->seen++;
    if (column < MAX_COLUMNS) {
        const bool fits = length < CELL_BYTES;
        snprintf(r->cells[column], CELL_BYTES, "%.*s%s", fits ? (int)length : 20,
                 length > 0 ? (const char *)text : "", fits ? "" : "...");
    }
    if (length > 0) {
        r->columns = column + 1;
    }
}

static void split(reader *r, const char *line, char separator)
{
    r->separator = separator;
    r->columns = 0;
    r->seen = 0;
    csv_set_delim(&r->parser, (unsigned char)separator);
    const size_t length = strlen(line);
    if (csv_parse(&r->parser, line, length, keep_cell, NULL, r) != length ||
        csv_fini(&r->parser, keep_cell, NULL, r) != 0) {
        hx_file_reject(r->file, "%s", csv_strerror(csv_error(&r->parser)));
    }
    if (r->columns > MAX_COLUMNS) {
        hx_file_reject(r->file, "the row is past the limit of %d columns", MAX_COLUMNS);
    }
}

static const char *cell(const reader *r, size_t column)
{
    return column < r->columns ? r->cells[column] : "";
}

static hx_parsed parse_number(const reader *r, const char *text, double *value)
{
    char copy[CELL_BYTES];
    memcpy(copy, text, strlen(text) + 1);
    char *comma = strchr(copy, ',');
    if (comma && r->separator != ',') {
        *comma = '.';
    }
    // Fortran's exponent without a letter would turn a month such as 2024-03 into a number.
    const char *sign = copy[0] != '\0' ? strpbrk(copy + 1, "+-") : NULL;
    return sign && !strchr("eEdD", sign[-1]) ? HX_NOT_A_NUMBER : hx_text_real(copy, value);
}

typedef struct census {
    size_t numbers;
    size_t words;
} census;

static census count_cells(const reader *r)
{
    census found = {0};
    for (size_t column = 0; column < r->columns; column++) {
        double value = 0;
        if (parse_number(r, cell(r, column), &value) != HX_NOT_A_NUMBER) {
            found.numbers++;
        } else if (cell(r, column)[0] != '\0') {
            found.words++;
        }
    }
    return found;
}

// The column headed `name` or its plural.
static size_t column_named(const reader *r, const char *name)
{
    const size_t length = strlen(name);
    for (size_t column = 0; column < r->columns; column++) {
        const char *text = cell(r, column);
        if (strncasecmp(text, name, length) == 0 &&
            (text[length] == '\0' || strcasecmp(text + length, "s") == 0)) {
            return column;
        }
    }
    return NO_COLUMN;
}

static void read_heading(reader *r)
{
    const size_t key = column_named(r, "key");
    const size_t value = column_named(r, "value");
    if (key != NO_COLUMN && value != NO_COLUMN) {
        r->named = true;
        r->key_column = key;
        r->value_column = value;
    }
}

static size_t next_filled(const reader *r, size_t column)
{
    while (column < r->columns && cell(r, column)[0] == '\0') {
        column++;
    }
    return column;
}

typedef enum line_kind {
    LINE_TITLE,
    LINE_HEADING,
    LINE_DOUBTFUL, // has one number: a title if a heading follows, and else a broken item
    LINE_ITEM,
} line_kind;

// After LINE_ITEM, or a heading that names the columns, the separator and the columns are set.
static line_kind classify(reader *r, const char *line)
{
    line_kind kind = LINE_TITLE;
    for (size_t i = 0; i < sizeof separators; i++) {
        split(r, line, separators[i]);
        const census found = count_cells(r);
        if (found.numbers >= 2) {
            r->key_column = next_filled(r, 0);
            r->value_column = next_filled(r, r->key_column + 1);
            return LINE_ITEM;
        }
        if (found.numbers == 1) {
            kind = LINE_DOUBTFUL;
        } else if (found.words >= 2 && kind == LINE_TITLE) {
            kind = LINE_HEADING;
        }
        read_heading(r);
        if (r->named) {
            return LINE_HEADING;
        }
    }
    return kind;
}

static const char *next_line(reader *r)
{
    const char *line = hx_file_line(r->file);
    while (line && line[0] == '#' && (line[1] == ' ' || line[1] == '\0')) {
        line = hx_file_line(r->file);
    }
    return line;
}

// Returns the first line that may hold an item.
static const char *skip_preamble(reader *r)
{
    uint64_t doubtful = 0;
    char doubtful_text[QUOTED_BYTES] = "";
    const char *line = next_line(r);
    for (; line && !r->named; line = next_line(r)) {
        const line_kind kind = classify(r, line);
        if (kind == LINE_ITEM) {
            break;
        }
        if (kind == LINE_HEADING) {
            doubtful = 0;
        } else if (kind == LINE_DOUBTFUL && doubtful == 0) {
            doubtful = hx_file_line_number(r->file);
            snprintf(doubtful_text, sizeof doubtful_text, "%s", line);
        }
    }
    if (doubtful != 0) {
        hx_file_reject_at(r->file, doubtful,
                          "expected two numbers, a key and a value, but found only one in '%s'%s",
                          doubtful_text, strchr(doubtful_text, '"') ? COMMA_HINT : "");
    }
    if (!line && !r->named) {
        hx_file_reject(r->file, "no row has a key and a value with a comma, a semicolon or a tab "
                                "between them");
    }
    return line;
}

static bool may_be_grouped(const char *text, const char *mark)
{
    text += *text == '-' || *text == '+';
    return mark > text && mark - text <= 3 && *text != '0' && strspn(mark + 1, "0123456789") == 3 &&
           mark[4] == '\0';
}

// With both marks in one file, one of them groups thousands, and 1,234 could be either.
static void check_decimal_mark(reader *r, const char *text)
{
    const char *mark = strpbrk(text, ".,");
    if (mark && r->decimal_mark == '\0') {
        r->decimal_mark = *mark;
        r->mark_line = hx_file_line_number(r->file);
        snprintf(r->mark_text, sizeof r->mark_text, "%.*s", QUOTED_BYTES - 1, text);
    } else if (mark && *mark != r->decimal_mark) {
        hx_file_reject(r->file,
                       "'%s' has '%c' where earlier numbers have '%c'; save the numbers with one "
                       "decimal mark and no thousands separator",
                       text, *mark, r->decimal_mark);
    }
    r->mark_is_sure = r->mark_is_sure || (mark && !may_be_grouped(text, mark));
}

// Where tabs separate, 1,234 is as likely a thousand, and so is 1.234 between semicolons.
static void require_sure_mark(const reader *r)
{
    const bool unusual = (r->separator == '\t' && r->decimal_mark == ',') ||
                         (r->separator == ';' && r->decimal_mark == '.');
    if (unusual && !r->mark_is_sure) {
        hx_file_reject_at(r->file, r->mark_line,
                          "no number shows whether the '%c' in '%s' is a decimal mark or groups "
                          "thousands; save the file with commas between the cells and no thousands "
                          "separator",
                          r->decimal_mark, r->mark_text);
    }
}

static double read_number(reader *r, const scatter_list *list, size_t column, const char *what,
                          const char *(*fault_of)(const scatter_list *, double))
{
    const char *text = cell(r, column);
    if (text[0] == '\0') {
        hx_file_reject(r->file, "the %s is missing", what);
    }
    double number = 0;
    const hx_parsed parsed = parse_number(r, text, &number);
    if (parsed == HX_NOT_A_NUMBER) {
        hx_file_reject(r->file, "the %s '%s' is not a plain number%s", what, text,
                       strchr(text, ',') ? COMMA_HINT : "");
    }
    const char *fault = parsed == HX_PARSED ? fault_of(list, number) : "is too large";
    if (fault) {
        hx_file_reject(r->file, "the %s %s %s", what, text, fault);
    }
    check_decimal_mark(r, text);
    return number;
}

static void read_item(reader *r, scatter_list *list)
{
    for (size_t column = 0; !r->named && column < r->columns; column++) {
        if (column != r->key_column && column != r->value_column && cell(r, column)[0] != '\0') {
            hx_file_reject(r->file,
                           "there is a third column ('%s'); keep two, or head the two to be read "
                           "'key' and 'value'",
                           cell(r, column));
        }
    }
    const double key = read_number(r, list, r->key_column, "key", scatter_key_fault);
    const double value = read_number(r, list, r->value_column, "value", scatter_value_fault);
    scatter_list_add(list, r->file, key, value);
}

static void free_parser(void *parser)
{
    csv_free(parser);
}

void scatter_read_csv(scatter_list *list, hx_file *file)
{
    reader *r = hx_alloc(list->arena, 1, sizeof *r);
    r->file = file;
    csv_init(&r->parser, 0);
    hx_arena_defer(list->arena, free_parser, &r->parser);
    for (const char *line = skip_preamble(r); line; line = next_line(r)) {
        split(r, line, r->separator);
        if (r->columns > 0) {
            read_item(r, list);
        }
    }
    require_sure_mark(r);
}
