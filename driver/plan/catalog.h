// The cases that this process knows: the built-in ones and those of --load.
#ifndef DRIVER_CATALOG_H
#define DRIVER_CATALOG_H

#include "core/list.h"
#include "module.h"

#include <harness/case.h>

// Defined in cases/cases.c; ends with NULL.
extern const hx_case *const built_in_cases[];

typedef struct catalog {
    const hx_case **cases;
    size_t count;
    const case_module *modules; // only from catalog_open
    size_t module_count;
} catalog;

catalog catalog_open(hx_arena *arena, const strings *modules);
void catalog_add(hx_arena *arena, catalog *to, const hx_case *study);
// NULL for an unknown name.
const hx_case *catalog_lookup(const catalog *known, const char *name);
// Rejects an unknown name, listing the known ones.
const hx_case *catalog_find(hx_arena *arena, const catalog *known, const char *name);
// The cases that `names` ask for, each once; "all" is every one.
catalog catalog_select(hx_arena *arena, const catalog *known, const strings *names);

typedef struct recognition {
    // The case that recognises the file. If none does and only one reads files, it is that one,
    // whose reader can then say what is wrong. Else NULL.
    const hx_case *reader;
    bool recognised;
    const char *note; // what the file was taken for or why it was declined, if the user must know
} recognition;

recognition catalog_recognise(hx_arena *arena, const catalog *candidates, hx_file *file);
// Rejects a file that has no reader.
void catalog_require_reader(hx_arena *arena, const catalog *candidates, const hx_file *file,
                            const recognition *found);
// For a file that is taken, or left out of a folder.
void catalog_print_note(const char *path, const recognition *found);

strings case_parameter_names(hx_arena *arena, const hx_case *study);
strings case_metric_names(hx_arena *arena, const hx_case *study);

#endif
