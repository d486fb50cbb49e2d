// The section of tables: every row of a small run, and the distributions of a large one.
#include "driver/report/summary/overview.h"
#include "parts.h"

#include <math.h>

enum {
    MOST_ROWS = 1000
}; // of a device, for its rows to be listed

static const char *metric_text(hx_arena *arena, const stored_row *row, const char *column)
{
    const double value = stored_number(row, column);
    if (isnan(value) || (value == floor(value) && fabs(value) < 1e15)) {
        return stored_text(row, column);
    }
    return hx_format(arena, fabs(value) >= 100 && fabs(value) < 1e5 ? "%.0f" : "%.3g", value);
}

static const char *time_text(hx_arena *arena, const stored_row *row, const char *column)
{
    const double seconds = stored_number(row, column);
    return seconds > 0 ? text_seconds(arena, seconds) : "";
}

// Those of the columns in which some row's cell differs from `usual`, or from the first row's.
static strings telling_columns(hx_arena *arena, const hx_table *table, const item_group *shown,
                               const strings *columns, const char *usual)
{
    strings found = {0};
    for (size_t c = 0; c < columns->count; c++) {
        const char *name = columns->items[c];
        const char *plain = usual ? usual : hx_table_text(table, shown->members[0], name);
        for (size_t i = 0; i < shown->count; i++) {
            if (!hx_table_is(table, shown->members[i], name, plain)) {
                strings_intern(arena, &found, name);
            }
        }
    }
    return found;
}

static strings later_columns(hx_arena *arena, const hx_case *study, const stored_case *stored)
{
    strings columns = strings_split(arena, "rate,speedup,baseline", ',');
    if (!study) {
        strings_add_all(arena, &columns, &stored->metrics);
    }
    for (const hx_metric *each = study ? study->metrics : NULL; each && each->name; each++) {
        if (each->show != HX_SHOW_NEVER) {
            strings_add(arena, &columns, each->name);
        }
    }
    strings_add(arena, &columns, "flags");
    strings_add(arena, &columns, "detail");
    return columns;
}

static void add_result(builder *page, const stored_row *row, const strings *varying,
                       const strings *later)
{
    hx_arena *arena = page->arena;
    builder_add(page, "<tr>");
    for (size_t i = 0; i < varying->count; i++) {
        html_element(page, "td", NULL, stored_text(row, varying->items[i]));
    }
    html_element(page, "td", NULL, stored_text(row, "variant"));
    html_element(page, "td", stored_text(row, "status"), stored_text(row, "status"));
    html_element(page, "td", NULL, time_text(arena, row, "time_s"));
    html_element(page, "td", NULL,
                 row->sample_count
                     ? hx_format(arena, "%s to %s", time_text(arena, row, "time_q1_s"),
                                 time_text(arena, row, "time_q3_s"))
                     : "");
    for (size_t i = 0; i < later->count; i++) {
        html_element(page, "td", NULL, metric_text(arena, row, later->items[i]));
    }
    builder_add(page, "</tr>\n");
}

// What all the rows have in common.
static const char *caption_of(hx_arena *arena, const hx_table *table, const item_group *shown,
                              const char *fixed)
{
    const char *unit = "";
    for (size_t i = 0; i < shown->count && !unit[0]; i++) {
        unit = hx_table_text(table, shown->members[i], "rate_unit");
    }
    return hx_format(arena, "%s%s%s%s", fixed, fixed[0] && unit[0] ? "; " : "",
                     unit[0] ? "rate in " : "", unit);
}

static void add_device_table(builder *page, const hx_case *study, const stored_case *stored,
                             const item_group *shown)
{
    hx_arena *arena = page->arena;
    const stored_row *first = &stored->rows[shown->members[0]];
    const strings varying = telling_columns(arena, stored->table, shown, &stored->parameters, NULL);
    strings fixed = {0};
    for (size_t i = 0; i < stored->parameters.count; i++) {
        if (!strings_contain(&varying, stored->parameters.items[i])) {
            strings_add(arena, &fixed, stored->parameters.items[i]);
        }
    }
    const strings candidates = later_columns(arena, study, stored);
    const strings later = telling_columns(arena, stored->table, shown, &candidates, "");
    const strings middle = strings_split(arena, "variant,status,time,quartiles", ',');
    strings heading = {0};
    strings_add_all(arena, &heading, &varying);
    strings_add_all(arena, &heading, &middle);
    strings_add_all(arena, &heading, &later);

    builder_add(page, "<details>");
    html_element(page, "summary", NULL,
                 hx_format(arena, "%s on %s (%zu)", stored->name,
                           device_title(arena, stored->table, first->index), shown->count));
    html_element(page, "small", NULL,
                 caption_of(arena, stored->table, shown, stored_label(arena, first, &fixed)));
    html_table_begin(page, &heading);
    for (size_t i = 0; i < shown->count; i++) {
        add_result(page, &stored->rows[shown->members[i]], &varying, &later);
    }
    html_table_end(page);
    builder_add(page, "</details>\n");
}

static void add_grid(builder *page, const grid *table)
{
    if (table->count == 0) {
        return;
    }
    html_table_begin(page, &table->lines[0]);
    for (const strings *line = table->lines + 1; line < table->lines + table->count; line++) {
        builder_add(page, "<tr>");
        for (size_t i = 0; i < line->count; i++) {
            html_element(page, "td", line->items[i][0] == ' ' ? "below" : NULL, line->items[i]);
        }
        builder_add(page, "</tr>\n");
    }
    html_table_end(page);
}

static void add_overview(builder *page, const stored_case *stored, const overview *results,
                         const char *device)
{
    hx_arena *arena = page->arena;
    html_element(
        page, "h3", NULL,
        hx_format(arena, "%s on %s, over %zu points", stored->name, device, results->point_count));
    html_element(page, "small", NULL,
                 caption_of(arena, stored->table, &results->rows, results->fixed));
    grid table = overview_heading(results);
    overview_add_distribution(results, &table);
    overview_add_metrics(results, &table);
    add_grid(page, &table);
    table = overview_extremes(results);
    add_grid(page, &table);
}

// A line for each point takes a tenth of the bytes of a line for each row.
static void add_rates(builder *page, const stored_case *stored, const overview *results)
{
    builder_add(page, "<details>");
    html_element(
        page, "summary", NULL,
        hx_format(page->arena, "The rates at each point; %s.csv has the rest", stored->name));
    grid table = overview_heading(results);
    overview_add_points(results, &table);
    add_grid(page, &table);
    builder_add(page, "</details>\n");
}

static void add_case_tables(builder *page, const hx_case *study, const stored_case *stored)
{
    hx_arena *arena = page->arena;
    const grouping devices = group_devices(arena, stored->table);
    bool lists_rows = true;
    for (size_t i = 0; i < devices.count; i++) {
        lists_rows = lists_rows && devices.groups[i].count <= MOST_ROWS;
    }
    for (const device_rows *on = rows_by_device(arena, stored->table); on->rows; on++) {
        const overview results = overview_open(arena, study, stored->table, on);
        if (results.variant_count && (results.point_count > OVERVIEW_MOST_LINES || !lists_rows)) {
            add_overview(page, stored, &results, device_title(arena, stored->table, on->first));
            if (!lists_rows) {
                add_rates(page, stored, &results);
            }
        }
    }
    for (size_t device = 0; lists_rows && device < devices.count; device++) {
        const item_group *rows = &devices.groups[device];
        size_t *members = hx_alloc(arena, rows->count, sizeof *members);
        item_group shown = {members, 0};
        for (size_t i = 0; i < rows->count; i++) {
            if (!hx_table_is(stored->table, rows->members[i], "status", "skipped")) {
                members[shown.count++] = rows->members[i];
            }
        }
        if (shown.count) {
            add_device_table(page, study, stored, &shown);
        }
    }
}

void page_add_tables(builder *page, const catalog *known, const stored_run *run)
{
    for (size_t i = 0; i < run->case_count; i++) {
        add_case_tables(page, catalog_lookup(known, run->cases[i].name), &run->cases[i]);
    }
}
