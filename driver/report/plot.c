// Runs gnuplot. It is given a row number and file names of our own, never the user's text.
#include "plot.h"

#include "copies.h"
#include "core/arena.h"
#include "devices.h"
#include "driver/base/case_files.h"
#include "driver/base/host.h"
#include "driver/base/install.h"
#include "driver/results/folder.h"
#include "driver/study/study.h"

#include <errno.h>
#include <fnmatch.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#define NAME_CHARACTERS "abcdefghijklmnopqrstuvwxyz0123456789_" // of a case

// The exit status of a script, and of the process that draws a figure. Any other is a failure.
typedef enum outcome {
    DRAWN = 0,
    FAILED = 1,
    LEFT_OUT = 77, // from plots/nothing.gp
    NO_GNUPLOT = HOST_NOT_FOUND
} outcome;

typedef struct figure {
    const char *script;
    const char *library; // the folders from which it loads others
    const char *stem;    // CASE-FIGURE.BACKEND
    const char *name;    // of the case
    size_t row;          // one of the device's
    pid_t process;
} figure;

typedef struct plotter {
    hx_arena *arena;
    const char *folder;
    const hx_table *facts;
    const char *settings; // those of style.gp that hold for the whole run
    figure *figures;
    size_t count;
} plotter;

// The file is replaced only by a whole figure.
static outcome draw_format(const plotter *self, const figure *wanted, const char *format)
{
    hx_arena *arena = self->arena;
    const char *target = hx_format(arena, "%s/plots/%s.%s", self->folder, wanted->stem, format);
    const char *partial = hx_format(arena, "%s.partial", target);
    const char *settings =
        hx_format(arena, "%s; CASE='%s'; ROW=%zu; FORMAT='%s'; OUT='plots/%s.%s.partial'",
                  self->settings, wanted->name, wanted->row, format, wanted->stem, format);
    const char *command[] = {"gnuplot", "--default-settings", "-e", settings, wanted->script};
    const char *output = NULL;
    const int status =
        host_run(arena, self->folder, &(strings){command, HX_COUNT(command)}, &output);
    if (status == 0 && rename(partial, target) == 0) {
        return DRAWN;
    }
    remove(partial);
    if (status == LEFT_OUT || status == NO_GNUPLOT) {
        return (outcome)status;
    }
    fprintf(stderr, "harness: gnuplot could not draw %s (status %d):\n%s\n", target, status,
            status == 0 ? "the script wrote no figure; does it load frame.gp?" : output);
    return FAILED;
}

static outcome draw(const plotter *self, const figure *wanted)
{
    static const char *const formats[] = {"svg", "png", "pdf"};
    outcome result = DRAWN;
    for (size_t i = 0; i < HX_COUNT(formats) && result == DRAWN; i++) {
        result = draw_format(self, wanted, formats[i]);
    }
    return result;
}

static void start(const plotter *self, figure *wanted)
{
    fflush(NULL);
    wanted->process = fork();
    if (wanted->process < 0) {
        hx_skip("cannot start a process to draw %s: %s", wanted->stem, strerror(errno));
    }
    if (wanted->process == 0) {
        setenv("GNUPLOT_LIB", wanted->library, 1);
        setenv("FIGURE_PROGRAM", hx_format(self->arena, "%s/harness", install_program_folder()), 1);
        _exit((int)draw(self, wanted));
    }
}

static void finish(const figure *wanted, plot_tally *totals)
{
    int status = 0;
    const bool ended =
        TEMP_FAILURE_RETRY(waitpid(wanted->process, &status, 0)) > 0 && WIFEXITED(status);
    if (!ended) {
        fprintf(stderr, "harness: the process that drew %s died\n", wanted->stem);
    }
    const int result = ended ? WEXITSTATUS(status) : FAILED;
    totals->drawn += result == DRAWN;
    totals->failed += result != DRAWN && result != LEFT_OUT && result != NO_GNUPLOT;
    totals->no_gnuplot |= result == NO_GNUPLOT;
}

// Figures are awaited in order, so twice as many run as there are cores, to keep those busy.
static plot_tally draw_all(const plotter *self)
{
    const long cores = sysconf(_SC_NPROCESSORS_ONLN);
    const size_t most = cores > 1 ? 2 * (size_t)cores : 2;
    plot_tally totals = {0};
    size_t started = 0;
    for (size_t finished = 0; finished < self->count; finished++) {
        while (started < self->count && started - finished < most) {
            start(self, &self->figures[started++]);
        }
        finish(&self->figures[finished], &totals);
    }
    return totals;
}

// Adds the paths of the scripts CASE-FIGURE.gp in `home`, unless a figure of that name is known.
static void find_scripts(hx_arena *arena, const char *home, const char *name, strings *figures,
                         strings *scripts)
{
    const char *pattern = hx_format(arena, "%s-*.gp", name);
    const strings files = host_list(arena, home);
    for (size_t i = 0; i < files.count; i++) {
        const char *file = files.items[i];
        if (fnmatch(pattern, file, 0) != 0 || strchr(file, '\'')) {
            continue;
        }
        const char *stem = hx_format(arena, "%.*s", (int)(strlen(file) - strlen(".gp")), file);
        if (strings_intern(arena, figures, stem) == scripts->count) {
            strings_add(arena, scripts, hx_format(arena, "%s/%s", home, file));
        }
    }
}

// Every study file has the same figures, from the scripts study_FIGURE.gp.
static void find_study_scripts(hx_arena *arena, const char *home, const char *name,
                               strings *figures, strings *scripts)
{
    const strings files = host_list(arena, home);
    for (size_t i = 0; i < files.count; i++) {
        if (fnmatch("study_*([a-z]).gp", files.items[i], FNM_EXTMATCH) == 0) {
            const char *kind = strchr(files.items[i], '_') + 1;
            strings_add(arena, figures,
                        hx_format(arena, "%s-%.*s", name, (int)strcspn(kind, "."), kind));
            strings_add(arena, scripts, hx_format(arena, "%s/%s", home, files.items[i]));
        }
    }
}

static void add_case(plotter *self, const char *name)
{
    hx_arena *arena = self->arena;
    const char *homes[] = {case_folder(name), install_data_path(arena, "plots")};
    const strings searched = homes[0] ? (strings){homes, 2} : (strings){homes + 1, 1};
    const bool from_study =
        facts_value(self->facts, hx_format(arena, "%s." STUDY_PATH_FACT, name))[0];
    strings names = {0};
    strings scripts = {0};
    for (size_t i = 0; i < searched.count; i++) {
        (from_study ? find_study_scripts : find_scripts)(arena, searched.items[i], name, &names,
                                                         &scripts);
    }
    if (scripts.count == 0) {
        return;
    }
    const hx_table *table = table_read(arena, hx_format(arena, "%s/%s.csv", self->folder, name));
    const size_t *place_of = copies_write(arena, self->folder, name, table);
    for (const device_rows *device = rows_by_device(arena, table); device->rows; device++) {
        for (size_t i = 0; i < scripts.count; i++) {
            self->figures = arena_grow(arena, self->figures, self->count, sizeof *self->figures);
            self->figures[self->count++] =
                (figure){.script = scripts.items[i],
                         .library = strings_join(arena, &searched, ":"),
                         .stem = hx_format(arena, "%s.%s", names.items[i], device->label),
                         .name = name,
                         .row = place_of[device->first]};
        }
    }
}

// Whether the folder is a results/recorded/CARD, the copy of one that `reproduce` keeps beside its
// verdicts, or the survey within either.
static bool is_recorded(hx_arena *arena, const char *folder)
{
    char path[PATH_MAX];
    if (!realpath(folder, path)) {
        return false;
    }
    char *last = strrchr(path, '/');
    if (strcmp(last, "/survey") == 0 && last > path) {
        *last = '\0';
        last = strrchr(path, '/');
    }
    *last = '\0';
    return fnmatch("*/results/recorded", path, 0) == 0 ||
           (strcmp(last + 1, "recorded") == 0 &&
            access(hx_format(arena, "%s/claims.csv", path), F_OK) == 0);
}

plot_tally plot_folder(const char *folder)
{
    plotter self = {.arena = hx_arena_new(NULL), .folder = folder};
    self.facts = folder_facts(self.arena, folder);
    const char *preset = facts_value(self.facts, "preset");
    self.settings = hx_format(self.arena, "DATA='" COPIES_FOLDER "'; RECORDED=%d; SURVEY=%d",
                              is_recorded(self.arena, folder), strcmp(preset, "survey") == 0);
    const strings files = host_list(self.arena, folder);
    for (size_t i = 0; i < files.count; i++) {
        const char *file = files.items[i];
        const size_t length = strspn(file, NAME_CHARACTERS);
        if (strcmp(file + length, ".csv") == 0) {
            add_case(&self, hx_format(self.arena, "%.*s", (int)length, file));
        }
    }
    const plot_tally totals = draw_all(&self);
    hx_arena_free(self.arena);
    return totals;
}

plot_tally plot_sides(const char *folder, const hx_table *table)
{
    static const char *const scripts[] = {"rates", "ratios"};
    plotter self = {hx_arena_new(NULL), folder, .settings = "DATA='" COPIES_FOLDER "'"};
    hx_arena *arena = self.arena;
    const char *home = install_data_path(arena, "plots");
    const size_t *place_of = copies_write(arena, folder, "sides", table);
    const grouping cases = group_rows(arena, table, &(strings){(const char *[]){"case"}, 1});
    self.figures = hx_alloc(arena, cases.count * HX_COUNT(scripts), sizeof *self.figures);
    for (const item_group *rows = cases.groups; rows < cases.groups + cases.count; rows++) {
        const char *name = hx_table_text(table, rows->members[0], "case");
        for (size_t i = 0; i < HX_COUNT(scripts) && !name[strspn(name, NAME_CHARACTERS)]; i++) {
            self.figures[self.count++] =
                (figure){.script = hx_format(arena, "%s/sides/%s.gp", home, scripts[i]),
                         .library = home,
                         .stem = hx_format(arena, "%s-%s", name, scripts[i]),
                         .row = place_of[rows->members[0]]};
        }
    }
    const plot_tally totals = draw_all(&self);
    hx_arena_free(arena);
    return totals;
}
