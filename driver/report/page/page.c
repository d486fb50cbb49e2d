// A run's page: its order, and its first and last sections.
#include "page.h"

#include "driver/plan/input_facts.h"
#include "driver/report/advice/advice.h"
#include "driver/report/advice/advice_csv.h"
#include "driver/report/advice/finding.h"
#include "driver/results/folder.h"
#include "parts.h"

#include <fnmatch.h>
#include <string.h>
#include <unistd.h>

const char *page_caveat(hx_arena *arena, const stored_run *run)
{
    const char *shard = stored_fact(run, "shard");
    if (strcmp(stored_fact(run, "complete"), "1") != 0) {
        return "This run did not finish. Its advice rests on the rows that it reached; --resume "
               "runs the rest.";
    }
    return shard[0] ? hx_format(arena, "This is only shard %s of a run: merge the shards.", shard)
                    : NULL;
}

static void add_title(builder *page, const stored_run *run)
{
    hx_arena *arena = page->arena;
    const char *date = stored_fact(run, "date");
    size_t rows = 0;
    size_t failed = 0;
    for (size_t c = 0; c < run->case_count; c++) {
        for (size_t i = 0; i < run->cases[c].row_count; i++, rows++) {
            failed += stored_failed(&run->cases[c].rows[i]);
        }
    }
    const char *caveat = page_caveat(arena, run);
    if (caveat) {
        html_element(page, "p", "card failure failed", caveat);
    }
    builder_add(page, "<h1>harness report</h1>\n");
    html_element(page, "small", NULL,
                 hx_format(arena, "%s, commit %.12s%s, %zu rows", date, stored_fact(run, "commit"),
                           strcmp(stored_fact(run, "dirty"), "1") == 0 ? " with changes" : "",
                           rows));
    if (failed) {
        document_add(page, "<p class=\"failed\">Failed, crashed or timed out: %zu.</p>\n", failed);
    }
}

static void add_advice(builder *page, const hx_case *study, const hx_table *facts,
                       const demands *wanted, const stored_case *stored)
{
    hx_arena *arena = page->arena;
    builder_add(page, "<div class=\"card\">");
    html_element(page, "h3", NULL,
                 hx_format(arena, "%s: %s", stored->name,
                           study ? study->question : "no recommendation without its --load"));
    for (const device_rows *on = rows_by_device(arena, stored->table); study && on->rows; on++) {
        const strings sentences = advice_for(arena, study, facts, wanted, on->rows);
        builder_add(page, "<p>");
        html_element(page, "small", NULL, device_title(arena, on->rows, 0));
        html_element(page, "span", NULL, strings_join(arena, &sentences, " "));
        builder_add(page, "</p>");
    }
    builder_add(page, "</div>\n");
}

static bool is_about_a_file(const hx_table *facts, const size_t row)
{
    return fnmatch(INPUT_FILE_KEYS, hx_table_text(facts, row, "key"), FNM_EXTMATCH) == 0;
}

static void add_facts(builder *page, const hx_table *facts, const bool of_files)
{
    html_table_begin(page, table_columns(facts));
    for (size_t i = 0; i < hx_table_rows(facts); i++) {
        if (is_about_a_file(facts, i) == of_files) {
            builder_add(page, "<tr>");
            html_element(page, "td", "key", hx_table_text(facts, i, "key"));
            html_element(page, "td", "value", hx_table_text(facts, i, "value"));
            builder_add(page, "</tr>\n");
        }
    }
    html_table_end(page);
}

// There may be thousands of input files, so they are folded away.
static void add_provenance(builder *page, const hx_table *facts)
{
    add_facts(page, facts, false);
    size_t hashes = 0;
    for (size_t i = 0; i < hx_table_rows(facts); i++) {
        hashes += fnmatch("input_sha256.*", hx_table_text(facts, i, "key"), 0) == 0;
    }
    if (hashes) {
        document_add(page, "<details><summary>Input files (%zu)</summary>", hashes);
        add_facts(page, facts, true);
        builder_add(page, "</details>\n");
    }
}

void page_write(hx_arena *arena, const catalog *known, const stored_run *run, const demands *wanted)
{
    const char *folder = run->folder;
    advice_csv_write(known, run, wanted);
    const char *claims = hx_format(arena, "%s/claims.csv", folder);
    const bool has_claims = access(claims, F_OK) == 0;
    builder page =
        html_begin(arena, hx_format(arena, "harness report %s", stored_fact(run, "date")));
    add_title(&page, run);
    for (const stored_case *each = run->cases; each < run->cases + run->case_count; each++) {
        const hx_case *study = catalog_lookup(known, each->name);
        html_finding(&page, each->name, study ? study->question : NULL,
                     finding_of(arena, study, run, each, wanted));
    }
    html_navigation(&page, hx_format(arena, "Recommendations,%sFigures,Tables,Failures,Provenance",
                                     has_claims ? "Claims," : ""));
    html_section(&page, "Recommendations");
    html_element(&page, "small", NULL, demands_describe(arena, wanted));
    for (size_t i = 0; i < run->case_count; i++) {
        add_advice(&page, catalog_lookup(known, run->cases[i].name), run->facts, wanted,
                   &run->cases[i]);
    }
    if (has_claims) {
        html_section(&page, "Claims");
        page_add_claims(&page, table_read(arena, claims));
    }
    html_section(&page, "Figures");
    page_add_figures(&page, folder, page_draw_figures(arena, folder));
    html_section(&page, "Tables");
    titled_tables tables = page_tables(arena, known, run);
    html_tables(&page, &tables);
    html_section(&page, "Failures");
    page_add_failures(&page, run);
    html_section(&page, "Provenance");
    add_provenance(&page, run->facts);
    html_save(&page, folder);
    if (has_claims) {
        titled_add(&tables, page_claims_table(arena, table_read(arena, claims)));
    }
    titled_save(&tables, folder);
    page_save_json(arena, run);
}
