// A trial as the worker and the timing code see it.
#ifndef DRIVER_TRIAL_H
#define DRIVER_TRIAL_H

#include "core/list.h"
#include "device_limits.h"
#include "timing.h"

#include <harness/trial.h>

struct hx_trial {
    // Given by the worker.
    const hx_point *point;
    const hx_variant *variant;
    timing_rules rules;
    device_limits limits; // of the device; zero on the host
    hx_arena *arena;
    int pipe;              // to the supervisor
    const char *save_stem; // the path of a saved output without its extension, or NULL

    // Its results.
    double started;
    double setup_seconds;
    double items;
    timing samples;
    bool host_clock;
    bool inexact;
    strings notes;
    strings metrics; // a cell for each metric of the case
};

// Runs the variant; raises what it raises.
void trial_run(hx_trial *trial, const void *prepared);
// The fields of the row message, after trial_run has returned or has skipped for `skip_cause`.
strings trial_row(hx_arena *arena, const hx_trial *trial, const char *skip_cause);

#endif
