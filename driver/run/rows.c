// The columns of a case's files, and the choice of each row's baseline.
#include "rows.h"

#include "driver/base/host.h"
#include "message.h"

#include <math.h>
#include <string.h>

typedef struct series_file {
    record_file *file;
    builder pending;
} series_file;

typedef struct outcome {
    bool attempted; // has a row that is not `skipped`
    double rate;    // NaN without a time
} outcome;

struct case_rows {
    hx_arena *arena;
    const case_plan *part;
    const char *processor;
    strings baselines;
    strings apart;
    size_t metric_count;
    record_file *file;
    record_file *samples;
    strings series_names;
    series_file *series;
    outcome *outcomes; // of this point, for each slot
};

static record_file *open_file(hx_arena *arena, const run_folder *folder, const hx_case *study,
                              const char *infix, const strings *later_columns)
{
    strings heading = strings_split(arena, KEY_HEADING, ',');
    const strings parameters = case_parameter_names(arena, study);
    strings_add_all(arena, &heading, &parameters);
    strings_add_all(arena, &heading, later_columns);
    return record_file_open(
        arena, hx_format(arena, "%s/%s%s.csv", folder->path, study->name, infix), &heading);
}

case_rows *rows_open(hx_arena *arena, const run_folder *folder, const case_plan *part)
{
    const hx_case *study = part->study;
    const strings metrics = case_metric_names(arena, study);
    strings columns = strings_split(arena, RESULT_HEADING, ',');
    strings_add_all(arena, &columns, &metrics);
    const strings last = strings_split(arena, LAST_HEADING, ',');
    strings_add_all(arena, &columns, &last);

    case_rows *rows = hx_alloc(arena, 1, sizeof *rows);
    *rows = (case_rows){
        .arena = arena,
        .part = part,
        .processor = host_processor(arena),
        .baselines = strings_split(arena, study->baselines, ','),
        .apart = strings_split(arena, study->apart, ','),
        .metric_count = metrics.count,
        .file = open_file(arena, folder, study, "", &columns),
        .samples = folder->samples,
        .outcomes = hx_alloc(arena, part->slot_count, sizeof *rows->outcomes),
    };
    for (const hx_series *each = study->series; each && each->name; each++) {
        strings_add(arena, &rows->series_names, each->name);
    }
    rows->series = hx_alloc(arena, rows->series_names.count, sizeof *rows->series);
    for (size_t i = 0; i < rows->series_names.count; i++) {
        const strings own = strings_split(arena, study->series[i].columns, ',');
        const char *infix = hx_format(arena, ".%s", study->series[i].name);
        rows->series[i] =
            (series_file){open_file(arena, folder, study, infix, &own), {.arena = arena}};
    }
    return rows;
}

void rows_begin_point(case_rows *rows)
{
    memset(rows->outcomes, 0, rows->part->slot_count * sizeof *rows->outcomes);
}

void rows_recall(case_rows *rows, const slot *row, const char *status, const double rate)
{
    rows->outcomes[row - rows->part->slots] = (outcome){strcmp(status, "skipped") != 0, rate};
}

static strings key_cells(hx_arena *arena, const case_rows *rows, const slot *row,
                         const strings *values)
{
    strings cells = {0};
    strings_add(arena, &cells, rows->part->study->name);
    strings_add(arena, &cells, row->device ? row->device->info.backend : "cpu");
    strings_add(arena, &cells, row->device ? row->device->info.name : rows->processor);
    strings_add(arena, &cells, row->variant->name);
    strings_add_all(arena, &cells, values);
    return cells;
}

void rows_add_series(case_rows *rows, const slot *row, const strings *values, const strings *fields)
{
    hx_arena *arena = hx_arena_new(rows->arena);
    strings cells = key_cells(arena, rows, row, values);
    strings_add_all(arena, &cells, &(strings){fields->items + 1, fields->count - 1});
    record_add(&rows->series[strings_find(&rows->series_names, fields->items[0])].pending, &cells);
    hx_arena_free(arena);
}

// How well a baseline's row serves: 3 on the same device, 2 on the same card, 1 on the host.
static int closeness(const slot *row, const slot *baseline)
{
    if (row->device == baseline->device) {
        return 3;
    }
    if (!baseline->device) {
        return 1;
    }
    return row->device && strcmp(row->device->info.name, baseline->device->info.name) == 0 ? 2 : 0;
}

static const slot *find_baseline(const case_rows *rows, const slot *row)
{
    const case_plan *part = rows->part;
    const slot *best = NULL;
    const bool apart = strings_contain(&rows->apart, row->variant->name);
    for (size_t b = 0; b < rows->baselines.count && !best; b++) {
        if (strings_contain(&rows->apart, rows->baselines.items[b]) != apart) {
            continue;
        }
        for (size_t i = 0; i < part->slot_count; i++) {
            const slot *candidate = &part->slots[i];
            if (rows->outcomes[i].attempted &&
                strcmp(candidate->variant->name, rows->baselines.items[b]) == 0 &&
                closeness(row, candidate) > (best ? closeness(row, best) : 0)) {
                best = candidate;
            }
        }
    }
    return best;
}

static void add_speedup(hx_arena *arena, const case_rows *rows, const slot *row, strings *cells)
{
    const slot *slots = rows->part->slots;
    const double rate = rows->outcomes[row - slots].rate;
    const slot *baseline = isnan(rate) ? NULL : find_baseline(rows, row);
    const double ratio = baseline ? rate / rows->outcomes[baseline - slots].rate : (double)NAN;
    strings_add(arena, cells, baseline ? baseline->variant->name : "");
    strings_add(arena, cells, record_number(arena, ratio));
}

static void write_samples(hx_arena *arena, const case_rows *rows, const slot *row,
                          const strings *values, const char *joined)
{
    const strings seconds = strings_split(arena, joined, ',');
    const char *label = point_label(arena, rows->part->study, values);
    builder records = {.arena = arena};
    for (size_t i = 0; i < seconds.count; i++) {
        const char *rest[] = {label, hx_format(arena, "%zu", i), seconds.items[i]};
        const strings cells = key_cells(arena, rows, row, &(strings){rest, HX_COUNT(rest)});
        record_add(&records, &cells);
    }
    record_file_append(rows->samples, &records);
}

static const char *field_or_empty(const strings *fields, const size_t index)
{
    return index < fields->count ? fields->items[index] : "";
}

// The row is written last, so one that is in CASE.csv has all its samples and series.
void rows_add(case_rows *rows, const slot *row, const strings *values, const strings *fields)
{
    hx_arena *arena = hx_arena_new(rows->arena);
    const bool timed = row_is_timed(fields);
    double rate = (double)NAN;
    if (timed) {
        hx_text_real(fields->items[ROW_RATE], &rate);
        write_samples(arena, rows, row, values, fields->items[ROW_SAMPLES]);
    }
    rows_recall(rows, row, fields->items[ROW_STATUS], rate);
    for (size_t i = 0; i < rows->series_names.count; i++) {
        if (timed) {
            record_file_append(rows->series[i].file, &rows->series[i].pending);
        }
        rows->series[i].pending.length = 0;
    }

    strings cells = key_cells(arena, rows, row, values);
    for (size_t i = ROW_STATUS; i <= ROW_RATE; i++) {
        strings_add(arena, &cells, field_or_empty(fields, i));
    }
    strings_add(arena, &cells, timed ? rows->part->study->rate_unit : "");
    add_speedup(arena, rows, row, &cells);
    for (size_t i = 0; i < rows->metric_count; i++) {
        strings_add(arena, &cells, field_or_empty(fields, ROW_METRICS + i));
    }
    for (size_t i = ROW_TIMED_AS; i <= ROW_FLAGS; i++) {
        strings_add(arena, &cells, field_or_empty(fields, i));
    }
    builder record = {.arena = arena};
    record_add(&record, &cells);
    record_file_append(rows->file, &record);
    hx_arena_free(arena);
}
