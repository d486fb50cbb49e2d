// Gives each pair of rows its verdict. docs/compare.md gives the reasons for these numbers.
#include "comparison.h"
#include "core/error.h"
#include "driver/results/folder.h"
#include "driver/results/number_format.h"
#include "margins.h"

#include <math.h>
#include <string.h>

static const double change_despite_other_count = 2; // a factor

int verdict_status(const verdict kind, const bool strict)
{
    switch (kind) {
    case VERDICT_WRONG:
    case VERDICT_MISSING:
        return EXIT_WRONG;
    case VERDICT_SLOWER:
        return EXIT_SLOWER;
    case VERDICT_INCONCLUSIVE:
        return strict ? EXIT_INCONCLUSIVE : EXIT_FINE;
    default:
        return EXIT_FINE;
    }
}

static bool has_time(const stored_row *row)
{
    return row && row->sample_count > 0;
}

static const char *outcome_of(hx_arena *arena, const stored_row *row)
{
    if (!row) {
        return "not in NEW";
    }
    const char *detail = stored_text(row, "detail");
    return hx_format(arena, "%s%s%s", stored_text(row, "status"), detail[0] ? ": " : "", detail);
}

// For a pair that lacks a time on either side.
static void judge_statuses(hx_arena *arena, pair *rows)
{
    const bool failed_before = rows->base && stored_failed(rows->base);
    if (has_time(rows->next)) {
        rows->verdict = failed_before ? VERDICT_FIXED : VERDICT_ADDED;
    } else if (rows->next && stored_failed(rows->next)) {
        rows->verdict = failed_before ? VERDICT_UNTIMED : VERDICT_WRONG;
        strings_add(arena, &rows->notes,
                    hx_format(arena, "%s%s", failed_before ? "failed in BASE too; " : "",
                              outcome_of(arena, rows->next)));
    } else if (has_time(rows->base)) {
        rows->verdict = VERDICT_MISSING;
        strings_add(arena, &rows->notes, outcome_of(arena, rows->next));
    } else {
        rows->verdict = VERDICT_UNTIMED;
    }
}

// The logarithm of NEW's items over BASE's, which is 0 unless a slow variant was cut short.
static double count_change(const pair *rows)
{
    if (!strstr(stored_text(rows->base, "detail"), "ran on ") &&
        !strstr(stored_text(rows->next, "detail"), "ran on ")) {
        return 0;
    }
    const double before = stored_number(rows->base, "rate") * stored_number(rows->base, "time_s");
    const double after = stored_number(rows->next, "rate") * stored_number(rows->next, "time_s");
    return before > 0 && after > 0 && fabs(after - before) > 0.5 ? log(after / before) : 0;
}

// A batch's time is never set against a single run's. Such a row also has the median of its single
// runs, which are taken to scatter as the other row's do.
static estimate estimate_row(hx_arena *arena, const stored_row *row, const stored_row *other)
{
    if (stored_is(row, "timed_as", "many")) {
        return estimate_short_time(arena, row->samples, row->sample_count);
    }
    if (!stored_in_batches(row) || stored_batches_compare(row, other)) {
        return estimate_time(arena, row->samples, row->sample_count);
    }
    estimate single = estimate_time(arena, other->samples, other->sample_count);
    single.fastest *= stored_number(row, "single_s") / single.median;
    single.median = stored_number(row, "single_s");
    single.deviation = single.median > 0 ? single.deviation : (double)INFINITY;
    return single;
}

// Sets the pair's times and change, and returns what its margins follow from.
static timed measure_change(hx_arena *arena, pair *rows)
{

    const estimate base = estimate_row(arena, rows->base, rows->next);
    const estimate next = estimate_row(arena, rows->next, rows->base);
    rows->base_seconds = base.median;
    rows->next_seconds = next.median;
    const double change = log(next.median / base.median) - count_change(rows);
    rows->change = isfinite(change) ? change : 0;
    return (timed){rows, .times = {base, next}};
}

// Either run may be a copy that a spreadsheet rounded.
static bool is_one_measurement(const pair *rows)
{
    bool same = rows->base->sample_count == rows->next->sample_count;
    for (size_t i = 0; same && i < rows->base->sample_count; i++) {
        const double base = rows->base->samples[i];
        const double next = rows->next->samples[i];
        same = base == next || number_format_rounds_to(base, next) ||
               number_format_rounds_to(next, base);
    }
    return same;
}

// Why a clear change in time may not be the code's, or NULL.
static const char *doubt_about(const pair *rows)
{
    const stored_row *slower = rows->change > 0 ? rows->next : rows->base;
    if (strstr(stored_text(slower, "flags"), "throttled")) {
        return "the slower run was throttled";
    }
    if (strstr(stored_text(rows->base, "flags"), "clock-mismatch") ||
        strstr(stored_text(rows->next, "flags"), "clock-mismatch")) {
        return "the device's timer disagreed with the wall clock";
    }
    return NULL;
}

// Under contention the time of an item grows with their count, so only a run that did fewer and
// still took much longer for each is known to be the slower.
static bool counts_hide_change(const pair *rows)
{
    const double counts = count_change(rows);
    return counts != 0 &&
           (counts * rows->change > 0 || fabs(rows->change) < log(change_despite_other_count));
}

static void judge_time(const comparison *runs, const timed *measured)
{
    pair *rows = measured->rows;
    const double threshold = log1p(runs->threshold);
    const double size = fabs(rows->change);
    rows->margin = size < threshold ? measured->to_call_same : measured->to_call_changed;
    rows->verdict = VERDICT_INCONCLUSIVE;
    if (count_change(rows) != 0) {
        strings_add(runs->arena, &rows->notes, "the item counts differ; the change is for an item");
    }
    if (stored_in_batches(rows->base) != stored_in_batches(rows->next)) {
        strings_add(runs->arena, &rows->notes,
                    "only one was timed in batches; the times are of single runs");
    }
    if (counts_hide_change(rows)) {
        return;
    }
    if (size + rows->margin <= threshold) {
        rows->verdict = VERDICT_SAME;
    } else if (size - rows->margin > threshold) {
        const char *doubt = doubt_about(rows);
        if (doubt) {
            strings_add(runs->arena, &rows->notes, doubt);
        } else {
            rows->verdict = rows->change > 0 ? VERDICT_SLOWER : VERDICT_FASTER;
        }
    }
}

static const char *device_of(hx_arena *arena, const pair *rows)
{
    return hx_format(arena, "%s %s", stored_text(rows->next, "backend"),
                     stored_text(rows->next, "device"));
}

static void judge_device(const comparison *runs, const timed *all, const strings *devices,
                         const char *device)
{
    timed *own = hx_alloc(runs->arena, devices->count, sizeof *own);
    size_t count = 0;
    for (size_t i = 0; i < devices->count; i++) {
        if (strcmp(devices->items[i], device) == 0) {
            own[count++] = all[i];
        }
    }
    const stored_row *any = all[strings_find(devices, device)].rows->next;
    const bool on_gpu = facts_on_gpu(runs->arena, runs->next.facts, any->table, any->index);
    margins_set(runs->arena, own, count, on_gpu, devices->count);
    for (size_t i = 0; i < count; i++) {
        judge_time(runs, &own[i]);
    }
}

static void judge_times(const comparison *runs)
{
    hx_arena *arena = runs->arena;
    timed *all = hx_alloc(arena, runs->count, sizeof *all);
    strings devices = {0}; // beside `all`
    strings distinct = {0};
    for (size_t i = 0; i < runs->count; i++) {
        pair *rows = &runs->pairs[i];
        if (!has_time(rows->base) || !has_time(rows->next)) {
            continue;
        }
        const timed measured = measure_change(arena, rows);
        if (is_one_measurement(rows)) {
            rows->verdict = VERDICT_SAME;
            continue;
        }
        const char *device = device_of(arena, rows);
        all[devices.count] = measured;
        strings_add(arena, &devices, device);
        strings_intern(arena, &distinct, device);
    }
    for (size_t i = 0; i < distinct.count; i++) {
        judge_device(runs, all, &devices, distinct.items[i]);
    }
}

void comparison_judge(comparison *runs)
{
    judge_times(runs);
    for (size_t i = 0; i < runs->count; i++) {
        pair *rows = &runs->pairs[i];
        if (has_time(rows->base) && has_time(rows->next)) {
            pair_judge_errors(runs->arena, rows);
        } else {
            judge_statuses(runs->arena, rows);
        }
        runs->tally[rows->verdict]++;
    }
}
