// harness report DIR: advises again from a run's CSV, and writes its page.
#include "cli.h"

#include "core/error.h"
#include "driver/report/advice/advice.h"
#include "driver/report/devices.h"
#include "driver/report/page/page.h"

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

int command_report(hx_arena *arena, const catalog *known, const request *asked)
{
    const stored_run run = stored_read(arena, asked->words.items[1]);
    const demands wanted = demands_for(arena, asked, &run);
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
    printf("\nreport: %s/report.html\nJSON:   %s/benchmark.json\n", run.folder, run.folder);
    return EXIT_FINE;
}
