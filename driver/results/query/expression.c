// Arithmetic on a row's cells and on those of related rows, evaluated as it is parsed.
#include "query.h"

#include "driver/results/table.h"

#include <harness/file.h>

#include <ctype.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
    MAX_NESTING = 32
};

typedef struct parser {
    hx_arena *arena;
    const hx_table *table;
    size_t row;
    const char *text;
    const char *at;
    int depth;
    bool broken;
} parser;

static bool accept(parser *in, const char wanted)
{
    in->at += strspn(in->at, " \t");
    const bool found = *in->at == wanted;
    in->at += found && wanted;
    return found;
}

static HX_NORETURN void reject_here(const parser *in, const char *expected)
{
    hx_reject("in '%s', expected %s at '%s'", in->text, expected, in->at);
}

static void expect(parser *in, const char wanted)
{
    if (!accept(in, wanted)) {
        reject_here(in, wanted ? hx_format(in->arena, "'%c'", wanted) : "an operator");
    }
}

static bool same_cell(const parser *in, const size_t other, const char *column)
{
    return hx_table_is(in->table, other, column, hx_table_text(in->table, in->row, column));
}

// The rows are searched once for each row, so columns are known by their places.
typedef struct places {
    size_t *items;
    size_t count;
} places;

static places unchanged_keys(const parser *in, const strings *changed)
{
    const strings parameters = table_parameters(in->table);
    places kept = {hx_alloc(in->arena, parameters.count + 1, sizeof *kept.items), 0};
    for (size_t i = 0; i <= parameters.count; i++) {
        const char *name = i < parameters.count ? parameters.items[i] : "variant";
        const size_t place = strings_find(table_columns(in->table), name);
        if (!strings_contain(changed, name) && place < table_columns(in->table)->count) {
            kept.items[kept.count++] = place;
        }
    }
    return kept;
}

static bool same_cells(const parser *in, const size_t other, const places *columns)
{
    bool same = true;
    for (size_t i = 0; same && i < columns->count; i++) {
        same = strcmp(in->table->rows[in->row].cells[columns->items[i]],
                      in->table->rows[other].cells[columns->items[i]]) == 0;
    }
    return same;
}

// As for baselines: the same device is best, then the same card, then the host.
static int closeness(const parser *in, const size_t other)
{
    if (hx_table_is(in->table, other, "status", "skipped")) {
        return 0;
    }
    if (same_cell(in, other, "device")) {
        return same_cell(in, other, "backend") ? 3 : 2;
    }
    return hx_table_is(in->table, other, "backend", "cpu");
}

// The row that differs from this one only as the conditions say, or the table's row count.
static size_t related_row(const parser *in, const char *conditions)
{
    if (!strings_contain(table_columns(in->table), "status")) {
        hx_reject("in '%s': [...] works on a case's rows, not on a series", in->text);
    }
    strings changed = {0};
    char *rest = hx_format(in->arena, "%s", conditions);
    for (char *word; (word = hx_text_word(&rest));) {
        if (strcasecmp(word, "or") != 0) {
            strings_add(in->arena, &changed,
                        query_column(in->arena, in->table, word, strcspn(word, "=!<>")));
        }
    }
    const places kept = unchanged_keys(in, &changed);
    size_t best = hx_table_rows(in->table);
    int best_closeness = 0;
    for (size_t other = 0; other < hx_table_rows(in->table); other++) {
        if (same_cells(in, other, &kept) &&
            query_matches(in->arena, in->table, other, conditions) &&
            closeness(in, other) > best_closeness) {
            best = other;
            best_closeness = closeness(in, other);
        }
    }
    return best;
}

static double cell(parser *in, const char *name, const size_t length)
{
    const char *column = query_column(in->arena, in->table, name, length);
    size_t row = in->row;
    if (accept(in, '[')) {
        const size_t span = strcspn(in->at, "]");
        row = related_row(in, hx_format(in->arena, "%.*s", (int)span, in->at));
        in->at += span;
        expect(in, ']');
    }
    in->broken = in->broken || table_row_went_wrong(in->table, row);
    return hx_table_number(in->table, row, column);
}

static double apply(const parser *in, const char *name, const double *values, const size_t count)
{
    static const struct {
        const char *name;
        double (*of_one)(double);
        double (*of_two)(double, double); // these two ignore an argument that is missing
    } functions[] = {{"abs", fabs, NULL},  {"ceil", ceil, NULL},   {"floor", floor, NULL},
                     {"log2", log2, NULL}, {"log10", log10, NULL}, {"max", NULL, fmax},
                     {"min", NULL, fmin}};
    for (size_t i = 0; i < HX_COUNT(functions); i++) {
        if (strcasecmp(functions[i].name, name) == 0 && count == (functions[i].of_one ? 1 : 2)) {
            return functions[i].of_one ? functions[i].of_one(values[0])
                                       : functions[i].of_two(values[0], values[1]);
        }
    }
    hx_reject("in '%s': the functions are abs(x), ceil(x), floor(x), log2(x), log10(x), max(x, y) "
              "and min(x, y)",
              in->text);
}

// NOLINTBEGIN(misc-no-recursion): bounded by MAX_NESTING
static double sum(parser *in);

static double operand(parser *in)
{
    if (accept(in, '(')) {
        const double value = sum(in);
        expect(in, ')');
        return value;
    }
    const char *start = in->at;
    if (isdigit((unsigned char)*start) || *start == '.') {
        char *end = NULL;
        const double value = strtod(start, &end);
        in->at = end;
        return value;
    }
    size_t length = 0;
    while (isalnum((unsigned char)start[length]) || start[length] == '_') {
        length++;
    }
    if (length == 0) {
        reject_here(in, "a number, a column or '('");
    }
    in->at += length;
    if (!accept(in, '(')) {
        return cell(in, start, length);
    }
    double values[2] = {sum(in), 0};
    const bool second = accept(in, ',');
    values[1] = second ? sum(in) : 0;
    expect(in, ')');
    return apply(in, hx_format(in->arena, "%.*s", (int)length, start), values, second ? 2 : 1);
}

static double power(parser *in)
{
    if (++in->depth > MAX_NESTING) {
        hx_reject("'%.60s' nests more than %d deep", in->text, MAX_NESTING);
    }
    const bool negated = accept(in, '-');
    const double base = operand(in);
    const double value = accept(in, '^') ? pow(base, power(in)) : base;
    in->depth--;
    return negated ? -value : value;
}

static double product(parser *in)
{
    double value = power(in);
    for (bool times; (times = accept(in, '*')) || accept(in, '/');) {
        value = times ? value * power(in) : value / power(in);
    }
    return value;
}

static double sum(parser *in)
{
    double value = product(in);
    for (bool plus; (plus = accept(in, '+')) || accept(in, '-');) {
        value += plus ? product(in) : -product(in);
    }
    return value;
}
// NOLINTEND(misc-no-recursion)

query_value query_evaluate(hx_arena *arena, const hx_table *table, const size_t row,
                           const char *expression)
{
    parser in = {hx_arena_new(arena), table, row, expression, .at = expression};
    const double number = sum(&in);
    expect(&in, '\0');
    hx_arena_free(in.arena);
    return (query_value){number, in.broken};
}
