// harness report and harness plot, of one run or of several side by side.
#include "cli.h"

#include "core/error.h"
#include "driver/base/host.h"
#include "driver/report/advice/advice.h"
#include "driver/report/devices.h"
#include "driver/report/page/page.h"
#include "driver/report/sides/sides.h"
#include "driver/results/folder.h"

#include <fnmatch.h>
#include <stdio.h>

// A budget on the command line takes the place of the run's whole budget.
static demands demands_for(hx_arena *arena, const request *asked, const stored_run *run)
{
    strings metrics = {0};
    for (const stored_case *each = run->cases; each < run->cases + run->case_count; each++) {
        for (size_t i = 0; i < each->metrics.count; i++) {
            strings_intern(arena, &metrics, each->metrics.items[i]);
        }
    }
    check_bounded_metrics(arena, asked, &metrics);
    const demands recorded = demands_recorded(arena, run->facts);
    demands wanted = asked->wanted.bound_count ? asked->wanted : recorded;
    wanted.reproducible = recorded.reproducible || asked->wanted.reproducible;
    return wanted;
}

static void print_advice(hx_arena *arena, const hx_case *study, const stored_run *run,
                         const demands *wanted, const hx_table *table)
{
    for (const device_rows *on = rows_by_device(arena, table); on->rows; on++) {
        const strings sentences = advice_for(arena, study, run->facts, wanted, on->rows);
        printf("\n%s on %s\n  %s\n", study->name, device_title(arena, on->rows, 0),
               strings_join(arena, &sentences, "\n  "));
    }
}

// The run's own folder or, with --out, a copy of its CSV there.
static const char *folder_to_write(hx_arena *arena, const request *asked)
{
    const char *run = asked->words.items[1];
    folder_check_version(arena, run);
    if (!asked->out) {
        return run;
    }
    const char *out = folder_claim(arena, asked->out);
    strings command = strings_split(arena, "cp --no-preserve=mode --", ' ');
    const strings files = host_list(arena, run);
    for (size_t i = 0; i < files.count; i++) {
        if (fnmatch("*.csv", files.items[i], 0) == 0) {
            strings_add(arena, &command, hx_format(arena, "%s/%s", run, files.items[i]));
        }
    }
    strings_add(arena, &command, out);
    const char *output = NULL;
    if (host_run(arena, NULL, &command, &output) != 0) {
        hx_skip("cannot copy the run to %s: %s", out, output);
    }
    return out;
}

static strings runs_of(const request *asked)
{
    return (strings){asked->words.items + 1, asked->words.count - 1};
}

int command_plot(hx_arena *arena, const catalog *known, const request *asked)
{
    const strings runs = runs_of(asked);
    plot_tally plots;
    if (runs.count == 1) {
        plots = plot_and_report(arena, folder_to_write(arena, asked));
    } else {
        const side_by_side all = sides_read(arena, known, &runs);
        const char *folder = folder_claim(arena, asked->out);
        plots = plots_announced(arena, sides_draw(&all, folder), &runs, folder);
    }
    if (plots.no_gnuplot) {
        return EXIT_UNAVAILABLE;
    }
    return plots.failed ? EXIT_WRONG : EXIT_FINE;
}

static int report_side_by_side(hx_arena *arena, const catalog *known, const request *asked)
{
    const strings runs = runs_of(asked);
    const side_by_side all = sides_read(arena, known, &runs);
    demands *wanted = hx_alloc(arena, runs.count, sizeof *wanted);
    for (size_t i = 0; i < runs.count; i++) {
        wanted[i] = demands_for(arena, asked, &all.runs[i]);
    }
    const char *folder = folder_claim(arena, asked->out);
    for (size_t i = 0; i < runs.count; i++) {
        const char *caveat = page_caveat(arena, &all.runs[i]);
        if (caveat) {
            printf("%s: %s\n", all.run_names.items[i], caveat);
        }
    }
    for (const sided_case *each = all.cases; each < all.cases + all.case_count; each++) {
        printf("%s: %s\n", each->name, sides_finding(&all, each));
    }
    fflush(stdout);
    page_write_sides(known, &all, wanted, folder);
    printf("\nreport: %s/report.html\ntables: %s/tables\n", folder, folder);
    return EXIT_FINE;
}

int command_report(hx_arena *arena, const catalog *known, const request *asked)
{
    if (runs_of(asked).count > 1) {
        return report_side_by_side(arena, known, asked);
    }
    stored_run run = stored_read(arena, asked->words.items[1]);
    const demands wanted = demands_for(arena, asked, &run);
    run.folder = folder_to_write(arena, asked);
    const char *caveat = page_caveat(arena, &run);
    if (caveat) {
        puts(caveat);
    }
    puts(demands_describe(arena, &wanted));
    for (const stored_case *each = run.cases; each < run.cases + run.case_count; each++) {
        const hx_case *study = catalog_lookup(known, each->name);
        if (study) {
            print_advice(arena, study, &run, &wanted, each->table);
        }
    }
    fflush(stdout);
    page_write(arena, known, &run, &wanted);
    printf("\nreport: %s/report.html\ntables: %s/tables\nJSON:   %s/benchmark.json\n", run.folder,
           run.folder, run.folder);
    return EXIT_FINE;
}
