// A point's inputs and truths, which all its variants share. Each is made when it is first needed,
// because the reference needs a device.
#ifndef DRIVER_STUDY_PROBLEM_H
#define DRIVER_STUDY_PROBLEM_H

#include "layout.h"

#include <harness/device.h>

// The data of one seed. The arrays have an entry for each of the study's.
typedef struct problem_draw {
    uint64_t seed;
    numbers *inputs;
    numbers *truths;
    bool solved; // the reference has run
} problem_draw;

typedef struct problem {
    hx_arena *arena;
    layout point;
    problem_draw draws[2]; // that which is timed, and another to check with afterwards
} problem;

// Reads the files.
problem *problem_open(hx_arena *arena, const study_file *study, const strings *values,
                      uint64_t seed);
const numbers *problem_inputs(problem *self, size_t draw);
// Runs the reference on the device, unless it has run. `arena` is the trial's.
const numbers *problem_truths(problem *self, size_t draw, hx_arena *arena, hx_device *device);

#endif
