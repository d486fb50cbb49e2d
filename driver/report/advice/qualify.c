// Holds each row against its status, the case's rules and the user's demands.
#include "qualify.h"

#include "driver/base/map.h"
#include "driver/plan/catalog.h"
#include "driver/results/records.h"
#include "driver/user_kernel/user.h"

#include <math.h>
#include <string.h>

static bool has_column(const assessment *all, const char *name)
{
    return strings_contain(table_columns(all->rows), name);
}

static bool is_bounded(const assessment *all, const char *metric)
{
    for (size_t i = 0; i < all->applied.bound_count; i++) {
        if (strcmp(all->applied.bounds[i].metric, metric) == 0) {
            return true;
        }
    }
    return false;
}

// A bound on some other metric says nothing of the result's error, so the default stays beside it.
static void apply_demands(assessment *all, const demands *wanted)
{
    const strings metrics = case_metric_names(all->arena, all->study);
    demands *applied = &all->applied;
    applied->reproducible = wanted->reproducible;
    for (size_t i = 0; i < wanted->bound_count; i++) {
        const error_bound *bound = &wanted->bounds[i];
        const char *metric = bound->metric ? bound->metric : all->error_column;
        // Rows that were stored before the case had a named metric do not meet its bound.
        if (has_column(all, metric) || (bound->metric && strings_contain(&metrics, metric))) {
            demands_add_bound(all->arena, applied, (error_bound){metric, bound->limit});
        }
    }
    const double limit = rules_default_limit(all->rules);
    if (!isnan(limit) && has_column(all, OWN_ERROR) && !is_bounded(all, OWN_ERROR) &&
        !is_bounded(all, TOTAL_ERROR)) {
        demands_add_bound(all->arena, applied, (error_bound){OWN_ERROR, limit});
        all->default_bound = &applied->bounds[applied->bound_count - 1];
    }
}

static map *bad_input_details(hx_arena *arena, const hx_table *run_facts)
{
    static const char prefix[] = "bad_input.";
    map *details = map_new(arena);
    for (size_t row = 0; row < hx_table_rows(run_facts); row++) {
        if (strncmp(hx_table_text(run_facts, row, "key"), prefix, strlen(prefix)) == 0) {
            *map_at(details, hx_table_text(run_facts, row, "value")) = 1;
        }
    }
    return details;
}

// An input that some variant was timed on is not to blame.
static void judge_statuses(const assessment *all, const item_group *point, map *bad_inputs)
{
    const size_t *end = point->members + point->count;
    bool timed = false;
    for (const size_t *row = point->members; row < end; row++) {
        timed = timed || hx_table_number(all->rows, *row, "time_s") > 0;
    }
    for (const size_t *row = point->members; row < end; row++) {
        const char *status = hx_table_text(all->rows, *row, "status");
        const bool excused =
            !timed && *map_at(bad_inputs, hx_table_text(all->rows, *row, "detail"));
        all->verdicts[*row].obstacle = strcmp(status, "ok") == 0        ? OBSTACLE_NONE
                                       : strcmp(status, "inexact") == 0 ? OBSTACLE_INEXACT
                                       : strcmp(status, "skipped") == 0 ? OBSTACLE_SKIPPED
                                       : excused                        ? OBSTACLE_BAD_INPUT
                                                                        : OBSTACLE_WENT_WRONG;
    }
}

// A run's own catalog has the users' kernels as variants, and a later command's does not.
static bool is_cases_own(const hx_case *study, const char *name)
{
    for (const hx_variant *variant = study->variants; variant->name; variant++) {
        if (strcmp(variant->name, name) == 0) {
            return !user_owns(variant);
        }
    }
    return false;
}

static const char *first_text(const assessment *all, const item_group *rows, const char *column)
{
    for (size_t i = 0; i < rows->count; i++) {
        const char *text = hx_table_text(all->rows, rows->members[i], column);
        if (text[0]) {
            return text;
        }
    }
    return NULL;
}

static variant_facts gather_facts(const assessment *all, const item_group *rows)
{
    variant_facts found = {.name = hx_table_text(all->rows, rows->members[0], "variant")};
    found.users = !is_cases_own(all->study, found.name);
    const strings apart = strings_split(all->arena, all->study->apart, ',');
    found.apart = strings_contain(&apart, found.name);
    if (found.users) {
        found.file = first_text(all, rows, USER_FILE_COLUMN);
        found.unproven = first_text(all, rows, USER_DOUBT_COLUMN);
    }
    for (size_t i = 0; i < rows->count; i++) {
        found.faults += all->verdicts[rows->members[i]].obstacle == OBSTACLE_WENT_WRONG;
    }
    return found;
}

static row_verdict hold_to_bounds(const assessment *all, const size_t row)
{
    row_verdict found = {.obstacle = OBSTACLE_NONE};
    for (size_t i = 0; i < all->applied.bound_count; i++) {
        const error_bound *bound = &all->applied.bounds[i];
        const double value = hx_table_number(all->rows, row, bound->metric);
        const bool lacks = hx_table_is(all->rows, row, bound->metric, "");
        if (value <= bound->limit || (lacks && rules_is_optional(all->rules, bound->metric))) {
            continue;
        }
        const double excess = isnan(value) ? HUGE_VAL : value / bound->limit;
        if (!found.broken || excess > found.excess) {
            found = (row_verdict){OBSTACLE_OVER_BOUND, bound, excess};
        }
    }
    return found;
}

static bool is_allowed(const assessment *all, const char *key, const size_t row)
{
    return !rules_have(all->rules, key) || rules_match(all->rules, key, row);
}

// What bars an `ok` row whatever its errors are.
static obstacle find_bar(const assessment *all, const size_t row)
{
    const variant_facts *own = variant_of(all, row);
    if (own->apart != all->apart || !is_allowed(all, "candidates", row)) {
        return OBSTACLE_OTHER_QUESTION;
    }
    // A race or an overrun shows at some points only.
    if (own->users && own->faults) {
        return OBSTACLE_DISTRUSTED;
    }
    if (own->unproven) {
        return OBSTACLE_UNPROVEN;
    }
    if (rules_unfit(all->rules, row)) {
        return OBSTACLE_UNFIT;
    }
    return all->applied.reproducible && !is_allowed(all, "reproducible", row)
               ? OBSTACLE_IRREPRODUCIBLE
               : OBSTACLE_NONE;
}

static row_verdict judge_ok_row(const assessment *all, const size_t row)
{
    row_verdict found = {.obstacle = find_bar(all, row)};
    if (found.obstacle == OBSTACLE_NONE) {
        found = hold_to_bounds(all, row);
    }
    if (found.obstacle == OBSTACLE_NONE &&
        strstr(hx_table_text(all->rows, row, "flags"), "clock-mismatch")) {
        found.obstacle = OBSTACLE_CLOCK_MISMATCH;
    }
    return found;
}

static void judge_rows(assessment *all, const hx_table *run_facts)
{
    hx_arena *arena = all->arena;
    all->verdicts = hx_alloc(arena, hx_table_rows(all->rows), sizeof *all->verdicts);
    map *bad_inputs = bad_input_details(arena, run_facts);
    for (size_t i = 0; i < all->points.count; i++) {
        judge_statuses(all, &all->points.groups[i], bad_inputs);
    }
    all->facts = hx_alloc(arena, all->variants.count, sizeof *all->facts);
    for (size_t i = 0; i < all->variants.count; i++) {
        all->facts[i] = gather_facts(all, &all->variants.groups[i]);
    }
    for (size_t row = 0; row < hx_table_rows(all->rows); row++) {
        if (row_qualifies(all, row)) {
            all->verdicts[row] = judge_ok_row(all, row);
        }
        all->facts[all->variants.group_of[row]].ever_qualifies |= row_qualifies(all, row);
    }
}

const assessment *qualify_rows(hx_arena *arena, const hx_case *study, const hx_table *run_facts,
                               const demands *wanted, const hx_table *device_rows)
{
    const strings parameters = table_parameters(device_rows);
    assessment *all = hx_alloc(arena, 1, sizeof *all);
    *all = (assessment){
        .arena = arena,
        .study = study,
        .rows = device_rows,
        .rules = rules_read(arena, study, device_rows),
        .points = group_rows(arena, device_rows, &parameters),
        .variants = group_rows(arena, device_rows, &(strings){(const char *[]){"variant"}, 1}),
    };
    all->error_column = has_column(all, TOTAL_ERROR) ? TOTAL_ERROR : OWN_ERROR;
    apply_demands(all, wanted);

    judge_rows(all, run_facts);
    return all;
}

const assessment *qualify_apart(const assessment *usual, const hx_table *run_facts)
{
    assessment *all = hx_alloc(usual->arena, 1, sizeof *all);
    *all = *usual;
    all->apart = true;
    judge_rows(all, run_facts);
    return all;
}
