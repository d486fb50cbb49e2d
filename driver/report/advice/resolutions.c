// A ladder is the rows that agree in every parameter but the resolution, and a rung is one value of
// it.
#include "resolutions.h"

#include "driver/base/document.h"
#include "driver/results/records.h"
#include "pick.h"
#include "reasons.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
    MOST_LADDERS = 2,
    MOST_SCHEMES = 8,
};

// An error that falls more slowly than this power of the resolution has no trend to follow.
static const double least_order = 0.75;

typedef struct need {
    const char *scheme;
    size_t met;     // the fastest row on the lowest rung that meets the budget, or NO_ROW
    size_t closest; // the most accurate on the highest rung that misses it, or NO_ROW
} need;

// Of "48x32x20", 48.
static double rung_of(const assessment *all, const size_t row)
{
    return (double)strtoull(rules_cell(all->rules, "resolution", row), NULL, 10);
}

static double error_of(const assessment *all, const size_t row)
{
    return hx_table_number(all->rows, row, all->error_column);
}

static double time_of(const assessment *all, const size_t row)
{
    return row == NO_ROW ? HUGE_VAL : hx_table_number(all->rows, row, "time_s");
}

static size_t count_rungs(const assessment *all, const item_group *ladder)
{
    strings rungs = {0};
    for (const size_t *row = ladder->members; row < ladder->members + ladder->count; row++) {
        if (all->verdicts[*row].obstacle >= OBSTACLE_OVER_BOUND) {
            strings_intern(all->arena, &rungs, rules_cell(all->rules, "resolution", *row));
        }
    }
    return rungs.count;
}

// As `closest` in a need, among the rungs under `below`.
static size_t closest_miss(const assessment *all, const item_group *ladder, const char *scheme,
                           const double below)
{
    size_t best = NO_ROW;
    for (const size_t *row = ladder->members; row < ladder->members + ladder->count; row++) {
        const double rung = rung_of(all, *row);
        if (all->verdicts[*row].obstacle == OBSTACLE_OVER_BOUND && rung < below &&
            strcmp(rules_cell(all->rules, "scheme", *row), scheme) == 0 &&
            (best == NO_ROW || rung > rung_of(all, best) ||
             (rung == rung_of(all, best) && error_of(all, *row) < error_of(all, best)))) {
            best = *row;
        }
    }
    return best;
}

static need need_of(const assessment *all, const item_group *ladder, const char *scheme)
{
    size_t best = NO_ROW;
    for (const size_t *row = ladder->members; row < ladder->members + ladder->count; row++) {
        const double rung = rung_of(all, *row);
        if (row_qualifies(all, *row) &&
            strcmp(rules_cell(all->rules, "scheme", *row), scheme) == 0 &&
            (best == NO_ROW || rung < rung_of(all, best) ||
             (rung == rung_of(all, best) && time_of(all, *row) < time_of(all, best)))) {
            best = *row;
        }
    }
    return (need){scheme, best, closest_miss(all, ladder, scheme, HUGE_VAL)};
}

static const char *describe_met(const assessment *all, const need *own)
{
    builder text = {.arena = all->arena};
    document_add(&text, "%s needs %s=%s, where %s takes %.3g ms", own->scheme,
                 rules_column(all->rules, "resolution"),
                 rules_cell(all->rules, "resolution", own->met), variant_of(all, own->met)->name,
                 1e3 * time_of(all, own->met));
    const double bytes = rules_value(all->rules, "memory", own->met);
    if (bytes > 0) {
        document_add(&text, " and %s", reason_bytes(all->arena, bytes));
    }
    if (!isnan(error_of(all, own->met))) {
        document_add(&text, ", with an error of %.2g", error_of(all, own->met));
    }
    builder_add(&text, ".");
    return text.text;
}

// A finer resolution cannot mend the variant's own error.
static const char *describe_missed(const assessment *all, const item_group *ladder, const need *own)
{
    const char *parameter = rules_column(all->rules, "resolution");
    const size_t last = own->closest;
    const size_t before = closest_miss(all, ladder, own->scheme, rung_of(all, last));
    const error_bound *bound = all->verdicts[last].broken;
    const double value = hx_table_number(all->rows, last, bound->metric);
    builder text = {.arena = all->arena};
    document_add(&text, "%s misses it up to %s=%s", own->scheme, parameter,
                 rules_cell(all->rules, "resolution", last));
    if (!isnan(value)) {
        document_add(&text, ", with %s %.2g", bound->metric, value);
    }
    if (before != NO_ROW && hx_table_number(all->rows, last, OWN_ERROR) < bound->limit) {
        const double order = log(hx_table_number(all->rows, before, bound->metric) / value) /
                             log(rung_of(all, last) / rung_of(all, before));
        if (order >= least_order) {
            document_add(&text, "; by its trend it needs about %s=%.0f", parameter,
                         ceil(rung_of(all, last) * pow(value / bound->limit, 1 / order)));
        }
    }
    builder_add(&text, ".");
    return text.text;
}

// " at field=smooth n=4096", with the parameters that tell it from the other ladders.
static const char *place_of_ladder(const assessment *all, const strings *others, const size_t row)
{
    builder text = {.arena = all->arena};
    builder_add(&text, "");
    for (size_t i = 0; i < others->count; i++) {
        const char *value = hx_table_text(all->rows, row, others->items[i]);
        if (hx_table_rows(hx_table_where(all->rows, others->items[i], value)) <
            hx_table_rows(all->rows)) {
            document_add(&text, "%s %s=%s", text.length ? "" : " at", others->items[i], value);
        }
    }
    return text.text;
}

// The schemes come fastest first.
static void add_ladder(strings *sentences, const assessment *all, const item_group *ladder,
                       const strings *others)
{
    strings schemes = {0};
    for (size_t i = 0; i < ladder->count && schemes.count < MOST_SCHEMES; i++) {
        if (all->verdicts[ladder->members[i]].obstacle >= OBSTACLE_OVER_BOUND) {
            strings_intern(all->arena, &schemes,
                           rules_cell(all->rules, "scheme", ladder->members[i]));
        }
    }
    need needs[MOST_SCHEMES];
    for (size_t i = 0; i < schemes.count; i++) {
        const need own = need_of(all, ladder, schemes.items[i]);
        size_t place = i;
        for (; place > 0 && time_of(all, own.met) < time_of(all, needs[place - 1].met); place--) {
            needs[place] = needs[place - 1];
        }
        needs[place] = own;
    }
    strings_add(all->arena, sentences,
                hx_format(all->arena, "If you can choose the %s%s, for this budget:",
                          rules_column(all->rules, "resolution"),
                          place_of_ladder(all, others, ladder->members[0])));
    for (const need *own = needs; own < needs + schemes.count; own++) {
        if (own->met != NO_ROW) {
            strings_add(all->arena, sentences, describe_met(all, own));
        } else if (own->closest != NO_ROW) {
            strings_add(all->arena, sentences, describe_missed(all, ladder, own));
        }
    }
}

void resolutions_compare(strings *sentences, const assessment *all)
{
    const char *resolution = rules_column(all->rules, "resolution");
    if (!resolution || !rules_have(all->rules, "scheme") ||
        all->applied.bound_count == (all->default_bound ? 1U : 0U)) {
        return;
    }
    const strings parameters = table_parameters(all->rows);
    strings others = {0};
    for (size_t i = 0; i < parameters.count; i++) {
        if (strcmp(parameters.items[i], resolution) != 0) {
            strings_add(all->arena, &others, parameters.items[i]);
        }
    }
    const grouping ladders = group_rows(all->arena, all->rows, &others);
    size_t *rungs = hx_alloc(all->arena, ladders.count, sizeof *rungs);
    size_t most = 2;
    for (size_t i = 0; i < ladders.count; i++) {
        rungs[i] = count_rungs(all, &ladders.groups[i]);
        most = rungs[i] > most ? rungs[i] : most;
    }
    for (size_t i = 0, shown = 0; i < ladders.count && shown < MOST_LADDERS; i++) {
        if (rungs[i] == most) {
            add_ladder(sentences, all, &ladders.groups[i], &others);
            shown++;
        }
    }
}
