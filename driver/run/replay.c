// Spells out all that a job depends on, so that the command needs no preset's sweep.
#include "replay.h"

#include "driver/study/study.h"
#include "driver/user_kernel/user.h"

#include <errno.h>
#include <inttypes.h>
#include <string.h>

static void add_option(hx_arena *arena, strings *words, const char *option, const char *value)
{
    strings_add(arena, words, option);
    strings_add(arena, words, value);
}

const char *replay_command(hx_arena *arena, const plan *run, const job *again)
{
    const hx_point *point = again->point;
    const slot *row = again->row;
    const hx_case *study = point->study;
    strings words = {0};
    const study_sources file = study_sources_of(arena, study);
    add_option(arena, &words, program_invocation_name, file.path ? file.path : study->name);
    strings_add_all(arena, &words, &file.options);
    for (size_t i = 0; i < run->asked->loads.count; i++) {
        add_option(arena, &words, "--load", run->asked->loads.items[i]);
    }
    if (row->device) {
        add_option(arena, &words, "--device", device_selector(arena, row->device));
    }
    add_option(arena, &words, "--variant",
               file.path ? row->variant->name : user_replay(arena, row->variant, &words));
    add_option(arena, &words, "--preset", run->chosen.name);
    add_option(arena, &words, "--seed", hx_format(arena, "%" PRIu64, point->seed));
    if (run->asked->cold_cache) {
        add_option(arena, &words, "--cache", "cold");
    }
    for (size_t i = 0; i < point->files.count; i++) {
        add_option(arena, &words, "--input", point->files.items[i]);
    }
    if (point->positions) {
        add_option(arena, &words, "--points", point->positions);
    }
    for (size_t i = 0; i < point->values.count; i++) {
        const char *name = study->parameters[i].name;
        const bool names_file = point->files.count && strcmp(name, study->input->parameter) == 0;
        if (point->values.items[i][0] && !names_file) {
            add_option(arena, &words, "--set",
                       hx_format(arena, "%s=%s", name, point->values.items[i]));
        }
    }
    return strings_command(arena, &words);
}
