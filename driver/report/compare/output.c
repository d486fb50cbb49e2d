// A comparison as text, as Markdown and as JUnit XML.
#include "comparison.h"
#include "core/error.h"
#include "driver/base/document.h"
#include "driver/base/grid.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

enum {
    SHOWN_OF_A_HARMLESS_VERDICT = 10, // on stdout
    SHOWN_OF_A_FAILING_VERDICT = 50,
};

static const char *const verdict_names[VERDICT_COUNT] = {
    [VERDICT_WRONG] = "wrong",   [VERDICT_MISSING] = "missing",
    [VERDICT_SLOWER] = "slower", [VERDICT_INCONCLUSIVE] = "inconclusive",
    [VERDICT_FASTER] = "faster", [VERDICT_FIXED] = "fixed",
    [VERDICT_ADDED] = "added",   [VERDICT_UNTIMED] = "untimed",
    [VERDICT_SAME] = "same",
};

// A pair in words. What does not apply is empty.
typedef struct wording {
    const char *name;
    const char *base;
    const char *next;
    const char *change;
    const char *interval;
    const char *notes;
} wording;

static const char *percent(hx_arena *arena, const double change)
{
    return hx_format(arena, "%+.1f%%", 100 * expm1(change));
}

static const char *time_of(hx_arena *arena, const stored_row *row, const double compared)
{
    if (!row || row->sample_count == 0) {
        return "";
    }
    return text_seconds(arena, compared > 0 ? compared : stored_number(row, "time_s"));
}

// The device is named only where the backend does not tell it.
static bool backend_has_several(const stored_run *run, const char *backend)
{
    size_t devices = 0;
    char prefix[64];
    const int length = snprintf(prefix, sizeof prefix, "%.40s:", backend);
    for (size_t i = 0; i < run->devices.count; i++) {
        devices += strncmp(run->devices.items[i], prefix, (size_t)length) == 0;
    }
    return devices > 1;
}

static const char *name_of(const comparison *runs, const pair *rows)
{
    const stored_row *row = pair_row(rows);
    const char *where = stored_text(row, "backend");
    if (backend_has_several(rows->next ? &runs->next : &runs->base, where)) {
        where = hx_format(runs->arena, "%s (%s)", where, stored_text(row, "device"));
    }
    return hx_format(runs->arena, "%s %s %s%s%s", stored_text(row, "case"),
                     stored_text(row, "variant"), where, row->point[0] ? " " : "", row->point);
}

static wording wording_of(const comparison *runs, const pair *rows)
{
    hx_arena *arena = runs->arena;
    // An interval wider than this says only that the samples tell nothing.
    const bool bounded = rows->margin < log(100);
    return (wording){
        .name = name_of(runs, rows),
        .base = time_of(arena, rows->base, rows->base_seconds),
        .next = time_of(arena, rows->next, rows->next_seconds),
        .change = isnan(rows->change) ? "" : percent(arena, rows->change),
        .interval = bounded
                        ? hx_format(arena, "%s to %s", percent(arena, rows->change - rows->margin),
                                    percent(arena, rows->change + rows->margin))
                        : "",
        .notes = strings_join(arena, &rows->notes, "; "),
    };
}

static bool is_remarkable(const pair *rows)
{
    return rows->notes.count || (rows->verdict != VERDICT_SAME && rows->verdict != VERDICT_UNTIMED);
}

static const char *origin_of(hx_arena *arena, const stored_run *run)
{
    return hx_format(arena, "%s, commit %.12s%s, %s", run->folder, stored_fact(run, "commit"),
                     strcmp(stored_fact(run, "dirty"), "1") == 0 ? " with changes" : "",
                     stored_fact(run, "date"));
}

// The four verdicts on times are always named, so that a script finds them.
static const char *totals_of(const comparison *runs)
{
    static const verdict order[] = {VERDICT_SAME,         VERDICT_FASTER, VERDICT_SLOWER,
                                    VERDICT_INCONCLUSIVE, VERDICT_WRONG,  VERDICT_MISSING,
                                    VERDICT_FIXED,        VERDICT_ADDED,  VERDICT_UNTIMED};
    builder line = {.arena = runs->arena};
    document_add(&line, "%zu row%s at a threshold of %g%%", runs->count,
                 runs->count == 1 ? "" : "s", 100 * runs->threshold);
    for (size_t i = 0; i < HX_COUNT(order); i++) {
        if (i < 4 || runs->tally[order[i]]) {
            document_add(&line, "%s %zu %s", i ? "," : ":", runs->tally[order[i]],
                         verdict_names[order[i]]);
        }
    }
    return line.text;
}

static void add_grid_line(grid *table, const char *first, const wording *words)
{
    const char *const cells[] = {words->name,   words->base,     words->next,
                                 words->change, words->interval, words->notes};
    grid_line(table, first);
    for (size_t i = 0; i < HX_COUNT(cells); i++) {
        grid_cell(table, cells[i]);
    }
}

static void add_grid_verdict(const comparison *runs, grid *table, const verdict kind)
{
    const size_t most = verdict_status(kind, runs->strict) == EXIT_FINE
                            ? SHOWN_OF_A_HARMLESS_VERDICT
                            : SHOWN_OF_A_FAILING_VERDICT;
    size_t found = 0;
    for (size_t i = 0; i < runs->count; i++) {
        const pair *rows = &runs->pairs[i];
        if (rows->verdict == kind && is_remarkable(rows) && found++ < most) {
            const wording words = wording_of(runs, rows);
            add_grid_line(table, verdict_names[kind], &words);
        }
    }
    if (found > most) {
        grid_line(table, verdict_names[kind]);
        grid_cell(table,
                  hx_format(runs->arena, "and %zu more; --markdown FILE lists all", found - most));
    }
}

void comparison_print(const comparison *runs)
{
    printf("BASE  %s\nNEW   %s\n", origin_of(runs->arena, &runs->base),
           origin_of(runs->arena, &runs->next));
    for (size_t i = 0; i < runs->differences.count; i++) {
        printf("note: %s\n", runs->differences.items[i]);
    }
    grid table = {.arena = runs->arena};
    add_grid_line(&table, "verdict", &(wording){"row", "BASE", "NEW", "change", "interval", ""});
    for (verdict kind = 0; kind < VERDICT_COUNT; kind++) {
        add_grid_verdict(runs, &table, kind);
    }
    if (table.count > 1) {
        putchar('\n');
        grid_print(&table, SIZE_MAX);
    }
    printf("\n%s\n", totals_of(runs));
}

static void add_markdown_table(const comparison *runs, builder *page, const bool remarkable)
{
    hx_arena *arena = runs->arena;
    const char *heading = "\n| verdict | row | BASE | NEW | change | interval | note |\n"
                          "|---|---|--:|--:|--:|--:|---|\n";
    for (verdict kind = 0; kind < VERDICT_COUNT; kind++) {
        const char *stress = verdict_status(kind, runs->strict) == EXIT_FINE ? "" : "**";
        for (size_t i = 0; i < runs->count; i++) {
            const pair *rows = &runs->pairs[i];
            if (rows->verdict != kind || is_remarkable(rows) != remarkable) {
                continue;
            }
            const wording words = wording_of(runs, rows);
            document_add(page, "%s| %s%s%s | %s | %s | %s | %s | %s | %s |\n", heading, stress,
                         verdict_names[kind], stress, escape_markdown(arena, words.name),
                         words.base, words.next, words.change, words.interval,
                         escape_markdown(arena, words.notes));
            heading = "";
        }
    }
}

void comparison_save_markdown(const comparison *runs, const char *path)
{
    hx_arena *arena = runs->arena;
    builder page = {.arena = arena};
    document_add(&page, "## Comparison\n\n**%s**\n\n- BASE: %s\n- NEW: %s\n", totals_of(runs),
                 escape_markdown(arena, origin_of(arena, &runs->base)),
                 escape_markdown(arena, origin_of(arena, &runs->next)));
    for (size_t i = 0; i < runs->differences.count; i++) {
        document_add(&page, "- Note: %s\n", escape_markdown(arena, runs->differences.items[i]));
    }
    add_markdown_table(runs, &page, true);
    builder rest = {.arena = arena};
    add_markdown_table(runs, &rest, false);
    if (rest.length) {
        document_add(&page, "\n<details><summary>Unchanged rows</summary>\n%s\n</details>\n",
                     rest.text);
    }
    document_save(&page, path);
}

// The element that marks a test case with this verdict, or NULL for one that passes.
static const char *junit_outcome(const comparison *runs, const verdict kind)
{
    if (verdict_status(kind, runs->strict) != EXIT_FINE) {
        return "failure";
    }
    return kind == VERDICT_INCONCLUSIVE || kind == VERDICT_UNTIMED ? "skipped" : NULL;
}

static const char *junit_message(hx_arena *arena, const pair *rows, const wording *words)
{
    builder message = {.arena = arena};
    builder_add(&message, verdict_names[rows->verdict]);
    if (words->change[0]) {
        document_add(&message, ": %s to %s, %s", words->base, words->next, words->change);
    }
    if (words->interval[0]) {
        document_add(&message, " (%s)", words->interval);
    }
    if (words->notes[0]) {
        document_add(&message, "; %s", words->notes);
    }
    return escape_xml(arena, message.text);
}

static void add_junit_case(const comparison *runs, builder *page, const pair *rows)
{
    hx_arena *arena = runs->arena;
    const wording words = wording_of(runs, rows);
    const char *message = junit_message(arena, rows, &words);
    const char *outcome = junit_outcome(runs, rows->verdict);
    document_add(page, "    <testcase classname=\"%s\" name=\"%s\" time=\"%.9f\">",
                 escape_xml(arena, stored_text(pair_row(rows), "case")),
                 escape_xml(arena, words.name), fmax(rows->next_seconds, 0));
    if (outcome) {
        document_add(page, "<%s message=\"%s\"/>", outcome, message);
    }
    document_add(page, "<system-out>%s</system-out></testcase>\n", message);
}

static size_t junit_count(const comparison *runs, const char *wanted)
{
    size_t count = 0;
    for (verdict kind = 0; kind < VERDICT_COUNT; kind++) {
        const char *outcome = junit_outcome(runs, kind);
        count += outcome && strcmp(outcome, wanted) == 0 ? runs->tally[kind] : 0;
    }
    return count;
}

void comparison_save_junit(const comparison *runs, const char *path)
{
    builder page = {.arena = runs->arena};
    document_add(&page,
                 "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites>\n"
                 "  <testsuite name=\"harness compare\" tests=\"%zu\" failures=\"%zu\" "
                 "errors=\"0\" skipped=\"%zu\">\n",
                 runs->count, junit_count(runs, "failure"), junit_count(runs, "skipped"));
    for (size_t i = 0; i < runs->count; i++) {
        add_junit_case(runs, &page, &runs->pairs[i]);
    }
    builder_add(&page, "    <system-out>");
    for (size_t i = 0; i < runs->differences.count; i++) {
        document_add(&page, "%s\n", escape_xml(runs->arena, runs->differences.items[i]));
    }
    builder_add(&page, "</system-out>\n  </testsuite>\n</testsuites>\n");
    document_save(&page, path);
}
