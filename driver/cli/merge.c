// harness merge DIR...
#include "cli.h"

#include "core/error.h"
#include "driver/report/advice/advice_csv.h"
#include "driver/report/summary/summary.h"
#include "driver/run/cluster/merge.h"

#include <stdio.h>
#include <string.h>

// Returns whether any row has a time.
static bool summarise(const catalog *known, const raw_run *whole)
{
    size_t rows = 0;
    size_t timed = 0;
    size_t skipped = 0;
    for (const raw_case *each = whole->cases; each < whole->cases + whole->case_count; each++) {
        for (size_t i = 0; i < each->row_count; i++, rows++) {
            timed += each->rows[i].samples.length > 0;
            skipped += strcmp(each->rows[i].status, "skipped") == 0;
        }
        const hx_case *study = catalog_lookup(known, each->tables.items[0]);
        if (study) {
            summary_print(study, whole->folder);
        }
    }
    fprintf(stderr, "harness: merged %zu rows from %s shards; %zu failed, crashed or timed out\n",
            rows, facts_get(&whole->facts, "merge.shards"), rows - timed - skipped);
    printf("\nCSV:   %s\n", whole->folder);
    return timed > 0;
}

int command_merge(hx_arena *arena, const catalog *known, const request *asked)
{
    const raw_run whole = merge_shards(arena, asked);
    advice_csv_update(known, whole.folder);

    const bool timed = summarise(known, &whole);
    return timed && !asked->no_plots && plot_and_report(arena, whole.folder).failed ? EXIT_WRONG
                                                                                    : EXIT_FINE;
}
