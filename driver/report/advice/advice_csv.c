// Turns each device's choice into records.
#include "advice_csv.h"

#include "driver/base/document.h"
#include "driver/report/devices.h"
#include "reasons.h"
#include "repeats.h"

#include <math.h>
#include <string.h>

typedef struct advice_row {
    const char *point;
    const char *variant;
    double error;
    double lead;
    const char *reason;
} advice_row;

typedef struct device_records {
    hx_arena *arena;
    builder *to;
    const char *case_name;
    const hx_table *rows;
} device_records;

static void add_record(const device_records *out, const advice_row *row)
{
    const char *cells[] = {out->case_name,
                           hx_table_text(out->rows, 0, "backend"),
                           hx_table_text(out->rows, 0, "device"),
                           row->point,
                           row->variant,
                           record_number(out->arena, row->error),
                           record_number(out->arena, row->lead),
                           row->reason};
    record_add(out->to, &(strings){cells, HX_COUNT(cells)});
}

static advice_row no_variant(const char *reason)
{
    return (advice_row){"", "", (double)NAN, (double)NAN, reason};
}

static advice_row row_of(const assessment *all, const pick *chosen, const char *reason)
{
    return (advice_row){"", variant_of(all, chosen->pairs[0].row)->name,
                        pick_largest(all, chosen, all->error_column), pick_margin(all, chosen).lead,
                        reason};
}

// A point with no label, in a case without parameters, is the same as all points.
static void add_point(const device_records *out, const item_group *point, advice_row row)
{
    const strings parameters = table_parameters(out->rows);
    const stored_row first = {.table = out->rows, .index = point->members[0]};
    row.point = stored_label(out->arena, &first, &parameters);
    if (row.point[0]) {
        add_record(out, &row);
    }
}

// The file may be read without run.csv, and `report` may have written it under other demands.
static const char *with_terms(const choice *made, const stored_run *run, const char *reason)
{
    const demands *applied = &made->all->applied;
    builder text = {.arena = made->all->arena};
    builder_add(&text, reason);
    for (size_t i = 0; i < applied->bound_count; i++) {
        document_add(&text, "%s%s<=%s", i ? " " : "; under ", applied->bounds[i].metric,
                     hx_text_from_number(applied->bounds[i].limit).text);
    }
    builder_add(&text, applied->reproducible ? "; under --reproducible" : "");
    if (made->counted < made->all->points.count) {
        document_add(&text, "; leaving out %zu of the run's points",
                     made->all->points.count - made->counted);
    }
    if (stored_fact(run, "shard")[0]) {
        document_add(&text, "; from shard %s alone", stored_fact(run, "shard"));
    }
    builder_add(&text, strcmp(stored_fact(run, "complete"), "1") ? "; the run did not finish" : "");
    return text.text;
}

static void add_choice(const device_records *out, const choice *made, const stored_run *run)
{
    const assessment *all = made->all;
    const choice apart = choice_make(qualify_apart(all, run->facts));
    for (size_t i = 0; i < all->points.count; i++) {
        const pick best = {&made->at[i].best, 1};
        advice_row row = best.pairs->row == NO_ROW ? no_variant(reason_unmet(made, i))
                                                   : row_of(all, &best, reason_fastest(all, &best));
        row.reason = hx_format(out->arena, "%s%s", row.reason,
                               repeats_clause(made, &(pick){&apart.at[i].best, 1}));
        add_point(out, &all->points.groups[i], row);
    }
    const char *reason = with_terms(
        made, run,
        hx_format(out->arena, "%s%s", reason_overall(made), repeats_clause(made, &apart.overall)));
    const advice_row overall =
        made->overall.count ? row_of(all, &made->overall, reason) : no_variant(reason);
    add_record(out, &overall);
}

static void add_unknown_case(const device_records *out)
{
    const advice_row none = no_variant("the case needs its --load");
    const strings parameters = table_parameters(out->rows);
    const grouping points = group_rows(out->arena, out->rows, &parameters);
    for (size_t i = 0; i < points.count; i++) {
        add_point(out, &points.groups[i], none);
    }
    add_record(out, &none);
}

void advice_csv_write(const catalog *known, const stored_run *run, const demands *wanted)
{
    if (stored_find(run, "advice")) {
        return; // the results of a loaded case, from when that name was free
    }
    hx_arena *arena = hx_arena_new(NULL);
    builder records = {.arena = arena};
    builder_add(&records, "case,backend,device,point,variant,error,lead,reason\n");
    for (size_t i = 0; i < run->case_count; i++) {
        const stored_case *stored = &run->cases[i];
        const hx_case *study = catalog_lookup(known, stored->name);
        for (const device_rows *on = rows_by_device(arena, stored->table); on->rows; on++) {
            const device_records out = {hx_arena_new(arena), &records, stored->name, on->rows};
            if (study) {
                const choice made =
                    choice_make(qualify_rows(out.arena, study, run->facts, wanted, on->rows));
                add_choice(&out, &made, run);
            } else {
                add_unknown_case(&out);
            }
            hx_arena_free(out.arena);
        }
    }
    record_file_replace(hx_format(arena, "%s/advice.csv", run->folder), &records);
    hx_arena_free(arena);
}

void advice_csv_update(const catalog *known, const char *folder)
{
    hx_arena *arena = hx_arena_new(NULL);
    const stored_run run = stored_read_tables(arena, folder);
    const demands wanted = demands_recorded(arena, run.facts);
    advice_csv_write(known, &run, &wanted);
    hx_arena_free(arena);
}
