// Finds a folder's cases and reads their rows.
#include "stored.h"

#include "driver/base/host.h"
#include "folder.h"
#include "samples.h"
#include "table.h"

#include <inttypes.h>
#include <string.h>

const char *stored_text(const stored_row *row, const char *column)
{
    return hx_table_text(row->table, row->index, column);
}

double stored_number(const stored_row *row, const char *column)
{
    return hx_table_number(row->table, row->index, column);
}

bool stored_is(const stored_row *row, const char *column, const char *text)
{
    return hx_table_is(row->table, row->index, column, text);
}

bool stored_failed(const stored_row *row)
{
    return row->sample_count == 0 && !stored_is(row, "status", "skipped");
}

bool stored_in_batches(const stored_row *row)
{
    return stored_is(row, "timed_as", "batch");
}

bool stored_batches_compare(const stored_row *one, const stored_row *other)
{
    return stored_in_batches(one) && stored_in_batches(other) &&
           !strstr(stored_text(one, "flags"), "launch-floor") &&
           !strstr(stored_text(other, "flags"), "launch-floor");
}

const char *stored_label(hx_arena *arena, const stored_row *row, const strings *parameters)
{
    strings pairs = {0};
    for (size_t i = 0; i < parameters->count; i++) {
        const char *value = stored_text(row, parameters->items[i]);
        if (value[0]) {
            strings_add(arena, &pairs, hx_format(arena, "%s=%s", parameters->items[i], value));
        }
    }
    return strings_join(arena, &pairs, " ");
}

const char *stored_fact(const stored_run *run, const char *key)
{
    return facts_value(run->facts, key);
}

const stored_case *stored_find(const stored_run *run, const char *name)
{
    for (size_t i = 0; i < run->case_count; i++) {
        if (strcmp(run->cases[i].name, name) == 0) {
            return &run->cases[i];
        }
    }
    return NULL;
}

// The parameters are known only by their place.
static void require_order(const char *path, const hx_table *table)
{
    const strings *columns = table_columns(table);
    static const char *const order[] = {"device", "variant", "status", "time_s"};
    for (size_t i = 1; i < HX_COUNT(order); i++) {
        if (strings_find(columns, order[i - 1]) > strings_find(columns, order[i])) {
            hx_reject("%s: the columns were moved: '%s' must stand before '%s'", path, order[i - 1],
                      order[i]);
        }
    }
}

static stored_case read_case(hx_arena *arena, const char *path, const char *name,
                             const sample_file *samples)
{
    const hx_table *table = table_read(arena, path);
    table_require(table, path, "case,backend,device,variant,status,time_s,samples");
    require_order(path, table);
    const strings parameters = table_parameters(table);
    const strings statuses = strings_split(arena, "ok,inexact,skipped,failed,crashed,timeout", ',');
    stored_row *rows = hx_alloc(arena, hx_table_rows(table), sizeof *rows);
    for (size_t i = 0; i < hx_table_rows(table); i++) {
        stored_row *row = &rows[i];
        *row = (stored_row){.table = table, .index = i};
        if (!strings_contain(&statuses, stored_text(row, "status"))) {
            hx_reject("%s:%" PRIu64 ": the status is '%s', not one of %s", path,
                      table_line(table, i), stored_text(row, "status"),
                      strings_join(arena, &statuses, ", "));
        }
    }
    if (samples) {
        samples_join(arena, samples, path, rows, hx_table_rows(table), &parameters);
    }
    const bool has_method = strings_contain(table_columns(table), "timed_as"); // 0.2.0 has none
    const strings metrics =
        table_columns_between(table, "speedup", has_method ? "timed_as" : "flags");
    return (stored_case){name, table, parameters, metrics, rows, hx_table_rows(table)};
}

// Other files, such as claims.csv, advice.csv or a user's notes, are passed over.
static bool is_case(hx_arena *arena, const stored_run *run, const char *path, const char *name)
{
    static const char heading[] = "case,backend,device,variant,";
    if (stored_fact(run, hx_format(arena, "%s.commit", name))[0]) {
        return true;
    }
    const strings columns = table_heading(arena, path);
    return strncmp(strings_join(arena, &columns, ","), heading, strlen(heading)) == 0;
}

static strings device_selectors(hx_arena *arena, const hx_table *facts)
{
    static const char prefix[] = "device.";
    strings selectors = {0};
    for (size_t i = 0; i < hx_table_rows(facts); i++) {
        const char *key = hx_table_text(facts, i, "key");
        if (strncmp(key, prefix, strlen(prefix)) == 0) {
            strings_add(arena, &selectors, key + strlen(prefix));
        }
    }
    return selectors;
}

static stored_run read_run(hx_arena *arena, const char *folder, const bool with_samples)
{
    folder_check_version(arena, folder);
    stored_run run = {.folder = folder, .facts = folder_facts(arena, folder)};
    run.devices = device_selectors(arena, run.facts);
    const sample_file *samples = with_samples ? samples_read(arena, folder) : NULL;
    const strings files = host_list(arena, folder);
    run.cases = hx_alloc(arena, files.count, sizeof *run.cases);
    for (size_t i = 0; i < files.count; i++) {
        const char *file = files.items[i];
        const size_t stem = strcspn(file, "."); // a series has a second dot
        const char *path = hx_format(arena, "%s/%s", folder, file);
        const char *name = hx_format(arena, "%.*s", (int)stem, file);
        // Resuming empties the file of a case that was cut off within its heading.
        const bool emptied = !with_samples && host_file_bytes(path) == 0;
        if (!emptied && strcmp(file + stem, ".csv") == 0 && strcmp(name, "samples") != 0 &&
            is_case(arena, &run, path, name)) {
            run.cases[run.case_count++] = read_case(arena, path, name, samples);
        }
    }
    return run;
}

stored_run stored_read(hx_arena *arena, const char *folder)
{
    return read_run(arena, folder, true);
}

stored_run stored_read_tables(hx_arena *arena, const char *folder)
{
    return read_run(arena, folder, false);
}
