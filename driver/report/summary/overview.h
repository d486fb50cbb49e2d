// One device's results as tables of text, with a column for each variant. The summary prints them,
// and the HTML page shows them.
#ifndef DRIVER_OVERVIEW_H
#define DRIVER_OVERVIEW_H

#include "driver/base/grid.h"
#include "driver/report/devices.h"

#include <harness/case.h>

// Of more points than this, nobody reads a line for each.
#define OVERVIEW_MOST_LINES 40

typedef struct overview {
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
} overview;

// `table` is the whole CASE.csv.
overview overview_open(hx_arena *arena, const hx_case *study, const hx_table *table,
                       const device_rows *device);
// "name=value name=value", for the parameters that vary.
const char *overview_point(const overview *from, size_t row);
const char *overview_variant(const overview *from, size_t variant);
// For a cell: three digits unless it is whole, and with a prefix such as G. NaN is empty.
const char *overview_number(hx_arena *arena, double value);
const char *overview_rate(hx_arena *arena, double value);

// A heading that names the variants. The next three add lines to it.
grid overview_heading(const overview *from);
// The rates at each point, with columns for the metrics of a point.
void overview_add_points(const overview *from, grid *to);
// How many rows have each status, and the distribution of the speed-ups.
void overview_add_distribution(const overview *from, grid *to);
// The geometric means of the speed-ups. Those on one line are over the same points.
void overview_add_means(const overview *from, grid *to);
// The distribution if there are `many` points, else the points and the means; then the worst value
// of each metric.
grid overview_table(const overview *from, bool many);
// A line for each variant, with the points of its least and greatest speed-up. It may be empty.
grid overview_extremes(const overview *from);

#endif
