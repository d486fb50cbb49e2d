// What run.csv says about how a run was made.
#ifndef DRIVER_PROVENANCE_H
#define DRIVER_PROVENANCE_H

#include "driver/plan/plan.h"
#include "driver/results/folder.h"

// Such as "0.1.0, commit 1a2b3c4".
const char *provenance_version(hx_arena *arena);
// All that is known before anything runs, for a plan that still has every job.
fact_list provenance_of(hx_arena *arena, const plan *run);

#endif
