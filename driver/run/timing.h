// Takes the samples of a piece of work, and judges how far they can be trusted.
#ifndef DRIVER_TIMING_H
#define DRIVER_TIMING_H

#include "driver/checked/device.h"

enum {
    MAX_SAMPLES = 25
};

typedef struct timing_rules {
    hx_device *device; // NULL on the host
    double budget;     // wall seconds for the samples
    bool cold;         // flush the cache before each
} timing_rules;

typedef struct timing {
    size_t count; // 0 until measured
    double seconds[MAX_SAMPLES];
    double fastest_wall; // the timed region on the host's clock
    double fastest_lap;  // the same with all that is done between samples
    bool throttled;
} timing;

// Recycles scratch, poisons if asked, and resets the work's state.
void timing_begin_run(hx_device *device, const hx_work *work, device_poison poison);
// Exactly `count` samples. Outputs are poisoned before the last.
timing timing_round(const timing_rules *rules, const hx_work *work, size_t count);
// As many samples as the budget allows.
timing timing_collect(const timing_rules *rules, const hx_work *work);
// Interpolates between the sorted samples; 0.5 is the median.
double timing_quantile(const timing *samples, double fraction);
// The `flags` cell. `launch_seconds` is an empty launch on the clock that the samples used, or 0.
const char *timing_flags(hx_arena *arena, const timing *samples, double launch_seconds);

#endif
