// The points that the case draws from the seed, and the hard items of its battery.
#ifndef SCATTER_BATTERY_H
#define SCATTER_BATTERY_H

#include "problem.h"

void scatter_survey(hx_points *points);
void scatter_battery(hx_points *points);
// Replaces generated keys and values by those that the point's `hard` names.
void scatter_harden(const hx_point *point, const scatter_problem *problem, uint32_t *keys,
                    void *values);

#endif
