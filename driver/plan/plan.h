// A run laid out in advance: cases, their points, and the rows of each point in order.
#ifndef DRIVER_PLAN_H
#define DRIVER_PLAN_H

#include "discover.h"
#include "sweep.h"

// One row of a point.
typedef struct slot {
    const hx_variant *variant;
    const device_entry *device; // NULL on the host
} slot;

typedef struct job {
    const hx_point *point;
    const slot *row;
    size_t number; // among the case's jobs in the whole plan, from 1
} job;

typedef struct case_plan {
    const hx_case *study;
    point_list points;
    bool without_doubles; // some of them have the case's assignment of that name
    slot *slots; // baselines first and in order, so that each row is complete when it arrives
    size_t slot_count;
    job *jobs; // by point, then by slot; after shard_select, only the shard's
    size_t job_count;
} case_plan;

typedef struct plan {
    const request *asked;
    preset chosen;
    const backend_report *backends;
    device_list devices;
    case_plan *cases;
    size_t case_count;
} plan;

// Rejects all bad usage before anything runs.
plan plan_build(hx_arena *arena, const catalog *known, const request *asked);
// Whether a point's sweeps ask for the variant, or for the one that it is run beside.
bool plan_names(hx_arena *arena, const request *asked, const hx_point *point,
                const hx_variant *variant);
size_t plan_job_count(const plan *run);
// The first job after `index` that has another point, or the count.
size_t plan_point_end(const case_plan *part, size_t index);

#endif
