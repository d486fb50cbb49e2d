// Points that a case draws from --seed: its survey and its battery.
#ifndef HARNESS_POINTS_H
#define HARNESS_POINTS_H

#include <harness/core.h>

typedef struct hx_points hx_points;

// Adds a sweep, written as in `quick_sweeps`. One of the battery can have two more words:
//   hard=NAME  what `prepare` gets from hx_point_hard
//   races=1    on a CPU device, users' kernels also run it under Oclgrind, which is about a
//              thousand times slower: keep it to a few thousand items
// C leaves the order of a call's arguments open, so draw into variables first.
HX_API HX_PRINTF(2) void hx_points_add(hx_points *points, const char *format, ...);

// Whether every device of the run is a GPU. If not, a survey's sizes should shrink.
HX_API bool hx_points_for_gpu(const hx_points *points);

// Each of these takes the next random number.
HX_API uint64_t hx_points_random(hx_points *points);
// Log-uniform from `low`, which is at least 1, to `high`. Above 4 it avoids powers of two.
HX_API uint64_t hx_points_size(hx_points *points, uint64_t low, uint64_t high);
// Uniform among the odd numbers from `low` to `high`, and unlike the last few where there is room.
HX_API uint64_t hx_points_odd(hx_points *points, uint64_t low, uint64_t high);
// One of the words that commas separate.
HX_API const char *hx_points_choice(hx_points *points, const char *choices);

#endif
