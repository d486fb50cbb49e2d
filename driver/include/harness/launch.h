// The short way for a variant that is one launch with one output. For more, see hx_trial_measure.
#ifndef HARNESS_LAUNCH_H
#define HARNESS_LAUNCH_H

#include "trial.h"

typedef struct hx_launch {
    hx_buffer *output; // from hx_buffer_output; all of it is checked
    // The reference, one of these two: for floats, within an absolute tolerance, or for exact
    // words.
    const double *expected;
    const uint32_t *expected_u32;
    double tolerance;

    // These may be left out.
    const char *kernel;  // in the variant's `source`; default: the one with the variant's name
    const char *defines; // as for hx_program_load
    uint64_t items; // done by the launch, in the case's rate unit; default: the output's elements
    hx_shape shape; // default: a work item for each of the items, in groups of up to 256
} hx_launch;

// Compiles, checks and times the launch, like hx_trial_measure. It fills the metrics `max_error`
// and `rms_error`, where the case has them.
HX_API double hx_trial_launch(hx_trial *trial, const hx_launch *launch, const hx_arg *args,
                              size_t count);
#define HX_MEASURE(trial, launch, ...) hx_trial_launch(trial, launch, HX_LIST(hx_arg, __VA_ARGS__))

// The same in up to three dimensions: `grid` takes the place of the launch's `shape`.
HX_API double hx_trial_launch_grid(hx_trial *trial, const hx_launch *launch, hx_grid grid,
                                   const hx_arg *args, size_t count);
#define HX_MEASURE_GRID(trial, launch, grid, ...)                                                  \
    hx_trial_launch_grid(trial, launch, grid, (const hx_arg[]){__VA_ARGS__},                       \
                         sizeof((const hx_arg[]){__VA_ARGS__}) / sizeof(hx_arg))

#endif
