// For each device: its overview, why rows have no time, the case's remarks, and the recommendation.
#include "summary.h"

#include "driver/report/advice/advice.h"
#include "driver/report/advice/finding.h"
#include "driver/report/causes.h"
#include "driver/results/folder.h"
#include "driver/results/records.h"
#include "overview.h"

#include <stdio.h>
#include <string.h>

enum {
    LINE_WIDTH = 144, // holds scatter's eleven variants
    MOST_CAUSES = 12,
    MOST_VARIANTS_NAMED = 8, // for one cause
};

// A swept kernel is named like mine:TILE=4:GROUP=64. Its parts go one below the other.
static grid stack_heading(const grid *table)
{
    hx_arena *arena = table->arena;
    const strings *heading = &table->lines[0];
    strings *parts = hx_alloc(arena, heading->count, sizeof *parts);
    size_t height = 0;
    for (size_t i = 0; i < heading->count; i++) {
        parts[i] = strings_split(arena, heading->items[i], ':');
        height = parts[i].count > height ? parts[i].count : height;
    }
    grid stacked = {.arena = arena};
    for (size_t line = 0; line < height; line++) {
        grid_line(&stacked, line + 1 == height ? heading->items[0] : "");
        for (size_t i = 1; i < heading->count; i++) {
            const size_t above = height - parts[i].count;
            grid_cell(&stacked, line < above ? "" : parts[i].items[line - above]);
        }
    }
    for (const strings *line = heading + 1; line < heading + table->count; line++) {
        grid_line(&stacked, line->items[0]);
        for (size_t i = 1; i < line->count; i++) {
            grid_cell(&stacked, line->items[i]);
        }
    }
    return stacked;
}

static void print_tables(const overview *results, const hx_table *rows)
{
    const bool many = results->point_count > OVERVIEW_MOST_LINES;
    grid table = overview_table(results, many);
    table = stack_heading(&table);
    grid_print_wrapped(&table, LINE_WIDTH);
    if (many) {
        table = overview_extremes(results);
        fputs(table.count ? "\n" : "", stdout);
        grid_print(&table, SIZE_MAX);
        putchar('\n');
    }
    if (hx_table_rows(hx_table_where(rows, "status", "inexact"))) {
        printf("  %sinexact: known to give invalid results\n", many ? "" : "* ");
    }
}

static void print_flags(hx_arena *arena, const hx_table *rows)
{
    strings flags = {0};
    for (size_t row = 0; row < hx_table_rows(rows); row++) {
        char *rest = hx_format(arena, "%s", hx_table_text(rows, row, "flags"));
        for (const char *flag; (flag = hx_text_word(&rest));) {
            strings_add(arena, &flags, flag);
        }
    }
    const key_count *kinds = count_keys(arena, &flags);
    for (size_t k = 0; kinds[k].key; k++) {
        printf("%s %zu %s", k ? "," : "  flagged rows:", kinds[k].count, kinds[k].key);
    }
    fputs(flags.count ? "\n" : "", stdout);
}

static void print_cause(const overview *results, const cause *found)
{
    const size_t row = found->rows.members[0];
    if (found->variants.count > MOST_VARIANTS_NAMED) {
        printf("  %zu variants", found->variants.count);
    } else {
        printf("  %s", strings_join(results->arena, &found->variants, ", "));
    }
    printf(" %s", hx_table_text(results->table, row, "status"));
    if (found->points < results->point_count) {
        printf(" at ");
        if (found->points > 1) {
            printf("%zu points, such as ", found->points);
        }
        printf("%s", overview_point(results, row));
    }
    const char *detail = hx_table_text(results->table, row, "detail");
    bool alike = true; // among the variants, at the point that is shown
    for (size_t i = 1; i < found->rows.count; i++) {
        const size_t other = found->rows.members[i];
        alike = alike && (!table_same_point(results->table, row, other) ||
                          hx_table_is(results->table, other, "detail", detail));
    }
    if (!alike) {
        printf("; for %s", found->variants.items[0]);
    }
    printf(": %.300s\n", detail);
}

static void print_causes(const overview *results)
{
    const cause_list causes = causes_find(results->arena, results->table, &results->rows);
    for (size_t i = 0; i < causes.count && i < MOST_CAUSES; i++) {
        print_cause(results, &causes.items[i]);
    }
    if (causes.count > MOST_CAUSES) {
        printf("  and %zu more causes, which `harness report` lists\n", causes.count - MOST_CAUSES);
    }
}

void summary_print(const hx_case *study, const char *folder)
{
    hx_arena *arena = hx_arena_new(NULL);
    const hx_table *all = table_read(arena, hx_format(arena, "%s/%s.csv", folder, study->name));
    const hx_table *facts = folder_facts(arena, folder);
    const demands wanted = demands_recorded(arena, facts);
    for (const device_rows *device = rows_by_device(arena, all); device->rows; device++) {
        const overview results = overview_open(arena, study, all, device);
        printf("\n%s on %s\n  %s%s%s", study->name, device_title(arena, all, device->first),
               study->rate_unit, results.fixed[0] ? " at " : "", results.fixed);
        if (results.point_count > OVERVIEW_MOST_LINES) {
            printf(", over %zu points; %s.csv has each", results.point_count, study->name);
        }
        putchar('\n');
        if (results.variant_count) {
            print_tables(&results, device->rows);
        }
        print_flags(arena, device->rows);
        print_causes(&results);
        if (study->remark) {
            study->remark(device->rows);
        }
        const strings advice = advice_for(arena, study, facts, &wanted, device->rows);
        for (size_t i = 0; i < advice.count; i++) {
            printf("  %s\n", advice.items[i]);
        }
    }
    fflush(stdout);
    hx_arena_free(arena);
}

void summary_print_recap(const catalog *chosen, const char *folder)
{
    hx_arena *arena = hx_arena_new(NULL);
    const stored_run run = stored_read_tables(arena, folder);
    const demands wanted = demands_recorded(arena, run.facts);
    grid lines = {.arena = arena};
    for (size_t i = 0; run.case_count > 1 && i < chosen->count; i++) {
        const stored_case *stored = stored_find(&run, chosen->cases[i]->name);
        if (stored) {
            grid_line(&lines, stored->name);
            grid_cell(&lines, finding_of(arena, chosen->cases[i], &run, stored, &wanted));
        }
    }
    if (lines.count) {
        puts("\nrecap");
        grid_print(&lines, SIZE_MAX);
    }
    hx_arena_free(arena);
}
