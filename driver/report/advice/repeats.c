// Sets each repeated step against the best one-off variant at its point.
#include "repeats.h"

#include "places.h"

#include <math.h>

typedef struct payoff {
    pick paying; // with the one-off rows as rivals
    pick losing;
    double fewest; // uses; NaN without a time for the analysis
    double most;
    const char *rival;
} payoff;

static payoff payoff_of(const choice *once, const pick *chosen)
{
    const assessment *all = once->all;
    payoff found = {.fewest = (double)NAN, .most = (double)NAN};
    for (size_t i = 0; i < chosen->count; i++) {
        const size_t row = chosen->pairs[i].row;
        const row_pair pair = {row, once->at[all->points.group_of[row]].best.row};
        if (pair.rival == NO_ROW) {
            continue;
        }
        const char *name = variant_of(all, pair.rival)->name;
        found.rival = !found.rival || found.rival == name ? name : "the best one-off variant";
        if (!pick_beats(all, pair)) {
            pick_add(all->arena, &found.losing, pair);
            continue;
        }
        const double saved = hx_table_number(all->rows, pair.rival, "time_s") -
                             hx_table_number(all->rows, row, "time_s");
        const double uses = ceil(rules_value(all->rules, "analysis", row) / saved);
        found.fewest = fmin(found.fewest, uses);
        found.most = fmax(found.most, uses);
        pick_add(all->arena, &found.paying, pair);
    }
    return found;
}

bool repeats_pay(const choice *once, const pick *chosen)
{
    return payoff_of(once, chosen).losing.count < chosen->count;
}

const char *repeats_payoff(const choice *once, const pick *chosen)
{
    const assessment *all = once->all;
    hx_arena *arena = all->arena;
    const payoff found = payoff_of(once, chosen);
    const char *never =
        found.losing.count ? place_of_points(all, pick_points(all, &found.losing)) : NULL;
    if (isnan(found.most)) {
        const bool somewhere = found.losing.count < once->counted;
        return never ? hx_format(arena, "it is no faster than %s%s%s", found.rival,
                                 somewhere ? " at " : "", somewhere ? never : "")
                     : NULL;
    }
    return hx_format(arena, "against %s its analysis pays after %s%.0f use%s%s%s", found.rival,
                     found.fewest < found.most ? hx_format(arena, "%.0f to ", found.fewest) : "",
                     found.most, found.most > 1 ? "s" : "", never ? ", but never at " : "",
                     never ? never : "");
}

const char *repeats_clause(const choice *once, const pick *chosen)
{
    const assessment *all = once->all;
    if (chosen->count == 0 || chosen->pairs[0].row == NO_ROW) {
        return "";
    }
    const char *worth = repeats_payoff(once, chosen);
    return hx_format(all->arena, "; for %s, %s %s%s%s", rules_occasion(all->rules),
                     repeats_pay(once, chosen) ? "use" : "do not use",
                     variant_of(all, chosen->pairs[0].row)->name, worth ? ": " : "",
                     worth ? worth : "");
}
