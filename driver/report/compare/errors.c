// Judges the change in a row's errors. docs/compare.md gives the reasons for these numbers.
#include "comparison.h"

#include <float.h>
#include <math.h>
#include <string.h>

// Factors: for a result that repeats, and for one that depends on chance.
static const double notable_change = 2;
static const double gross_growth = 10;
static const double notable_by_chance = 10;
static const double beyond_chance = 1000;
static const double beyond_chance_if_large = 100;
static const double large_error = 0.01;

// The error of a sum in an order that changes from run to run is a matter of chance.
static bool error_repeats(const stored_row *row)
{
    return !stored_is(row, "reproducible", "0") && !(stored_number(row, "distinct_results") > 1);
}

// Roundings can cancel to nothing, so an error below one rounding counts as one.
static bool grew_beyond_chance(const stored_row *row, const double before, const double after)
{
    const double rounding = (stored_is(row, "type", "f64") ? DBL_EPSILON : (double)FLT_EPSILON) / 2;
    return after >
           (after > large_error ? beyond_chance_if_large : beyond_chance) * fmax(before, rounding);
}

// total_error is relative to each exact value, so other data can give any other.
static bool can_be_compared(const pair *rows, const char *metric)
{
    return rows->input == SAME_INPUT ||
           (rows->input == OTHER_SEED && strcmp(metric, "total_error") != 0);
}

static void judge_metric(hx_arena *arena, pair *rows, const char *metric)
{
    const double before = stored_number(rows->base, metric);
    const double after = stored_number(rows->next, metric);
    if (isnan(before) || isnan(after)) {
        return;
    }
    const bool valid = stored_is(rows->next, "status", "ok");
    const bool repeats = valid && rows->input == SAME_INPUT && error_repeats(rows->base) &&
                         error_repeats(rows->next);
    const double notable = repeats ? notable_change : notable_by_chance;
    if (after > notable * before || before > notable * after) {
        strings_add(arena, &rows->notes,
                    hx_format(arena, "%s %s from %.3g to %.3g", metric,
                              after > before ? "grew" : "fell", before, after));
    }
    if (valid && can_be_compared(rows, metric) &&
        (repeats ? after > gross_growth * before : grew_beyond_chance(rows->next, before, after))) {
        rows->verdict = VERDICT_WRONG;
    }
}

void pair_judge_errors(hx_arena *arena, pair *rows)
{
    if (stored_is(rows->base, "status", stored_text(rows->next, "status"))) {
        judge_metric(arena, rows, "max_error");
        judge_metric(arena, rows, "total_error");
    } else if (stored_is(rows->next, "status", "inexact")) {
        const char *detail = stored_text(rows->next, "detail");
        rows->verdict = VERDICT_WRONG;
        strings_add(arena, &rows->notes,
                    hx_format(arena, "inexact%s%s", detail[0] ? ": " : "", detail));
    } else {
        strings_add(arena, &rows->notes, "no longer inexact");
    }
}
