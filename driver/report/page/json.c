// A run in the JSON format of Google Benchmark, as it reports repetitions with manual time.
#include "parts.h"

#include <harness/file.h>

#include <math.h>
#include <string.h>

static const double nanoseconds = 1e9;

typedef struct writer {
    builder text;
    bool medians_only;
    size_t entries;
    size_t families; // one for each row
    const stored_row *row;
    const char *name; // of the row, escaped
} writer;

// JSON has no NaN or infinity.
static void add_number(builder *to, const char *key, const double value)
{
    if (isfinite(value)) {
        document_add(to, ", \"%s\": %s", key, hx_text_from_number(value).text);
    }
}

// Leaves the object open. `aggregate` is NULL for a sample.
static void begin_entry(writer *out, const char *aggregate, const double time)
{
    builder *to = &out->text;
    const size_t count = out->row->sample_count;
    document_add(to,
                 "%s\n    {\"name\": \"%s%s%s\", \"family_index\": %zu, "
                 "\"per_family_instance_index\": 0, \"run_name\": \"%s\", \"run_type\": \"%s\", "
                 "\"repetitions\": %zu, \"threads\": 1, \"iterations\": %zu, \"time_unit\": \"ns\"",
                 out->entries++ ? "," : "", out->name, aggregate ? "_" : "",
                 aggregate ? aggregate : "", out->families, out->name,
                 aggregate ? "aggregate" : "iteration", count, aggregate ? count : 1);
    if (aggregate) {
        document_add(to, ", \"aggregate_name\": \"%s\", \"aggregate_unit\": \"%s\"", aggregate,
                     strcmp(aggregate, "cv") == 0 ? "percentage" : "time");
    }
    add_number(to, "real_time", time);
    add_number(to, "cpu_time", time);
    const bool inexact = stored_is(out->row, "status", "inexact");
    const char *flags = stored_text(out->row, "flags");
    if (inexact || flags[0]) {
        document_add(to, ", \"label\": \"%s%s%s\"", inexact ? "inexact" : "",
                     inexact && flags[0] ? " " : "", escape_json(to->arena, flags));
    }
}

static void add_median(writer *out, const strings *metrics)
{
    begin_entry(out, "median", stored_number(out->row, "time_s") * nanoseconds);
    add_number(&out->text, "items_per_second", stored_number(out->row, "rate"));
    for (size_t i = 0; i < metrics->count; i++) {
        add_number(&out->text, escape_json(out->text.arena, metrics->items[i]),
                   stored_number(out->row, metrics->items[i]));
    }
    builder_add(&out->text, "}");
}

static void add_aggregates(writer *out, const strings *metrics)
{
    const stored_row *row = out->row;
    const double count = (double)row->sample_count;
    double mean = 0;
    double squares = 0;
    for (size_t i = 0; i < row->sample_count; i++) {
        mean += row->samples[i] / count;
    }
    for (size_t i = 0; i < row->sample_count; i++) {
        squares += (row->samples[i] - mean) * (row->samples[i] - mean);
    }
    const double deviation = sqrt(squares / fmax(count - 1, 1));

    begin_entry(out, "mean", mean * nanoseconds);
    builder_add(&out->text, "}");
    add_median(out, metrics);
    begin_entry(out, "stddev", deviation * nanoseconds);
    builder_add(&out->text, "}");
    begin_entry(out, "cv", deviation / mean);
    builder_add(&out->text, "}");
}

static void add_samples(writer *out)
{
    const stored_row *row = out->row;
    const double items = stored_number(row, "rate") * stored_number(row, "time_s");
    for (size_t i = 0; i < row->sample_count; i++) {
        begin_entry(out, NULL, row->samples[i] * nanoseconds);
        add_number(&out->text, "items_per_second", items / row->samples[i]);
        document_add(&out->text, ", \"repetition_index\": %zu}", i);
    }
}

static const char *name_of(hx_arena *arena, const stored_case *study, const stored_row *row,
                           const char *backend)
{
    builder name = {.arena = arena};
    document_add(&name, "%s/%s/%s", study->name, stored_text(row, "variant"), backend);
    for (size_t i = 0; i < study->parameters.count; i++) {
        const char *parameter = study->parameters.items[i];
        if (!stored_is(row, parameter, "")) {
            document_add(&name, "/%s:%s", parameter, stored_text(row, parameter));
        }
    }
    builder_add(&name, "/manual_time");
    return escape_json(arena, name.text);
}

// Each row is written as it is made: thousands of inputs give hundreds of megabytes.
static void add_case(hx_arena *arena, writer *out, const stored_case *study, const char *path)
{
    const grouping devices = group_devices(arena, study->table);
    for (size_t i = 0; i < study->row_count; i++) {
        out->row = &study->rows[i];
        if (out->row->sample_count) {
            hx_arena *scratch = hx_arena_new(arena);
            out->text = (builder){.arena = scratch};
            out->name = name_of(scratch, study, out->row,
                                device_label(scratch, study->table, &devices, devices.group_of[i]));
            if (out->medians_only) {
                add_median(out, &study->metrics);
            } else {
                add_samples(out);
                add_aggregates(out, &study->metrics);
            }
            out->families++;
            document_append(&out->text, path);
            hx_arena_free(scratch);
        }
    }
}

static void save(hx_arena *arena, const stored_run *run, const char *name, const bool medians_only)
{
    const char *path = hx_format(arena, "%s/%s", run->folder, name);
    writer out = {.text = {.arena = arena}, .medians_only = medians_only};
    document_add(&out.text,
                 "{\n  \"context\": {\n    \"date\": \"%s\",\n    \"executable\": \"harness\"",
                 escape_json(arena, stored_fact(run, "date")));
    for (size_t i = 0; i < hx_table_rows(run->facts); i++) {
        document_add(&out.text, ",\n    \"harness.%s\": \"%s\"",
                     escape_json(arena, hx_table_text(run->facts, i, "key")),
                     escape_json(arena, hx_table_text(run->facts, i, "value")));
    }
    builder_add(&out.text, "\n  },\n  \"benchmarks\": [");
    document_save(&out.text, path);
    for (size_t i = 0; i < run->case_count; i++) {
        add_case(arena, &out, &run->cases[i], path);
    }
    out.text = (builder){.arena = arena};
    builder_add(&out.text, "\n  ]\n}\n");
    document_append(&out.text, path);
}

// A dashboard takes every entry for a time, and compares it with the first of that name in the run
// before. So it gets no samples, which share a name, and no spreads, which change by chance.
void page_save_json(hx_arena *arena, const stored_run *run)
{
    save(arena, run, "benchmark.json", true);
    save(arena, run, "benchmark-samples.json", false);
}
