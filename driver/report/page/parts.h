// The parts of the report. Every function here escapes the text that it is given.
#ifndef DRIVER_PAGE_PARTS_H
#define DRIVER_PAGE_PARTS_H

#include "driver/base/document.h"
#include "driver/plan/catalog.h"
#include "driver/report/devices.h"
#include "driver/report/titled.h"
#include "driver/results/stored.h"

// The head with the style, and the start of the body.
builder html_begin(hx_arena *arena, const char *title);
void html_save(builder *page, const char *folder);
// Links to the sections, which commas separate, and the start of one.
void html_navigation(builder *page, const char *sections);
void html_section(builder *page, const char *name);
// A case's finding, among those that open the page. `question` may be NULL.
void html_finding(builder *page, const char *name, const char *question, const char *finding);
void html_tables(builder *page, const titled_tables *tables);
// <tag class="style">text</tag>; `style` may be NULL.
void html_element(builder *page, const char *tag, const char *style, const char *text);
// Opens a table that scrolls sideways where the screen is narrow.
void html_table_begin(builder *page, const strings *heading);
void html_table_end(builder *page);

void page_add_claims(builder *page, const hx_table *claims);
titled_table page_claims_table(hx_arena *arena, const hx_table *claims);
// Draws a run's figures if it has none. Returns whether gnuplot was missed.
bool page_draw_figures(hx_arena *arena, const char *folder);
void page_add_figures(builder *page, const char *folder, bool no_gnuplot);
titled_tables page_tables(hx_arena *arena, const catalog *known, const stored_run *run);
void page_add_failures(builder *page, const stored_run *run);

// Writes benchmark.json and benchmark-samples.json.
void page_save_json(hx_arena *arena, const stored_run *run);

#endif
