// Leads, ties and worst values over a pick's rows.
#include "pick.h"

#include "core/arena.h"

#include <math.h>
#include <string.h>

// Rates closer than this are a tie even when their quartiles do not overlap, as runs differ by
// more.
static const double smallest_lead = 1.03;

void pick_add(hx_arena *arena, pick *to, const row_pair pair)
{
    to->pairs = arena_grow(arena, to->pairs, to->count, sizeof *to->pairs);
    to->pairs[to->count++] = pair;
}

pick pick_reversed(hx_arena *arena, const pick *chosen)
{
    pick reversed = {0};
    for (size_t i = 0; i < chosen->count; i++) {
        pick_add(arena, &reversed, (row_pair){chosen->pairs[i].rival, chosen->pairs[i].row});
    }
    return reversed;
}

// Work of no items, such as an empty product, is compared by its time.
static double rate_at(const assessment *all, const size_t row, const char *time)
{
    const double items =
        hx_table_number(all->rows, row, "rate") * hx_table_number(all->rows, row, "time_s");
    return (items > 0 ? items : 1) / hx_table_number(all->rows, row, time);
}

double pick_rate(const assessment *all, const size_t row)
{
    return rate_at(all, row, "time_s");
}

margin pick_margin(const assessment *all, const pick *chosen)
{
    size_t rivalled = 0;
    double medians = 0;
    double quartiles = 0; // its slow one against the rival's fast one
    for (size_t i = 0; i < chosen->count; i++) {
        const row_pair pair = chosen->pairs[i];
        if (pair.rival != NO_ROW) {
            rivalled++;
            medians += log(pick_rate(all, pair.row) / pick_rate(all, pair.rival));
            quartiles +=
                log(rate_at(all, pair.row, "time_q3_s") / rate_at(all, pair.rival, "time_q1_s"));
        }
    }
    const double lead = rivalled ? exp(medians / (double)rivalled) : (double)NAN;
    return (margin){rivalled, lead, quartiles > 0 && lead > smallest_lead};
}

bool pick_beats(const assessment *all, row_pair pair)
{
    return pick_margin(all, &(pick){&pair, 1}).clear;
}

double pick_largest(const assessment *all, const pick *chosen, const char *column)
{
    double largest = -HUGE_VAL;
    for (size_t i = 0; i < chosen->count; i++) {
        const double value = hx_table_number(all->rows, chosen->pairs[i].row, column);
        if (isnan(value)) {
            return value;
        }
        largest = fmax(largest, value);
    }
    return largest;
}

const bool *pick_points(const assessment *all, const pick *chosen)
{
    bool *among = hx_alloc(all->arena, all->points.count, sizeof *among);
    for (size_t i = 0; i < chosen->count; i++) {
        among[all->points.group_of[chosen->pairs[i].row]] = true;
    }
    return among;
}

bool pick_same_scheme(const assessment *all, const row_pair pair)
{
    return strcmp(rules_cell(all->rules, "scheme", pair.row),
                  rules_cell(all->rules, "scheme", pair.rival)) == 0;
}
