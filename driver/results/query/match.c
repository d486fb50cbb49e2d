// Conditions on a row's cells.
#include "query.h"

#include "driver/base/count.h"
#include "driver/results/records.h"

#include <harness/file.h>

#include <fnmatch.h>
#include <math.h>
#include <string.h>

const char *query_column(hx_arena *arena, const hx_table *table, const char *name,
                         const size_t length)
{
    char *column = hx_format(arena, "%.*s", (int)length, name);
    if (!strings_contain(table_columns(table), column) &&
        !strings_contain(table_columns(table), hx_text_lower(column))) {
        hx_reject("unknown column '%.*s'; the columns are %s", (int)length, name,
                  strings_join(arena, table_columns(table), ", "));
    }
    return column;
}

static double number_or_nan(const char *text)
{
    uint64_t count = 0;
    double value = 0;
    if (parse_count(text, &count)) {
        return (double)count;
    }
    return hx_text_real(text, &value) == HX_PARSED ? value : (double)NAN;
}

static bool is_among(hx_arena *arena, const char *cell, const char *list)
{
    const strings choices = strings_split(arena, list, ',');
    for (size_t i = 0; i < choices.count; i++) {
        if (fnmatch(choices.items[i], cell, 0) == 0 ||
            number_or_nan(choices.items[i]) == number_or_nan(cell)) {
            return true;
        }
    }
    return false;
}

static bool holds(hx_arena *arena, const hx_table *table, const size_t row, const char *condition)
{
    const size_t length = strcspn(condition, "=!<>");
    const char *relation = condition + length;
    const char *cell = hx_table_text(table, row, query_column(arena, table, condition, length));
    if (relation[0] == '=') {
        return is_among(arena, cell, relation + 1);
    }
    if (relation[0] == '!' && relation[1] == '=') {
        return !is_among(arena, cell, relation + 2);
    }
    const bool ordered = relation[0] == '<' || relation[0] == '>';
    const bool or_equal = ordered && relation[1] == '=';
    const double bound = ordered ? number_or_nan(relation + 1 + or_equal) : (double)NAN;
    if (isnan(bound)) {
        hx_reject("'%s' is no condition; write name=a,b or name!=a or name<=number", condition);
    }
    const double value = number_or_nan(cell);
    return (or_equal && value == bound) || (relation[0] == '<' ? value < bound : value > bound);
}

static bool is_about(hx_arena *arena, const char *condition, const strings *columns)
{
    char *name = hx_format(arena, "%.*s", (int)strcspn(condition, "=!<>"), condition);
    return !columns || strings_contain(columns, name) ||
           strings_contain(columns, hx_text_lower(name));
}

bool query_matches(hx_arena *arena, const hx_table *table, const size_t row, const char *conditions)
{
    return query_matches_on(arena, table, row, conditions, NULL);
}

bool query_matches_on(hx_arena *arena, const hx_table *table, const size_t row,
                      const char *conditions, const strings *columns)
{
    hx_arena *scratch = hx_arena_new(arena);
    char *rest = hx_format(scratch, "%s", conditions);
    bool earlier = false; // an alternative before the last `or` held
    bool all = true;
    // Every condition is tried, so that a mistyped one is rejected even if no row gets that far.
    for (const char *condition; (condition = hx_text_word(&rest));) {
        if (strcasecmp(condition, "or") == 0) {
            earlier = earlier || all;
            all = true;
        } else if (is_about(scratch, condition, columns)) {
            all = holds(scratch, table, row, condition) && all;
        }
    }
    hx_arena_free(scratch);
    return earlier || all;
}
