// Finds cases by name or by the files that they read.
#include "catalog.h"

#include "core/arena.h"
#include "driver/base/case_files.h"
#include "driver/base/file.h"
#include "module.h"

#include <stdio.h>
#include <string.h>

static strings case_names(hx_arena *arena, const catalog *known)
{
    strings names = {0};
    for (size_t i = 0; i < known->count; i++) {
        strings_add(arena, &names, known->cases[i]->name);
    }
    return names;
}

void catalog_add(hx_arena *arena, catalog *to, const hx_case *study)
{
    const hx_case *namesake = catalog_lookup(to, study->name);
    if (namesake && namesake->variants == study->variants) { // a module that is loaded twice
        return;
    }
    if (namesake) {
        hx_reject("two cases are named %s", study->name);
    }
    to->cases = arena_grow(arena, to->cases, to->count, sizeof(const hx_case *));
    to->cases[to->count++] = study;
}

catalog catalog_open(hx_arena *arena, const strings *modules)
{
    catalog known = {0};
    for (const hx_case *const *study = built_in_cases; *study; study++) {
        catalog_add(arena, &known, *study);
    }
    case_module *loaded = hx_alloc(arena, modules->count, sizeof *loaded);
    for (size_t i = 0; i < modules->count; i++) {
        loaded[i] = module_load(arena, modules->items[i]);
        if (loaded[i].study) {
            catalog_add(arena, &known, loaded[i].study);
            case_files_add(arena, loaded[i].study->name, loaded[i].folder);
        }
    }
    known.modules = loaded;
    known.module_count = modules->count;
    return known;
}

const hx_case *catalog_lookup(const catalog *known, const char *name)
{
    for (size_t i = 0; i < known->count; i++) {
        if (strcmp(known->cases[i]->name, name) == 0) {
            return known->cases[i];
        }
    }
    return NULL;
}

const hx_case *catalog_find(hx_arena *arena, const catalog *known, const char *name)
{
    const hx_case *study = catalog_lookup(known, name);
    if (!study) {
        const strings names = case_names(arena, known);
        hx_reject("unknown case '%s'; the cases are %s (see --help for the other commands)", name,
                  strings_join(arena, &names, ", "));
    }
    return study;
}

catalog catalog_select(hx_arena *arena, const catalog *known, const strings *names)
{
    catalog chosen = {0};
    for (size_t i = 0; i < names->count; i++) {
        if (strcmp(names->items[i], "all") != 0) {
            catalog_add(arena, &chosen, catalog_find(arena, known, names->items[i]));
            continue;
        }
        for (size_t k = 0; k < known->count; k++) {
            catalog_add(arena, &chosen, known->cases[k]);
        }
    }
    return chosen;
}

recognition catalog_recognise(hx_arena *arena, const catalog *candidates, hx_file *file)
{
    recognition best = {0};
    const hx_case *any_reader = NULL;
    size_t readers = 0;
    for (size_t i = 0; i < candidates->count; i++) {
        const hx_case *study = candidates->cases[i];
        any_reader = study->input ? study : any_reader;
        readers += study->input != NULL;
        if (!study->input || (best.recognised && !best.reader->input->asked_last)) {
            continue;
        }
        const bool recognised = study->input->recognises(file);
        const char *note = file_take_note(file);
        if (recognised || (note && !best.recognised)) {
            best = (recognition){recognised ? study : NULL, recognised,
                                 note ? hx_format(arena, "%s", note) : NULL};
        }
    }
    if (readers == 1) {
        best.reader = any_reader;
        best.note = NULL; // the command has named the case
    }
    return best;
}

void catalog_require_reader(hx_arena *arena, const catalog *candidates, const hx_file *file,
                            const recognition *found)
{
    if (found->reader) {
        return;
    }
    if (found->note) {
        hx_file_reject(file, "%s", found->note);
    }
    strings formats = {0};
    for (size_t i = 0; i < candidates->count; i++) {
        const hx_case *study = candidates->cases[i];
        if (study->input) {
            strings_add(arena, &formats,
                        hx_format(arena, "%s reads %s", study->name, study->input->formats));
        }
    }
    if (formats.count == 0) {
        hx_file_reject(file, "none of the chosen cases reads files");
    }
    file_require_bytes(file);
    hx_file_reject_at(file, 1, "not a known format: %s", strings_join(arena, &formats, "; "));
}

void catalog_print_note(const char *path, const recognition *found)
{
    if (found->note) {
        fprintf(stderr, "harness: %s%s: %s\n", found->recognised ? "" : "leaving out ", path,
                found->note);
    }
}

strings case_parameter_names(hx_arena *arena, const hx_case *study)
{
    strings names = {0};
    for (const hx_parameter *each = study->parameters; each && each->name; each++) {
        strings_add(arena, &names, each->name);
    }
    return names;
}

strings case_metric_names(hx_arena *arena, const hx_case *study)
{
    strings names = {0};
    for (const hx_metric *each = study->metrics; each && each->name; each++) {
        strings_add(arena, &names, each->name);
    }
    return names;
}
