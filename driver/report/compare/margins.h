// How far the change in a row's time can be off by chance.
#ifndef DRIVER_COMPARE_MARGINS_H
#define DRIVER_COMPARE_MARGINS_H

#include "comparison.h"
#include "statistics.h"

// A pair whose times are to be judged.
typedef struct timed {
    pair *rows;
    estimate times[SIDE_COUNT];
    // The half widths of the intervals behind `same`, and behind `slower` and `faster`.
    double to_call_same;
    double to_call_changed;
} timed;

// Sets them for the pairs of one device, in which those of a case stand together. `compared` counts
// the pairs of all devices.
void margins_set(hx_arena *arena, timed *pairs, size_t count, bool on_gpu, size_t compared);

#endif
