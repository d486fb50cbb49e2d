// Reads a results CSV with libcsv, as we wrote it or as a spreadsheet saved it again.
#include "table.h"

#include "number_format.h"

#include <harness/file.h>

#include <csv.h>
#include <string.h>

enum {
    MAX_COLUMNS = 1024
};

typedef struct reader {
    hx_table *table;
    hx_file *file;
    struct csv_parser parser;
    builder text; // the record's cells, each ended by a NUL
    size_t starts[MAX_COLUMNS];
    size_t seen;   // cells of the record
    size_t filled; // those that are not empty
    size_t width;  // up to the last of those
    size_t record_bytes;
    size_t status_column;
    size_t short_rows;
    uint64_t short_line; // of the latest of those
} reader;

static void end_cell(void *text, const size_t length, void *argument)
{
    reader *in = argument;
    const size_t column = in->seen++;
    if (column < MAX_COLUMNS) {
        in->starts[column] = in->text.length;
        builder_add_bytes(&in->text, length ? text : "", length);
        builder_add_bytes(&in->text, "", 1);
    } else if (length > 0) {
        hx_file_reject(in->file, "the row is past the limit of %d columns", MAX_COLUMNS);
    }
    in->filled += length > 0;
    in->width = length > 0 ? in->seen : in->width;
}

// Most cells repeat the one above them, and share its text.
static const char **keep_cells(const reader *in, const size_t count)
{
    const hx_table *table = in->table;
    const char **cells = hx_alloc(table->arena, count, sizeof *cells);
    for (size_t i = 0; i < count; i++) {
        const char *text = i < in->width ? record_unguard(in->text.text + in->starts[i]) : "";
        cells[i] = table->count ? table->rows[table->count - 1].cells[i] : "";
        if (strcmp(cells[i], text) != 0) {
            cells[i] = memcpy(hx_alloc(table->arena, strlen(text) + 1, 1), text, strlen(text));
        }
    }
    return cells;
}

// A case may have columns with capitals, but the first column is always ours and has none.
static void keep_heading(reader *in)
{
    if (strpbrk(in->text.text, "ABCDEFGHIJKLMNOPQRSTUVWXYZ")) {
        for (size_t i = 0; i < in->width; i++) {
            hx_text_lower(in->text.text + in->starts[i]);
        }
    }
    in->table->columns = (strings){keep_cells(in, in->width), in->width};
    in->status_column = strings_find(&in->table->columns, "status");
}

static void keep_row(reader *in)
{
    const size_t columns = in->table->columns.count;
    const uint64_t line = hx_file_line_number(in->file);
    if (in->width > columns) {
        hx_file_reject(in->file, "%zu cells, but the heading has %zu", in->width, columns);
    }
    if (in->status_column < in->width) {
        hx_text_lower(in->text.text + in->starts[in->status_column]);
    }
    if (in->seen < columns) {
        in->short_rows++;
        in->short_line = line;
    }
    table_add_row(in->table, &(table_row){keep_cells(in, columns), line});
}

// A single cell above the heading is a title, or the line sep=; that Excel reads.
static void end_record(const int terminator, void *argument)
{
    (void)terminator;
    reader *in = argument;
    if (in->table->columns.count == 0 && in->filled > 1) {
        keep_heading(in);
    } else if (in->table->columns.count > 0 && in->filled > 0) {
        keep_row(in);
    }
    in->text.length = in->seen = in->filled = in->width = in->record_bytes = 0;
}

static void free_parser(void *parser)
{
    csv_free(parser);
}

static reader *open_reader(hx_arena *arena, hx_arena *scratch, const char *path)
{
    reader *in = hx_alloc(scratch, 1, sizeof *in);
    in->table = hx_alloc(arena, 1, sizeof *in->table);
    in->table->arena = arena;
    in->file = hx_file_open(scratch, path);
    in->text.arena = scratch;
    csv_init(&in->parser, CSV_STRICT | CSV_STRICT_FINI | CSV_REPALL_NL);
    csv_set_blk_size(&in->parser, HX_MAX_LINE_BYTES / 256); // its buffer grows by equal steps
    hx_arena_defer(scratch, free_parser, &in->parser);
    return in;
}

// False at the end of the file.
static bool read_line(reader *in)
{
    const char *line = hx_file_line(in->file);
    if (!line) {
        return false;
    }
    // No column's name holds a separator, so the heading's first is the file's.
    const char *separator = in->table->columns.count == 0 ? strpbrk(line, ",;\t") : NULL;
    if (separator) {
        csv_set_delim(&in->parser, (unsigned char)*separator);
    }
    const size_t length = strlen(line);
    if (in->record_bytes + length > HX_MAX_LINE_BYTES) {
        hx_file_reject(in->file, "a quotation mark is not closed within the limit of %zu bytes",
                       HX_MAX_LINE_BYTES);
    }
    in->record_bytes += length + 1;
    if (csv_parse(&in->parser, line, length, end_cell, end_record, in) != length) {
        hx_file_reject(in->file, "a quotation mark is out of place");
    }
    csv_parse(&in->parser, "\n", 1, end_cell, end_record, in);
    return true;
}

static const char *restore_cell(const reader *in, const number_format *found, const size_t row,
                                const size_t column)
{
    const hx_table *table = in->table;
    const char *cell = table->rows[row].cells[column];
    const char *restored = number_format_restore(table->arena, found, cell);
    const char *fault = NULL;
    if (!restored) {
        fault = "the other numbers do not show whether that mark is decimal or groups thousands; "
                "save the file with one decimal mark and no thousands separator";
    } else if (number_format_misread(found, cell)) {
        fault = "most numbers have a decimal point: a spreadsheet took points for marks of "
                "thousands, and changed values; import the original with English number formats";
    }
    if (fault) {
        hx_file_reject_at(in->file, table_line(table, row), "%s is '%.40s', and %s",
                          table->columns.items[column], cell, fault);
    }
    return restored;
}

static void restore_numbers(reader *in)
{
    const hx_table *table = in->table;
    number_format found = {.separator = (char)csv_get_delim(&in->parser)};
    for (size_t row = 0; row < table->count; row++) {
        for (size_t i = 0; i < table->columns.count; i++) {
            number_format_learn(&found, table->rows[row].cells[i]);
        }
    }
    for (size_t row = 0; row < table->count; row++) {
        for (size_t i = 0; i < table->columns.count; i++) {
            table->rows[row].cells[i] = restore_cell(in, &found, row, i);
        }
    }
}

// Other text in these columns would pass for a missing value, and vanish from a figure.
static void check_numbers(const reader *in)
{
    static const char *const names[] = {"time_s",  "time_q1_s", "time_q3_s", "samples",
                                        "setup_s", "rate",      "speedup"};
    const hx_table *table = in->table;
    for (size_t i = 0; i < HX_COUNT(names); i++) {
        const size_t column = strings_find(&table->columns, names[i]);
        for (size_t row = 0; column < table->columns.count && row < table->count; row++) {
            const char *text = table->rows[row].cells[column];
            double value = 0;
            if (text[0] && hx_text_real(text, &value) != HX_PARSED) {
                hx_file_reject_at(in->file, table_line(table, row),
                                  "%s is '%.40s', not a plain number", names[i], text);
            }
        }
    }
}

const hx_table *table_read(hx_arena *arena, const char *path)
{
    hx_arena *scratch = hx_arena_new(arena);
    reader *in = open_reader(arena, scratch, path);
    const hx_table *table = in->table;
    while (read_line(in)) {
    }
    if (csv_fini(&in->parser, end_cell, end_record, in) != 0) {
        hx_file_reject(in->file, "a quotation mark is never closed");
    }
    if (table->columns.count == 0) {
        hx_file_reject(in->file, "the file is empty, or no line of it is a heading with commas, "
                                 "semicolons or tabs");
    }
    // Excel leaves out the empty cells that end a row, for many rows at a time.
    if (in->short_rows == 1) {
        hx_file_reject_at(in->file, in->short_line,
                          "the row has fewer cells than the heading's %zu; is it cut off?",
                          table->columns.count);
    }
    restore_numbers(in);
    check_numbers(in);
    hx_arena_free(scratch);
    return table;
}

strings table_heading(hx_arena *arena, const char *path)
{
    hx_arena *scratch = hx_arena_new(arena);
    reader *in = open_reader(arena, scratch, path);
    const hx_table *table = in->table;
    csv_set_opts(&in->parser, CSV_REPALL_NL); // the file may be anything
    while (table->columns.count == 0 && read_line(in)) {
    }
    hx_arena_free(scratch);
    return table->columns;
}
