// harness compare BASE NEW
#include "cli.h"
#include "core/error.h"
#include "driver/report/compare/comparison.h"

static int exit_status(const comparison *runs)
{
    for (verdict kind = 0; kind < VERDICT_COUNT; kind++) {
        if (runs->tally[kind]) {
            return verdict_status(kind, runs->strict);
        }
    }
    return EXIT_FINE;
}

int command_compare(hx_arena *arena, const catalog *known, const request *asked)
{
    comparison runs = {
        .arena = arena, .known = known, .threshold = asked->threshold, .strict = asked->strict};
    runs.base = stored_read(arena, asked->words.items[1]);
    runs.next = stored_read(arena, asked->words.items[2]);
    comparison_match(&runs);
    comparison_find_differences(&runs);
    comparison_judge(&runs);
    // A gate must not pass because its baseline is empty.
    if (runs.tally[VERDICT_ADDED] + runs.tally[VERDICT_UNTIMED] == runs.count) {
        hx_reject("%s has no timed row to compare with", runs.base.folder);
    }
    comparison_print(&runs);
    if (asked->markdown) {
        comparison_save_markdown(&runs, asked->markdown);
    }
    if (asked->junit) {
        comparison_save_junit(&runs, asked->junit);
    }
    return exit_status(&runs);
}
