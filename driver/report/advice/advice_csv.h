// advice.csv: the choice at each point of each case and device, and at all points together.
#ifndef DRIVER_REPORT_ADVICE_CSV_H
#define DRIVER_REPORT_ADVICE_CSV_H

#include "driver/plan/catalog.h"
#include "driver/results/demands.h"
#include "driver/results/stored.h"

// Replaces the file in one step. A case that `known` lacks gets rows with no variant.
void advice_csv_write(const catalog *known, const stored_run *run, const demands *wanted);
// The same for the folder as it stands, under the demands that it records.
void advice_csv_update(const catalog *known, const char *folder);

#endif
