// Records the code, command, machine and inputs behind a run.
#include "provenance.h"

#include "build_commit.h"
#include "build_config.h"
#include "driver/base/host.h"
#include "driver/plan/input_facts.h"
#include "driver/results/kernels.h"
#include "driver/study/study.h"
#include "driver/user_kernel/user.h"

#include <archive.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

const char *provenance_version(hx_arena *arena)
{
    return hx_format(arena, "%s, commit %s", BUILD_VERSION, BUILD_COMMIT);
}

// Written for the run and again for each case, whose rows ci/record may replace on their own.
static void add_origin(fact_list *facts, const plan *run, const char *prefix)
{
    hx_arena *arena = facts->arena;
    const strings described = strings_split(arena, BUILD_COMMIT, '-'); // HASH or HASH-dirty
    const bool dirty = described.count > 1 || getenv("HARNESS_DATA");
    char date[32];
    const time_t now = time(NULL);
    struct tm utc;
    strftime(date, sizeof date, "%Y-%m-%dT%H:%M:%SZ", gmtime_r(&now, &utc));
    const char *const origin[][2] = {
        {"commit", described.items[0]},
        {"dirty", dirty ? "1" : "0"},
        {"command", hx_format(arena, "harness %s", strings_command(arena, &run->asked->arguments))},
        {"date", date},
        {"preset", run->chosen.name},
        {"cache", run->asked->cold_cache ? "cold" : "warm"},
        {"seed", hx_format(arena, "%" PRIu64, run->asked->seed)},
    };
    for (size_t i = 0; i < HX_COUNT(origin); i++) {
        facts_add(facts, hx_format(arena, "%s%s", prefix, origin[i][0]), origin[i][1]);
    }
}

static void add_demands(fact_list *facts, const demands *wanted)
{
    for (size_t i = 0; i < wanted->bound_count; i++) {
        const char *metric = wanted->bounds[i].metric;
        facts_add(facts, metric ? hx_format(facts->arena, "max_error.%s", metric) : "max_error",
                  hx_text_from_number(wanted->bounds[i].limit).text);
    }
    facts_add(facts, "reproducible", wanted->reproducible ? "1" : "0");
}

static void add_devices(fact_list *facts, const plan *run)
{
    hx_arena *arena = facts->arena;
    for (size_t i = 0; i < run->devices.count; i++) {
        const hx_device_info *info = &run->devices.items[i].info;
        const char *selector = device_selector(arena, &run->devices.items[i]);
        facts_add(facts, hx_format(arena, "device.%s", selector), info->name);
        facts_add(facts, hx_format(arena, "device_type.%s", selector), info->gpu ? "gpu" : "cpu");
        facts_add(facts, hx_format(arena, "driver.%s", selector), info->driver);
        const backend_report *backend = run->backends;
        while (strcmp(backend->name, info->backend) != 0) {
            backend++;
        }
        facts_add(facts, hx_format(arena, "throttle_detection.%s", selector),
                  backend->tells_throttling[run->devices.items[i].index] ? "on" : "off");
    }
    for (size_t b = 0; b < BACKEND_COUNT; b++) {
        const backend_report *backend = &run->backends[b];
        facts_add(facts,
                  hx_format(arena, "%s.%s", backend->count ? "compiler_options" : "missing",
                            backend->name),
                  backend->count ? backend->compiler_options : backend->missing);
    }
}

// Returns the fingerprint with the files' contents added. Their paths may differ between machines.
static uint64_t add_hashes(fact_list *facts, const char *kind, const strings *paths, uint64_t hash)
{
    for (size_t i = 0; i < paths->count; i++) {
        const char *sum = host_sha256(facts->arena, paths->items[i]);
        facts_add(facts, hx_format(facts->arena, "%s_sha256.%s", kind, paths->items[i]), sum);
        hash = facts_hash(hash, sum);
    }
    return hash;
}

static void add_users_code(fact_list *facts, const plan *run)
{
    uint64_t hash = add_hashes(facts, "module", &run->asked->loads, 0);
    for (size_t i = 0; i < run->case_count; i++) {
        const hx_case *study = run->cases[i].study;
        const study_sources file = study_sources_of(facts->arena, study);
        const strings files = file.path ? file.code : user_files(facts->arena, study);
        hash = add_hashes(facts, "input", &file.data, hash);
        for (size_t k = 0; k < file.options.count; k++) {
            hash = facts_hash(hash, file.options.items[k]);
        }
        hash = add_hashes(facts, "kernel", &files, hash);
    }
    for (size_t i = 0; i < run->asked->defines.count; i++) {
        hash = facts_hash(hash, run->asked->defines.items[i]);
    }
    facts_add(facts, "plan.code", hx_format(facts->arena, "%016" PRIx64, hash));
}

// The point with "*" for the name of its files, which depends on how their paths are spelled.
static const char *label_without_files(hx_arena *arena, const hx_point *point)
{
    const hx_case *study = point->study;
    strings values = {0};
    for (size_t i = 0; i < point->values.count; i++) {
        const bool names_files =
            point->files.count && strcmp(study->parameters[i].name, study->input->parameter) == 0;
        strings_add(arena, &values, names_files ? "*" : point->values.items[i]);
    }
    return point_label(arena, study, &values);
}

// No file is read before its turn, so here an input counts by its size. A shard never reads the
// others' files, so between shards it counts by its name too.
static void add_fingerprints(fact_list *facts, const plan *run)
{
    uint64_t sizes = 0;
    uint64_t names = 0;
    uint64_t rows = 0;
    for (const case_plan *part = run->cases; part < run->cases + run->case_count; part++) {
        for (size_t first = 0, end; first < part->job_count; first = end) {
            hx_arena *scratch = hx_arena_new(facts->arena);
            const hx_point *point = part->jobs[first].point;
            rows = facts_hash(rows, label_without_files(scratch, point));
            end = plan_point_end(part, first);
            for (size_t i = first; i < end; i++) {
                rows = facts_hash(rows, part->jobs[i].row->variant->name);
            }
            for (size_t i = 0; i < point->files.count; i++) {
                sizes = hx_random(sizes, host_file_bytes(point->files.items[i]));
                names = facts_hash(names, basename(point->file_names[i]));
            }
            hx_arena_free(scratch);
        }
    }
    facts_add(facts, "plan.inputs", hx_format(facts->arena, "%016" PRIx64, sizes));
    if (run->asked->shard.count) {
        facts_add(facts, "plan.names", hx_format(facts->arena, "%016" PRIx64, names));
    }
    facts_add(facts, "plan.rows", hx_format(facts->arena, "%016" PRIx64, rows));
}

// What `merge` and --resume must find equal, beyond the other facts.
static void add_plan(fact_list *facts, const plan *run)
{
    hx_arena *arena = facts->arena;
    strings tables = {0};
    for (size_t i = 0; i < run->case_count; i++) {
        const hx_case *study = run->cases[i].study;
        strings_add(arena, &tables, study->name);
        for (const hx_series *each = study->series; each && each->name; each++) {
            strings_add(arena, &tables, hx_format(arena, "%s.%s", study->name, each->name));
        }
    }
    strings devices = {0};
    for (size_t i = 0; i < run->devices.count; i++) {
        const hx_device_info *info = &run->devices.items[i].info;
        strings_add(arena, &devices, hx_format(arena, "%s %s", info->backend, info->name));
    }
    facts_add(facts, "plan.tables", strings_join(arena, &tables, " "));
    facts_add(facts, "plan.devices", strings_join(arena, &devices, "; "));
    facts_add(facts, "plan.save", run->asked->save ? "1" : "0");
    if (run->asked->positions) {
        facts_add(facts, "points_sha256", host_sha256(arena, run->asked->positions));
        facts_add(facts, "points_path", run->asked->positions);
    }
    add_users_code(facts, run);
    add_fingerprints(facts, run);
}

// What later commands know of a study, in place of its file.
static void add_study(fact_list *facts, const hx_case *study)
{
    const char *const known[][2] = {
        {STUDY_PATH_FACT, study_sources_of(facts->arena, study).path},
        {STUDY_QUESTION_FACT, study->question},
        {STUDY_UNIT_FACT, study->rate_unit},
    };
    for (size_t i = 0; i < HX_COUNT(known) && study_owns(study); i++) {
        facts_add(facts, hx_format(facts->arena, "%s.%s", study->name, known[i][0]), known[i][1]);
    }
}

fact_list provenance_of(hx_arena *arena, const plan *run)
{
    fact_list all = facts_new(arena);
    fact_list *facts = &all;
    facts_add(facts, "format_version", hx_format(arena, "%d", RESULTS_FORMAT_VERSION));
    facts_add(facts, "version", BUILD_VERSION);
    add_origin(facts, run, "");
    if (run->asked->samples) {
        facts_add(facts, "samples", hx_format(arena, "%" PRIu32, run->asked->samples));
    }
    add_demands(facts, &run->asked->wanted);
    facts_add(facts, "host", host_description(arena));
    add_devices(facts, run);
    facts_add(facts, "compiler_options.host", BUILD_COMPILER);
    facts_add(facts, "library.benchmark", BUILD_BENCHMARK_VERSION);
    facts_add(facts, "library.libarchive", strrchr(archive_version_string(), ' ') + 1);
    for (size_t i = 0; i < run->case_count; i++) {
        const char *name = run->cases[i].study->name;
        add_origin(facts, run, hx_format(arena, "%s.", name));
        facts_add(facts, hx_format(arena, "%s.kernels", name), kernels_fingerprint(arena, name));
        add_study(facts, run->cases[i].study);
        const hx_input *input = run->cases[i].study->input;
        if (input) {
            facts_add(facts, hx_format(arena, "%s.input_columns", name),
                      input_columns(arena, input));
        }
    }
    add_plan(facts, run);
    return all;
}
