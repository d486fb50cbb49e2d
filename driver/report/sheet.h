// One device's results as tables of text, with a column for each variant. The summary prints them,
// and the HTML page shows them.
#ifndef DRIVER_REPORT_SHEET_H
#define DRIVER_REPORT_SHEET_H

#include "devices.h"
#include "grid.h"

#include <harness/case.h>

// Of more points than this, nobody reads a line for each.
#define SHEET_MOST_LINES 40

typedef struct sheet {
    hx_arena *arena;
    const hx_case *study; // NULL for an unknown case, whose metrics are then left out
    const hx_table *table;
    item_group rows;      // the device's, and the host's, which stand beside every device's
    grouping points;      // of the whole table
    size_t point_count;   // those that have some of the rows
    strings varying;      // the parameters that tell them apart
    const char *fixed;    // the others, as "name=value name=value"
    strings baselines;    // of the device's own rows, the commonest first
    item_group *variants; // the rows of each that was not skipped everywhere
    size_t variant_count;
} sheet;

// `table` is the whole CASE.csv.
sheet sheet_open(hx_arena *arena, const hx_case *study, const hx_table *table,
                 const device_rows *device);
// "name=value name=value", for the parameters that vary.
const char *sheet_point(const sheet *from, size_t row);
const char *sheet_variant(const sheet *from, size_t variant);
// For a cell: three digits unless it is whole, and with a prefix such as G. NaN is empty.
const char *sheet_number(hx_arena *arena, double value);
const char *sheet_rate(hx_arena *arena, double value);

// A heading that names the variants. The next four add lines to it.
grid sheet_heading(const sheet *from);
// The rates at each point, with columns for the metrics of a point.
void sheet_add_points(const sheet *from, grid *to);
// How many rows have each status, and the distribution of the speed-ups.
void sheet_add_distribution(const sheet *from, grid *to);
// The geometric means of the speed-ups. Those on one line are over the same points.
void sheet_add_means(const sheet *from, grid *to);
// The worst value of each metric.
void sheet_add_metrics(const sheet *from, grid *to);
// A line for each variant, with the points of its least and greatest speed-up. It may be empty.
grid sheet_extremes(const sheet *from);

#endif
