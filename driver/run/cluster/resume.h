// --resume: takes up a run's folder where it stopped.
#ifndef DRIVER_RESUME_H
#define DRIVER_RESUME_H

#include "driver/plan/plan.h"
#include "driver/results/folder.h"
#include "driver/results/raw_run.h"

// The folder for the plan's rows, which is new unless --resume finds a run in it. `earlier` gets,
// for each case, the rows of its first jobs. A folder of another plan is rejected unchanged.
// The plan's files take the names that they have in the folder.
run_folder resume_or_create(hx_arena *arena, plan *run, const fact_list *facts,
                            const raw_case **earlier);

#endif
