// From a preset, --set and --input to a case's points.
#ifndef DRIVER_SWEEP_H
#define DRIVER_SWEEP_H

#include "inputs.h"
#include "point.h"
#include "request.h"

typedef struct point_list {
    hx_point *items;
    size_t count;
} point_list;

// Rejects a --set that is malformed or that names a parameter of none of the cases.
void sweep_check_sets(hx_arena *arena, const catalog *chosen, const strings *sets);
// The same for the words of a sweep, which may name variants too.
void sweep_check(hx_arena *arena, const hx_case *study, const strings *words);
typedef struct preset {
    const char *name;
    bool large;  // it takes the parameters' `full` values and the longer budget for samples
    bool survey; // it takes the points that a case draws
} preset;

// Each point once, validated. Those of `also` follow, unless it is NULL.
point_list sweep_points(hx_arena *arena, const hx_case *study, const request *asked,
                        const request *also, const preset *chosen, const input_files *files);
// Whether --set gives the parameter of an assignment such as "type=f32".
bool sweep_is_set(hx_arena *arena, const request *asked, const char *assignment);
// The case's battery, which no option but --seed changes.
point_list sweep_battery(hx_arena *arena, const hx_case *study, uint64_t seed);

#endif
