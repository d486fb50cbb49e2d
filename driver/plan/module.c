// Loads a module, checks that this program can run it, and finds the folder of its case's files.
#include "module.h"

#include "driver/base/case_files.h"
#include "driver/checked/device.h"

#include <dlfcn.h>
#include <errno.h>
#include <limits.h>
#include <link.h>
#include <stdlib.h>
#include <string.h>

void module_check_name(const char *context, const char *name)
{
    if (!name[0] || name[strspn(name, "abcdefghijklmnopqrstuvwxyz0123456789_")] != '\0') {
        hx_reject("%s: a case's name has only lower-case letters, digits and _", context);
    }
    static const char *const files[] = {"run", "samples", "claims", "advice"};
    for (size_t i = 0; i < HX_COUNT(files); i++) {
        if (strcmp(name, files[i]) == 0) {
            hx_reject("%s: the name is taken, by a run's own %s.csv", context, name);
        }
    }
}

static void check_exports(void *handle, const char *path)
{
    const hx_case *study = dlsym(handle, "hx_loaded_case");
    const hx_added_variants *added = dlsym(handle, "hx_loaded_variants");
    if (!study && !added) {
        hx_reject("%s: the module does not export hx_loaded_case or hx_loaded_variants", path);
    }
    const uint32_t version = study ? study->version : added->version;
    if (version != HX_INTERFACE_VERSION) {
        hx_reject("%s: built for interface version %u, but this program has version %u: rebuild it",
                  path, version, HX_INTERFACE_VERSION);
    }
}

// A module for another version may call functions that this one lacks. Its version is then the
// better message, and lazy binding lets it be read.
static HX_NORETURN void explain_refusal(hx_arena *arena, const char *file, const char *path)
{
    const char *cause = hx_format(arena, "%s", dlerror());
    void *handle = dlopen(file, RTLD_LAZY);
    if (handle) {
        check_exports(handle, path);
    }
    hx_reject("--load: %s%s", cause,
              strstr(cause, "undefined symbol: hx_")
                  ? ": it was built for another release of the interface: rebuild it"
                  : "");
}

// NULL if the file is absent.
static const char *folder_of(hx_arena *arena, const char *file)
{
    char absolute[PATH_MAX];
    if (!realpath(file, absolute)) {
        return NULL;
    }
    return hx_format(arena, "%.*s", (int)(strrchr(absolute, '/') - absolute), absolute);
}

// The compiler was given the source's path from where it ran, which is where it put the module if
// meson or make ran it. So the two can move together.
static const char *find_folder(hx_arena *arena, const char *file, const char *source)
{
    const char *beside = folder_of(arena, file);
    const char *found = NULL;
    if (source) {
        found =
            folder_of(arena, *source == '/' ? source : hx_format(arena, "%s/%s", beside, source));
    }
    return found ? found : beside;
}

// The fields that its header did not have yet are zero.
static const hx_case *whole_copy(hx_arena *arena, const hx_case *exported)
{
    Dl_info place;
    void *entry = NULL;
    dladdr1(exported, &place, &entry, RTLD_DL_SYMENT);
    const size_t bytes = ((const ElfW(Sym) *)entry)->st_size;
    hx_case *copy = hx_alloc(arena, 1, sizeof *copy);
    return memcpy(copy, exported, bytes < sizeof *copy ? bytes : sizeof *copy);
}

static void copy_variants(hx_arena *arena, const hx_added_variants *exported, case_module *to)
{
    hx_added_variant *copies = hx_alloc(arena, exported->count, sizeof *copies);
    const size_t bytes = exported->item_bytes;
    for (size_t i = 0; i < exported->count; i++) {
        hx_added_variant *copy = &copies[i];
        memcpy(copy, (const char *)exported->items + i * bytes,
               bytes < sizeof *copy ? bytes : sizeof *copy);
        if (!copy->case_name || !copy->name || !copy->name[0] || !copy->run) {
            hx_reject("%s: a variant needs a case_name, a name and a function to run", to->path);
        }
        if (copy->backend && strcmp(copy->backend, "cuda") != 0 &&
            strcmp(copy->backend, "opencl") != 0) {
            hx_reject("%s: the backend of %s is '%s', not cuda or opencl", to->path, copy->name,
                      copy->backend);
        }
    }
    to->variants = copies;
    to->variant_count = exported->count;
}

case_module module_load(hx_arena *arena, const char *path)
{
    char file[PATH_MAX];
    if (!realpath(path, file)) {
        hx_reject("--load: %s: %s", path, strerror(errno));
    }
    device_watch_queues();
    void *handle = dlopen(file, RTLD_NOW);
    if (!handle) {
        explain_refusal(arena, file, path);
    }
    check_exports(handle, path);
    case_module module = {.path = path};
    const hx_added_variants *added = dlsym(handle, "hx_loaded_variants");
    if (added) {
        copy_variants(arena, added, &module);
    }
    const hx_case *exported = dlsym(handle, "hx_loaded_case");
    if (!exported) {
        return module;
    }
    const hx_case *study = whole_copy(arena, exported);
    if (!study->name || !study->question || !study->rate_unit || !study->variants) {
        hx_reject("%s: a case needs a name, a question, a rate unit and variants", path);
    }
    module_check_name(path, study->name);
    module.study = study;
    module.folder = find_folder(arena, file, dlsym(handle, "hx_loaded_source"));
    return module;
}

const char *module_path(hx_arena *arena, const hx_case *study)
{
    Dl_info found; // of the name, since the case itself is a copy
    return case_folder(study->name) && dladdr(study->name, &found)
               ? hx_format(arena, "%s", found.dli_fname)
               : NULL;
}
