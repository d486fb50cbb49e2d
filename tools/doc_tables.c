// doc-tables RUN FILE: prints the Markdown file with its generated blocks made anew from the run.
//
// A block lies between `<!-- from TEMPLATE -->` and `<!-- end -->`. In a template, {DIGITS QUERY}
// is a query's result. The line after `@each FILE CONDITIONS` is repeated for each matching row,
// and in it {DIGITS EXPRESSION} and {COLUMN} refer to that row. `@let NAME TEXT` defines $NAME,
// and `@in FOLDER` takes what follows from that run, relative to RUN.
#include "driver/base/install.h"
#include "driver/results/query/query.h"
#include "driver/results/records.h"

#include <harness/file.h>

#include <ctype.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct filler {
    hx_arena *arena;
    const char *run;
    strings names; // of the @let lines, with their $
    strings texts;
    const hx_table *table; // under @each, else NULL
    size_t row;
} filler;

// Without an exponent from 0.001 up, and with the zeros that are significant.
static void print_number(const double value, const int digits)
{
    if (value == 0) {
        putchar('0');
    } else if (fabs(value) < 1e-3) {
        printf("%.*e", digits - 1, value);
    } else {
        const double magnitude = floor(log10(fabs(value) / (1 - 0.5 * pow(10, -digits))));
        printf("%.*f", (int)fmax(digits - 1 - magnitude, 0), value);
    }
}

static void print_field(const filler *self, const char *field)
{
    if (!isdigit((unsigned char)field[0]) && self->table) {
        fputs(hx_table_text(self->table, self->row,
                            query_column(self->arena, self->table, field, strlen(field))),
              stdout);
        return;
    }
    char *text = NULL;
    const int digits = (int)strtol(field, &text, 10);
    query_value value;
    if (self->table) {
        value = query_evaluate(self->arena, self->table, self->row, text);
    } else {
        const query asked = query_parse(self->arena, text);
        value = query_run(self->arena, self->run, &asked);
    }
    if (value.broken || (!self->table && !isfinite(value.number))) {
        hx_fail("the run has no value for {%s}", field);
    }
    if (isfinite(value.number)) {
        print_number(value.number, digits);
    }
}

static void print_line(const filler *self, const char *line)
{
    for (const char *open; (open = strchr(line, '{'));) {
        const size_t length = strcspn(open, "}");
        printf("%.*s", (int)(open - line), line);
        print_field(self, hx_format(self->arena, "%.*s", (int)length - 1, open + 1));
        line = open + length + (open[length] != '\0');
    }
    puts(line);
}

static char *next_line(const filler *self, hx_file *template)
{
    char *line = hx_file_line(template);
    for (size_t i = 0; line && i < self->names.count; i++) {
        for (const char *at; (at = strstr(line, self->names.items[i]));) {
            line = hx_format(self->arena, "%.*s%s%s", (int)(at - line), line, self->texts.items[i],
                             at + strlen(self->names.items[i]));
        }
    }
    return line ? hx_format(self->arena, "%s", line) : NULL;
}

static void print_each(filler self, char *rest, const char *line)
{
    self.table =
        table_read(self.arena, hx_format(self.arena, "%s/%s.csv", self.run, hx_text_word(&rest)));
    for (self.row = 0; line && self.row < hx_table_rows(self.table); self.row++) {
        if (query_matches(self.arena, self.table, self.row, rest)) {
            print_line(&self, line);
        }
    }
}

static void print_template(filler self, const char *path)
{
    const char *outer_run = self.run;
    hx_file *template = hx_file_open(self.arena, install_data_path(self.arena, path));
    for (char *line; (line = next_line(&self, template));) {
        const char *command = line[0] == '@' ? hx_text_word(&line) : NULL;
        if (!command) {
            print_line(&self, line);
        } else if (strcmp(command, "@each") == 0) {
            print_each(self, line, next_line(&self, template));
        } else if (strcmp(command, "@in") == 0) {
            self.run = hx_format(self.arena, "%s/%s", outer_run, line);
        } else {
            strings_add(self.arena, &self.names, hx_format(self.arena, "$%s", hx_text_word(&line)));
            strings_add(self.arena, &self.texts, line);
        }
    }
}

int main(int argc, char **argv)
{
    if (argc != 3) {
        hx_reject("usage: doc-tables RUN FILE");
    }
    const filler self = {.arena = hx_arena_new(NULL), .run = argv[1]};
    hx_file *file = hx_file_open(self.arena, argv[2]);
    bool inside = false;
    for (const char *line; (line = hx_file_line(file));) {
        char path[256];
        inside = inside && strcmp(line, "<!-- end -->") != 0;
        if (!inside) {
            puts(line);
        }
        if (!inside && sscanf(line, "<!-- from %255s -->", path) == 1) {
            print_template(self, path);
            inside = true;
        }
    }
    if (inside) {
        hx_file_reject(file, "a generated block has no <!-- end -->");
    }
    return 0;
}
