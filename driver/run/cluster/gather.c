// All faults are named at once, since mending each can take a day in a queue.
#include "gather.h"

#include "driver/results/folder.h"
#include "same_run.h"
#include "shard.h"

#include <stdio.h>
#include <string.h>
#include <unistd.h>

static void complain(shard_set *set, const char *fault)
{
    fprintf(stderr, "harness: %s\n", fault);
    set->faults++;
}

static void place_shard(shard_set *set, const raw_run *given, const shard_choice choice)
{
    hx_arena *arena = set->arena;
    if (!set->first_given) {
        set->count = choice.count;
        set->shards = hx_alloc(arena, choice.count, sizeof *set->shards);
        set->first_given = &set->shards[choice.index - 1];
    } else {
        const char *conflict =
            choice.count == set->count
                ? same_run_conflict(arena, &set->first_given->facts, &given->facts)
                : hx_format(arena, "the number of shards: %u against %u", set->count, choice.count);
        if (conflict) {
            complain(set, hx_format(arena, "%s and %s do not belong together: they differ in %s",
                                    set->first_given->folder, given->folder, conflict));
            return;
        }
    }
    raw_run *place = &set->shards[choice.index - 1];
    if (place->folder) {
        complain(set, hx_format(arena, "shard %u/%u is given twice: as %s and as %s", choice.index,
                                choice.count, place->folder, given->folder));
    } else {
        *place = *given;
    }
}

static void add_folder(shard_set *set, const char *folder)
{
    hx_arena *arena = set->arena;
    if (access(hx_format(arena, "%s/run.csv", folder), F_OK) != 0) {
        complain(set, hx_format(arena, "%s is not a run's folder: it has no run.csv", folder));
        return;
    }
    const raw_run given = raw_run_open(arena, folder);
    shard_choice choice;
    if (shard_parse(arena, facts_get(&given.facts, "shard"), &choice)) {
        folder_check_version(arena, folder);
        place_shard(set, &given, choice);
    } else {
        complain(set, hx_format(arena, "%s is not a shard: its run.csv names no --shard", folder));
    }
}

static void name_missing(shard_set *set)
{
    strings names = {0};
    for (uint32_t first = 0, end; first < set->count; first = end + 1) {
        for (end = first; end < set->count && !set->shards[end].folder;) {
            end++;
        }
        // A long stretch is named by its ends.
        const bool stretch = end - first > 10;
        for (uint32_t i = first; i < end; i = stretch ? end : i + 1) {
            strings_add(set->arena, &names,
                        stretch ? hx_format(set->arena, "%u/%u to %u/%u", i + 1, set->count, end,
                                            set->count)
                                : hx_format(set->arena, "%u/%u", i + 1, set->count));
        }
    }
    if (names.count) {
        complain(set, hx_format(set->arena, "missing shards: %s",
                                strings_join(set->arena, &names, ", ")));
    }
}

static bool is_finished(hx_arena *arena, raw_run *shard)
{
    if (strcmp(facts_get(&shard->facts, "complete"), "1") != 0) {
        return false;
    }
    raw_run_read_rows(arena, shard);
    for (const raw_case *each = shard->cases; each < shard->cases + shard->case_count; each++) {
        if (!shard_row_numbers(arena, &shard->facts, each->tables.items[0], each->row_count) ||
            each->headings[each->tables.count - 1].length == 0) {
            return false;
        }
    }
    return true;
}

shard_set gather_shards(hx_arena *arena, const strings *folders)
{
    shard_set set = {.arena = arena};
    for (size_t i = 0; i < folders->count; i++) {
        add_folder(&set, folders->items[i]);
    }
    for (uint32_t i = 0; i < set.count; i++) {
        raw_run *shard = &set.shards[i];
        if (shard->folder && !is_finished(arena, shard)) {
            complain(&set, hx_format(arena, "shard %u/%u in %s is unfinished: %s", i + 1, set.count,
                                     shard->folder,
                                     folder_in_use(arena, shard->folder)
                                         ? "it is still running"
                                         : "run its command again with --resume"));
        }
    }
    name_missing(&set);
    if (set.faults || set.count == 0) {
        hx_reject("nothing was merged");
    }
    return set;
}
