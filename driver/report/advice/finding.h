// What a run found in a case, in one sentence.
#ifndef DRIVER_REPORT_FINDING_H
#define DRIVER_REPORT_FINDING_H

#include "driver/results/demands.h"
#include "driver/results/stored.h"

#include <harness/case.h>

// Such as "Use auto, 3.1 times as fast as cub over 12 points." It covers all devices. `study` is
// NULL for a case that is not loaded.
const char *finding_of(hx_arena *arena, const hx_case *study, const stored_run *run,
                       const stored_case *stored, const demands *wanted);

#endif
