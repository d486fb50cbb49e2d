// The points that the case draws from --seed, and the keys of its hard inputs.
#ifndef LIST_BATTERY_H
#define LIST_BATTERY_H

#include <harness.h>

void list_survey(hx_points *points);
void list_battery(hx_points *points);
// Changes the keys as the point's `hard` asks.
void list_harden(const hx_point *point, uint32_t *keys, uint32_t nodes, uint32_t lists);

#endif
