// Finds kernels, plot scripts and modules relative to the executable.
#include "install.h"

#include "build_config.h"
#include "host.h"

#include <harness/trial.h>

#include <dlfcn.h>
#include <elf.h>
#include <errno.h>
#include <fnmatch.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

const char *install_program_folder(void)
{
    static char folder[PATH_MAX];
    if (!folder[0]) {
        if (!realpath("/proc/self/exe", folder)) {
            hx_skip("cannot find the program's own folder: %s", strerror(errno));
        }
        *strrchr(folder, '/') = '\0';
    }
    return folder;
}

static bool stands_beside(const char *name)
{
    char path[PATH_MAX + NAME_MAX];
    snprintf(path, sizeof path, "%s/%s", install_program_folder(), name);
    return access(path, F_OK) == 0;
}

// A build folder may be built in part, or be copied without its build files.
bool install_is_build_tree(void)
{
    return stands_beside("build.ninja") || stands_beside("harness-sort.so");
}

// `built` and `installed` lead from the executable's folder to another, in those two layouts.
static const char *from_program(hx_arena *arena, const char *built, const char *installed)
{
    return hx_format(arena, "%s/%s", install_program_folder(),
                     install_is_build_tree() ? built : installed);
}

static const char *existing(hx_arena *arena, const char *folder, const char *holds)
{
    char absolute[PATH_MAX];
    if (!realpath(folder, absolute)) {
        hx_skip("cannot find %s in %s: %s", holds, folder, strerror(errno));
    }
    return hx_format(arena, "%s", absolute);
}

const char *install_pkg_config_folder(hx_arena *arena)
{
    return existing(arena, from_program(arena, ".", BIN_TO_PKG_CONFIG), "the pkg-config file");
}

const char *install_data_path(hx_arena *arena, const char *relative)
{
    const char *chosen = getenv("HARNESS_DATA");
    const char *root = chosen ? chosen : from_program(arena, BUILD_TO_SOURCE, BIN_TO_DATA);
    return hx_format(arena, "%s/%s", existing(arena, root, "the kernels and plot scripts"),
                     relative);
}

const char *install_doc_path(hx_arena *arena, const char *relative)
{
    const char *path =
        hx_format(arena, "%s/%s", from_program(arena, BUILD_TO_SOURCE, BIN_TO_DOCS), relative);
    char absolute[PATH_MAX];
    char from_here[PATH_MAX];
    if (!realpath(path, absolute)) {
        return path; // a package may leave the documentation out
    }
    const bool here = realpath(relative, from_here) && strcmp(from_here, absolute) == 0;
    return here ? relative : hx_format(arena, "%s", absolute);
}

void install_module_path(char *path, const size_t capacity, const char *module)
{
    snprintf(path, capacity, "%s/%s/harness-%s.so", install_program_folder(),
             install_is_build_tree() ? "." : BIN_TO_MODULES, module);
}

// Lasts until the next call.
static const char *module_file(const char *module)
{
    static char path[2 * PATH_MAX];
    install_module_path(path, sizeof path, module);
    return path;
}

strings install_modules(hx_arena *arena)
{
    const char *folder = from_program(arena, ".", BIN_TO_MODULES);
    const strings files = access(folder, R_OK) == 0 ? host_list(arena, folder) : (strings){0};
    strings modules = {0};
    for (size_t i = 0; i < files.count; i++) {
        if (fnmatch("harness-*.so", files.items[i], 0) == 0) {
            const char *name = files.items[i] + strlen("harness-");
            strings_add(arena, &modules,
                        hx_format(arena, "%.*s", (int)(strlen(name) - strlen(".so")), name));
        }
    }
    return modules;
}

// The build leaves a line of text in place of a module that it tried and could not make.
const char *install_module_absence(const char *module)
{
    static char line[PATH_MAX];
    FILE *file = fopen(module_file(module), "re");
    if (!file) {
        return "its toolkit or library was absent";
    }
    const bool is_text = fgets(line, sizeof line, file) && strncmp(line, ELFMAG, SELFMAG) != 0;
    fclose(file);
    line[strcspn(line, "\n")] = '\0';
    return is_text ? line : NULL;
}

const void *hx_module_symbol(const char *module, const char *symbol)
{
    const char *absence = install_module_absence(module);
    if (absence) {
        hx_skip("the %s module was not built: %s", module, absence);
    }
    void *handle = dlopen(module_file(module), RTLD_NOW | RTLD_LOCAL);
    if (!handle) {
        hx_skip("the %s module does not load: %s", module, dlerror());
    }
    const void *address = dlsym(handle, symbol);
    if (!address) {
        hx_fail("the %s module does not export %s", module, symbol);
    }
    return address;
}
