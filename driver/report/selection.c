// A step, "NAME = VERB ARGUMENT where CONDITIONS by COLUMNS", gives the rows of each group a value.
// With a name the values become a column, and without one the rows that got 1 are kept.
#include "selection.h"

#include "common_points.h"
#include "core/arena.h"
#include "driver/results/query/query.h"
#include "driver/results/table.h"

#include <harness/file.h>

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define TEXT_VERBS "first,number,commonest,distinct"
#define TAKES QUERY_TAKES "," QUERY_QUARTILES

typedef struct valued_row {
    size_t row;
    double value;
} valued_row;

typedef struct step {
    hx_arena *arena;
    const hx_table *table;
    const char *name; // or NULL
    const char *verb; // "" before a plain expression
    const char *argument;
    const char *conditions;
    const char *by;
    valued_row *results;
    size_t count;
} step;

static bool is_among(hx_arena *arena, const char *verb, const char *verbs)
{
    const strings list = strings_split(arena, verbs, ',');
    return verb && strings_contain(&list, verb);
}

static step parse_step(hx_arena *arena, const hx_table *table, const char *text)
{
    char *rest = hx_format(arena, " %s ", text);
    step parsed = {arena, table, .by = query_cut(rest, " by ")};
    parsed.conditions = query_cut(rest, " where ");
    parsed.name = strchr(rest, '=') ? hx_text_word(&(char *){strsep(&rest, "=")}) : NULL;
    char *argument = hx_format(arena, "%s", rest);
    const char *word = hx_text_word(&argument);
    const bool is_verb = is_among(arena, word, "sort,common," TEXT_VERBS "," TAKES);
    parsed.verb = is_verb ? word : "";
    parsed.argument = is_verb ? argument : word ? rest : "1";
    return parsed;
}

static grouping group_by(const hx_table *table, const char *columns)
{
    hx_arena *arena = table->arena;
    strings names = {0};
    char *rest = hx_format(arena, "%s", columns);
    for (const char *name; (name = hx_text_word(&rest));) {
        strings_add(arena, &names, query_column(arena, table, name, strlen(name)));
    }
    return group_rows(arena, table, &names);
}

static void give(step *self, const size_t row, const double value)
{
    self->results = arena_grow(self->arena, self->results, self->count, sizeof *self->results);
    self->results[self->count++] = (valued_row){row, value};
}

// In these three, `part` is a group's matching rows, and a row's `line` is its place in the table.
static void give_tiers(step *self, const hx_table *part)
{
    const grouping variants = group_by(part, "variant");
    const grouping points = group_by(part, self->argument);
    const tier *tiers = common_points(part->arena, &variants, &points);
    for (size_t t = 0; tiers[t].own.count; t++) {
        for (size_t i = 0; i < tiers[t].own.count; i++) {
            give(self, table_line(part, tiers[t].own.members[i]), (double)(t + 1));
        }
        for (size_t i = 0; i < tiers[t].others.count; i++) {
            give(self, table_line(part, tiers[t].others.members[i]), -(double)(t + 1));
        }
    }
}

static void compare_texts(step *self, const hx_table *part)
{
    const grouping alike = group_by(part, self->argument);
    size_t commonest = 0;
    for (size_t i = 0; i < alike.count; i++) {
        commonest = alike.groups[i].count > alike.groups[commonest].count ? i : commonest;
    }
    for (size_t i = 0; i < part->count; i++) {
        const size_t value = strcmp(self->verb, "commonest") == 0  ? alike.group_of[i] == commonest
                             : strcmp(self->verb, "distinct") == 0 ? alike.count
                                                                   : alike.group_of[i] + 1;
        give(self, table_line(part, i), (double)value);
    }
}

// A TAKE gives its one value to the whole group.
static void calculate(step *self, const hx_table *part, const item_group *whole)
{
    double *values = hx_alloc(part->arena, part->count, sizeof *values);
    for (size_t i = 0; i < part->count; i++) {
        values[i] =
            query_evaluate(part->arena, self->table, table_line(part, i), self->argument).number;
    }
    const double taken = whole ? query_take(self->verb, values, part->count) : 0;
    for (size_t i = 0; i < (whole ? whole->count : part->count); i++) {
        give(self, whole ? whole->members[i] : table_line(part, i), whole ? taken : values[i]);
    }
}

static void visit_group(step *self, const item_group *group)
{
    hx_table part = {.arena = hx_arena_new(self->arena), .columns = self->table->columns};
    const bool takes = is_among(part.arena, self->verb, TAKES);
    for (const size_t *row = group->members; row < group->members + group->count; row++) {
        if (query_matches(part.arena, self->table, *row, self->conditions)) {
            table_add_row(&part, &(table_row){self->table->rows[*row].cells, *row});
        } else if (!takes) {
            give(self, *row, (double)NAN);
        }
    }
    if (strcmp(self->verb, "common") == 0) {
        give_tiers(self, &part);
    } else if (is_among(part.arena, self->verb, TEXT_VERBS)) {
        compare_texts(self, &part);
    } else {
        calculate(self, &part, takes ? group : NULL);
    }
    hx_arena_free(part.arena);
}

static int by_row(const void *left, const void *right)
{
    const valued_row *a = left;
    const valued_row *b = right;
    return (a->row > b->row) - (a->row < b->row);
}

// Rows without a value come last.
static int by_value(const void *left, const void *right)
{
    const double a = fmin(((const valued_row *)left)->value, INFINITY);
    const double b = fmin(((const valued_row *)right)->value, INFINITY);
    return a == b ? by_row(left, right) : a < b ? -1 : 1;
}

// New columns stand first, so they hide older ones of their names.
static const char **prefixed(hx_arena *arena, const strings *first, const char **cells,
                             const size_t width)
{
    const char **longer = hx_alloc(arena, first->count + width, sizeof *longer);
    memcpy(longer, first->items, first->count * sizeof *cells);
    memcpy(longer + first->count, cells, width * sizeof *cells);
    return longer;
}

static hx_table widened(const hx_table *table, const strings *names)
{
    const strings *old = &table->columns;
    return (hx_table){table->arena,
                      .columns = {prefixed(table->arena, names, old->items, old->count),
                                  names->count + old->count}};
}

static hx_table run_step(const hx_table *table, const char *text)
{
    hx_arena *arena = table->arena;
    step self = parse_step(arena, table, text);
    const grouping groups = group_by(table, self.by);
    for (size_t i = 0; i < groups.count; i++) {
        visit_group(&self, &groups.groups[i]);
    }
    const bool sorts = strcmp(self.verb, "sort") == 0;
    if (self.count) {
        qsort(self.results, self.count, sizeof *self.results, sorts ? by_value : by_row);
    }
    hx_table next = widened(table, &(strings){&self.name, self.name != NULL});
    for (const valued_row *each = self.results; each < self.results + self.count; each++) {
        table_row row = table->rows[each->row];
        if (self.name) {
            const hx_number_text number = hx_text_from_number(each->value);
            const char *cell = isfinite(each->value) ? hx_format(arena, "%s", number.text) : "";
            row.cells = prefixed(arena, &(strings){&cell, 1}, row.cells, table->columns.count);
        }
        if (self.name || sorts || each->value == 1) {
            table_add_row(&next, &row);
        }
    }
    return next;
}

// Adds the columns that every selection has. `own` is the CASE.csv.
static hx_table numbered(const hx_table *table, const hx_table *own, const size_t device_row)
{
    hx_arena *arena = table->arena;
    const strings parameters = table_parameters(own);
    const grouping points = group_rows(arena, table, &parameters);
    const char *device = hx_table_text(own, device_row, "device");
    hx_table next = widened(table, &(strings){(const char *[]){"row", "point", "source"}, 3});
    for (size_t row = 0; row < table->count; row++) {
        const char *backend = hx_table_text(table, row, "backend");
        const bool same_card = hx_table_is(table, row, "device", device);
        const bool mine = same_card && hx_table_is(own, device_row, "backend", backend);
        const char *cells[] = {hx_format(arena, "%zu", row + 1),
                               hx_format(arena, "%zu", points.group_of[row] + 1),
                               mine                          ? "mine"
                               : strcmp(backend, "cpu") == 0 ? "host"
                               : same_card                   ? "card"
                                                             : "other"};
        table_add_row(
            &next, &(table_row){.cells = prefixed(arena, &(strings){cells, 3},
                                                  table->rows[row].cells, table->columns.count)});
    }
    return next;
}

hx_table selection_run(hx_arena *arena, const char *path, const size_t device_row,
                       const char *steps)
{
    const hx_table *own = table_read(arena, path);
    const hx_table *read = own;
    const hx_table none = {arena, .columns = own->columns};
    char *rest = hx_format(arena, "%s", steps);
    if (strncmp(rest, "from ", strlen("from ")) == 0) {
        char *name = strsep(&rest, "|") + strlen("from");
        const char *series = hx_format(arena, "%.*s.%s.csv", (int)(strlen(path) - strlen(".csv")),
                                       path, name[strspn(name, " ")] ? hx_text_word(&name) : "");
        read = access(series, F_OK) == 0 ? table_read(arena, series) : &none;
    }
    hx_table table = numbered(read, own, device_row);
    for (const char *text; table.count && (text = strsep(&rest, "|"));) {
        table = run_step(&table, text);
    }
    return table;
}
