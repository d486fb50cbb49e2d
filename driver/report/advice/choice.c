// Every comparison here is between rows of the same points.
#include "choice.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static const double much_more_accurate = 10;
static const double clearly_less_accurate = 1.5;
static const double notably_faster = 1.1;

static double broken_value(const assessment *all, const size_t row)
{
    const double value = hx_table_number(all->rows, row, all->verdicts[row].broken->metric);
    return isnan(value) ? HUGE_VAL : value;
}

bool choice_is_closer(const assessment *all, const size_t row, const size_t other)
{
    const row_verdict *own = &all->verdicts[row];
    const row_verdict *rival = &all->verdicts[other];
    if (own->obstacle != rival->obstacle) {
        return own->obstacle > rival->obstacle;
    }
    if (own->broken && own->excess != rival->excess) {
        return own->excess < rival->excess;
    }
    // Over a limit of 0, every excess is infinite.
    if (own->broken && broken_value(all, row) != broken_value(all, other)) {
        return broken_value(all, row) < broken_value(all, other);
    }
    return pick_rate(all, row) > pick_rate(all, other);
}

static point_choice choose_at(const assessment *all, const item_group *point)
{
    const size_t *end = point->members + point->count;
    point_choice found = {{NO_ROW, NO_ROW}, .closest = point->members[0]};
    bool bad_input = false;
    for (const size_t *row = point->members; row < end; row++) {
        found.closest = choice_is_closer(all, *row, found.closest) ? *row : found.closest;
        found.counts = found.counts || !rules_match(all->rules, "left_out", *row);
        bad_input = bad_input || all->verdicts[*row].obstacle == OBSTACLE_BAD_INPUT;
    }
    found.counts = found.counts && !bad_input;
    if (!row_qualifies(all, found.closest)) {
        return found;
    }
    found.best.row = found.closest;
    for (const size_t *row = point->members; row < end; row++) {
        if (row_qualifies(all, *row) && variant_of(all, *row) != variant_of(all, found.closest) &&
            (found.best.rival == NO_ROW || choice_is_closer(all, *row, found.best.rival))) {
            found.best.rival = *row;
        }
    }
    return found;
}

// A run whose points are all left out is about those.
static void choose_at_points(choice *made)
{
    const grouping *points = &made->all->points;
    made->at = hx_alloc(made->all->arena, points->count, sizeof *made->at);
    bool any_counts = false;
    for (size_t i = 0; i < points->count; i++) {
        made->at[i] = choose_at(made->all, &points->groups[i]);
        any_counts = any_counts || made->at[i].counts;
    }
    for (point_choice *point = made->at; point < made->at + points->count; point++) {
        point->counts = point->counts || !any_counts;
        made->counted += point->counts;
        made->unmet += point->counts && point->best.row == NO_ROW;
    }
}

static size_t *no_rows(const assessment *all)
{
    size_t *rows = hx_alloc(all->arena, all->points.count, sizeof *rows);
    for (size_t i = 0; i < all->points.count; i++) {
        rows[i] = NO_ROW;
    }
    return rows;
}

// Each point's row in the pick, or NO_ROW.
static const size_t *rows_by_point(const assessment *all, const pick *chosen)
{
    size_t *rows = no_rows(all);
    for (size_t i = 0; i < chosen->count; i++) {
        rows[all->points.group_of[chosen->pairs[i].row]] = chosen->pairs[i].row;
    }
    return rows;
}

// Even at a point that does not count, a result can speak against its variant.
bool choice_is_barred(const choice *made, const size_t row)
{
    const assessment *all = made->all;
    return !row_qualifies(all, row) && (made->at[all->points.group_of[row]].counts ||
                                        all->verdicts[row].obstacle > OBSTACLE_BAD_INPUT);
}

typedef struct standing {
    pick served;  // its qualifying rows at counted points
    double merit; // the sum of the logarithms of their rates
    bool barred;
} standing;

// `seen` holds, for each point, the last row that was taken there.
static standing standing_of(const choice *made, const item_group *rows, size_t *seen)
{
    const assessment *all = made->all;
    standing own = {0};
    for (const size_t *row = rows->members; row < rows->members + rows->count; row++) {
        const size_t point = all->points.group_of[*row];
        const bool again =
            seen[point] != NO_ROW && variant_of(all, seen[point]) == variant_of(all, *row);
        own.barred = own.barred || choice_is_barred(made, *row);
        if (row_qualifies(all, *row) && made->at[point].counts && !again) {
            seen[point] = *row;
            pick_add(all->arena, &own.served, (row_pair){*row, NO_ROW});
            own.merit += log(pick_rate(all, *row));
        }
    }
    return own;
}

static void choose_overall(choice *made)
{
    const assessment *all = made->all;
    size_t *seen = no_rows(all);
    standing first = {0};
    standing second = {0};
    size_t most_served = 0;
    for (size_t v = 0; v < all->variants.count; v++) {
        const standing own = standing_of(made, &all->variants.groups[v], seen);
        if (own.served.count > most_served) {
            most_served = own.served.count;
            made->widest = v;
        }
        if (own.barred || own.served.count < made->counted) {
            continue;
        }
        if (first.served.count == 0 || own.merit > first.merit) {
            second = first;
            first = own;
        } else if (second.served.count == 0 || own.merit > second.merit) {
            second = own;
        }
    }
    made->overall = first.served;
    const size_t *rivals = rows_by_point(all, &second.served);
    for (size_t i = 0; i < made->overall.count; i++) {
        row_pair *pair = &made->overall.pairs[i];
        pair->rival = rivals[all->points.group_of[pair->row]];
    }
}

static int by_falling_count(const void *left, const void *right)
{
    const pick *a = left;
    const pick *b = right;
    if (a->count != b->count) {
        return a->count < b->count ? 1 : -1;
    }
    return (a->pairs[0].row > b->pairs[0].row) - (a->pairs[0].row < b->pairs[0].row);
}

static bool is_notable(const assessment *all, const row_pair pair)
{
    return pick_beats(all, pair) &&
           pick_rate(all, pair.row) > notably_faster * pick_rate(all, pair.rival);
}

static pick_list choose_locally(const choice *made)
{
    const assessment *all = made->all;
    const size_t *overall = rows_by_point(all, &made->overall);
    pick_list found = {hx_alloc(all->arena, all->variants.count, sizeof *found.items), 0};
    for (size_t i = 0; i < all->points.count; i++) {
        row_pair pair = made->at[i].best;
        pair.rival = made->overall.count ? overall[i] : pair.rival;
        if (made->at[i].counts && pair.row != NO_ROW &&
            (made->overall.count == 0 || is_notable(all, pair))) {
            pick_add(all->arena, &found.items[all->variants.group_of[pair.row]], pair);
        }
    }
    for (size_t v = 0; v < all->variants.count; v++) {
        if (found.items[v].count) {
            found.items[found.count++] = found.items[v];
        }
    }
    qsort(found.items, found.count, sizeof *found.items, by_falling_count);
    return found;
}

choice choice_make(const assessment *all)
{
    choice made = {.all = all};
    choose_at_points(&made);
    choose_overall(&made);
    made.local = choose_locally(&made);
    return made;
}

// The variant's rows at the points of `chosen_at`, or none if one of those is barred. Another
// scheme has an error of its own against another reference, so only its total error compares.
static pick beside(const assessment *all, const item_group *rows, const size_t *chosen_at,
                   const char *column)
{
    pick shared = {0};
    for (const size_t *row = rows->members; row < rows->members + rows->count; row++) {
        const size_t rival = chosen_at[all->points.group_of[*row]];
        const obstacle found = all->verdicts[*row].obstacle;
        if (rival == NO_ROW || found == OBSTACLE_SKIPPED) {
            continue;
        }
        const bool other_scheme = !pick_same_scheme(all, (row_pair){*row, rival});
        if (found != OBSTACLE_NONE || (other_scheme && strcmp(column, TOTAL_ERROR) != 0)) {
            return (pick){0};
        }
        pick_add(all->arena, &shared, (row_pair){*row, rival});
    }
    return shared;
}

pick choice_more_accurate(const assessment *all, const pick *chosen, const char *column)
{
    const size_t *chosen_at = rows_by_point(all, chosen);
    pick best = {0};
    for (size_t v = 0; v < all->variants.count; v++) {
        const pick own = beside(all, &all->variants.groups[v], chosen_at, column);
        const pick rivals = pick_reversed(all->arena, &own);
        if (own.count == 0 || own.count < best.count ||
            !(pick_largest(all, &rivals, column) >
              much_more_accurate * pick_largest(all, &own, column))) {
            continue;
        }
        // Roundings can cancel, so less error of its own may still leave a result further off.
        if (pick_largest(all, &own, TOTAL_ERROR) >
            clearly_less_accurate * pick_largest(all, &rivals, TOTAL_ERROR)) {
            continue;
        }
        if (own.count > best.count || pick_margin(all, &own).lead > pick_margin(all, &best).lead) {
            best = own;
        }
    }
    return best;
}
