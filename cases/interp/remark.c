// The findings below the summary table: the filter's steps, which error dominates, and what a peak
// hides.
#include "measure.h"

#include <math.h>
#include <stdio.h>

static const hx_table *checked(const hx_table *rows, const char *variant)
{
    return hx_table_where(hx_table_where(rows, "variant", variant), "status", "ok");
}

static double largest(const hx_table *rows, const char *column)
{
    double found = 0;
    for (size_t row = 0; row < hx_table_rows(rows); row++) {
        found = fmax(found, hx_table_number(rows, row, column));
    }
    return found;
}

static void remark_on_filter(const hx_table *hardware)
{
    if (hx_table_is(hardware, 0, "filter_rounding", "none")) {
        printf("  This device's filter is exact; model8 shows what a GPU's 8-bit weights do.\n");
        return;
    }
    printf("  The filter has %s steps across a cell (rounding: %s); model8 predicts it to %.1e.\n",
           hx_table_text(hardware, 0, "filter_steps"),
           hx_table_text(hardware, 0, "filter_rounding"), largest(hardware, "model_max_error"));
}

static double own_over_grid(const hx_table *rows, size_t row)
{
    return hx_table_number(rows, row, "rms_error") / hx_table_number(rows, row, "grid_rms_error");
}

// Of one variant's rows, those where `error` dominates, and the one where its own weighs most.
static void remark_on_dominance(const hx_table *all, const char *error)
{
    const hx_table *rows = hx_table_where(all, "dominant_error", error);
    if (hx_table_rows(rows) == 0) {
        return;
    }
    size_t worst = 0;
    for (size_t row = 1; row < hx_table_rows(rows); row++) {
        worst = own_over_grid(rows, row) > own_over_grid(rows, worst) ? row : worst;
    }
    const char *variant = hx_table_text(rows, worst, "variant");
    printf("  For %s, the %s error dominates at %zu of %zu points.\n", variant, error,
           hx_table_rows(rows), hx_table_rows(all));
    printf("    Its own weighs most on %s, grid %s, %sD: rms %.1e beside the grid's %.1e%s.\n",
           hx_table_text(rows, worst, "field"), hx_table_text(rows, worst, "grid"),
           hx_table_text(rows, worst, "dims"), hx_table_number(rows, worst, "rms_error"),
           hx_table_number(rows, worst, "grid_rms_error"),
           hx_table_is(rows, worst, "grid_error_source", "estimate") ? " (an estimate)" : "");
}

static void remark_on_errors(const hx_table *rows)
{
    remark_on_dominance(rows, "grid");
    remark_on_dominance(rows, "filter");
    remark_on_dominance(rows, "rounding");
    const hx_table *unjudged = hx_table_where(rows, "dominant_error", "");
    if (hx_table_rows(unjudged) > 0) {
        printf("  On %s, grid %s, no point lies far enough from the edges to judge the grid.\n",
               hx_table_text(unjudged, 0, "field"), hx_table_text(unjudged, 0, "grid"));
    }
    const double force = largest(rows, "force_max_error");
    if (force > 0) {
        printf("  With %s, a force by finite differences errs by up to %.2g%% of the largest.\n",
               hx_table_text(rows, 0, "variant"), 100 * force);
    }
}

static double hidden_by_peak(const hx_table *rows, size_t row)
{
    return hx_table_number(rows, row, "local_p99_error") /
           hx_table_number(rows, row, "total_error");
}

// For the user's files: the most accurate row on the one where the largest value hides most.
static void remark_on_files(const hx_table *all)
{
    const hx_table *rows = hx_table_where(all, "grid_error_source", "estimate");
    if (hx_table_rows(rows) == 0) {
        return;
    }
    size_t worst = 0;
    for (size_t row = 1; row < hx_table_rows(rows); row++) {
        worst = hidden_by_peak(rows, row) > hidden_by_peak(rows, worst) ? row : worst;
    }
    rows = hx_table_where(rows, "field", hx_table_text(rows, worst, "field"));
    size_t best = 0;
    for (size_t row = 1; row < hx_table_rows(rows); row++) {
        best =
            hx_table_number(rows, row, "total_error") < hx_table_number(rows, best, "total_error")
                ? row
                : best;
    }
    if (hx_table_is(rows, best, "local_p99_error", "")) {
        return;
    }
    printf("  On %s, %s errs least: by up to %.2g in the file's units",
           hx_table_text(rows, best, "field"), hx_table_text(rows, best, "variant"),
           hx_table_number(rows, best, "abs_total_error"));
    if (!hx_table_is(rows, best, "abs_edge_error", "")) {
        printf(", and %.2g at the edge", hx_table_number(rows, best, "abs_edge_error"));
    }
    printf(".\n    Of the local magnitude, it errs by %.1e in the median and %.1e at the 99th "
           "percentile.\n",
           hx_table_number(rows, best, "local_median_error"),
           hx_table_number(rows, best, "local_p99_error"));
}

void interp_remark(const hx_table *rows)
{
    const hx_table *hardware = checked(rows, "hardware");
    if (hx_table_rows(hardware) > 0) {
        remark_on_filter(hardware);
    }
    // The first of these that ran: a filter with steps, the model of one, anything.
    const hx_table *all = hx_table_where(rows, "status", "ok");
    const bool stepped =
        hx_table_rows(hardware) > 0 && !hx_table_is(hardware, 0, "filter_steps", "");
    const hx_table *subject = stepped ? hardware : checked(rows, "model8");
    if (hx_table_rows(subject) == 0 && hx_table_rows(all) > 0) {
        subject = checked(rows, hx_table_text(all, 0, "variant"));
    }
    if (hx_table_rows(subject) > 0) {
        remark_on_errors(subject);
    }
    remark_on_files(all);
}
