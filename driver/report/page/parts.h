// The parts of the report. Every function here escapes the text that it is given.
#ifndef DRIVER_PAGE_PARTS_H
#define DRIVER_PAGE_PARTS_H

#include "driver/base/document.h"
#include "driver/plan/catalog.h"
#include "driver/report/devices.h"
#include "driver/results/stored.h"

// <tag class="style">text</tag>; `style` may be NULL.
void html_element(builder *page, const char *tag, const char *style, const char *text);
// Opens a table that scrolls sideways where the screen is narrow.
void html_table_begin(builder *page, const strings *heading);
void html_table_end(builder *page);

void page_add_claims(builder *page, const hx_table *claims);
void page_add_figures(builder *page, const char *folder);
void page_add_tables(builder *page, const catalog *known, const stored_run *run);
void page_add_failures(builder *page, const stored_run *run);

// Writes benchmark.json and benchmark-samples.json.
void page_save_json(hx_arena *arena, const stored_run *run);

#endif
