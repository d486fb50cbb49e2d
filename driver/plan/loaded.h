// The loaded cases of a run, so that later commands on it need no --load.
#ifndef DRIVER_LOADED_H
#define DRIVER_LOADED_H

#include "catalog.h"
#include "driver/results/folder.h"

// Notes in run.csv where a loaded case came from. Does nothing for a built-in one.
void loaded_record(run_folder *folder, const hx_case *study);
// Adds the run's loaded cases that `known` lacks, with a warning for each that cannot be had.
// Does nothing if `folder` is no run.
void loaded_recall(hx_arena *arena, catalog *known, const char *folder);

#endif
