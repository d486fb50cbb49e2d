// Rows are written in the order of the plan, so those in a folder are its first jobs.
#include "resume.h"

#include "driver/base/host.h"
#include "driver/plan/input_facts.h"
#include "same_run.h"

#include <stdio.h>
#include <string.h>

static HX_NORETURN void reject_other_run(const raw_run *raw, const char *conflict)
{
    hx_reject("--resume: the run in %s and this command differ in %s", raw->folder, conflict);
}

static void check_plan(hx_arena *arena, const raw_run *raw, const fact_list *facts)
{
    if (!facts_get(&raw->facts, "plan.rows")[0]) {
        hx_reject("--resume: %s/run.csv records no plan; an earlier release may have made it",
                  raw->folder);
    }
    const char *was = facts_get(&raw->facts, "shard");
    const char *now = facts_get(facts, "shard");
    if (strcmp(was, now) != 0) {
        reject_other_run(raw, hx_format(arena, "--shard: %s against %s", was[0] ? was : "none",
                                        now[0] ? now : "none"));
    }
    const char *conflict = same_run_conflict(arena, &raw->facts, facts);
    if (conflict) {
        reject_other_run(raw, conflict);
    }
}

// The files of one case that have been recognised.
typedef struct known_files {
    map *keys;    // of their facts
    map *by_name; // a place in `paths`, from 1
    strings paths;
} known_files;

// A file that the run has read must be the very same, and keeps the name that its rows have.
static void recognise_file(hx_arena *arena, const raw_run *raw, const hx_point *point,
                           const size_t file, known_files *seen)
{
    const char *key = input_fact_key(arena, point, file);
    if ((*map_at(seen->keys, key))++) {
        return;
    }
    const char *path = point->files.items[file];
    const input_fact was = input_fact_parse(arena, facts_get(&raw->facts, key));
    if (was.sha256[0]) {
        if (strcmp(was.sha256, host_sha256(arena, path)) != 0) {
            reject_other_run(raw, hx_format(arena, "the contents of %s", path));
        }
        point->file_names[file] = was.name;
    }
    const char *name = point->file_names[file];
    size_t *namesake = map_at(seen->by_name, name);
    strings_add(arena, &seen->paths, path);
    if (*namesake && strcmp(seen->paths.items[*namesake - 1], path) != 0) {
        reject_other_run(raw, hx_format(arena, "which file is called %s", name));
    }
    *namesake = seen->paths.count;
}

static void recognise_inputs(hx_arena *arena, const raw_run *raw, case_plan *part)
{
    known_files seen = {.keys = map_new(arena), .by_name = map_new(arena)};
    const strings parameters = case_parameter_names(arena, part->study);
    for (size_t p = 0; p < part->points.count; p++) {
        hx_point *point = &part->points.items[p];
        for (size_t i = 0; i < point->files.count; i++) {
            recognise_file(arena, raw, point, i, &seen);
        }
        if (point->files.count) {
            point->values.items[strings_find(&parameters, part->study->input->parameter)] =
                strings_join(arena, &(strings){point->file_names, point->files.count}, "*");
        }
    }
}

// A value that the plan leaves empty is filled in from the input. A file that ended its worker has
// no hash to be known by, so the folders in its name are passed over.
static bool is_row_of(hx_arena *parent, const raw_row *row, const job *planned)
{
    hx_arena *arena = hx_arena_new(parent);
    const strings cells = raw_cells(arena, row->lines[0]);
    const strings *values = &planned->point->values;
    bool same =
        cells.count > KEY_COLUMNS + values->count &&
        strcmp(cells.items[KEY_COLUMNS - 1], record_clean(arena, planned->row->variant->name)) == 0;
    for (size_t i = 0; same && i < values->count; i++) {
        const char *value = record_clean(arena, values->items[i]);
        same = !value[0] || strcmp(basename(cells.items[KEY_COLUMNS + i]), basename(value)) == 0;
    }
    hx_arena_free(arena);
    return same;
}

static size_t count_finished(hx_arena *arena, const raw_run *raw, const plan *run)
{
    size_t finished = 0;
    for (size_t c = 0; c < raw->case_count; c++) {
        const case_plan *part = &run->cases[c];
        for (size_t i = 0; i < raw->cases[c].row_count; i++, finished++) {
            if (i >= part->job_count || !is_row_of(arena, &raw->cases[c].rows[i], &part->jobs[i])) {
                hx_reject("%s/%s.csv:%zu: this is not the plan's row; rows were moved or removed",
                          raw->folder, part->study->name, i + 2);
            }
        }
    }
    return finished;
}

static void record_sitting(hx_arena *arena, raw_run *raw, const fact_list *facts,
                           const size_t finished)
{
    raw->facts = facts_without(&raw->facts, "complete");
    unsigned sitting = 1;
    while (!facts_add(&raw->facts, hx_format(arena, "resume.%u", sitting),
                      hx_format(arena, "%zu", finished))) {
        sitting++;
    }
    const strings changed =
        same_run_join(&raw->facts, facts, hx_format(arena, "resume.%u.", sitting));
    if (changed.count) {
        fprintf(stderr, "harness: warning: the earlier rows have another %s; see %s/run.csv\n",
                strings_join(arena, &changed, ", "), raw->folder);
    }
    raw_run_write_facts(raw);
}

// Killed while it wrote its first lines, or stopped by a full disk.
static bool never_began(hx_arena *arena, const raw_run *raw)
{
    const strings names = host_list(arena, raw->folder);
    const strings first_files = strings_split(arena, "run.csv,samples.csv,advice.csv,outputs", ',');
    for (size_t i = 0; i < names.count; i++) {
        if (!strings_contain(&first_files, names.items[i])) {
            return false;
        }
    }
    return raw->facts.keys.count == 0 || facts_get(&raw->facts, "format_version")[0];
}

static run_folder resume(hx_arena *arena, plan *run, const fact_list *facts,
                         const raw_case **earlier)
{
    folder_lock(arena, run->asked->out);
    raw_run raw = raw_run_open(arena, run->asked->out);
    if (!facts_get(&raw.facts, "plan.rows")[0] && never_began(arena, &raw)) {
        raw.facts = *facts;
        raw_run_write_facts(&raw);
    }
    check_plan(arena, &raw, facts);
    for (size_t i = 0; i < run->case_count; i++) {
        recognise_inputs(arena, &raw, &run->cases[i]);
    }
    raw_run_read_rows(arena, &raw);
    const size_t finished = count_finished(arena, &raw, run);
    fprintf(stderr, "harness: resuming %s: %zu of its %zu rows are finished\n", raw.folder,
            finished, plan_job_count(run));
    if (finished < plan_job_count(run) || strcmp(facts_get(&raw.facts, "complete"), "1") != 0) {
        record_sitting(arena, &raw, facts, finished);
    }
    raw_run_write_rows(&raw);
    *earlier = raw.cases;
    return folder_reopen(arena, raw.folder, run->asked->save, &raw.facts);
}

run_folder resume_or_create(hx_arena *arena, plan *run, const fact_list *facts,
                            const raw_case **earlier)
{
    if (run->asked->resume && folder_is_run(arena, run->asked->out)) {
        return resume(arena, run, facts, earlier);
    }
    *earlier = hx_alloc(arena, run->case_count, sizeof **earlier);
    run_folder folder = folder_create(arena, run->asked->out, run->asked->save);
    folder_add_facts(&folder, facts);
    return folder;
}
