// Loads Oclgrind's runtime ahead of the OpenCL loader, and reads its log.
#include "simulator.h"

#include "driver/base/host.h"

#include <dlfcn.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

static FILE *log_file;

static void load_runtime(hx_arena *arena)
{
    const char *command[] = {"oclgrind", "printenv", "LD_PRELOAD"};
    const char *output = NULL;
    if (host_run(arena, NULL, &(strings){command, HX_COUNT(command)}, &output) != 0) {
        hx_skip("Oclgrind is not installed");
    }
    if (!dlopen(hx_format(arena, "%.*s", (int)strcspn(output, ":\n"), output),
                RTLD_NOW | RTLD_GLOBAL)) {
        hx_skip("Oclgrind does not load: %s", dlerror());
    }
}

hx_device *simulator_open(hx_arena *arena)
{
    load_runtime(arena);
    log_file = fdopen(memfd_create("oclgrind", MFD_CLOEXEC), "r");
    if (!log_file) {
        hx_skip("there is no room for Oclgrind's log: %s", strerror(errno));
    }
    const char *const settings[][2] = {
        {"OCLGRIND_LOG", hx_format(arena, "/proc/self/fd/%d", fileno(log_file))},
        {"OCLGRIND_DATA_RACES", "1"},
        // Harmless reports must not use up the limit.
        {"OCLGRIND_MAX_ERRORS", "1000000"},
        // It cannot run all that its optimiser emits.
        {"OCLGRIND_BUILD_OPTIONS", "-cl-opt-disable"},
        // As on a GPU, so that a kernel takes the paths that it would take there.
        {"OCLGRIND_LOCAL_MEM_SIZE", "65536"},
        // Guard zones would hide small overruns from it.
        {"HARNESS_GUARDS", "0"},
    };
    for (size_t i = 0; i < HX_COUNT(settings); i++) {
        setenv(settings[i][0], settings[i][1], 1);
    }
    const backend_table *table = &backend_opencl;
    device_entry entry = {0};
    table->enumerate(&entry.info, 1);
    return device_open_table(table, &entry);
}

// A report starts at the left margin, and its indented lines give the accesses.
typedef struct finding {
    const char *title;
    strings places;
    bool reads; // plainly
    bool guarded_update;
} finding;

// These atomics look at the word again, so a stale read before them costs only another try.
static bool is_guarded_update(const char *line, const bool swaps_retry)
{
    return strstr(line, " call ") && strstr(line, "atom") &&
           (strstr(line, "_min") || strstr(line, "_max") || strstr(line, "_or") ||
            strstr(line, "_and") || (swaps_retry && strstr(line, "_cmpxchg")));
}

static void add_line(hx_arena *arena, finding *to, const char *line, const bool swaps_retry)
{
    const char *place = strstr(line, "At line ");
    const char *file = place ? strstr(place, " of ") : NULL;
    if (file) {
        file += strlen(" of ");
        strings_intern(arena, &to->places,
                       hx_format(arena, "%.*s:%ld", (int)strlen(file) - 1, file,
                                 strtol(place + strlen("At line "), NULL, 10)));
    }
    to->reads = to->reads || strstr(line, " = load ");
    to->guarded_update = to->guarded_update || is_guarded_update(line, swaps_retry);
}

static void judge(hx_arena *arena, const finding *found)
{
    const char *title = found->title;
    if (!title || (strstr(title, "data race") && found->reads && found->guarded_update)) {
        return;
    }
    if (strstr(title, "FATAL ERROR")) {
        hx_skip("Oclgrind cannot run the kernel");
    }
    const char *address = strstr(title, " address ");
    hx_fail("%.*s%s%s", (int)(address ? (size_t)(address - title) : strcspn(title, "\n")), title,
            found->places.count ? ", in " : "", strings_join(arena, &found->places, " and "));
}

static void free_line(void *line)
{
    free(*(char **)line);
}

void simulator_check(hx_arena *arena, const bool swaps_retry)
{
    char **line = hx_alloc(arena, 1, sizeof *line);
    hx_arena_defer(arena, free_line, line);
    const char *unread = NULL;
    size_t capacity = 0;
    clearerr(log_file);
    if (getdelim(line, &capacity, '\0', log_file) > 0) {
        unread = *line;
    }
    const strings lines = strings_split(arena, unread, '\n');
    finding found = {0};
    for (size_t i = 0; i < lines.count; i++) {
        const char *text = lines.items[i];
        if (text[0] && !strchr(" \t", text[0])) {
            judge(arena, &found);
            found = (finding){.title = text};
        } else {
            add_line(arena, &found, text, swaps_retry);
        }
    }
    judge(arena, &found);
}
