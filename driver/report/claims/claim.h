// A claim: a statement, its source, a query over a run's CSV, and the range that it must give.
#ifndef DRIVER_CLAIM_H
#define DRIVER_CLAIM_H

#include "driver/plan/catalog.h"
#include "driver/results/query/ini.h"
#include "driver/results/query/query.h"

typedef struct range {
    const char *text; // as written
    double low;
    double high;
} range;

typedef struct claim {
    const ini_section *section; // with its name and its words
    query asked;
    range published; // what the source says
    range expected;  // the same, unless today's hardware contradicts the source
    bool needs_gpu;
    bool model;     // its rows are a model of the hardware
    strings sweep;  // further points to run, as NAME=V,V words
    strings inputs; // the names of the files that it is measured on
} claim;

typedef struct claim_list {
    claim *items;
    size_t count;
} claim_list;

// Adds the file's claims. Rejects a malformed one with its line.
void claims_read(hx_arena *arena, const catalog *known, const char *path, claim_list *into);
// The same for sections that have been read, which end with a zeroed one.
void claims_add(hx_arena *arena, const catalog *known, const ini_section *sections,
                claim_list *into);
// Rejects a claim that names a variant which neither its case nor the `recorded` run has. That may
// be NULL.
void claim_check_variants(hx_arena *arena, const catalog *known, const claim *stated,
                          const char *recorded);

typedef struct judgement {
    const char *verdict; // holds, fails or not-testable
    const char *source;  // measured, model or recorded; "" if not testable
    const char *agrees;  // with the published range: yes, no or ""
    double measured;     // or NaN
    const char *warning;
} judgement;

// From `measured` where that has the rows and the device that it needs, else from `recorded`, which
// may be NULL. Both are run folders.
judgement claim_judge(hx_arena *arena, const claim *stated, const char *measured,
                      const char *recorded);

#endif
