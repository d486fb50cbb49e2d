// Says why there is no OpenCL device. Loaders hide a driver that does not load or has no device, so
// this reads what they read.
#include "opencl.h"

#include "core/list.h"

#include <dlfcn.h>
#include <glob.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static bool ends_with(const char *text, const char *end)
{
    return strlen(text) >= strlen(end) && strcmp(text + strlen(text) - strlen(end), end) == 0;
}

// An .icd file holds the name of a driver's library.
static void add_from_file(hx_arena *arena, strings *drivers, const char *path)
{
    char line[1024];
    FILE *file = fopen(path, "re");
    if (!file) {
        return;
    }
    const int length = fgets(line, sizeof line, file) ? (int)strcspn(line, "\r\n") : 0;
    fclose(file);
    if (length) {
        strings_intern(arena, drivers, hx_format(arena, "%.*s", length, line));
    }
}

static strings registered_drivers(hx_arena *arena)
{
    strings drivers = {0};
    const strings named = strings_split(arena, getenv("OCL_ICD_FILENAMES"), ':');
    for (size_t i = 0; i < named.count; i++) {
        if (named.items[i][0]) {
            strings_intern(arena, &drivers, named.items[i]);
        }
    }
    const char *chosen = getenv("OCL_ICD_VENDORS");
    const char *place = chosen && chosen[0] ? chosen : "/etc/OpenCL/vendors";
    glob_t files = {0};
    if (ends_with(place, ".icd")) {
        add_from_file(arena, &drivers, place);
    } else if (glob(hx_format(arena, "%s/*.icd", place), 0, NULL, &files) == 0) {
        for (size_t i = 0; i < files.gl_pathc; i++) {
            add_from_file(arena, &drivers, files.gl_pathv[i]);
        }
        globfree(&files);
    }
    return drivers;
}

static const char *explain(hx_arena *arena)
{
    const strings drivers = registered_drivers(arena);
    strings causes = {0};
    bool nvidia = false;
    for (size_t i = 0; i < drivers.count; i++) {
        const char *name = drivers.items[i];
        nvidia = nvidia || strstr(name, "nvidia");
        strings_add(arena, &causes,
                    dlopen(name, RTLD_LAZY)
                        ? hx_format(arena, "the driver %s is registered but has no device", name)
                        : hx_format(arena, "a registered driver does not load: %s", dlerror()));
    }
    if (!nvidia && dlopen("libnvidia-opencl.so.1", RTLD_LAZY)) {
        strings_add(arena, &causes,
                    "NVIDIA's OpenCL is installed but not registered: set OCL_ICD_VENDORS to a "
                    "folder whose file nvidia.icd holds libnvidia-opencl.so.1");
    }
    return causes.count ? strings_join(arena, &causes, "; ") : NULL;
}

void opencl_skip_for_no_device(const bool has_platform)
{
    char message[512];
    hx_arena *arena = hx_arena_new(NULL);
    const char *cause = explain(arena);
    snprintf(message, sizeof message, "%s",
             cause          ? cause
             : has_platform ? "the registered OpenCL drivers have no device"
                            : "no OpenCL driver is registered: install your GPU's, or "
                              "pocl-opencl-icd");
    hx_arena_free(arena);
    hx_skip("%s", message);
}
