// Runs a plan through workers, and turns whatever becomes of them into rows.
#ifndef DRIVER_SUPERVISOR_H
#define DRIVER_SUPERVISOR_H

#include "driver/plan/plan.h"
#include "driver/results/folder.h"
#include "driver/results/raw_run.h"
#include "progress.h"

typedef struct tally {
    size_t timed;     // rows that are ok or inexact
    size_t wrong;     // failed, crashed or timed out
    size_t bad_input; // failed through the user's data
    bool interrupted;
} tally;

// Runs the jobs after those whose rows `earlier` holds, and counts all rows in `totals`. Returns
// early if interrupted; the files are whole either way.
void supervise_case(const plan *run, const case_plan *part, const raw_case *earlier,
                    run_folder *folder, progress *shown, tally *totals);

#endif
