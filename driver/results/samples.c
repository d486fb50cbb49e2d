// Joins each row of a case with its lines of samples.csv.
#include "samples.h"

#include "core/arena.h"
#include "driver/base/map.h"
#include "number_format.h"
#include "table.h"

#include <harness/file.h>

#include <inttypes.h>
#include <math.h>
#include <string.h>

#define ROUNDING_HINT "; if a spreadsheet rounded the numbers, save them with all their digits"
#define BLANKS_HINT ", and quote a name that starts or ends with a blank"

// The samples of one key form a chain. A link is a row of the table plus 1, and 0 ends the chain.
struct sample_file {
    const char *path;
    const hx_table *table;
    map *first; // the first sample that no row has taken
    size_t *next;
};

static const char *const sample_owner[] = {"case", "backend", "device", "variant"};

static size_t *first_sample(hx_arena *arena, const sample_file *samples, const hx_table *table,
                            const size_t row, const char *point)
{
    builder key = {.arena = hx_arena_new(arena)};
    for (size_t i = 0; i < HX_COUNT(sample_owner); i++) {
        builder_add(&key, hx_table_text(table, row, sample_owner[i]));
        builder_add(&key, "\n");
    }
    builder_add(&key, point);
    size_t *first = map_at(samples->first, key.text);
    hx_arena_free(key.arena);
    return first;
}

static bool owns(const stored_row *row, const hx_table *samples, const size_t sample)
{
    bool same = true;
    for (size_t i = 0; same && i < HX_COUNT(sample_owner); i++) {
        same = stored_is(row, sample_owner[i], hx_table_text(samples, sample, sample_owner[i]));
    }
    return same;
}

static double read_time(const char *path, const hx_table *table, const size_t row, const bool zero)
{
    const double seconds = hx_table_number(table, row, "time_s");
    if (!(isfinite(seconds) && (seconds > 0 || (zero && seconds == 0)))) {
        hx_reject("%s:%" PRIu64 ": time_s is '%s', not a time%s", path, table_line(table, row),
                  hx_table_text(table, row, "time_s"), seconds == 0 ? ROUNDING_HINT : "");
    }
    return seconds;
}

const sample_file *samples_read(hx_arena *arena, const char *folder)
{
    const char *path = hx_format(arena, "%s/samples.csv", folder);
    const hx_table *table = table_read(arena, path);
    table_require(table, path, "case,backend,device,variant,point,time_s");
    sample_file *samples = hx_alloc(arena, 1, sizeof *samples);
    *samples = (sample_file){path, table, map_new(arena),
                             hx_alloc(arena, hx_table_rows(table), sizeof *samples->next)};
    for (size_t row = hx_table_rows(table); row-- > 0;) {
        size_t *first =
            first_sample(arena, samples, table, row, hx_table_text(table, row, "point"));
        samples->next[row] = *first;
        *first = row + 1;
    }
    return samples;
}

static bool rounds_to(const char *exact, const char *saved)
{
    double before = 0;
    double after = 0;
    return hx_text_real(exact, &before) == HX_PARSED && hx_text_real(saved, &after) == HX_PARSED &&
           number_format_rounds_to(before, after);
}

// The label's value for each parameter, or none unless each is the row's cell or rounds to it.
static strings values_behind(hx_arena *arena, const stored_row *row, const strings *parameters,
                             const char *label)
{
    strings values = {0};
    for (size_t i = 0; i < parameters->count; i++) {
        const char *cell = stored_text(row, parameters->items[i]);
        const char *value = cell;
        if (cell[0]) {
            const char *name = hx_format(arena, "%s=", parameters->items[i]);
            if (strncmp(label, name, strlen(name)) != 0) {
                return (strings){0};
            }
            label += strlen(name);
            const bool same =
                strncmp(label, cell, strlen(cell)) == 0 && strchr(" ", label[strlen(cell)]) != NULL;
            value = same ? cell : hx_format(arena, "%.*s", (int)strcspn(label, " "), label);
            if (!same && !rounds_to(value, cell)) {
                return (strings){0};
            }
            label += strlen(value);
            label += *label == ' ';
        }
        strings_add(arena, &values, value);
    }
    return *label ? (strings){0} : values;
}

// A spreadsheet rounds a long parameter and drops the zeros of a name such as 007, but leaves the
// samples' label alone, which is text. So the cells are restored from the one label that fits.
static bool restore_parameters(hx_arena *arena, const stored_row *row, const strings *parameters,
                               const hx_table *samples)
{
    strings found = {0};
    const char *fitting = NULL;
    const char *tried = "";
    for (size_t i = 0; i < hx_table_rows(samples); i++) {
        const char *label = hx_table_text(samples, i, "point");
        if (strcmp(label, tried) == 0 || !owns(row, samples, i)) {
            continue;
        }
        tried = label;
        const strings values = values_behind(arena, row, parameters, label);
        if (values.count && fitting && strcmp(fitting, label) != 0) {
            return false;
        }
        if (values.count) {
            found = values;
            fitting = label;
        }
    }
    for (size_t i = 0; i < found.count; i++) {
        const char *name = parameters->items[i];
        table_replace(row->table, name, stored_text(row, name), found.items[i]);
    }
    return fitting != NULL;
}

static void take_samples(hx_arena *arena, const char *path, stored_row *row,
                         const sample_file *from)
{
    read_time(path, row->table, row->index, false);
    size_t *first = first_sample(arena, from, row->table, row->index, row->point);
    const double expected = stored_number(row, "samples");
    double *samples = NULL;
    size_t count = 0;
    for (; (double)count < expected && *first; *first = from->next[*first - 1]) {
        samples = arena_grow(arena, samples, count, sizeof *samples);
        samples[count++] = read_time(from->path, from->table, *first - 1, true);
    }
    if (count == 0 || (double)count != expected) {
        hx_reject("%s:%" PRIu64 ": the row has '%s' samples, but %s holds %zu for its device, "
                  "variant and point, '%s'%s",
                  path, table_line(row->table, row->index), stored_text(row, "samples"), from->path,
                  count, row->point, count == 0 ? ROUNDING_HINT BLANKS_HINT : "");
    }
    row->samples = samples;
    row->sample_count = count;
}

static bool is_timed(const stored_row *row)
{
    return stored_is(row, "status", "ok") || stored_is(row, "status", "inexact");
}

void samples_join(hx_arena *arena, const sample_file *samples, const char *path, stored_row *rows,
                  const size_t count, const strings *parameters)
{
    bool mendable = true;
    for (const stored_row *row = rows; mendable && row < rows + count; row++) {
        hx_arena *scratch = hx_arena_new(arena);
        const char *label = stored_label(scratch, row, parameters);
        if (is_timed(row) && !*first_sample(scratch, samples, row->table, row->index, label)) {
            mendable = restore_parameters(arena, row, parameters, samples->table);
        }
        hx_arena_free(scratch);
    }
    for (stored_row *row = rows; row < rows + count; row++) {
        row->point = stored_label(arena, row, parameters);
        if (is_timed(row)) {
            take_samples(arena, path, row, samples);
        }
    }
}
