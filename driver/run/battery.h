// The checks that variants must pass before they are timed, and what has come of them. The
// supervisor and its worker each keep a copy, and record the same outcomes in it.
#ifndef DRIVER_BATTERY_H
#define DRIVER_BATTERY_H

#include "driver/plan/plan.h"

// One variant on one device at one hard input.
typedef struct battery_check {
    const hx_point *point;
    const slot *row;
    bool simulated; // under Oclgrind, in place of the slot's device
} battery_check;

typedef struct battery_verdict {
    const char *status; // of all the slot's rows; NULL unless a check went wrong
    const char *detail;
    size_t passed[2];     // on the device, and simulated
    const char *obstacle; // to the latest simulation that did not run
    bool refused;         // it did not compile for some input
    const char *dispute;  // a wrong result under Oclgrind, with no report of a cause
} battery_verdict;

typedef struct battery {
    hx_arena *arena;
    const case_plan *part;
    battery_check *checks;
    size_t count;
    size_t next;
    battery_verdict *verdicts; // for each slot
} battery;

// For the slots that have a job from `first_job` on.
battery battery_plan(hx_arena *arena, const plan *run, const case_plan *part, size_t first_job);
// NULL once all are done.
const battery_check *battery_next(const battery *checks);
// Takes the outcome of the next check, as a row's status and detail.
void battery_record(battery *checks, const char *status, const char *detail);
const battery_verdict *battery_verdict_of(const battery *checks, const slot *row);
// Why a user's kernel cannot be vouched for although no check went wrong, or "".
const char *battery_doubt(const battery *checks, const slot *row);

#endif
