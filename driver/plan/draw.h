// The sweeps that a case draws from the seed.
#ifndef DRIVER_DRAW_H
#define DRIVER_DRAW_H

#include "core/list.h"

#include <harness/case.h>

// `draw` is the case's survey or battery.
strings draw_sweeps(hx_arena *arena, const hx_case *study, void (*draw)(hx_points *points),
                    uint64_t seed, bool for_gpu);
// For a function that draws for many cases.
const hx_case *draw_case_of(const hx_points *points);

#endif
