// Builds the plan of a run from the request.
#include "plan.h"

#include "core/arena.h"

#include <errno.h>
#include <fnmatch.h>
#include <string.h>
#include <sys/stat.h>

static bool matches_any(const strings *globs, const char *name)
{
    for (size_t i = 0; i < globs->count; i++) {
        if (fnmatch(globs->items[i], name, 0) == 0) {
            return true;
        }
    }
    return globs->count == 0;
}

// A swept kernel's variants are named FILE:MACRO=VALUE, and the file's name stands for them all.
static bool names_variant(hx_arena *arena, const char *glob, const char *name)
{
    return fnmatch(glob, name, 0) == 0 || fnmatch(hx_format(arena, "%s:*", glob), name, 0) == 0;
}

static bool is_wanted(hx_arena *arena, const request *asked, const char *name)
{
    for (size_t i = 0; i < asked->excluded.count; i++) {
        if (names_variant(arena, asked->excluded.items[i], name)) {
            return false;
        }
    }
    return matches_any(&asked->variants, name);
}

static void check_variant_glob(hx_arena *arena, const catalog *chosen, const char *glob,
                               const bool excludes)
{
    strings listing = {0};
    for (size_t i = 0; i < chosen->count; i++) {
        strings names = {0};
        for (const hx_variant *variant = chosen->cases[i]->variants; variant->name; variant++) {
            if (excludes ? names_variant(arena, glob, variant->name)
                         : fnmatch(glob, variant->name, 0) == 0) {
                return;
            }
            strings_add(arena, &names, variant->name);
        }
        strings_add(arena, &listing,
                    hx_format(arena, "%s has %s", chosen->cases[i]->name,
                              strings_join(arena, &names, ", ")));
    }
    hx_reject("no variant matches '%s'; %s", glob, strings_join(arena, &listing, "; "));
}

// Adds the variant on one device, or on the host if that is its place and `first` is set.
static void add_slot(hx_arena *arena, case_plan *part, const hx_variant *variant,
                     const device_entry *device, const bool first)
{
    const bool on_host = variant->place == HX_ON_HOST;
    if (first || !on_host) {
        part->slots = arena_grow(arena, part->slots, part->slot_count, sizeof *part->slots);
        part->slots[part->slot_count++] = (slot){variant, on_host ? NULL : device};
    }
}

// Adds the variants at one position in the list of baselines; the position after it has the rest.
static void add_slots_of_rank(hx_arena *arena, const plan *run, case_plan *part,
                              const strings *baselines, const size_t rank)
{
    for (size_t d = 0; d < run->devices.count; d++) {
        for (const hx_variant *variant = part->study->variants; variant->name; variant++) {
            if (strings_find(baselines, variant->name) == rank &&
                is_wanted(arena, run->asked, variant->name)) {
                add_slot(arena, part, variant, &run->devices.items[d], d == 0);
            }
        }
    }
}

bool plan_names(hx_arena *arena, const request *asked, const hx_point *point,
                const hx_variant *variant)
{
    hx_arena *scratch = hx_arena_new(arena);
    const size_t added = strings_find(
        &asked->challengers, hx_format(scratch, "%s %s", point->study->name, variant->name));
    hx_arena_free(scratch);
    return matches_any(&point->variants,
                       added < asked->rivals.count ? asked->rivals.items[added] : variant->name);
}

static void add_jobs(hx_arena *arena, const request *asked, case_plan *part)
{
    part->jobs = hx_alloc(arena, part->points.count * part->slot_count, sizeof *part->jobs);
    for (size_t p = 0; p < part->points.count; p++) {
        const hx_point *point = &part->points.items[p];
        for (const slot *row = part->slots; row < part->slots + part->slot_count; row++) {
            if (asked->variants.count || plan_names(arena, asked, point, row->variant)) {
                part->jobs[part->job_count] = (job){point, row, part->job_count + 1};
                part->job_count++;
            }
        }
    }
}

static bool all_gpus(const device_list *devices)
{
    for (size_t i = 0; i < devices->count; i++) {
        if (!devices->items[i].info.gpu) {
            return false;
        }
    }
    return true;
}

static preset choose_preset(const char *name, const device_list *devices)
{
    const bool gpus = all_gpus(devices);
    name = name ? name : gpus ? "full" : "quick";
    const bool survey = strcmp(name, "survey") == 0;
    return (preset){name, survey ? gpus : strcmp(name, "full") == 0, survey};
}

// Devices that have doubles keep the preset's own points, beside those for the others.
static void add_points(hx_arena *arena, const plan *run, case_plan *part, const input_files *files)
{
    size_t with_doubles = 0;
    for (size_t i = 0; i < run->devices.count; i++) {
        with_doubles += run->devices.items[i].info.fp64;
    }
    const char *narrower = part->study->without_doubles;
    part->without_doubles =
        narrower && with_doubles < run->devices.count && !sweep_is_set(arena, run->asked, narrower);
    if (!part->without_doubles) {
        part->points = sweep_points(arena, part->study, run->asked, NULL, &run->chosen, files);
        return;
    }
    request narrow = *run->asked;
    narrow.sets = strings_split(arena, narrower, ' ');
    strings_add_all(arena, &narrow.sets, &run->asked->sets);
    part->points = sweep_points(arena, part->study, with_doubles ? run->asked : &narrow,
                                with_doubles ? &narrow : NULL, &run->chosen, files);
}

static void check_positions(const plan *run, const char *path)
{
    bool taken = false;
    for (size_t i = 0; i < run->case_count; i++) {
        taken = taken || run->cases[i].study->positions_decide;
    }
    if (!taken) {
        hx_reject("--points %s: none of the chosen cases takes positions; interp does", path);
    }
    struct stat status;
    if (stat(path, &status) != 0) {
        hx_reject("--points %s: %s", path, strerror(errno));
    }
    if (!S_ISREG(status.st_mode)) {
        hx_reject("--points %s: it is read more than once, so it must be a regular file", path);
    }
}

plan plan_build(hx_arena *arena, const catalog *known, const request *asked)
{
    const catalog chosen = catalog_select(arena, known, &asked->words);
    for (size_t i = 0; i < asked->variants.count; i++) {
        check_variant_glob(arena, &chosen, asked->variants.items[i], false);
    }
    for (size_t i = 0; i < asked->excluded.count; i++) {
        check_variant_glob(arena, &chosen, asked->excluded.items[i], true);
    }
    sweep_check_sets(arena, &chosen, &asked->sets);
    const input_files *files = inputs_assign(arena, &chosen, &asked->inputs);

    plan run = {.asked = asked, .backends = discover_backends(arena)};
    run.devices = discover_select(arena, run.backends, asked);
    run.chosen = choose_preset(asked->preset, &run.devices);
    run.cases = hx_alloc(arena, chosen.count, sizeof *run.cases);
    for (size_t i = 0; i < chosen.count; i++) {
        case_plan part = {.study = chosen.cases[i]};
        const strings baselines = strings_split(arena, part.study->baselines, ',');
        for (size_t rank = 0; rank <= baselines.count; rank++) {
            add_slots_of_rank(arena, &run, &part, &baselines, rank);
        }
        if (part.slot_count == 0 && files[i].paths.count) {
            hx_reject("%s is an input of %s, which %s leaves out", files[i].paths.items[0],
                      part.study->name, asked->excluded.count ? "--exclude" : "--variant");
        }
        if (part.slot_count) {
            add_points(arena, &run, &part, &files[i]);
            add_jobs(arena, asked, &part);
            run.cases[run.case_count++] = part;
        }
    }
    if (asked->excluded.count && plan_job_count(&run) == 0) {
        hx_reject("--exclude leaves no variant to run");
    }
    if (asked->positions) {
        check_positions(&run, asked->positions);
    }
    return run;
}

size_t plan_job_count(const plan *run)
{
    size_t jobs = 0;
    for (size_t i = 0; i < run->case_count; i++) {
        jobs += run->cases[i].job_count;
    }
    return jobs;
}

size_t plan_point_end(const case_plan *part, const size_t index)
{
    size_t end = index;
    while (end < part->job_count && part->jobs[end].point == part->jobs[index].point) {
        end++;
    }
    return end;
}
