// Runs and devices side by side: the same variant at the same point, on each of them.
#ifndef DRIVER_REPORT_SIDES_H
#define DRIVER_REPORT_SIDES_H

#include "driver/plan/catalog.h"
#include "driver/report/groups.h"
#include "driver/report/plot.h"
#include "driver/report/titled.h"
#include "driver/results/stored.h"

// One device of one run. The run's rows of the host stand with each of its devices.
typedef struct report_side {
    size_t run;
    const char *backend;
    const char *device;
    const char *label; // the run's name and, if that has several devices, the backend
} report_side;

// A variant at a point.
typedef struct sided_row {
    const char *variant;
    const char *point;       // by the parameters that vary
    const stored_row **rows; // for each side; NULL where it has none
} sided_row;

// A variant on a side, over the points at which all sides that ever timed it did so.
typedef struct sided_mean {
    size_t points;  // 0 if this side never timed it, or there are none
    double seconds; // geometric means
    double rate;
    // Of its rate over that on the side that it is set against: the geometric mean, and the
    // extremes. NaN if there is no such side, or that never timed it.
    double ratio;
    double least;
    double greatest;
} sided_mean;

typedef struct sided_case {
    const char *name;
    const char *unit;
    const char *fixed; // the parameters that do not vary
    bool *present;     // for each side, whether it has rows
    size_t *against;   // for each side, the one that it is set against, or else itself
    sided_row *rows;
    size_t row_count;
    grouping variants;  // of the rows
    sided_mean **means; // for each of those, and each side
} sided_case;

typedef struct side_by_side {
    hx_arena *arena;
    const stored_run *runs;
    strings run_names; // their folders, as short as they stay distinct
    report_side *sides;
    size_t side_count;
    sided_case *cases; // in the order in which the runs have them
    size_t case_count;
} side_by_side;

side_by_side sides_read(hx_arena *arena, const catalog *known, const strings *folders);
// The devices of one run.
side_by_side sides_of_run(hx_arena *arena, const catalog *known, const stored_run *run);
// A row's rate over another's, or NaN. A batch counts only against another.
double sides_ratio(const stored_row *row, const stored_row *reference);

const char *sides_variant(const sided_case *study, size_t variant);
// Whether any of the variant's rows is inexact.
bool sides_inexact(const side_by_side *all, const sided_case *study, size_t variant);
// A sentence on how the sides stand to each other.
const char *sides_finding(const side_by_side *all, const sided_case *study);
// What each side is, and the other facts in which the runs differ.
void sides_add_origins(const side_by_side *all, titled_tables *to);
// A line for each variant, and one for each variant at each point.
void sides_add_summary(const side_by_side *all, const sided_case *study, titled_tables *to);
void sides_add_rows(const side_by_side *all, const sided_case *study, titled_tables *to);

// Writes sides.csv into `folder`, and draws the figures from it.
plot_tally sides_draw(const side_by_side *all, const char *folder);

#endif
