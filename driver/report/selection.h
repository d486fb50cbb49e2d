// Selects, groups and averages a run's rows for a figure. docs/figures.md has the steps.
#ifndef DRIVER_REPORT_SELECTION_H
#define DRIVER_REPORT_SELECTION_H

#include "driver/results/table.h"

// What `steps` leave of the CASE.csv at `path`, whose row `device_row` is one of the figure's
// device. The added columns stand first. Rejects a malformed step.
hx_table selection_run(hx_arena *arena, const char *path, size_t device_row, const char *steps);

#endif
