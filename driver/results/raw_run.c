// Every record is one line, and a row is written after its samples and series. So each file is
// read once, in step with the rows.
#include "raw_run.h"

#include "core/arena.h"
#include "driver/base/host.h"
#include "folder.h"

#include <harness/file.h>

#include <csv.h>
#include <errno.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

typedef struct cursor {
    const char *path;
    span heading;
    span rest;
    size_t line; // the number of the first line of `rest`
} cursor;

static bool starts_with(const span lines, const char *text)
{
    return lines.length >= strlen(text) && memcmp(lines.text, text, strlen(text)) == 0;
}

static span take_line(cursor *from)
{
    const char *end = memchr(from->rest.text, '\n', from->rest.length);
    const span line = {from->rest.text, (size_t)(end - from->rest.text) + 1};
    from->rest = (span){end + 1, from->rest.length - line.length};
    from->line++;
    return line;
}

// Takes up to `*count` lines that start with `prefix`, and lowers it by as many.
static span take_lines(cursor *from, const char *prefix, size_t *count)
{
    span taken = {from->rest.text, 0};
    for (; *count > 0 && starts_with(from->rest, prefix); --*count) {
        taken.length += take_line(from).length;
    }
    return taken;
}

// An absent file is empty: the run ended before it came to it.
static cursor open_table(hx_arena *arena, const char *folder, const char *name, const char *heading)
{
    cursor file = {hx_format(arena, "%s/%s.csv", folder, name), {"", 0}, {"", 0}, 1};
    const size_t bytes = host_file_bytes(file.path);
    FILE *stream = fopen(file.path, "re");
    if (!stream && errno == ENOENT) {
        return file;
    }
    char *text = hx_alloc(arena, bytes, 1);
    if (!stream || (fread(text, 1, bytes, stream) != bytes && ferror(stream))) {
        hx_reject("%s: %s", file.path, strerror(errno));
    }
    fclose(stream);
    const char *end = memrchr(text, '\n', bytes);
    if (end) {
        file.rest = (span){text, (size_t)(end - text) + 1};
        file.heading = take_line(&file);
    }
    if (end ? !starts_with(file.heading, heading) || memchr(text, '\r', file.heading.length)
            : strncmp(text, heading, bytes < strlen(heading) ? bytes : strlen(heading)) != 0) {
        hx_reject("%s:1: this is not the heading that a run writes; another program saved the file",
                  file.path);
    }
    return file;
}

typedef struct record {
    hx_arena *arena;
    strings cells;
} record;

static void add_cell(void *text, const size_t length, void *argument)
{
    record *to = argument;
    const char *cell = hx_format(to->arena, "%.*s", (int)length, length ? (const char *)text : "");
    strings_add(to->arena, &to->cells, record_unguard(cell));
}

strings raw_cells(hx_arena *arena, const span lines)
{
    record found = {.arena = arena};
    struct csv_parser parser;
    csv_init(&parser, CSV_STRICT | CSV_STRICT_FINI);
    const bool whole =
        csv_parse(&parser, lines.text, lines.length, add_cell, NULL, &found) == lines.length &&
        csv_fini(&parser, add_cell, NULL, &found) == 0;
    csv_free(&parser);
    return whole ? found.cells : (strings){0};
}

static strings cells_of(hx_arena *arena, const cursor *from, const span line, const size_t count)
{
    const strings cells = raw_cells(arena, line);
    if (cells.count != count) {
        hx_reject("%s:%zu: the line is damaged: it does not have the heading's %zu cells",
                  from->path, from->line - 1, count);
    }
    return cells;
}

raw_run raw_run_open(hx_arena *arena, const char *folder)
{
    raw_run raw = {folder, .facts = facts_new(arena)};
    hx_arena *scratch = hx_arena_new(arena);
    for (cursor file = open_table(scratch, folder, "run", FACTS_HEADING); file.rest.length;) {
        const strings cells = cells_of(scratch, &file, take_line(&file), 2);
        facts_add(&raw.facts, cells.items[0], cells.items[1]);
    }
    hx_arena_free(scratch);
    return raw;
}

typedef struct case_reader {
    hx_arena *arena;
    raw_case *into;
    cursor *tables;
    cursor samples;
    strings columns;
    size_t status_column;
} case_reader;

// How each line that belongs to these cells starts.
static const char *line_start(hx_arena *arena, const strings *cells)
{
    builder text = {.arena = arena};
    record_add(&text, cells);
    text.text[text.length - 1] = ',';
    return text.text;
}

static const char *samples_start(hx_arena *arena, const case_reader *self, const strings *cells)
{
    strings pairs = {0};
    for (size_t i = KEY_COLUMNS; i < self->status_column; i++) {
        if (cells->items[i][0]) {
            strings_add(arena, &pairs,
                        hx_format(arena, "%s=%s", self->columns.items[i], cells->items[i]));
        }
    }
    strings key = {0};
    strings_add_all(arena, &key, &(strings){cells->items, KEY_COLUMNS});
    strings_add(arena, &key, strings_join(arena, &pairs, " "));
    return line_start(arena, &key);
}

static const char *cell_named(const case_reader *self, const strings *cells, const char *column)
{
    const size_t index = strings_find(&self->columns, column);
    return index < cells->count ? cells->items[index] : "";
}

static void skip_other_cases(hx_arena *arena, case_reader *self)
{
    const char *own = hx_format(arena, "%s,", self->into->tables.items[0]);
    while (self->samples.rest.length && !starts_with(self->samples.rest, own)) {
        take_line(&self->samples);
    }
}

// False if the file ends before all of them.
static bool take_samples(hx_arena *arena, case_reader *self, const strings *cells, raw_row *row)
{
    int64_t stated = 0;
    hx_text_integer(cell_named(self, cells, "samples"), &stated);
    size_t lacking = (size_t)stated;
    skip_other_cases(arena, self);
    row->samples = take_lines(&self->samples, samples_start(arena, self, cells), &lacking);
    if (lacking && self->samples.rest.length) {
        hx_reject("%s:%zu: these are not the samples of %s:%zu; lines were changed or removed",
                  self->samples.path, self->samples.line, self->tables[0].path,
                  self->tables[0].line - 1);
    }
    if (lacking) {
        fprintf(stderr,
                "harness: %s ends before the samples of %s:%zu, so the rows from there on are "
                "unfinished\n",
                self->samples.path, self->tables[0].path, self->tables[0].line - 1);
    }
    return lacking == 0;
}

static bool read_row(case_reader *self)
{
    raw_case *into = self->into;
    hx_arena *scratch = hx_arena_new(self->arena);
    span *lines = hx_alloc(self->arena, into->tables.count, sizeof *lines);
    lines[0] = take_line(&self->tables[0]);
    const strings cells = cells_of(scratch, &self->tables[0], lines[0], self->columns.count);
    raw_row row = {
        .lines = lines,
        .status = hx_format(self->arena, "%s", cell_named(self, &cells, "status")),
        .detail = hx_format(self->arena, "%s", cell_named(self, &cells, "detail")),
        .rate = (double)NAN,
    };
    bool finished = true;
    if (cell_named(self, &cells, "time_s")[0]) {
        hx_text_real(cell_named(self, &cells, "rate"), &row.rate);
        finished = take_samples(scratch, self, &cells, &row);
        const char *start = line_start(scratch, &(strings){cells.items, self->status_column});
        for (size_t i = 1; i < into->tables.count; i++) {
            lines[i] = take_lines(&self->tables[i], start, &(size_t){SIZE_MAX});
        }
    }
    hx_arena_free(scratch);
    if (finished) {
        into->rows = arena_grow(self->arena, into->rows, into->row_count, sizeof row);
        into->rows[into->row_count++] = row;
    }
    return finished;
}

static void read_case(hx_arena *arena, const char *folder, const cursor *samples, raw_case *into)
{
    case_reader self = {arena, into, hx_alloc(arena, into->tables.count, sizeof(cursor)),
                        .samples = *samples};
    into->headings = hx_alloc(arena, into->tables.count, sizeof *into->headings);
    for (size_t i = 0; i < into->tables.count; i++) {
        self.tables[i] = open_table(arena, folder, into->tables.items[i], KEY_HEADING ",");
        into->headings[i] = self.tables[i].heading;
        const cursor *needed = i ? &self.tables[i] : samples;
        if (self.tables[0].rest.length && needed->heading.length == 0) {
            hx_reject("%s is missing or empty, though %s has rows", needed->path,
                      self.tables[0].path);
        }
    }
    self.columns = raw_cells(arena, into->headings[0]);
    self.status_column = strings_find(&self.columns, "status");
    while (self.tables[0].rest.length && read_row(&self)) {
    }
}

void raw_run_read_rows(hx_arena *arena, raw_run *raw)
{
    const cursor samples = open_table(arena, raw->folder, "samples", SAMPLES_HEADING);
    const strings tables = strings_split(arena, facts_get(&raw->facts, "plan.tables"), ' ');
    raw->cases = hx_alloc(arena, tables.count, sizeof *raw->cases);
    for (size_t i = 0; i < tables.count; i++) {
        if (strchr(tables.items[i], '/')) {
            hx_reject("%s/run.csv: plan.tables is damaged", raw->folder);
        }
        raw->case_count += i == 0 || !strchr(tables.items[i], '.');
        strings_add(arena, &raw->cases[raw->case_count - 1].tables, tables.items[i]);
    }
    for (size_t i = 0; i < raw->case_count; i++) {
        read_case(arena, raw->folder, &samples, &raw->cases[i]);
    }
}

void raw_run_write_facts(const raw_run *raw)
{
    builder text = {.arena = hx_arena_new(NULL)};
    builder_add(&text, FACTS_HEADING "\n");
    facts_encode(&raw->facts, 0, &text);
    record_file_replace(hx_format(text.arena, "%s/run.csv", raw->folder), &text);
    hx_arena_free(text.arena);
}

static void add_span(builder *to, const span lines)
{
    if (lines.length) {
        builder_add_bytes(to, lines.text, lines.length);
    }
}

static void write_table(const raw_run *raw, const char *name, const builder *text)
{
    const char *path = hx_format(text->arena, "%s/%s.csv", raw->folder, name);
    if (host_file_bytes(path) != text->length) {
        record_file_replace(path, text);
    }
}

// A row's own table goes first, so that no row is ever without its samples and series.
void raw_run_write_rows(const raw_run *raw)
{
    builder samples = {.arena = hx_arena_new(NULL)};
    builder text = {.arena = samples.arena};
    builder_add(&samples, SAMPLES_HEADING "\n");
    for (const raw_case *each = raw->cases; each < raw->cases + raw->case_count; each++) {
        for (size_t t = 0; t < each->tables.count; t++) {
            text.length = 0;
            add_span(&text, each->headings[t]);
            for (size_t i = 0; i < each->row_count; i++) {
                add_span(&text, each->rows[i].lines[t]);
            }
            write_table(raw, each->tables.items[t], &text);
        }
        for (size_t i = 0; i < each->row_count; i++) {
            add_span(&samples, each->rows[i].samples);
        }
    }
    write_table(raw, "samples", &samples);
    hx_arena_free(samples.arena);
}
