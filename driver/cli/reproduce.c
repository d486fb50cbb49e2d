// The command that runs what the claims need, judges them, and draws every figure.
#include "cli.h"

#include "core/error.h"
#include "driver/base/case_files.h"
#include "driver/base/grid.h"
#include "driver/base/host.h"
#include "driver/base/install.h"
#include "driver/report/claims/claim.h"
#include "driver/report/page/page.h"
#include "driver/report/plot.h"
#include "driver/results/folder.h"
#include "driver/study/study.h"

#include <errno.h>
#include <math.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

// Those of the cases that the command names, or of all.
static claim_list gather_claims(hx_arena *arena, const catalog *known, const request *asked)
{
    const strings names = {asked->words.items + 1, asked->words.count - 1};
    const catalog named = catalog_select(arena, known, &names);
    const catalog *chosen = names.count ? &named : known;
    strings files = {0};
    strings_add_all(arena, &files, &asked->claims);
    for (size_t i = 0; i < chosen->count && asked->claims.count == 0; i++) {
        const char *path = case_file(arena, chosen->cases[i]->name, "claims.ini");
        if (access(path, F_OK) == 0 && !study_owns(chosen->cases[i])) {
            strings_intern(arena, &files, path);
        }
    }
    claim_list claims = {0};
    for (size_t i = 0; i < files.count; i++) {
        claims_read(arena, known, files.items[i], &claims);
    }
    for (size_t i = 0; i < chosen->count && asked->claims.count == 0; i++) {
        claims_add(arena, known, study_sources_of(arena, chosen->cases[i]).claims, &claims);
    }
    size_t kept = 0;
    for (size_t i = 0; i < claims.count; i++) {
        if (catalog_lookup(chosen, claims.items[i].asked.study)) {
            claims.items[kept++] = claims.items[i];
        }
    }
    if (kept == 0) {
        hx_reject("there are no claims to reproduce");
    }
    return (claim_list){claims.items, kept};
}

// The file NAME.ANYTHING in one of the folders of --input, or NULL.
static const char *find_input(hx_arena *arena, const strings *folders, const char *name)
{
    for (size_t i = 0; i < folders->count; i++) {
        const strings entries = host_list(arena, folders->items[i]);
        for (size_t k = 0; k < entries.count; k++) {
            if (strncmp(entries.items[k], name, strlen(name)) == 0 &&
                entries.items[k][strlen(name)] == '.') {
                return hx_format(arena, "%s/%s", folders->items[i], entries.items[k]);
            }
        }
    }
    return NULL;
}

// Each claim's case runs its preset, for the figures, and then the claims' own points and files.
static request request_for(hx_arena *arena, const claim_list *claims, const request *asked)
{
    request run = *asked;
    run.words = run.inputs = (strings){0};
    run.inputs_beside_preset = true;
    strings absent = {0};
    for (size_t c = 0; c < claims->count; c++) {
        const claim *each = &claims->items[c];
        strings_intern(arena, &run.words, each->asked.study);
        if (each->sweep.count) {
            strings_add(arena, &run.sweep_cases, each->asked.study);
            strings_add(arena, &run.sweeps, strings_join(arena, &each->sweep, " "));
        }
        for (size_t i = 0; i < each->inputs.count; i++) {
            const char *path = find_input(arena, &asked->inputs, each->inputs.items[i]);
            strings_intern(arena, path ? &run.inputs : &absent,
                           path ? path : each->inputs.items[i]);
        }
    }
    // A claim about several files would mean something else on some of them.
    if (asked->inputs.count && absent.count) {
        hx_reject("--input: the claims need these files too: %s",
                  strings_join(arena, &absent, ", "));
    }
    return run;
}

static const char *find_recorded(hx_arena *arena, const request *asked)
{
    const char *folder = asked->recorded;
    const char *cards = install_data_path(arena, "results/recorded");
    if (!folder && access(cards, F_OK) == 0) {
        const strings names = host_list(arena, cards);
        folder = names.count ? hx_format(arena, "%s/%s", cards, names.items[0]) : NULL;
    }
    if (folder) {
        folder_check_version(arena, folder);
    }
    return folder;
}

typedef struct verdicts {
    size_t failures;
    strings recorded_cases; // those with a claim that was judged from the recording
    strings notes;
    builder records;
    grid table;
} verdicts;

static void add_verdict(hx_arena *arena, verdicts *all, const claim *stated, const judgement *found)
{
    const ini_section *section = stated->section;
    const bool has_value = isfinite(found->measured);
    const hx_number_text measured = hx_text_from_number(found->measured);
    const char *cells[] = {section->name,
                           stated->asked.study,
                           stated->published.text,
                           stated->expected.text,
                           has_value ? measured.text : "",
                           found->agrees,
                           found->source,
                           found->verdict,
                           ini_value(section, "statement", ""),
                           ini_value(section, "reference", ""),
                           ini_value(section, "reason", ""),
                           found->warning};
    record_add(&all->records, &(strings){cells, HX_COUNT(cells)});

    grid_line(&all->table, section->name);
    grid_cell(&all->table, stated->published.text);
    grid_cell(&all->table, has_value ? hx_format(arena, "%.7g", found->measured) : "");
    grid_cell(&all->table, found->agrees);
    grid_cell(&all->table, found->source);
    grid_cell(&all->table, found->verdict);
    all->failures += strcmp(found->verdict, "fails") == 0;
    if (strcmp(found->source, "recorded") == 0) {
        strings_intern(arena, &all->recorded_cases, stated->asked.study);
    }
    if (found->warning[0]) {
        strings_intern(arena, &all->notes, found->warning);
    }
}

static verdicts judge_all(hx_arena *arena, const claim_list *claims, const char *folder,
                          const char *recorded)
{
    verdicts all = {.records = {.arena = arena}, .table = {.arena = arena}};
    const strings shown = strings_split(arena, "published,measured,agrees,source,verdict", ',');
    grid_line(&all.table, "claim");
    for (size_t i = 0; i < shown.count; i++) {
        grid_cell(&all.table, shown.items[i]);
    }
    for (size_t c = 0; c < claims->count; c++) {
        const claim *each = &claims->items[c];
        const judgement found = claim_judge(arena, each, folder, recorded);
        add_verdict(arena, &all, each, &found);
    }
    const strings heading = strings_split(
        arena,
        "claim,case,published,expected,measured,agrees,source,verdict,statement,reference,reason,"
        "warning",
        ',');
    record_file_append(
        record_file_create(arena, hx_format(arena, "%s/claims.csv", folder), &heading),
        &all.records);
    return all;
}

// The recorded CSV is copied beside the run, so that the folder holds all that its verdicts and
// figures rest on. Returns whether every figure was drawn.
static bool plot_recorded(hx_arena *arena, const char *folder, const char *recorded,
                          const strings *cases)
{
    const char *copy = hx_format(arena, "%s/recorded", folder);
    folder_make(arena, copy);
    strings command = strings_split(arena, "cp --", ' ');
    const strings files = host_list(arena, recorded);
    for (size_t i = 0; i < files.count; i++) {
        const char *stem = strings_split(arena, files.items[i], '.').items[0];
        if (strings_contain(cases, stem) || strcmp(stem, "run") == 0) {
            strings_add(arena, &command, hx_format(arena, "%s/%s", recorded, files.items[i]));
        }
    }
    strings_add(arena, &command, copy);
    const char *output = NULL;
    if (host_run(arena, NULL, &command, &output) != 0) {
        hx_skip("cannot copy the recorded run: %s", output);
    }
    const plot_tally plots = plot_folder(copy);
    const char *target = hx_format(arena, "%s/plots/recorded", folder);
    if (plots.drawn) {
        folder_make(arena, target);
        if (rename(hx_format(arena, "%s/plots", copy), target) != 0) {
            hx_skip("cannot create %s: %s", target, strerror(errno));
        }
        printf("plots: %s (%zu, from the recorded run)\n", target, plots.drawn);
    }
    return plots.failed == 0;
}

int command_reproduce(hx_arena *arena, const catalog *known, const request *asked)
{
    const claim_list claims = gather_claims(arena, known, asked);
    const char *recorded = find_recorded(arena, asked);
    for (size_t i = 0; i < claims.count; i++) {
        claim_check_variants(arena, known, &claims.items[i], recorded);
    }
    const request needed = request_for(arena, &claims, asked);
    const char *folder = NULL;
    const int status = run_into_folder(arena, known, &needed, &folder);

    const verdicts all = judge_all(arena, &claims, folder, recorded);
    const bool drawn = asked->no_plots || all.recorded_cases.count == 0 ||
                       plot_recorded(arena, folder, recorded, &all.recorded_cases);
    if (!asked->no_plots) {
        const stored_run run = stored_read(arena, folder);
        page_write(arena, known, &run, &asked->wanted);
    }
    printf("\nclaims: %s/claims.csv\n", folder);
    grid_print(&all.table, SIZE_MAX);
    fflush(stdout);
    for (size_t i = 0; i < all.notes.count; i++) {
        fprintf(stderr, "harness: warning: %s\n", all.notes.items[i]);
    }
    if (all.failures) {
        fprintf(stderr, "harness: %zu of %zu claims fail\n", all.failures, claims.count);
    }
    return all.failures || !drawn ? EXIT_WRONG : status;
}
