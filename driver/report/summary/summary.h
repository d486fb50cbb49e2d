// The short table that a run prints for each case, made from its CSV.
#ifndef DRIVER_SUMMARY_H
#define DRIVER_SUMMARY_H

#include <harness/case.h>

void summary_print(const hx_case *study, const char *folder);

#endif
