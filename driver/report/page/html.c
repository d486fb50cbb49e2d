// What the pages and their sections share.
#include "parts.h"

#include <string.h>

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
    ".lead { margin: .7rem 0; font-size: 1.1rem }\n"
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

builder html_begin(hx_arena *arena, const char *title)
{
    builder page = {.arena = arena};
    builder_add(&page, head);
    html_element(&page, "title", NULL, title);
    builder_add(&page, "\n</head>\n<body>\n");
    return page;
}

void html_save(builder *page, const char *folder)
{
    builder_add(page, "</body>\n</html>\n");
    document_save(page, hx_format(page->arena, "%s/report.html", folder));
}

void html_navigation(builder *page, const char *sections)
{
    const strings names = strings_split(page->arena, sections, ',');
    builder_add(page, "<nav>");
    for (size_t i = 0; i < names.count; i++) {
        document_add(page, "<a href=\"#%s\">%s</a>", names.items[i], names.items[i]);
    }
    builder_add(page, "</nav>\n");
}

void html_section(builder *page, const char *name)
{
    document_add(page, "\n<h2 id=\"%s\">%s</h2>\n", name, name);
}

void html_finding(builder *page, const char *name, const char *question, const char *finding)
{
    builder_add(page, "<p class=\"lead\">");
    if (question) {
        html_element(page, "small", NULL, question);
    }
    html_element(page, "b", NULL, hx_format(page->arena, "%s:", name));
    document_add(page, " %s</p>\n", escape_xml(page->arena, finding));
}

void html_element(builder *page, const char *tag, const char *style, const char *text)
{
    document_add(page, "<%s", tag);
    if (style) {
        document_add(page, " class=\"%s\"", escape_xml(page->arena, style));
    }
    document_add(page, ">%s</%s>", escape_xml(page->arena, text), tag);
}

void html_table_begin(builder *page, const strings *heading)
{
    builder_add(page, "<div class=\"scroll\"><table>\n<tr>");
    for (size_t i = 0; i < heading->count; i++) {
        html_element(page, "th", NULL, heading->items[i]);
    }
    builder_add(page, "</tr>\n");
}

void html_table_end(builder *page)
{
    builder_add(page, "</table></div>\n");
}

static void add_cells(builder *page, const grid *cells)
{
    const strings *heading = cells->lines;
    html_table_begin(page, heading);
    for (const strings *line = heading + 1; line < heading + cells->count; line++) {
        builder_add(page, "<tr>");
        for (size_t i = 0; i < line->count; i++) {
            const char *text = line->items[i];
            const bool status = i < heading->count && strcmp(heading->items[i], "status") == 0;
            html_element(page, "td", status ? text : text[0] == ' ' ? "below" : NULL, text);
        }
        builder_add(page, "</tr>\n");
    }
    html_table_end(page);
}

void html_tables(builder *page, const titled_tables *tables)
{
    for (size_t i = 0; i < tables->count; i++) {
        const titled_table *table = &tables->items[i];
        builder_add(page, table->folded ? "<details>" : "");
        html_element(page, table->folded ? "summary" : "h3", NULL, table->title);
        html_element(page, "small", NULL, table->note);
        add_cells(page, &table->cells);
        builder_add(page, table->folded ? "</details>\n" : "");
    }
}
