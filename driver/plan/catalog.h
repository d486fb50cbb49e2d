// The cases that this process knows: the built-in ones and those of --load.
#ifndef DRIVER_CATALOG_H
#define DRIVER_CATALOG_H

#include "driver/base/list.h"

#include <harness/case.h>

// Defined in cases/cases.c; ends with NULL.
extern const hx_case *const built_in_cases[];

typedef struct catalog {
    const hx_case **cases;
    size_t count;
} catalog;

catalog catalog_open(hx_arena *arena, const strings *modules);
void catalog_add(hx_arena *arena, catalog *to, const hx_case *study);
// NULL for an unknown name.
const hx_case *catalog_lookup(const catalog *known, const char *name);
// Rejects an unknown name, listing the known ones.
const hx_case *catalog_find(hx_arena *arena, const catalog *known, const char *name);
// The cases that `names` ask for, each once; "all" is every one.
catalog catalog_select(hx_arena *arena, const catalog *known, const strings *names);
// The case that reads the file. If none recognises it and only one reads files, it is that one's,
// whose reader can then say what is wrong.
const hx_case *catalog_reader(hx_arena *arena, const catalog *candidates, hx_file *file);

strings case_parameter_names(hx_arena *arena, const hx_case *study);
strings case_metric_names(hx_arena *arena, const hx_case *study);

#endif
