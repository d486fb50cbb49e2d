// Reduces the matching rows of a file to one number.
#include "query.h"

#include "driver/plan/point.h"
#include "driver/results/records.h"

#include <math.h>
#include <stdlib.h>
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
    parameter_normalise(arena, &(hx_parameter){.name = "TAKE", .choices = QUERY_TAKES}, take);
    return (query){take, head, hx_format(arena, "%s%s", study, file + strlen(study)), study,
                   conditions};
}

static int by_size(const void *left, const void *right)
{
    return (*(const double *)left > *(const double *)right) -
           (*(const double *)left < *(const double *)right);
}

// From 0, the least, to 4, the greatest. Between two values it is their mean.
static double quartile(const double *sorted, const size_t count, const size_t which)
{
    const size_t above = which < 4 ? which * count / 4 : count - 1;
    const size_t below = which > 0 ? (which * count - 1) / 4 : 0;
    return above == below ? sorted[above] : (sorted[below] + sorted[above]) / 2;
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
    qsort(values, count, sizeof *values, by_size);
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

query_value query_run(hx_arena *arena, const char *folder, const query *asked)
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
    result.number = query_take(asked->take, values, count);
    hx_arena_free(scratch);
    return result;
}
