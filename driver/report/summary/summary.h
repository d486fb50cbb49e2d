// The short table that a run prints for each case, made from its CSV.
#ifndef DRIVER_SUMMARY_H
#define DRIVER_SUMMARY_H

#include "driver/plan/catalog.h"

void summary_print(const hx_case *study, const char *folder);
// A line with the finding of each of the chosen cases, if the run has several.
void summary_print_recap(const catalog *chosen, const char *folder);

#endif
