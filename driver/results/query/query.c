// Reduces the matching rows of a file to one number.
#include "query.h"

#include "driver/base/quantile.h"
#include "driver/results/records.h"

#include <harness/file.h>

#include <fnmatch.h>
#include <math.h>
#include <string.h>
#include <unistd.h>

const char *query_cut(char *text, const char *keyword)
{
    char *found = strcasestr(text, keyword);
    if (found) {
        *found = '\0';
    }
    return found ? found + strlen(keyword) : "";
}

query query_parse(hx_arena *arena, const char *text)
{
    char *head = hx_format(arena, "%s", text);
    const char *conditions = query_cut(head, " where ");
    char *tail = hx_format(arena, "%s", query_cut(head, " from "));
    char *take = hx_text_word(&head);
    char *file = hx_text_word(&tail);
    if (!take || !file || hx_text_word(&tail) || strchr(file, '/')) {
        hx_reject("'%s' is no query; write TAKE EXPRESSION from FILE where CONDITIONS", text);
    }
    hx_text_lower(take);
    const char *study = hx_text_lower(hx_format(arena, "%.*s", (int)strcspn(file, "."), file));
    const strings takes = strings_split(arena, QUERY_TAKES, ',');
    if (!strings_contain(&takes, take)) {
        hx_reject("TAKE=%s: the values are %s", take, strings_join(arena, &takes, ", "));
    }
    return (query){take, head, hx_format(arena, "%s%s", study, file + strlen(study)), study,
                   conditions};
}

static void add_variants(hx_arena *arena, const char *conditions, const size_t length,
                         strings *names)
{
    char *rest = hx_format(arena, "%.*s", (int)length, conditions);
    for (const char *word; (word = hx_text_word(&rest));) {
        if (fnmatch("variant?(!)=*", word, FNM_EXTMATCH | FNM_CASEFOLD) == 0) {
            const strings listed = strings_split(arena, strchr(word, '=') + 1, ',');
            strings_add_all(arena, names, &listed);
        }
    }
}

strings query_variants(hx_arena *arena, const query *asked)
{
    strings names = {0};
    add_variants(arena, asked->conditions, strlen(asked->conditions), &names);
    for (const char *at = asked->expression; (at = strchr(at, '[')); at += strcspn(at, "]")) {
        add_variants(arena, at + 1, strcspn(at + 1, "]"), &names);
    }
    return names;
}

double query_take(const char *take, double *values, const size_t given)
{
    size_t count = 0;
    double sum = 0;
    double logarithms = 0;
    for (size_t i = 0; i < given; i++) {
        if (!isnan(values[i])) {
            sum += values[i];
            logarithms += log(values[i]);
            values[count++] = values[i];
        }
    }
    if (count == 0) {
        return (double)NAN;
    }
    sort_numbers(values, count);
    static const char *const quartiles[] = {"min", "q1", "median", "q3", "max"};
    for (size_t which = 0; which < HX_COUNT(quartiles); which++) {
        if (strcmp(take, quartiles[which]) == 0) {
            return quartile(values, count, which);
        }
    }
    return strcmp(take, "geomean") == 0 ? exp(logarithms / (double)count)
           : strcmp(take, "mean") == 0  ? sum / (double)count
           : strcmp(take, "sum") == 0   ? sum
                                        : (double)count;
}

// Whether the case has a row, not skipped, that meets the conditions on who ran and, if asked for,
// on the point. Only then does it mean something that no row meets the others.
static bool has_tried(hx_arena *arena, const char *folder, const query *asked, const bool at_point)
{
    const hx_table *table = table_read(arena, hx_format(arena, "%s/%s.csv", folder, asked->study));
    strings keys = strings_split(arena, "backend,device,variant", ',');
    const strings parameters = at_point ? table_parameters(table) : (strings){0};
    strings_add_all(arena, &keys, &parameters);
    for (size_t row = 0; row < hx_table_rows(table); row++) {
        if (!hx_table_is(table, row, "status", "skipped") &&
            query_matches_on(arena, table, row, asked->conditions, &keys)) {
            return true;
        }
    }
    return false;
}

static query_value run(hx_arena *arena, const char *folder, const query *asked, const bool at_point)
{
    const char *path = hx_format(arena, "%s/%s.csv", folder, asked->file);
    query_value result = {(double)NAN, false};
    if (access(path, F_OK) != 0) {
        return result;
    }
    hx_arena *scratch = hx_arena_new(arena);
    const hx_table *table = table_read(scratch, path);
    double *values = hx_alloc(scratch, hx_table_rows(table), sizeof *values);
    size_t count = 0;
    for (size_t row = 0; row < hx_table_rows(table); row++) {
        if (!query_matches(scratch, table, row, asked->conditions) ||
            hx_table_is(table, row, "status", "skipped")) {
            continue;
        }
        const query_value value = query_evaluate(scratch, table, row, asked->expression);
        result.broken = result.broken || value.broken || table_row_went_wrong(table, row);
        values[count++] = value.number;
    }
    const bool counts_none = count == 0 && strcmp(asked->take, "count") == 0 &&
                             has_tried(scratch, folder, asked, at_point);
    result.number = counts_none ? 0 : query_take(asked->take, values, count);
    hx_arena_free(scratch);
    return result;
}

query_value query_run(hx_arena *arena, const char *folder, const query *asked)
{
    return run(arena, folder, asked, true);
}

query_value query_run_anywhere(hx_arena *arena, const char *folder, const query *asked)
{
    return run(arena, folder, asked, false);
}
