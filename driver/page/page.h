// A run's report: one self-contained HTML page, and the same rows as Google Benchmark's JSON.
#ifndef DRIVER_PAGE_H
#define DRIVER_PAGE_H

#include "driver/plan/catalog.h"
#include "driver/report/demands.h"

// Writes advice.csv, report.html and benchmark.json into the run's folder, drawing its figures if
// it has none. Cases that `known` lacks get their tables, but no recommendation.
void page_write(hx_arena *arena, const catalog *known, const char *folder, const demands *wanted);

#endif
