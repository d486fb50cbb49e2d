// A trial is one variant at one point on one device: check, time, report.
#ifndef HARNESS_TRIAL_H
#define HARNESS_TRIAL_H

#include "case.h"
#include <harness/device.h>

#include <stdio.h>

HX_API const hx_point *hx_trial_point(const hx_trial *trial);
HX_API const hx_variant *hx_trial_variant(const hx_trial *trial);
// NULL for a variant on the host.
HX_API hx_device *hx_trial_device(const hx_trial *trial);
HX_API hx_arena *hx_trial_arena(const hx_trial *trial);

typedef struct hx_work {
    void *state;                // passed to the three functions
    void (*reset)(void *state); // optional: before each run, not timed
    void (*run)(void *state);   // the timed region
    void (*check)(void *state); // compares the latest run's output; calls hx_fail if it is wrong
    double items;               // done by one run, in the case's rate unit
    bool host_clock;            // wall time until the device is idle, for work with round trips
} hx_work;

// Runs the work and checks it, times it, and checks the last timed run. This gives the row its
// time and rate, and the time since the variant began is its `setup_s`. Returns the median seconds.
// In the battery nothing is timed or reported: it runs and checks once, and returns NaN.
HX_API double hx_trial_measure(hx_trial *trial, const hx_work *work);
// Starts the clock of `setup_s` again, after work that is not the variant's own, such as a
// reference.
HX_API void hx_trial_begin_setup(hx_trial *trial);
// Like hx_trial_measure, for a further measurement, such as a metric's. It does not touch the row.
HX_API double hx_trial_time(hx_trial *trial, const hx_work *work);

typedef struct hx_quartiles {
    double q1;
    double median;
    double q3;
} hx_quartiles;

// Like hx_trial_time, with the quartiles of the seconds.
HX_API hx_quartiles hx_trial_time_quartiles(hx_trial *trial, const hx_work *work);
// One more run, neither timed nor checked, on poisoned outputs. It waits for the device.
HX_API void hx_trial_repeat(hx_trial *trial, const hx_work *work);
// One more run, untimed and checked, in which scratch memory holds what the last run left there.
// After timing, a case puts other values into the same input buffers and calls this, so that a
// kernel that keeps its last answer fails: once with all values changed, and once with a single
// one, which a kernel that samples its input misses. An error starts with the given text.
HX_API HX_PRINTF(3) void hx_trial_check(hx_trial *trial, const hx_work *work,
                                        const char *occasion_format, ...);

// For a variant that may be very slow. Times `pilot` on growing counts and returns `items`, or, if
// that would take over a second a run, a smaller count, which it notes in `detail`.
HX_API uint64_t hx_trial_afford(hx_trial *trial, uint64_t items,
                                void (*pilot)(void *state, uint64_t items), void *state);

typedef struct hx_kernel_time {
    const char *kernel; // NULL ends the list
    uint32_t launches;
    double seconds; // on the device, summed over the launches
} hx_kernel_time;

// One more run, with each launch timed alone. Kernels are listed in order of first launch.
HX_API const hx_kernel_time *hx_trial_profile(hx_trial *trial, const hx_work *work);
// Bytes read plus bytes written a second by a large copy on this device; NaN on the host.
HX_API double hx_trial_copy_bandwidth(hx_trial *trial);

// Whole numbers below 2^53 are written as integers, and NaN or infinity as an empty cell.
// A skipped row keeps its metrics; a failed one has none.
HX_API void hx_trial_metric(hx_trial *trial, const char *name, double value);
HX_API void hx_trial_metric_text(hx_trial *trial, const char *name, const char *text);
// Adds to `detail`; a note that is already there is not repeated.
HX_API HX_PRINTF(2) void hx_trial_note(hx_trial *trial, const char *format, ...);
// Gives the row status `inexact`: timed, but known to give invalid results.
HX_API void hx_trial_inexact(hx_trial *trial);
// Records a library's version in run.csv.
HX_API HX_PRINTF(3) void hx_trial_library(hx_trial *trial, const char *name,
                                          const char *version_format, ...);

// `text` if it is set, else `number`.
typedef struct hx_cell {
    double number;
    const char *text;
} hx_cell;

// Adds a row to a series: HX_SERIES(trial, "bins", {.text = range}, {.number = count}).
HX_API void hx_trial_series(hx_trial *trial, const char *name, const hx_cell *cells, size_t count);
#define HX_SERIES(trial, name, ...) hx_trial_series(trial, name, HX_LIST(hx_cell, __VA_ARGS__))

// Under --save, has `write` fill a file in the run's outputs/ folder. Otherwise does nothing.
HX_API void hx_trial_save(hx_trial *trial, const char *extension,
                          void (*write)(FILE *file, void *state), void *state);

// The address of data that the module harness-NAME.so exports with HX_API. Skips, with the cause,
// if the module was not built or its library does not load.
HX_API const void *hx_module_symbol(const char *module, const char *symbol);

// These fail with the first differing element, expected and actual. `what` names the array.
HX_API void hx_expect_u32(const char *what, const uint32_t *expected, const uint32_t *actual,
                          size_t count);

typedef struct hx_error {
    double max; // the largest absolute difference
    double rms;
} hx_error;

// The tolerance is absolute. NaN matches only NaN, and poison matches nothing.
HX_API hx_error hx_expect_f32(const char *what, const double *expected, const float *actual,
                              size_t count, double tolerance);

#endif
