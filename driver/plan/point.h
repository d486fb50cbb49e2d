// A point: one value for each parameter of a case.
#ifndef DRIVER_POINT_H
#define DRIVER_POINT_H

#include "core/list.h"

#include <harness/case.h>

struct hx_point {
    const hx_case *study;
    hx_arena *arena;
    size_t index;
    uint64_t seed;
    strings values; // in the order of the case's parameters
    strings files;
    const char **file_names; // what the rows call each of them
    size_t first_file;       // the place of the first among the case's inputs
    const char *positions;   // the file of --points, or NULL
    strings variants;        // those that its sweeps name; empty for all
    const char *hard;        // NULL outside the battery
    bool races;              // it is also run under Oclgrind
    strings traits;          // names and values in turn
};

// A copy that `prepare` may change, with an arena of its own under `parent`.
hx_point point_copy(hx_arena *parent, const hx_point *point);
// "name=value name=value", without the empty values.
const char *point_label(hx_arena *arena, const hx_case *study, const strings *values);
// The value as it is stored. Rejects what the parameter does not allow.
const char *parameter_normalise(hx_arena *arena, const hx_parameter *parameter, const char *value);

#endif
