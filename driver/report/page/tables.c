// A run's tables: the summary and every row of a small one, and the distributions of a large one.
#include "driver/report/sides/sides.h"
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

static void add_result(grid *table, const stored_row *row, const strings *varying,
                       const strings *later)
{
    hx_arena *arena = table->arena;
    strings cells = {0};
    for (size_t i = 0; i < varying->count; i++) {
        strings_add(arena, &cells, stored_text(row, varying->items[i]));
    }
    strings_add(arena, &cells, stored_text(row, "variant"));
    strings_add(arena, &cells, stored_text(row, "status"));
    strings_add(arena, &cells, time_text(arena, row, "time_s"));
    strings_add(arena, &cells,
                row->sample_count ? hx_format(arena, "%s to %s", time_text(arena, row, "time_q1_s"),
                                              time_text(arena, row, "time_q3_s"))
                                  : "");
    for (size_t i = 0; i < later->count; i++) {
        strings_add(arena, &cells, metric_text(arena, row, later->items[i]));
    }
    grid_add(table, &cells);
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

static void add_device_table(titled_tables *to, const hx_case *study, const stored_case *stored,
                             const item_group *shown, const char *label)
{
    hx_arena *arena = to->arena;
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

    grid table = {.arena = arena};
    grid_add(&table, &heading);
    for (size_t i = 0; i < shown->count; i++) {
        add_result(&table, &stored->rows[shown->members[i]], &varying, &later);
    }
    titled_add(to, (titled_table){
                       hx_format(arena, "%s-rows.%s", stored->name, label),
                       hx_format(arena, "%s on %s (%zu)", stored->name,
                                 device_title(arena, stored->table, first->index), shown->count),
                       caption_of(arena, stored->table, shown, stored_label(arena, first, &fixed)),
                       table, true});
}

// Where the rows are too many to list, a line for each point takes a tenth of their bytes.
static void add_overview(titled_tables *to, const stored_case *stored, const overview *results,
                         const device_rows *on, const bool lists_rows)
{
    hx_arena *arena = to->arena;
    const char *name = stored->name;
    const char *device = device_title(arena, stored->table, on->first);
    const bool many = results->point_count > OVERVIEW_MOST_LINES || !lists_rows;
    const bool starred = !many && hx_table_rows(hx_table_where(on->rows, "status", "inexact"));
    const char *note =
        hx_format(arena, "%s%s", caption_of(arena, stored->table, &results->rows, results->fixed),
                  starred ? "; * gives invalid results" : "");
    grid table = overview_table(results, many);
    const char *title = hx_format(arena, "%s on %s, over %zu point%s", name, device,
                                  results->point_count, results->point_count > 1 ? "s" : "");
    titled_add(to, (titled_table){hx_format(arena, "%s-summary.%s", name, on->label), title, note,
                                  table, false});
    if (many) {
        titled_add(to, (titled_table){hx_format(arena, "%s-extremes.%s", name, on->label),
                                      hx_format(arena, "%s on %s, at its extremes", name, device),
                                      "", overview_extremes(results), false});
    }
    if (!lists_rows) {
        table = overview_heading(results);
        overview_add_points(results, &table);
        titled_add(to, (titled_table){
                           hx_format(arena, "%s-rates.%s", name, on->label),
                           hx_format(arena, "The rates at each point; %s.csv has the rest", name),
                           note, table, true});
    }
}

static void add_case_tables(titled_tables *to, const hx_case *study, const stored_case *stored)
{
    hx_arena *arena = to->arena;
    const grouping devices = group_devices(arena, stored->table);
    bool lists_rows = true;
    for (size_t i = 0; i < devices.count; i++) {
        lists_rows = lists_rows && devices.groups[i].count <= MOST_ROWS;
    }
    for (const device_rows *on = rows_by_device(arena, stored->table); on->rows; on++) {
        const overview results = overview_open(arena, study, stored->table, on);
        if (results.variant_count) {
            add_overview(to, stored, &results, on, lists_rows);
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
            add_device_table(to, study, stored, &shown,
                             device_label(arena, stored->table, &devices, device));
        }
    }
}

titled_tables page_tables(hx_arena *arena, const catalog *known, const stored_run *run)
{
    titled_tables tables = {.arena = arena};
    const side_by_side devices = sides_of_run(arena, known, run);
    for (size_t i = 0; i < run->case_count; i++) {
        add_case_tables(&tables, catalog_lookup(known, run->cases[i].name), &run->cases[i]);
        if (devices.side_count > 1) {
            sides_add_summary(&devices, &devices.cases[i], &tables);
        }
    }
    return tables;
}
