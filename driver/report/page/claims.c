// The section on claims.csv.
#include "parts.h"

#include <math.h>
#include <string.h>

static const char *statement_of(const hx_table *claims, const size_t row)
{
    return hx_table_text(claims, row,
                         hx_table_is(claims, row, "statement", "") ? "claim" : "statement");
}

static const char *measured_of(hx_arena *arena, const hx_table *claims, const size_t row)
{
    const double value = hx_table_number(claims, row, "measured");
    return isnan(value) || value == floor(value) ? hx_table_text(claims, row, "measured")
                                                 : hx_format(arena, "%.4g", value);
}

static void add_finding(builder *page, const hx_table *claims, const size_t row)
{
    hx_arena *arena = page->arena;
    builder_add(page, "<div class=\"card finding\"><h3>Finding: the result differs from the source"
                      "</h3>");
    html_element(page, "p", NULL, statement_of(claims, row));
    html_element(page, "p", NULL,
                 hx_format(arena, "Published: %s. Here: %s (%s). %s",
                           hx_table_text(claims, row, "published"), measured_of(arena, claims, row),
                           hx_table_text(claims, row, "source"),
                           hx_table_text(claims, row, "reason")));
    html_element(page, "small", NULL, hx_table_text(claims, row, "reference"));
    builder_add(page, "</div>\n");
}

static void add_claim(builder *page, const hx_table *claims, const size_t row)
{
    const char *verdict = hx_table_text(claims, row, "verdict");
    builder_add(page, "<tr>");
    // Such a claim guards today's result, so `holds` alone would seem to confirm the statement.
    const bool finding = hx_table_is(claims, row, "agrees", "no");
    builder_add(page, "<td>");
    html_element(page, "span", verdict, verdict);
    html_element(page, "small", "warning", finding ? "see finding" : "");
    builder_add(page, "</td>");
    builder_add(page, "<td class=\"prose\">");
    html_element(page, "span", NULL, statement_of(claims, row));
    html_element(page, "small", NULL,
                 hx_format(page->arena, "%s, %s. %s", hx_table_text(claims, row, "case"),
                           hx_table_text(claims, row, "claim"),
                           hx_table_text(claims, row, "reference")));
    html_element(page, "small", "warning", hx_table_text(claims, row, "warning"));
    builder_add(page, "</td>");
    const char *const cells[] = {
        hx_table_text(claims, row, "published"), hx_table_text(claims, row, "expected"),
        measured_of(page->arena, claims, row), hx_table_text(claims, row, "agrees"),
        hx_table_text(claims, row, "source")};
    for (size_t i = 0; i < HX_COUNT(cells); i++) {
        html_element(page, "td", NULL, cells[i]);
    }
    builder_add(page, "</tr>\n");
}

void page_add_claims(builder *page, const hx_table *claims)
{
    const size_t count = hx_table_rows(claims);
    const size_t hold = hx_table_rows(hx_table_where(claims, "verdict", "holds"));
    const size_t fail = hx_table_rows(hx_table_where(claims, "verdict", "fails"));
    document_add(page, "<p>Holding: %zu. Failing: %zu. Not testable: %zu.</p>\n", hold, fail,
                 count - hold - fail);
    for (size_t row = 0; row < count; row++) {
        if (hx_table_is(claims, row, "agrees", "no")) {
            add_finding(page, claims, row);
        }
    }
    const strings heading =
        strings_split(page->arena, "verdict,claim,published,expected,measured,agrees,source", ',');
    html_table_begin(page, &heading);
    for (size_t row = 0; row < count; row++) {
        add_claim(page, claims, row);
    }
    html_table_end(page);
}

titled_table page_claims_table(hx_arena *arena, const hx_table *claims)
{
    const strings heading =
        strings_split(arena, "case,claim,verdict,published,expected,measured,agrees,source", ',');
    grid cells = {.arena = arena};
    grid_add(&cells, &heading);
    for (size_t row = 0; row < hx_table_rows(claims); row++) {
        strings line = {0};
        for (size_t i = 0; i < heading.count; i++) {
            const char *column = heading.items[i];
            strings_add(arena, &line,
                        strcmp(column, "measured") == 0 ? measured_of(arena, claims, row)
                                                        : hx_table_text(claims, row, column));
        }
        grid_add(&cells, &line);
    }
    return (titled_table){"claims", "Claims", "", cells, false};
}
