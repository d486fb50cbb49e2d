// The page's frame and style, and its first and last sections.
#include "page.h"

#include "driver/plan/input_facts.h"
#include "driver/report/advice/advice.h"
#include "driver/report/advice/advice_csv.h"
#include "driver/results/folder.h"
#include "parts.h"

#include <fnmatch.h>
#include <string.h>
#include <unistd.h>

static const char head[] =
    "<!DOCTYPE html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n"
    "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"
    "<style>\n"
    "body { font: 16px/1.45 system-ui, sans-serif; color: #1c1c1c; background: #fff;\n"
    "  max-width: 76rem; margin: 0 auto; padding: 1rem; overflow-wrap: break-word }\n"
    "h1 { margin: 0 } h3 { margin: 0; font-size: 1rem } p { margin: .4rem 0 }\n"
    "h2 { margin-top: 2.2rem; border-bottom: 1px solid #ccc }\n"
    "nav { display: flex; flex-wrap: wrap; gap: .2rem 1.2rem; margin-top: .6rem }\n"
    "a { color: #005a8e } small, figcaption { display: block; color: #555; font-size: .85rem }\n"
    ".card { margin: .7rem 0; padding: .6rem .9rem; background: #f5f7f9;\n"
    "  border-left: 4px solid #0072b2 }\n"
    ".finding { border-color: #e69f00 } .failure { border-color: #b3400a }\n"
    ".columns { display: flex; flex-wrap: wrap; gap: 1.2rem 3rem }\n"
    "figure { margin: 0; max-width: 100% } img { width: 100% }\n"
    "summary { cursor: pointer; padding: .3rem 0 } .scroll { overflow-x: auto }\n"
    "table { border-collapse: collapse; font-size: .875rem; font-variant-numeric: tabular-nums }\n"
    "th, td { padding: .25rem .6rem; text-align: left; vertical-align: top; white-space: nowrap;\n"
    "  border-bottom: 1px solid #e2e2e2 }\n"
    ".prose, .key, .value { white-space: normal; overflow-wrap: anywhere }\n"
    ".prose { min-width: 13rem } .key { min-width: 9rem } .below { padding-left: 1.6rem }\n"
    "body > h3 { margin-top: 1.4rem } .scroll { margin-bottom: .6rem }\n"
    ".holds { color: #00694d } .inexact, .warning { color: #8a5a00 }\n"
    ".fails, .failed, .crashed, .timeout { color: #b3400a; font-weight: bold }\n"
    "</style>\n";

static void add_navigation(builder *page, const bool has_claims)
{
    static const char *const sections[] = {"Recommendations", "Claims",   "Figures",
                                           "Tables",          "Failures", "Provenance"};
    builder_add(page, "<nav>");
    for (size_t i = 0; i < HX_COUNT(sections); i++) {
        if (has_claims || strcmp(sections[i], "Claims") != 0) {
            document_add(page, "<a href=\"#%s\">%s</a>", sections[i], sections[i]);
        }
    }
    builder_add(page, "</nav>\n");
}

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
    html_element(page, "title", NULL, hx_format(arena, "harness report %s", date));
    builder_add(page, "\n</head>\n<body>\n");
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

static void begin_section(builder *page, const char *name)
{
    document_add(page, "\n<h2 id=\"%s\">%s</h2>\n", name, name);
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
    builder page = {.arena = arena};
    builder_add(&page, head);
    add_title(&page, run);
    add_navigation(&page, has_claims);
    begin_section(&page, "Recommendations");
    html_element(&page, "small", NULL, demands_describe(arena, wanted));
    for (size_t i = 0; i < run->case_count; i++) {
        add_advice(&page, catalog_lookup(known, run->cases[i].name), run->facts, wanted,
                   &run->cases[i]);
    }
    if (has_claims) {
        begin_section(&page, "Claims");
        page_add_claims(&page, table_read(arena, claims));
    }
    begin_section(&page, "Figures");
    page_add_figures(&page, folder);
    begin_section(&page, "Tables");
    page_add_tables(&page, known, run);
    begin_section(&page, "Failures");
    page_add_failures(&page, run);
    begin_section(&page, "Provenance");
    add_provenance(&page, run->facts);
    builder_add(&page, "</body>\n</html>\n");
    document_save(&page, hx_format(arena, "%s/report.html", folder));
    page_save_json(arena, run);
}
