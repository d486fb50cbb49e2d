// Takes the samples of a piece of work, and judges how far they can be trusted.
#ifndef DRIVER_TIMING_H
#define DRIVER_TIMING_H

#include "driver/checked/device.h"

enum {
    USUAL_SAMPLES = 25,
    MANY_SAMPLES = 200, // on a GPU
};

typedef struct timing_rules {
    hx_arena *arena;   // for the samples
    hx_device *device; // NULL on the host
    double budget;     // wall seconds for the samples
    bool cold;         // flush the cache before each
    size_t samples;    // exactly so many; 0 to go by the budget
} timing_rules;

typedef enum timing_method {
    TIMING_SINGLE, // a sample is one run
    TIMING_MANY,   // the same, for short work, with more samples
    TIMING_BATCH,  // a sample is the mean of several runs with no wait between them
} timing_method;

typedef struct timing {
    size_t count;          // 0 until measured
    const double *seconds; // of one run, in the order taken
    const double *sorted;
    timing_method method;
    size_t batch;          // runs in a sample
    double single_seconds; // the median of single runs, whatever the method
    double fastest_wall;   // a run on the host's clock
    double fastest_lap;    // a sample, with all that is done before it
    bool host_bound;       // giving a batch's commands took about as long as running them
    bool throttled;
} timing;

// Recycles scratch, poisons if asked, and resets the work's state.
void timing_begin_run(hx_device *device, const hx_work *work, device_poison poison);
// Exactly `count` samples of `batch` runs each. Outputs are poisoned before the last sample.
timing timing_round(const timing_rules *rules, const hx_work *work, size_t count, size_t batch);
// Single runs, as many as the rules allow.
timing timing_collect(const timing_rules *rules, const hx_work *work);
// The same for a row's time: short work goes in batches or, if it cannot, gets more samples.
timing timing_collect_row(const timing_rules *rules, const hx_work *work);
// Interpolates between the sorted samples; 0.5 is the median.
double timing_quantile(const timing *samples, double fraction);
// The `timed_as` cell.
const char *timing_method_name(const timing *samples);
// The `flags` cell. `launch_seconds` is an empty launch on the clock that the samples used, or 0.
const char *timing_flags(hx_arena *arena, const timing *samples, double launch_seconds);

#endif
