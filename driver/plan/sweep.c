// Expands sweeps into points. A value comes from --set, else the sweep, else the preset.
#include "sweep.h"

#include "core/arena.h"
#include "core/error.h"
#include "draw.h"
#include "driver/base/map.h"

#include <stdio.h>
#include <string.h>

enum {
    MAX_COMBINATIONS = 10000
}; // of one sweep

typedef struct expansion {
    hx_arena *arena;
    const hx_case *study;
    const request *asked;
    preset chosen;
    strings parameters;
    strings inputs;     // if not empty, the values of the input's parameter, whatever else says
    strings left_empty; // the parameters that the files in hand decide
    strings positioned; // and those that the file of --points does
    point_list points;
    map *seen; // from a point's values to its number, from 1
} expansion;

// The values that `assignments` (each NAME=V,V) give the parameter, in order.
static strings assigned_values(hx_arena *arena, const strings *assignments, const char *name)
{
    strings values = {0};
    for (size_t i = 0; i < assignments->count; i++) {
        const char *assignment = assignments->items[i];
        if (strncmp(assignment, name, strlen(name)) == 0 && assignment[strlen(name)] == '=') {
            const strings more = strings_split(arena, assignment + strlen(name) + 1, ',');
            strings_add_all(arena, &values, &more);
        }
    }
    return values;
}

void sweep_check_sets(hx_arena *arena, const catalog *chosen, const strings *sets)
{
    strings known = {0};
    strings listing = {0};
    for (size_t i = 0; i < chosen->count; i++) {
        const strings names = case_parameter_names(arena, chosen->cases[i]);
        strings_add_all(arena, &known, &names);
        strings_add(arena, &listing,
                    hx_format(arena, "%s has %s", chosen->cases[i]->name,
                              names.count ? strings_join(arena, &names, ", ") : "none"));
    }
    for (size_t i = 0; i < sets->count; i++) {
        const char *set = sets->items[i];
        const char *name = hx_format(arena, "%.*s", (int)strcspn(set, "="), set);
        if (!strings_contain(&known, name)) {
            hx_reject("unknown parameter '%s'; %s", name, strings_join(arena, &listing, "; "));
        }
        const strings values = assigned_values(arena, &(strings){&sets->items[i], 1}, name);
        if (values.count == 0 || strings_contain(&values, "")) {
            hx_reject("--set %s: a value is missing; write --set %s=V or --set %s=V,V", set, name,
                      name);
        }
    }
}

void sweep_check(hx_arena *arena, const hx_case *study, const strings *words)
{
    strings sets = {0};
    for (size_t i = 0; i < words->count; i++) {
        if (strncmp(words->items[i], "variant=", strlen("variant=")) != 0) {
            strings_add(arena, &sets, words->items[i]);
        }
    }
    sweep_check_sets(arena, &(catalog){.cases = &study, .count = 1}, &sets);
}

static strings parameter_values(const expansion *job, const hx_parameter *parameter,
                                const strings *sweep)
{
    if (strings_contain(&job->left_empty, parameter->name) ||
        strings_contain(&job->positioned, parameter->name)) {
        return strings_split(job->arena, "", ',');
    }
    if (job->inputs.count && strcmp(parameter->name, job->study->input->parameter) == 0) {
        return job->inputs;
    }
    strings values = assigned_values(job->arena, &job->asked->sets, parameter->name);
    if (values.count == 0) {
        values = assigned_values(job->arena, sweep, parameter->name);
    }
    if (values.count == 0) {
        const char *own = job->chosen.large && parameter->full ? parameter->full : parameter->quick;
        values = strings_split(job->arena, own ? own : "", ',');
    }
    for (size_t i = 0; i < values.count; i++) {
        if (values.items[i][0]) {
            values.items[i] = parameter_normalise(job->arena, parameter, values.items[i]);
        }
    }
    return values;
}

// Every combination of the sweep's values, with the last parameter varying fastest.
static point_list combine(const expansion *job, const char *sweep)
{
    const strings assignments = strings_split(job->arena, sweep, ' ');
    const size_t count = job->parameters.count;
    strings *axes = hx_alloc(job->arena, count, sizeof *axes);
    point_list points = {.count = 1};
    for (size_t i = 0; i < count; i++) {
        axes[i] = parameter_values(job, &job->study->parameters[i], &assignments);
        points.count *= axes[i].count;
        if (points.count > MAX_COMBINATIONS) {
            hx_reject("%s: the sweep has more combinations than the limit of %d", job->study->name,
                      MAX_COMBINATIONS);
        }
    }
    points.items = hx_alloc(job->arena, points.count, sizeof *points.items);
    for (size_t k = 0; k < points.count; k++) {
        hx_point *point = &points.items[k];
        *point = (hx_point){.study = job->study, .arena = job->arena, .seed = job->asked->seed};
        point->positions = job->positioned.count ? job->asked->positions : NULL;
        point->variants = assigned_values(job->arena, &assignments, "variant");
        size_t stride = points.count;
        for (size_t i = 0; i < count; i++) {
            stride /= axes[i].count;
            strings_add(job->arena, &point->values, axes[i].items[k / stride % axes[i].count]);
        }
    }
    return points;
}

static void unite_variants(hx_arena *arena, hx_point *into, const hx_point *from)
{
    strings both = {0};
    if (into->variants.count && from->variants.count) {
        strings_add_all(arena, &both, &into->variants);
        strings_add_all(arena, &both, &from->variants);
    }
    into->variants = both;
}

static void add_point(expansion *job, const hx_point *point)
{
    point_list *points = &job->points;
    size_t *number = map_at(job->seen, strings_join(job->arena, &point->values, "\n"));
    if (points->items && *number) {
        unite_variants(job->arena, &points->items[*number - 1], point);
        return;
    }
    if (job->study->validate) {
        job->study->validate(point);
    }
    points->items = arena_grow(job->arena, points->items, points->count, sizeof *points->items);
    points->items[points->count] = *point;
    points->items[points->count].index = points->count;
    *number = ++points->count;
}

typedef struct grouping {
    const hx_point *point;
    size_t files;
} grouping;

static void ask_for_group(void *argument)
{
    grouping *asked = argument;
    asked->files = asked->point->study->input->files_per_point(asked->point);
}

// A file that cannot be read stands alone: `prepare` meets the same fault, and makes it a row.
static size_t files_in_group(const hx_point *point)
{
    grouping asked = {point, 1};
    error ignored;
    if (point->study->input->files_per_point) {
        error_catch(ask_for_group, &asked, &ignored);
    }
    return asked.files;
}

// Adds the point once for each file, or for each run of files that it takes together.
static void add_for_files(expansion *job, const hx_point *pattern, const size_t named,
                          const input_files *files)
{
    for (size_t first = 0, group; first < files->paths.count; first += group) {
        hx_point point = point_copy(job->arena, pattern);
        point.files = (strings){files->paths.items + first, files->paths.count - first};
        point.file_names = files->names.items + first;
        point.first_file = first;
        group = files_in_group(&point);
        if (group > point.files.count && first == 0) {
            hx_reject("%s: %s needs %zu files for this point, and --input has only %zu left",
                      point.files.items[0], job->study->name, group, point.files.count);
        }
        // A file that is left over at the end is refused alone, by `prepare`.
        group = group < point.files.count ? group : point.files.count;
        point.files.count = group;
        point.values.items[named] =
            strings_join(job->arena, &(strings){files->names.items + first, group}, "*");
        add_point(job, &point);
    }
}

static void add_file_points(expansion *job, const size_t named, const input_files *files)
{
    const hx_input *input = job->study->input;
    job->left_empty = strings_split(job->arena, input->decides, ',');
    for (size_t i = 0; i < job->left_empty.count; i++) {
        const char *name = job->left_empty.items[i];
        if (assigned_values(job->arena, &job->asked->sets, name).count) {
            fprintf(stderr,
                    "harness: --set %s does not apply to the files of %s, which decide it\n", name,
                    job->study->name);
        }
    }
    strings_add(job->arena, &job->left_empty, input->parameter);
    const point_list patterns = combine(job, input->sweep);
    job->left_empty = (strings){0};
    for (size_t k = 0; k < patterns.count; k++) {
        add_for_files(job, &patterns.items[k], named, files);
    }
}

// The generated inputs that --set names beside the files.
static strings named_beside(const expansion *job, const hx_parameter *parameter,
                            const input_files *files)
{
    const strings named = assigned_values(job->arena, &job->asked->sets, parameter->name);
    strings generated = {0};
    for (size_t i = 0; i < named.count; i++) {
        if (!strings_contain(&files->names, named.items[i])) {
            strings_add(job->arena, &generated,
                        parameter_normalise(job->arena, parameter, named.items[i]));
        }
    }
    return generated;
}

static bool agrees_with_one(const expansion *job, const hx_point *point, const point_list *others,
                            const strings *names)
{
    bool agrees = false;
    for (size_t k = 0; k < others->count && !agrees; k++) {
        agrees = true;
        for (size_t i = 0; i < job->parameters.count; i++) {
            agrees &= !strings_contain(names, job->parameters.items[i]) ||
                      strcmp(point->values.items[i], others->items[k].values.items[i]) == 0;
        }
    }
    return agrees;
}

// It leaves out the points where --set changed a parameter that the sweep names after `keep=`.
static void add_sweep(expansion *job, const char *sweep)
{
    const strings words = strings_split(job->arena, sweep, ' ');
    const strings kept = strings_contain(&job->parameters, "keep")
                             ? (strings){0}
                             : assigned_values(job->arena, &words, "keep");
    expansion unset = *job;
    unset.asked = &(request){0};
    const point_list own = kept.count ? combine(&unset, sweep) : (point_list){0};
    const point_list points = combine(job, sweep);
    for (size_t k = 0; k < points.count; k++) {
        if (kept.count == 0 || agrees_with_one(job, &points.items[k], &own, &kept)) {
            add_point(job, &points.items[k]);
        }
    }
}

static strings preset_sweeps(const expansion *job)
{
    const hx_case *study = job->study;
    if (job->chosen.survey && study->survey) {
        return draw_sweeps(job->arena, study, study->survey, job->asked->seed, job->chosen.large);
    }
    const char *const *listed = job->chosen.large ? study->full_sweeps : study->quick_sweeps;
    strings sweeps = strings_split(job->arena, listed ? NULL : "", ',');
    for (; listed && *listed; listed++) {
        strings_add(job->arena, &sweeps, *listed);
    }
    return sweeps;
}

static void add_preset_points(expansion *job)
{
    const strings sweeps = preset_sweeps(job);
    for (size_t i = 0; i < sweeps.count; i++) {
        add_sweep(job, sweeps.items[i]);
    }
    for (size_t i = 0; i < job->asked->sweeps.count; i++) {
        if (strcmp(job->asked->sweep_cases.items[i], job->study->name) == 0) {
            add_sweep(job, job->asked->sweeps.items[i]);
        }
    }
}

static void add_asked_points(expansion *job, const input_files *files)
{
    if (files->paths.count == 0) {
        add_preset_points(job);
        return;
    }
    const hx_case *study = job->study;
    const size_t named = strings_find(&job->parameters, study->input->parameter);
    if (named == job->parameters.count) {
        hx_fail("the case %s declares no parameter %s", study->name, study->input->parameter);
    }
    add_file_points(job, named, files);
    job->inputs = named_beside(job, &study->parameters[named], files);
    if (job->inputs.count || job->asked->inputs_beside_preset) {
        add_preset_points(job);
    }
}

point_list sweep_points(hx_arena *arena, const hx_case *study, const request *asked,
                        const request *also, const preset *chosen, const input_files *files)
{
    expansion job = {.arena = arena, .study = study, .asked = asked, .chosen = *chosen};
    job.seen = map_new(arena);
    job.parameters = case_parameter_names(arena, study);
    job.positioned = strings_split(arena, asked->positions ? study->positions_decide : NULL, ',');
    for (size_t i = 0; i < job.positioned.count; i++) {
        if (assigned_values(arena, &asked->sets, job.positioned.items[i]).count) {
            hx_reject("--set %s: the file of --points decides it", job.positioned.items[i]);
        }
    }
    add_asked_points(&job, files);
    if (also) {
        job.asked = also;
        add_asked_points(&job, files);
    }
    return job.points;
}

bool sweep_is_set(hx_arena *arena, const request *asked, const char *assignment)
{
    const char *name = hx_format(arena, "%.*s", (int)strcspn(assignment, "="), assignment);
    return assigned_values(arena, &asked->sets, name).count > 0;
}

point_list sweep_battery(hx_arena *arena, const hx_case *study, const uint64_t seed)
{
    const expansion job = {.arena = arena,
                           .study = study,
                           .asked = &(request){.seed = seed},
                           .parameters = case_parameter_names(arena, study)};
    const strings sweeps =
        study->battery ? draw_sweeps(arena, study, study->battery, seed, false) : (strings){0};
    point_list all = {0};
    for (size_t i = 0; i < sweeps.count; i++) {
        const strings words = strings_split(arena, sweeps.items[i], ' ');
        const strings hard = assigned_values(arena, &words, "hard");
        const point_list points = combine(&job, sweeps.items[i]);
        for (hx_point *point = points.items; point < points.items + points.count; point++) {
            point->index = all.count;
            point->seed = hx_random(seed, all.count);
            point->hard = hard.count ? hard.items[0] : "";
            point->races = strings_contain(&words, "races=1");
            all.items = arena_grow(arena, all.items, all.count, sizeof *all.items);
            all.items[all.count++] = *point;
        }
    }
    return all;
}
