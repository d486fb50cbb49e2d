// What the user asks of a recommendation: --max-error and --reproducible.
#ifndef DRIVER_REPORT_DEMANDS_H
#define DRIVER_REPORT_DEMANDS_H

#include <harness/table.h>

typedef struct error_bound {
    const char *metric; // NULL for a bare --max-error, whose metric depends on the case
    double limit;
} error_bound;

// Starts zeroed, which demands nothing.
typedef struct demands {
    error_bound *bounds;
    size_t bound_count;
    bool reproducible;
} demands;

// Every bound must hold, so of two on one metric the tighter counts.
void demands_add_bound(hx_arena *arena, demands *to, error_bound bound);
// From the keys `max_error`, `max_error.METRIC` and `reproducible` of a run.csv.
demands demands_recorded(hx_arena *arena, const hx_table *facts);
// A sentence that gives them as options.
const char *demands_describe(hx_arena *arena, const demands *wanted);

#endif
