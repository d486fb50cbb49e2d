// The points that the case draws from --seed: its survey, and its battery of hard inputs.
#ifndef INTERP_BATTERY_H
#define INTERP_BATTERY_H

#include "points.h"

#include <harness/kernels.h>

void interp_survey(hx_points *points);
void interp_battery(hx_points *points);

// For a point of the battery: its field, which is noise,
interp_field interp_hard_field(const hx_point *point, interp_form form, const uint32_t size[3]);
// and its positions, which this moves onto and beyond the edges.
void interp_harden_points(const hx_point *point, const interp_field *field,
                          const interp_points *points);
// The layout that `auto` is held to there: any but that of `packed`.
hk_interp_layout interp_hard_layout(const hx_point *point, const interp_field *field);

#endif
