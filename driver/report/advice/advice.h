// The recommendation for a device, in sentences. docs/advice.md has its rules.
#ifndef DRIVER_ADVICE_H
#define DRIVER_ADVICE_H

#include "core/list.h"
#include "driver/results/demands.h"

#include <harness/case.h>

// Sentences of plain text for one device's rows of the run whose run.csv is `facts`.
strings advice_for(hx_arena *arena, const hx_case *study, const hx_table *facts,
                   const demands *wanted, const hx_table *device_rows);

#endif
