// What a variant can ask of its trial and report through it, timing aside.
#include "trial.h"

#include "core/arena.h"
#include "driver/base/host.h"
#include "driver/checked/device.h"
#include "driver/plan/catalog.h"
#include "driver/plan/point.h"
#include "driver/results/records.h"
#include "message.h"

#include <errno.h>
#include <math.h>
#include <string.h>

const hx_point *hx_trial_point(const hx_trial *trial)
{
    return trial->point;
}

const hx_variant *hx_trial_variant(const hx_trial *trial)
{
    return trial->variant;
}

hx_device *hx_trial_device(const hx_trial *trial)
{
    return trial->rules.device;
}

hx_arena *hx_trial_arena(const hx_trial *trial)
{
    return trial->arena;
}

void hx_trial_metric_text(hx_trial *trial, const char *name, const char *text)
{
    const hx_case *study = trial->point->study;
    for (size_t i = 0; i < trial->metrics.count; i++) {
        if (strcmp(study->metrics[i].name, name) == 0) {
            trial->metrics.items[i] = hx_format(trial->arena, "%s", text);
            return;
        }
    }
    hx_fail("the case %s declares no metric %s", study->name, name);
}

void hx_trial_metric(hx_trial *trial, const char *name, const double value)
{
    hx_trial_metric_text(trial, name, record_number(trial->arena, value));
}

void hx_trial_note(hx_trial *trial, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    strings_intern(trial->arena, &trial->notes, arena_vformat(trial->arena, format, arguments));
    va_end(arguments);
}

void hx_trial_inexact(hx_trial *trial)
{
    trial->inexact = true;
}

void hx_trial_library(hx_trial *trial, const char *name, const char *version_format, ...)
{
    va_list arguments;
    va_start(arguments, version_format);
    const char *version = arena_vformat(trial->arena, version_format, arguments);
    va_end(arguments);
    const char *fields[] = {hx_format(trial->arena, "library.%s", name), version};
    message_send(trial->pipe, MESSAGE_FACT, &(strings){fields, HX_COUNT(fields)});
}

void hx_trial_series(hx_trial *trial, const char *name, const hx_cell *cells, const size_t count)
{
    const hx_case *study = trial->point->study;
    const hx_series *series = study->series;
    while (series && series->name && strcmp(series->name, name) != 0) {
        series++;
    }
    hx_arena *arena = hx_arena_new(trial->arena);
    if (!series || !series->name || strings_split(arena, series->columns, ',').count != count) {
        hx_fail("the case %s declares no series %s of %zu columns", study->name, name, count);
    }
    strings fields = {0};
    strings_add(arena, &fields, name);
    for (size_t i = 0; i < count; i++) {
        strings_add(arena, &fields,
                    cells[i].text ? cells[i].text : record_number(arena, cells[i].number));
    }
    if (!hx_point_hard(trial->point)) {
        message_send(trial->pipe, MESSAGE_SERIES, &fields);
    }
    hx_arena_free(arena);
}

// A full disk ends the run, so that --resume does the row again.
static HX_NORETURN void cannot_save(const hx_trial *trial, const char *path, const int cause)
{
    const char *text = hx_format(trial->arena, "cannot write %s: %s", path, strerror(cause));
    if (cause == ENOSPC || cause == EDQUOT || cause == EFBIG) {
        message_send(trial->pipe, MESSAGE_NO_ROOM, &(strings){&text, 1});
    }
    hx_fail("%s", text);
}

// The file gets its name only when it is whole.
void hx_trial_save(hx_trial *trial, const char *extension, void (*write)(FILE *file, void *state),
                   void *state)
{
    if (!trial->save_stem) {
        return;
    }
    const char *path = hx_format(trial->arena, "%s%s%s", trial->save_stem,
                                 extension[0] == '.' ? "" : ".", extension);
    const char *partial = hx_format(trial->arena, "%s.partial", path);
    FILE *file = fopen(partial, "we");
    if (!file) {
        cannot_save(trial, partial, errno);
    }
    write(file, state);
    const bool written = !ferror(file);
    if (fclose(file) != 0 || !written || rename(partial, path) != 0) {
        const int cause = errno;
        remove(partial);
        cannot_save(trial, path, cause);
    }
    hx_trial_note(trial, "saved as outputs%s", strrchr(path, '/'));
}

void trial_run(hx_trial *trial, const void *prepared)
{
    trial->metrics = case_metric_names(trial->arena, trial->point->study);
    for (size_t i = 0; i < trial->metrics.count; i++) {
        trial->metrics.items[i] = "";
    }
    if (trial->rules.device) {
        device_name_case(trial->rules.device, trial->point->study->name);
    }
    trial->started = host_seconds();
    trial->variant->run(trial, prepared);
    if (trial->samples.count == 0) {
        hx_fail("the variant returned without calling hx_trial_measure");
    }
}

static void fill_timed_fields(hx_arena *arena, const hx_trial *trial, const char **fields)
{
    const timing *samples = &trial->samples;
    strings each = {0};
    for (size_t i = 0; i < samples->count; i++) {
        strings_add(arena, &each, record_number(arena, samples->seconds[i]));
    }
    const double median = timing_quantile(samples, 0.5);
    fields[ROW_STATUS] = trial->inexact ? "inexact" : "ok";
    fields[ROW_DETAIL] = strings_join(arena, &trial->notes, "; ");
    fields[ROW_TIME] = record_number(arena, median);
    fields[ROW_TIME_Q1] = record_number(arena, timing_quantile(samples, 0.25));
    fields[ROW_TIME_Q3] = record_number(arena, timing_quantile(samples, 0.75));
    fields[ROW_SAMPLE_COUNT] = record_number(arena, (double)samples->count);
    fields[ROW_SETUP] = record_number(arena, trial->setup_seconds);
    fields[ROW_RATE] = record_number(arena, trial->items / median);
    fields[ROW_TIMED_AS] = timing_method_name(samples);
    if (samples->method == TIMING_BATCH) {
        fields[ROW_BATCH_RUNS] = record_number(arena, (double)samples->batch);
        fields[ROW_SINGLE] = record_number(arena, samples->single_seconds);
    }
    fields[ROW_FLAGS] = timing_flags(arena, samples,
                                     trial->host_clock ? trial->limits.host_launch_seconds
                                                       : trial->limits.launch_seconds);
    fields[ROW_SAMPLES] = strings_join(arena, &each, ",");
}

strings trial_row(hx_arena *arena, const hx_trial *trial, const char *skip_cause)
{
    strings fields = {0};
    while (fields.count < ROW_METRICS) {
        strings_add(arena, &fields, "");
    }
    if (skip_cause) {
        fields.items[ROW_STATUS] = "skipped";
        fields.items[ROW_DETAIL] = skip_cause;
    } else {
        fill_timed_fields(arena, trial, fields.items);
    }
    for (size_t i = 0; i < trial->metrics.count; i++) {
        strings_add(arena, &fields, hx_format(arena, "%s", trial->metrics.items[i]));
    }
    return fields;
}
