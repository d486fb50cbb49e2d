// Puts the shards' rows, facts and outputs together. It checks all before it writes, and changes
// none.
#include "merge.h"

#include "driver/base/host.h"
#include "driver/results/folder.h"
#include "gather.h"
#include "same_run.h"
#include "shard.h"

#include <signal.h>
#include <stdio.h>
#include <string.h>

static void require_same_columns(const raw_run *first, const raw_run *shard, const size_t study)
{
    const raw_case *one = &first->cases[study];
    for (size_t t = 0; t < one->tables.count; t++) {
        const span other = shard->cases[study].headings[t];
        if (other.length != one->headings[t].length ||
            memcmp(other.text, one->headings[t].text, other.length) != 0) {
            hx_reject("%s and %s do not belong together: they differ in the columns of %s.csv",
                      first->folder, shard->folder, one->tables.items[t]);
        }
    }
}

// Puts each row where one run would have written it.
static raw_case join_case(const shard_set *set, const size_t study)
{
    raw_case whole = set->shards[0].cases[study];
    for (uint32_t s = 1; s < set->count; s++) {
        require_same_columns(&set->shards[0], &set->shards[s], study);
        whole.row_count += set->shards[s].cases[study].row_count;
    }
    whole.rows = hx_alloc(set->arena, whole.row_count, sizeof *whole.rows);
    for (const raw_run *shard = set->shards; shard < set->shards + set->count; shard++) {
        const raw_case *part = &shard->cases[study];
        const size_t *numbers =
            shard_row_numbers(set->arena, &shard->facts, part->tables.items[0], part->row_count);
        for (size_t i = 0; i < part->row_count; i++) {
            const size_t place = numbers[i] - 1;
            if (place >= whole.row_count || whole.rows[place].lines) {
                hx_reject("%s/run.csv: its rows do not fit among the other shards'", shard->folder);
            }
            whole.rows[place] = part->rows[i];
        }
    }
    return whole;
}

static fact_list join_facts(const shard_set *set, const request *asked)
{
    hx_arena *arena = set->arena;
    fact_list whole = facts_new(arena);
    strings changed = {0};
    for (uint32_t s = 0; s < set->count; s++) {
        const raw_run *shard = &set->shards[s];
        // Two shards can share an input that the first never read.
        const char *edited = same_run_edited_input(arena, &whole, &shard->facts);
        if (edited) {
            hx_reject("%s and an earlier shard differ in the contents of %s", shard->folder,
                      edited);
        }
        const char *prefix = hx_format(arena, "shard.%u.", s + 1);
        const fact_list shared = facts_without(
            &shard->facts, "@(shard|plan.names|complete|resume.*|+([!.]).shard_rows)");
        const strings keys = same_run_join(&whole, &shared, prefix);
        for (size_t i = 0; i < keys.count; i++) {
            strings_intern(arena, &changed, keys.items[i]);
        }
        const fact_list own = facts_without(&shard->facts, "!(resume.*)");
        for (size_t i = 0; i < own.keys.count; i++) {
            facts_add(&whole, hx_format(arena, "%s%s", prefix, own.keys.items[i]),
                      own.values.items[i]);
        }
    }
    if (changed.count) {
        fprintf(stderr, "harness: warning: the shards differ in %s; run.csv has each one's\n",
                strings_join(arena, &changed, ", "));
    }
    facts_add(&whole, "merge.shards", hx_format(arena, "%u", set->count));
    facts_add(&whole, "merge.command",
              hx_format(arena, "harness %s", strings_command(arena, &asked->arguments)));
    facts_add(&whole, "complete", "1");
    return whole;
}

// An output is named after its row's number in the whole plan, so no two shards share a name.
static void copy_outputs(const shard_set *set, const char *folder)
{
    hx_arena *arena = set->arena;
    for (uint32_t s = 0; s < set->count; s++) {
        const char *command[] = {"cp", "-R", "--",
                                 hx_format(arena, "%s/outputs", set->shards[s].folder), folder};
        const char *output = NULL;
        if (host_run(arena, NULL, &(strings){command, HX_COUNT(command)}, &output) != 0) {
            hx_skip("cannot copy the saved outputs: %s", output);
        }
    }
}

raw_run merge_shards(hx_arena *arena, const request *asked)
{
    const shard_set set =
        gather_shards(arena, &(strings){asked->words.items + 1, asked->words.count - 1});
    raw_run whole = {.facts = join_facts(&set, asked), .case_count = set.shards[0].case_count};
    whole.cases = hx_alloc(arena, whole.case_count, sizeof *whole.cases);
    for (size_t i = 0; i < whole.case_count; i++) {
        whole.cases[i] = join_case(&set, i);
    }

    signal(SIGXFSZ, SIG_IGN);
    whole.folder = folder_claim(arena, asked->out);
    if (strcmp(facts_get(&whole.facts, "plan.save"), "1") == 0) {
        copy_outputs(&set, whole.folder);
    }
    raw_run_write_rows(&whole);
    raw_run_write_facts(&whole); // last, so that a merge that was cut short is no run
    return whole;
}
