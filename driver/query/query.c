// Reduces the matching rows of a file to one number.
#include "query.h"

#include "driver/plan/point.h"
#include "driver/results/records.h"

#include <math.h>
#include <string.h>
#include <unistd.h>

// Ends `text` at the keyword and returns what follows it, or NULL.
static char *cut_at(char *text, const char *keyword)
{
    char *found = strcasestr(text, keyword);
    if (found) {
        *found = '\0';
    }
    return found ? found + strlen(keyword) : NULL;
}

query query_parse(hx_arena *arena, const char *text)
{
    char *head = hx_format(arena, "%s", text);
    const char *conditions = cut_at(head, " where ");
    char *tail = cut_at(head, " from ");
    char *take = hx_text_word(&head);
    char *file = tail ? hx_text_word(&tail) : NULL;
    if (!take || !file || hx_text_word(&tail) || strchr(file, '/')) {
        hx_reject("'%s' is no query; write TAKE EXPRESSION from FILE where CONDITIONS", text);
    }
    hx_text_lower(take);
    const char *study = hx_text_lower(hx_format(arena, "%.*s", (int)strcspn(file, "."), file));
    parameter_normalise(
        arena, &(hx_parameter){.name = "TAKE", .choices = "min,max,mean,geomean,sum,count"}, take);
    return (query){take, head, hx_format(arena, "%s%s", study, file + strlen(study)), study,
                   conditions ? conditions : ""};
}

typedef struct totals {
    double count;
    double min;
    double max;
    double sum;
    double logarithms;
} totals;

static double take(const char *name, const totals *all)
{
    const struct {
        const char *name;
        double value;
    } takes[] = {{"min", all->min},
                 {"max", all->max},
                 {"mean", all->sum / all->count},
                 {"geomean", exp(all->logarithms / all->count)},
                 {"sum", all->sum},
                 {"count", all->count}};
    for (size_t i = 0; i < HX_COUNT(takes) && all->count > 0; i++) {
        if (strcmp(takes[i].name, name) == 0) {
            return takes[i].value;
        }
    }
    return (double)NAN;
}

query_value query_run(hx_arena *arena, const char *folder, const query *asked)
{
    const char *path = hx_format(arena, "%s/%s.csv", folder, asked->file);
    query_value result = {(double)NAN, false};
    if (access(path, F_OK) != 0) {
        return result;
    }
    hx_arena *scratch = hx_arena_new(arena);
    const hx_table *table = table_read(scratch, path);
    totals all = {.min = INFINITY, .max = -INFINITY};
    for (size_t row = 0; row < hx_table_rows(table); row++) {
        if (!query_matches(scratch, table, row, asked->conditions) ||
            hx_table_is(table, row, "status", "skipped")) {
            continue;
        }
        const query_value value = query_evaluate(scratch, table, row, asked->expression);
        result.broken = result.broken || value.broken || table_row_went_wrong(table, row);
        if (!isnan(value.number)) {
            all = (totals){all.count + 1, fmin(all.min, value.number), fmax(all.max, value.number),
                           all.sum + value.number, all.logarithms + log(value.number)};
        }
    }
    hx_arena_free(scratch);
    result.number = take(asked->take, &all);
    return result;
}
