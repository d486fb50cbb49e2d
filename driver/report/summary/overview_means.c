// The lines of an overview that rank its variants. Each line is over points that all of its
// variants have.
#include "overview.h"

#include "driver/base/quantile.h"
#include "driver/report/common_points.h"

#include <math.h>
#include <string.h>

// A tier of common_points in the overview's terms.
typedef struct cohort {
    size_t point_count; // 0 ends the list
    item_group *rows;   // for each of the overview's variants: its rows at the points, or none
} cohort;

// The rows that have a value, as items to be dealt into tiers.
typedef struct valued_rows {
    size_t *rows;
    size_t *variants;
    strings variant_keys;
    strings point_keys;
} valued_rows;

static valued_rows find_valued(const overview *from, const char *column, const char *baseline)
{
    hx_arena *arena = from->arena;
    valued_rows found = {.rows = hx_alloc(arena, from->rows.count, sizeof *found.rows),
                         .variants = hx_alloc(arena, from->rows.count, sizeof *found.variants)};
    for (size_t v = 0; v < from->variant_count; v++) {
        const item_group *rows = &from->variants[v];
        for (const size_t *row = rows->members; row < rows->members + rows->count; row++) {
            if (hx_table_number(from->table, *row, column) > 0 &&
                (!baseline || hx_table_is(from->table, *row, "baseline", baseline))) {
                found.rows[found.point_keys.count] = *row;
                found.variants[found.point_keys.count] = v;
                strings_add(arena, &found.variant_keys, overview_variant(from, v));
                strings_add(arena, &found.point_keys,
                            hx_format(arena, "%zu", from->points.group_of[*row]));
            }
        }
    }
    return found;
}

// The items come variant by variant.
static void add_members(hx_arena *arena, cohort *to, const valued_rows *valued,
                        const item_group *items)
{
    size_t *rows = hx_alloc(arena, items->count, sizeof *rows);
    for (size_t i = 0; i < items->count; i++) {
        item_group *own = &to->rows[valued->variants[items->members[i]]];
        rows[i] = valued->rows[items->members[i]];
        own->members = own->count ? own->members : &rows[i];
        to->point_count = ++own->count;
    }
}

// Of the rows with a positive `column` and, unless it is NULL, that `baseline`.
static const cohort *cohorts_find(const overview *from, const char *column, const char *baseline)
{
    hx_arena *arena = from->arena;
    const valued_rows valued = find_valued(from, column, baseline);
    const grouping variants = group_keys(arena, &valued.variant_keys);
    const grouping points = group_keys(arena, &valued.point_keys);
    const tier *tiers = common_points(arena, &variants, &points);
    cohort *found = hx_alloc(arena, variants.count + 1, sizeof *found);
    for (size_t t = 0; tiers[t].own.count; t++) {
        found[t].rows = hx_alloc(arena, from->variant_count, sizeof *found[t].rows);
        add_members(arena, &found[t], &valued, &tiers[t].others);
        add_members(arena, &found[t], &valued, &tiers[t].own);
    }
    return found;
}

// The values of a column in a variant's rows.
typedef struct spread {
    double *logarithms; // rising
    size_t count;
    double mean; // geometric; NaN without values
    size_t above_one;
    size_t least_row;
    size_t greatest_row;
} spread;

static spread spread_of(const overview *from, const item_group *rows, const char *column)
{
    spread own = {hx_alloc(from->arena, rows->count, sizeof *own.logarithms), .count = rows->count};
    double sum = 0;
    double least = HUGE_VAL;
    double greatest = 0;
    for (size_t i = 0; i < rows->count; i++) {
        const size_t row = rows->members[i];
        const double value = hx_table_number(from->table, row, column);
        own.logarithms[i] = log(value);
        sum += log(value);
        own.above_one += value > 1;
        own.least_row = value < least ? row : own.least_row;
        own.greatest_row = value > greatest ? row : own.greatest_row;
        least = fmin(least, value);
        greatest = fmax(greatest, value);
    }
    sort_numbers(own.logarithms, own.count);
    own.mean = own.count ? exp(sum / (double)own.count) : (double)NAN;
    return own;
}

// For each variant.
static const spread *spreads_of(const overview *from, const cohort *ranked, const char *column)
{
    spread *all = hx_alloc(from->arena, from->variant_count, sizeof *all);
    for (size_t v = 0; v < from->variant_count; v++) {
        all[v] = spread_of(from, &ranked->rows[v], column);
    }
    return all;
}

static const char *mean_title(const overview *from, const cohort *ranked, const char *subject)
{
    if (ranked->point_count == from->point_count) {
        return hx_format(from->arena, "%s%s", subject, from->point_count > 1 ? ", geomean" : "");
    }
    return ranked->point_count > 1
               ? hx_format(from->arena, "%s, geomean of %zu", subject, ranked->point_count)
               : hx_format(from->arena, "%s, at 1 point", subject);
}

static void add_mean(const overview *from, grid *to, const cohort *ranked, const char *baseline)
{
    grid_line(to, mean_title(from, ranked, hx_format(from->arena, "times %s", baseline)));
    const spread *speedups = spreads_of(from, ranked, "speedup");
    for (size_t v = 0; v < from->variant_count; v++) {
        grid_cell(to, overview_number(from->arena, speedups[v].mean));
    }
}

static const char *count_cell(hx_arena *arena, const size_t count)
{
    return count ? hx_format(arena, "%zu", count) : "";
}

static void add_quartiles(const overview *from, grid *to, const cohort *ranked)
{
    static const char *const quartiles[] = {"  least", "  lower quartile", "  median",
                                            "  upper quartile", "  greatest"};
    const spread *speedups = spreads_of(from, ranked, "speedup");
    for (size_t which = 0; which < HX_COUNT(quartiles); which++) {
        grid_line(to, quartiles[which]);
        for (size_t v = 0; v < from->variant_count; v++) {
            const spread *own = &speedups[v];
            grid_cell(to, own->count
                              ? overview_number(from->arena,
                                                exp(quartile(own->logarithms, own->count, which)))
                              : "");
        }
    }
    grid_line(to, "  faster at");
    for (size_t v = 0; v < from->variant_count; v++) {
        grid_cell(to,
                  speedups[v].count ? hx_format(from->arena, "%zu", speedups[v].above_one) : "");
    }
}

static void add_speedups(const overview *from, grid *to, const bool with_quartiles)
{
    for (size_t i = 0; i < from->baselines.count; i++) {
        const char *baseline = from->baselines.items[i];
        for (const cohort *each = cohorts_find(from, "speedup", baseline); each->point_count;
             each++) {
            add_mean(from, to, each, baseline);
            if (with_quartiles) {
                add_quartiles(from, to, each);
            }
        }
    }
}

void overview_add_means(const overview *from, grid *to)
{
    add_speedups(from, to, false);
}

static void add_statuses(const overview *from, grid *to)
{
    static const char *const statuses[] = {"ok",     "inexact", "skipped",
                                           "failed", "crashed", "timeout"};
    for (size_t i = 0; i < HX_COUNT(statuses); i++) {
        grid_line(to, hx_format(from->arena, "points %s", statuses[i]));
        for (size_t v = 0; v < from->variant_count; v++) {
            const size_t count =
                group_count_where(from->table, &from->variants[v], "status", statuses[i]);
            grid_cell(to, count_cell(from->arena, count));
        }
        grid_drop_if_empty(to);
    }
}

void overview_add_distribution(const overview *from, grid *to)
{
    add_statuses(from, to);
    for (const cohort *each = cohorts_find(from, "rate", NULL); each->point_count; each++) {
        const spread *rates = spreads_of(from, each, "rate");
        grid_line(to, mean_title(from, each, "rate"));
        for (size_t v = 0; v < from->variant_count; v++) {
            grid_cell(to, overview_rate(from->arena, rates[v].mean));
        }
    }
    add_speedups(from, to, true);
}

grid overview_extremes(const overview *from)
{
    grid made = {.arena = from->arena};
    if (from->baselines.count == 0) {
        return made;
    }
    const char *baseline = from->baselines.items[0];
    const cohort *cohorts = cohorts_find(from, "speedup", baseline);
    grid_line(&made, hx_format(from->arena, "times %s", baseline));
    grid_cell(&made, "least at");
    grid_cell(&made, "greatest at");
    for (size_t v = 0; v < from->variant_count; v++) {
        const cohort *first = cohorts;
        while (first->point_count && first->rows[v].count == 0) {
            first++;
        }
        if (first->point_count && strcmp(overview_variant(from, v), baseline) != 0) {
            const spread speedups = spread_of(from, &first->rows[v], "speedup");
            grid_line(&made, overview_variant(from, v));
            grid_cell(&made, overview_point(from, speedups.least_row));
            grid_cell(&made, overview_point(from, speedups.greatest_row));
        }
    }
    made.count = made.count > 1 ? made.count : 0;
    return made;
}
