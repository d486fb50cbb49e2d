// Clauses with no capital and no full stop, so that they fit a cell as well as a sentence.
#include "reasons.h"

#include "places.h"

#include <math.h>
#include <string.h>

static const char *rival_name(const assessment *all, const pick *chosen)
{
    const variant_facts *found = NULL;
    for (size_t i = 0; i < chosen->count; i++) {
        const size_t rival = chosen->pairs[i].rival;
        if (rival != NO_ROW && found && found != variant_of(all, rival)) {
            return "the next best";
        }
        found = rival == NO_ROW ? found : variant_of(all, rival);
    }
    return found ? found->name : "";
}

// `scope` is empty, or " at all N points".
static const char *describe_lead(const assessment *all, const pick *chosen, const char *scope)
{
    hx_arena *arena = all->arena;
    const margin found = pick_margin(all, chosen);
    if (found.rivalled == 0) {
        return hx_format(arena, "the only variant that qualifies%s", scope);
    }
    const char *fastest =
        scope[0] ? hx_format(arena, "the fastest that qualifies%s", scope) : "the fastest";
    const char *rival = rival_name(all, chosen);
    const char *partly = found.rivalled < chosen->count ? " where another qualifies" : "";
    if (!found.clear) {
        return hx_format(arena, "%s, but tied with %s%s", fastest, rival, partly);
    }
    return hx_format(arena, "%s, %.3g times %s%s%s", fastest, found.lead, rival,
                     found.rivalled > 1 ? " in geometric mean" : "", partly);
}

const char *reason_fastest(const assessment *all, const pick *chosen)
{
    return describe_lead(all, chosen, "");
}

// With the digits that show the value to be over the limit.
static const char *describe_excess(const assessment *all, const size_t row, const char *where)
{
    hx_arena *arena = all->arena;
    const error_bound *bound = all->verdicts[row].broken;
    const double value = hx_table_number(all->rows, row, bound->metric);
    const char *limit =
        hx_format(arena, "the %s of %s", bound == all->default_bound ? "default limit" : "budget",
                  hx_text_from_number(bound->limit).text);
    if (isnan(value)) {
        return hx_format(arena, "has no %s%s to hold against %s", bound->metric, where, limit);
    }
    const char *shown = value > 1.1 * bound->limit
                            ? hx_format(arena, "%.3g", value)
                            : hx_format(arena, "%s", hx_text_from_number(value).text);
    return hx_format(arena, "has %s %s%s, over %s", bound->metric, shown, where, limit);
}

// What follows the variant's name. `where` is empty, or " at PLACE".
static const char *describe_obstacle(const assessment *all, const size_t row, const char *where)
{
    static const char *const phrases[] = {
        [OBSTACLE_OTHER_QUESTION] = "answers another question",
        [OBSTACLE_SKIPPED] = "was skipped",
        [OBSTACLE_BAD_INPUT] = "had a bad input",
        [OBSTACLE_INEXACT] = "is inexact",
        [OBSTACLE_WENT_WRONG] = "went wrong",
        [OBSTACLE_DISTRUSTED] = "went wrong at another point",
        [OBSTACLE_UNPROVEN] = "is unproven",
        [OBSTACLE_UNFIT] = "is ruled out",
        [OBSTACLE_IRREPRODUCIBLE] = "is not reproducible",
        [OBSTACLE_CLOCK_MISMATCH] = "has a time flagged clock-mismatch",
    };
    const obstacle kind = all->verdicts[row].obstacle;
    if (kind == OBSTACLE_OVER_BOUND) {
        return describe_excess(all, row, where);
    }
    const char *cause = kind == OBSTACLE_UNFIT      ? rules_unfit(all->rules, row)
                        : kind == OBSTACLE_UNPROVEN ? variant_of(all, row)->unproven
                        : kind == OBSTACLE_SKIPPED  ? hx_table_text(all->rows, row, "detail")
                                                    : "";
    return hx_format(all->arena, "%s%s%s%s", phrases[kind], where, cause[0] ? ": " : "", cause);
}

// As happens where a preset runs only some variants.
static bool lacks_useful_variant(const assessment *all, const item_group *point)
{
    size_t useful = 0;
    for (size_t v = 0; v < all->variants.count; v++) {
        useful += all->facts[v].ever_qualifies;
    }
    size_t present = 0;
    for (size_t i = 0; i < point->count; i++) {
        present += variant_of(all, point->members[i])->ever_qualifies;
    }
    return present < useful;
}

const char *reason_unmet(const choice *made, const size_t point)
{
    const assessment *all = made->all;
    const size_t row = made->at[point].closest;
    const row_verdict *verdict = &all->verdicts[row];
    if (verdict->obstacle == OBSTACLE_BAD_INPUT) {
        return hx_format(all->arena, "the input is bad: %s",
                         hx_table_text(all->rows, row, "detail"));
    }
    if (verdict->obstacle == OBSTACLE_UNFIT) {
        return rules_unfit(all->rules, row);
    }
    const char *hints = verdict->broken ? rules_hints(all->rules, row, verdict->broken->metric)
                        : verdict->obstacle == OBSTACLE_IRREPRODUCIBLE
                            ? rules_hints(all->rules, row, "reproducible")
                            : "";
    const bool more =
        made->at[point].counts && lacks_useful_variant(all, &all->points.groups[point]);
    return hx_format(all->arena, "%s%s%s %s%s%s", verdict->broken ? "the closest, " : "",
                     variant_of(all, row)->name, verdict->broken ? "," : "",
                     describe_obstacle(all, row, ""), hints,
                     more ? "; not every variant ran there: try --variant '*'" : "");
}

const char *reason_shortfall(const choice *made, const size_t variant)
{
    const assessment *all = made->all;
    const item_group *rows = &all->variants.groups[variant];
    bool *absent = hx_alloc(all->arena, all->points.count, sizeof *absent);
    for (size_t i = 0; i < all->points.count; i++) {
        absent[i] = made->at[i].counts;
    }
    size_t worst = NO_ROW;
    size_t missing = made->counted;
    for (const size_t *row = rows->members; row < rows->members + rows->count; row++) {
        const size_t point = all->points.group_of[*row];
        missing -= absent[point];
        absent[point] = false;
        if (choice_is_barred(made, *row) &&
            (worst == NO_ROW || choice_is_closer(all, worst, *row))) {
            worst = *row;
        }
    }
    if (worst != NO_ROW) {
        return describe_obstacle(all, worst,
                                 hx_format(all->arena, " at %s", place_of_row(all, worst)));
    }
    return missing ? hx_format(all->arena, "did not run at %s", place_of_points(all, absent))
                   : NULL;
}

size_t reason_worst_point(const choice *made, const obstacle kind)
{
    const assessment *all = made->all;
    size_t worst = all->points.count;
    for (size_t i = 0; i < all->points.count; i++) {
        const size_t row = made->at[i].closest;
        if (made->at[i].counts && all->verdicts[row].obstacle == kind &&
            (worst == all->points.count || (kind == OBSTACLE_OVER_BOUND &&
                                            choice_is_closer(all, made->at[worst].closest, row)))) {
            worst = i;
        }
    }
    return worst;
}

static const char *describe_unmet_points(const choice *made)
{
    const assessment *all = made->all;
    size_t point = all->points.count;
    for (int kind = OBSTACLE_NONE - 1; point == all->points.count; kind--) {
        point = reason_worst_point(made, (obstacle)kind);
    }
    if (all->points.count == 1) {
        return reason_unmet(made, point);
    }
    return hx_format(all->arena, "no variant qualifies at %zu of %zu points, such as %s: %s",
                     made->unmet, made->counted, place_of_row(all, made->at[point].closest),
                     reason_unmet(made, point));
}

const char *reason_overall(const choice *made)
{
    const assessment *all = made->all;
    const char *scope =
        made->counted > 1 ? hx_format(all->arena, " at all %zu points", made->counted) : "";
    if (made->overall.count) {
        return describe_lead(all, &made->overall, scope);
    }
    if (made->unmet) {
        return describe_unmet_points(made);
    }
    return hx_format(all->arena, "no variant qualifies%s; %s, which serves most, %s", scope,
                     all->facts[made->widest].name, reason_shortfall(made, made->widest));
}

const char *reason_bytes(hx_arena *arena, double bytes)
{
    static const char *const units[] = {"bytes", "kB", "MB", "GB"};
    size_t unit = 0;
    for (; bytes >= 999.5 && unit + 1 < HX_COUNT(units); unit++) {
        bytes /= 1000;
    }
    return hx_format(arena, "%.3g %s", bytes, units[unit]);
}
