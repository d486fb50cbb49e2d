// The command that joins shards. It checks them all before it writes, and changes none.
#include "driver/base/error.h"
#include "driver/base/host.h"
#include "driver/cli/cli.h"
#include "driver/report/summary.h"
#include "driver/results/folder.h"
#include "driver/results/ledger.h"
#include "kinship.h"
#include "shard.h"

#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

typedef struct shard_set {
    hx_arena *arena;
    ledger *shards; // in order; one that was not given has no folder
    uint32_t count;
    const ledger *first_given;
    size_t faults;
} shard_set;

// All faults are named at once, since mending each can take a day in a queue.
static void complain(shard_set *set, const char *fault)
{
    fprintf(stderr, "harness: %s\n", fault);
    set->faults++;
}

static void place_shard(shard_set *set, const ledger *given, const shard_choice choice)
{
    hx_arena *arena = set->arena;
    if (!set->first_given) {
        set->count = choice.count;
        set->shards = hx_alloc(arena, choice.count, sizeof *set->shards);
        set->first_given = &set->shards[choice.index - 1];
    } else {
        const char *conflict =
            choice.count == set->count
                ? kinship_conflict(arena, &set->first_given->facts, &given->facts)
                : hx_format(arena, "the number of shards: %u against %u", set->count, choice.count);
        if (conflict) {
            complain(set, hx_format(arena, "%s and %s do not belong together: they differ in %s",
                                    set->first_given->folder, given->folder, conflict));
            return;
        }
    }
    ledger *place = &set->shards[choice.index - 1];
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
    const ledger given = ledger_open(arena, folder);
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

static bool is_finished(hx_arena *arena, ledger *shard)
{
    if (strcmp(facts_get(&shard->facts, "complete"), "1") != 0) {
        return false;
    }
    ledger_read_rows(arena, shard);
    for (const ledger_case *each = shard->cases; each < shard->cases + shard->case_count; each++) {
        if (!shard_row_numbers(arena, &shard->facts, each->tables.items[0], each->row_count) ||
            each->headings[each->tables.count - 1].length == 0) {
            return false;
        }
    }
    return true;
}

static shard_set gather(hx_arena *arena, const strings *folders)
{
    shard_set set = {.arena = arena};
    for (size_t i = 0; i < folders->count; i++) {
        add_folder(&set, folders->items[i]);
    }
    for (uint32_t i = 0; i < set.count; i++) {
        ledger *shard = &set.shards[i];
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

static void require_same_columns(const ledger *first, const ledger *shard, const size_t study)
{
    const ledger_case *one = &first->cases[study];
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
static ledger_case join_case(const shard_set *set, const size_t study)
{
    ledger_case whole = set->shards[0].cases[study];
    for (uint32_t s = 1; s < set->count; s++) {
        require_same_columns(&set->shards[0], &set->shards[s], study);
        whole.row_count += set->shards[s].cases[study].row_count;
    }
    whole.rows = hx_alloc(set->arena, whole.row_count, sizeof *whole.rows);
    for (const ledger *shard = set->shards; shard < set->shards + set->count; shard++) {
        const ledger_case *part = &shard->cases[study];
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
        const ledger *shard = &set->shards[s];
        // Two shards can share an input that the first never read.
        const char *conflict = s ? kinship_conflict(arena, &whole, &shard->facts) : NULL;
        if (conflict) {
            hx_reject("%s and an earlier shard differ in %s", shard->folder, conflict);
        }
        const char *prefix = hx_format(arena, "shard.%u.", s + 1);
        const fact_list shared =
            facts_without(&shard->facts, "@(shard|complete|resume.*|+([!.]).shard_rows)");
        const strings keys = kinship_join(&whole, &shared, prefix);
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

// Returns whether any row has a time.
static bool summarise(const catalog *known, const ledger *whole, const uint32_t shards)
{
    size_t rows = 0;
    size_t timed = 0;
    size_t skipped = 0;
    for (const ledger_case *each = whole->cases; each < whole->cases + whole->case_count; each++) {
        for (size_t i = 0; i < each->row_count; i++, rows++) {
            timed += each->rows[i].samples.length > 0;
            skipped += strcmp(each->rows[i].status, "skipped") == 0;
        }
        for (size_t k = 0; k < known->count; k++) {
            if (strcmp(known->cases[k]->name, each->tables.items[0]) == 0) {
                summary_print(known->cases[k], whole->folder);
            }
        }
    }
    fprintf(stderr, "harness: merged %zu rows from %u shards; %zu failed, crashed or timed out\n",
            rows, shards, rows - timed - skipped);
    printf("\nCSV:   %s\n", whole->folder);
    return timed > 0;
}

int command_merge(hx_arena *arena, const catalog *known, const request *asked)
{
    const shard_set set = gather(arena, &(strings){asked->words.items + 1, asked->words.count - 1});
    ledger whole = {.facts = join_facts(&set, asked), .case_count = set.shards[0].case_count};
    whole.cases = hx_alloc(arena, whole.case_count, sizeof *whole.cases);
    for (size_t i = 0; i < whole.case_count; i++) {
        whole.cases[i] = join_case(&set, i);
    }

    signal(SIGXFSZ, SIG_IGN);
    whole.folder = folder_claim(arena, asked->out);
    if (strcmp(facts_get(&whole.facts, "plan.save"), "1") == 0) {
        copy_outputs(&set, whole.folder);
    }
    ledger_write_rows(&whole);
    ledger_write_facts(&whole); // last, so that a merge that was cut short is no run

    const bool timed = summarise(known, &whole, set.count);
    return timed && !asked->no_plots && plot_and_report(arena, whole.folder).failed ? EXIT_WRONG
                                                                                    : EXIT_FINE;
}
