// The points that the case draws from the seed: its survey, and its battery with those inputs.
#ifndef SPGEMM_BATTERY_H
#define SPGEMM_BATTERY_H

#include "matrix.h"

void spgemm_survey(hx_points *points);
void spgemm_battery(hx_points *points);
// A, for `index` 0, or B at a point of the battery.
host_csr spgemm_hard_factor(const hx_point *point, size_t index);

#endif
