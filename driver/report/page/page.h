// A run's report: one self-contained HTML page, and the same rows as Google Benchmark's JSON.
#ifndef DRIVER_PAGE_H
#define DRIVER_PAGE_H

#include "driver/plan/catalog.h"
#include "driver/report/sides/sides.h"
#include "driver/results/demands.h"
#include "driver/results/stored.h"

// Writes advice.csv, report.html, tables/ and benchmark.json into the run's folder, drawing its
// figures if it has none. Cases that `known` lacks get their tables, but no recommendation.
void page_write(hx_arena *arena, const catalog *known, const stored_run *run,
                const demands *wanted);
// Writes report.html, tables/, sides.csv and plots/ into `folder`. `wanted` is for each run.
void page_write_sides(const catalog *known, const side_by_side *all, const demands *wanted,
                      const char *folder);
// What a reader must know before all else, such as that the run did not finish, or NULL.
const char *page_caveat(hx_arena *arena, const stored_run *run);

#endif
