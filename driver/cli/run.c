// Running cases into a folder, and selecting its rows.
#include "cli.h"

#include "core/error.h"
#include "driver/base/child.h"
#include "driver/base/count.h"
#include "driver/plan/loaded.h"
#include "driver/report/advice/advice_csv.h"
#include "driver/report/copies.h"
#include "driver/report/plot.h"
#include "driver/report/selection.h"
#include "driver/report/summary/summary.h"
#include "driver/run/cluster/resume.h"
#include "driver/run/cluster/shard.h"
#include "driver/run/provenance.h"
#include "driver/run/supervisor.h"
#include "driver/user_kernel/user.h"

#include <errno.h>
#include <inttypes.h>
#include <signal.h>

static void announce(hx_arena *arena, const plan *run)
{
    fprintf(stderr, "harness: %s preset, seed %" PRIu64 "\n", run->chosen.name, run->asked->seed);
    for (size_t i = 0; i < run->devices.count; i++) {
        const device_entry *device = &run->devices.items[i];
        fprintf(stderr, "harness: %s is %s%s\n", device_selector(arena, device), device->info.name,
                device->info.gpu ? "" : ", a CPU device: its times tell nothing about a GPU");
        for (const case_plan *part = run->cases; part < run->cases + run->case_count; part++) {
            if (part->without_doubles && !device->info.fp64) {
                fprintf(stderr, "harness: %s has no double precision, so %s runs with %s\n",
                        device_selector(arena, device), part->study->name,
                        part->study->without_doubles);
            }
        }
    }
}

static tally run_cases(const plan *run, const raw_case *earlier, run_folder *folder)
{
    size_t done = 0;
    for (size_t i = 0; i < run->case_count; i++) {
        done += earlier[i].row_count;
    }
    progress shown = progress_start(done, plan_job_count(run));
    tally totals = {0};
    for (size_t i = 0; i < run->case_count && !totals.interrupted; i++) {
        supervise_case(run, &run->cases[i], &earlier[i], folder, &shown, &totals);
        summary_print(run->cases[i].study, folder->path);
    }
    return totals;
}

static int exit_status_of(const tally *totals, const size_t jobs)
{
    if (totals->wrong) {
        fprintf(stderr, "harness: %zu of the rows failed, crashed or timed out\n", totals->wrong);
        return EXIT_WRONG;
    }
    if (totals->bad_input) {
        return EXIT_BAD_USAGE;
    }
    if (totals->timed == 0 && jobs) {
        fputs("harness: nothing ran: every variant was skipped\n", stderr);
        return EXIT_UNAVAILABLE;
    }
    return EXIT_FINE;
}

plot_tally plots_announced(hx_arena *arena, const plot_tally plots, const strings *runs,
                           const char *folder)
{
    if (plots.no_gnuplot) {
        strings words = {0};
        strings_add(arena, &words, program_invocation_name);
        strings_add(arena, &words, "plot");
        strings_add_all(arena, &words, runs);
        printf("plots: none, because gnuplot is missing; install it, then run: %s\n",
               strings_command(arena, &words));
    } else if (plots.drawn) {
        printf("plots: %s/plots (%zu, as SVG, PNG and PDF)\n", folder, plots.drawn);
    } else {
        puts("plots: none");
    }
    return plots;
}

plot_tally plot_and_report(hx_arena *arena, const char *folder)
{
    return plots_announced(arena, plot_folder(folder), &(strings){&folder, 1}, folder);
}

void check_bounded_metrics(hx_arena *arena, const request *asked, const strings *metrics)
{
    for (size_t i = 0; i < asked->wanted.bound_count; i++) {
        const char *metric = asked->wanted.bounds[i].metric;
        if (metric && !strings_contain(metrics, metric)) {
            hx_reject("--max-error: no case of the run has the metric '%s'; the metrics are %s",
                      metric, metrics->count ? strings_join(arena, metrics, ", ") : "none");
        }
    }
}

static strings metrics_of(hx_arena *arena, const plan *run)
{
    strings all = {0};
    for (size_t c = 0; c < run->case_count; c++) {
        const strings own = case_metric_names(arena, run->cases[c].study);
        for (size_t i = 0; i < own.count; i++) {
            strings_intern(arena, &all, own.items[i]);
        }
    }
    return all;
}

int run_into_folder(hx_arena *arena, const catalog *known, const request *asked, const char **path)
{
    plan run = plan_build(arena, known, asked);
    const strings metrics = metrics_of(arena, &run);
    check_bounded_metrics(arena, asked, &metrics);
    fact_list facts = provenance_of(arena, &run);
    shard_select(arena, &run, &facts);
    // A closed stdout or a file size limit must not end the run in the middle of a row.
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN);
    const raw_case *earlier = NULL;
    run_folder folder = resume_or_create(arena, &run, &facts, &earlier);
    *path = folder.path;
    for (size_t i = 0; i < run.case_count; i++) {
        loaded_record(&folder, run.cases[i].study);
    }
    announce(arena, &run);

    child_catch_interrupts();
    const tally totals = run_cases(&run, earlier, &folder);
    folder_fact(&folder, "complete", totals.interrupted ? "0" : "1");
    advice_csv_update(known, folder.path);
    printf("\nCSV:   %s\n", folder.path);
    if (totals.interrupted) {
        fprintf(stderr,
                "harness: interrupted; the finished rows are kept, and the same command with "
                "--resume --out %s runs the rest\n",
                strings_command(arena, &(strings){path, 1}));
    }
    child_release_interrupts();

    const bool plots_failed =
        totals.timed && !asked->no_plots && plot_and_report(arena, folder.path).failed;
    const int status = exit_status_of(&totals, plan_job_count(&run));
    return status == EXIT_FINE && plots_failed ? EXIT_WRONG : status;
}

int command_run(hx_arena *arena, const catalog *known, const request *asked)
{
    catalog extended = *known;
    request with_kernels = *asked;
    user_add_kernels(arena, &extended, &with_kernels);
    const char *path = NULL;
    const int status = run_into_folder(arena, &extended, &with_kernels, &path);
    const catalog chosen = catalog_select(arena, &extended, &asked->words);
    if (chosen.count > 1) {
        summary_print_recap(&chosen, path);
    }
    return status;
}

int command_tabulate(hx_arena *arena, const catalog *known, const request *asked)
{
    (void)known;
    const char **words = asked->words.items;
    uint64_t device_row = 0;
    if (!parse_count(words[2], &device_row)) {
        hx_reject("ROW is '%s', not the number of a row", words[2]);
    }
    const hx_table table = selection_run(arena, words[1], device_row, words[3]);
    builder text = {.arena = arena};
    copies_add_line(&text, &table, NULL);
    for (size_t row = 0; row < table.count; row++) {
        copies_add_line(&text, &table, &row);
    }
    fputs(text.text, stdout);
    return EXIT_FINE;
}
