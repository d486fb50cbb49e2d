// Collects bounds, and reads those that a run recorded.
#include "demands.h"

#include "core/arena.h"
#include "folder.h"
#include "table.h"

#include <harness/file.h>

#include <inttypes.h>
#include <math.h>
#include <string.h>

static bool same_metric(const char *one, const char *other)
{
    return one && other ? strcmp(one, other) == 0 : one == other;
}

void demands_add_bound(hx_arena *arena, demands *to, const error_bound bound)
{
    for (size_t i = 0; i < to->bound_count; i++) {
        if (same_metric(to->bounds[i].metric, bound.metric)) {
            to->bounds[i].limit = fmin(to->bounds[i].limit, bound.limit);
            return;
        }
    }
    to->bounds = arena_grow(arena, to->bounds, to->bound_count, sizeof *to->bounds);
    to->bounds[to->bound_count++] = bound;
}

demands demands_recorded(hx_arena *arena, const hx_table *facts)
{
    static const char named[] = "max_error.";
    demands found = {.reproducible = strcmp(facts_value(facts, "reproducible"), "1") == 0};
    for (size_t row = 0; row < hx_table_rows(facts); row++) {
        const char *key = hx_table_text(facts, row, "key");
        const bool bare = strcmp(key, "max_error") == 0;
        if (!bare && strncmp(key, named, strlen(named)) != 0) {
            continue;
        }
        const double limit = hx_table_number(facts, row, "value");
        if (!(limit >= 0)) {
            hx_reject("run.csv:%" PRIu64 ": %s is '%s', not a number from 0",
                      table_line(facts, row), key, hx_table_text(facts, row, "value"));
        }
        demands_add_bound(arena, &found, (error_bound){bare ? NULL : key + strlen(named), limit});
    }
    return found;
}

const char *demands_describe(hx_arena *arena, const demands *wanted)
{
    strings options = {0};
    for (size_t i = 0; i < wanted->bound_count; i++) {
        const char *metric = wanted->bounds[i].metric;
        strings_add(arena, &options,
                    hx_format(arena, "--max-error %s%s%s", metric ? metric : "", metric ? "=" : "",
                              hx_text_from_number(wanted->bounds[i].limit).text));
    }
    if (wanted->reproducible) {
        strings_add(arena, &options, "--reproducible");
    }
    return options.count ? hx_format(arena, "Under %s.", strings_join(arena, &options, " "))
                         : "With no error budget.";
}
