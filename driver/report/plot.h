// Draws a run's figures from its CSV.
#ifndef DRIVER_PLOT_H
#define DRIVER_PLOT_H

#include <harness/table.h>

typedef struct plot_tally {
    size_t drawn;
    size_t failed;   // each has been reported on stderr
    bool no_gnuplot; // it is not installed
} plot_tally;

// Runs each CASE-FIGURE.gp, from plots/ or a loaded case's own folder, whose CASE.csv is in
// `folder`, for each device in that file. A figure is written as SVG, PNG and PDF, and several are
// drawn at once.
plot_tally plot_folder(const char *folder);
// The same for the scripts of plots/sides/, for each case in `table`, the folder's sides.csv.
plot_tally plot_sides(const char *folder, const hx_table *table);

#endif
