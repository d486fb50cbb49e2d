// Takes the variants from the rows, since a user's kernels are no part of the case.
#include "overview.h"

#include "driver/results/records.h"

#include <math.h>
#include <string.h>

// Large powers of two are shown as they can be typed.
static const char *short_value(hx_arena *arena, const char *text)
{
    int64_t value = 0;
    const bool power =
        hx_text_integer(text, &value) == HX_PARSED && value > 4096 && (value & (value - 1)) == 0;
    return power ? hx_format(arena, "2^%d", __builtin_ctzll((uint64_t)value)) : text;
}

const char *overview_number(hx_arena *arena, const double value)
{
    if (isnan(value)) {
        return "";
    }
    return hx_format(arena, value == floor(value) && fabs(value) < 1e15 ? "%.0f" : "%.3g", value);
}

const char *overview_rate(hx_arena *arena, double value)
{
    static const char *const prefixes[] = {"", "k", "M", "G", "T", "P"};
    size_t step = 0;
    for (; value >= 999.5 && step + 1 < HX_COUNT(prefixes); step++) {
        value /= 1000;
    }
    return isnan(value) ? "" : hx_format(arena, "%.3g%s", value, prefixes[step]);
}

static const char *pairs(const overview *from, const size_t row, const strings *parameters)
{
    strings found = {0};
    for (size_t i = 0; i < parameters->count; i++) {
        const char *value = hx_table_text(from->table, row, parameters->items[i]);
        if (value[0]) {
            strings_add(from->arena, &found,
                        hx_format(from->arena, "%s=%s", parameters->items[i],
                                  short_value(from->arena, value)));
        }
    }
    return strings_join(from->arena, &found, " ");
}

const char *overview_point(const overview *from, const size_t row)
{
    return pairs(from, row, &from->varying);
}

static bool is_beside(const hx_table *table, const size_t row, const device_rows *device)
{
    return hx_table_is(table, row, "backend", "cpu") ||
           (hx_table_is(table, row, "backend", hx_table_text(device->rows, 0, "backend")) &&
            hx_table_is(table, row, "device", hx_table_text(device->rows, 0, "device")));
}

static void find_points(overview *self, const device_rows *device)
{
    const strings parameters = table_parameters(self->table);
    self->points = group_rows(self->arena, self->table, &parameters);
    size_t *rows = hx_alloc(self->arena, hx_table_rows(self->table), sizeof *rows);
    self->rows.members = rows;
    for (size_t p = 0; p < self->points.count; p++) {
        const item_group *point = &self->points.groups[p];
        const size_t before = self->rows.count;
        for (size_t i = 0; i < point->count; i++) {
            if (is_beside(self->table, point->members[i], device)) {
                rows[self->rows.count++] = point->members[i];
            }
        }
        self->point_count += self->rows.count > before;
    }
    strings fixed = {0};
    for (size_t i = 0; i < parameters.count; i++) {
        const char *name = parameters.items[i];
        const size_t alike =
            group_count_where(self->table, &self->rows, name, hx_table_text(device->rows, 0, name));
        strings_add(self->arena, alike < self->rows.count ? &self->varying : &fixed, name);
    }
    self->fixed = pairs(self, device->first, &fixed);
}

// The case's own come first, in its order.
static void find_variants(overview *self)
{
    strings names = {0};
    for (const hx_variant *each = self->study ? self->study->variants : NULL; each && each->name;
         each++) {
        strings_add(self->arena, &names, each->name);
    }
    const size_t declared = names.count;
    for (size_t i = 0; i < self->rows.count; i++) {
        strings_add(self->arena, &names,
                    hx_table_text(self->table, self->rows.members[i], "variant"));
    }
    const grouping by_name = group_keys(self->arena, &names);
    self->variants = hx_alloc(self->arena, by_name.count, sizeof *self->variants);
    for (const item_group *named = by_name.groups; named < by_name.groups + by_name.count;
         named++) {
        size_t *members = hx_alloc(self->arena, named->count, sizeof *members);
        item_group rows = {members, 0};
        for (size_t i = 0; i < named->count; i++) {
            if (named->members[i] >= declared) {
                members[rows.count++] = self->rows.members[named->members[i] - declared];
            }
        }
        if (group_count_where(self->table, &rows, "status", "skipped") < rows.count) {
            self->variants[self->variant_count++] = rows;
        }
    }
}

static strings find_baselines(hx_arena *arena, const hx_table *rows)
{
    strings used = {0};
    for (size_t row = 0; row < hx_table_rows(rows); row++) {
        if (hx_table_number(rows, row, "speedup") > 0) {
            strings_add(arena, &used, hx_table_text(rows, row, "baseline"));
        }
    }
    strings names = {0};
    for (const key_count *each = count_keys(arena, &used); each->key; each++) {
        strings_add(arena, &names, each->key);
    }
    return names;
}

overview overview_open(hx_arena *arena, const hx_case *study, const hx_table *table,
                       const device_rows *device)
{
    overview made = {arena, study, table, .baselines = find_baselines(arena, device->rows)};
    find_points(&made, device);
    find_variants(&made);
    return made;
}

const char *overview_variant(const overview *from, const size_t variant)
{
    return hx_table_text(from->table, from->variants[variant].members[0], "variant");
}

grid overview_heading(const overview *from)
{
    grid made = {.arena = from->arena};
    grid_line(&made, "");
    for (size_t v = 0; v < from->variant_count; v++) {
        grid_cell(&made, overview_variant(from, v));
    }
    return made;
}

static const char *rate_cell(const overview *from, const size_t row)
{
    const char *status = hx_table_text(from->table, row, "status");
    const double rate = hx_table_number(from->table, row, "rate");
    if (isnan(rate)) {
        return strcmp(status, "skipped") == 0 ? "-" : status;
    }
    return hx_format(from->arena, "%s%s", strcmp(status, "inexact") == 0 ? "*" : "",
                     overview_rate(from->arena, rate));
}

static const hx_metric *metrics_of(const overview *from)
{
    static const hx_metric none = {0};
    return from->study && from->study->metrics ? from->study->metrics : &none;
}

static const char *point_values(const overview *from, const size_t row)
{
    strings values = {0};
    for (size_t i = 0; i < from->varying.count; i++) {
        const char *value = hx_table_text(from->table, row, from->varying.items[i]);
        strings_add(from->arena, &values, short_value(from->arena, value));
    }
    return values.count ? strings_join(from->arena, &values, " ") : "rate";
}

void overview_add_points(const overview *from, grid *to)
{
    hx_arena *arena = from->arena;
    strings metrics = {0};
    for (const hx_metric *metric = metrics_of(from); metric->name; metric++) {
        if (metric->show == HX_SHOW_BY_POINT) {
            strings_add(arena, &metrics, metric->name);
        }
    }
    to->lines[0].items[0] = strings_join(arena, &from->varying, " ");
    strings_add_all(arena, &to->lines[0], &metrics);

    const size_t width = from->variant_count + metrics.count;
    const char **cells = hx_alloc(arena, from->points.count * width, sizeof *cells);
    for (size_t v = 0; v < from->variant_count; v++) {
        for (size_t i = 0; i < from->variants[v].count; i++) {
            const size_t row = from->variants[v].members[i];
            const char **line = cells + from->points.group_of[row] * width;
            line[v] = rate_cell(from, row);
            for (size_t m = 0; m < metrics.count; m++) {
                const double value = hx_table_number(from->table, row, metrics.items[m]);
                if (!isnan(value)) {
                    line[from->variant_count + m] = overview_number(arena, value);
                }
            }
        }
    }
    const size_t *rows = from->rows.members;
    for (size_t i = 0; i < from->rows.count; i++) {
        const size_t point = from->points.group_of[rows[i]];
        if (i == 0 || point != from->points.group_of[rows[i - 1]]) {
            grid_line(to, point_values(from, rows[i]));
            for (size_t c = 0; c < width; c++) {
                grid_cell(to, cells[point * width + c] ? cells[point * width + c] : "");
            }
        }
    }
}

static void add_extreme(const overview *from, grid *to, const char *column, const bool largest)
{
    const char *qualifier = largest ? ", largest" : ", smallest";
    grid_line(to, hx_format(from->arena, "%s%s", column, from->point_count > 1 ? qualifier : ""));
    for (size_t v = 0; v < from->variant_count; v++) {
        double found = (double)NAN;
        for (size_t i = 0; i < from->variants[v].count; i++) {
            const double value = hx_table_number(from->table, from->variants[v].members[i], column);
            found = largest ? fmax(found, value) : fmin(found, value);
        }
        grid_cell(to, overview_number(from->arena, found));
    }
    grid_drop_if_empty(to);
}

static void add_metrics(const overview *from, grid *to)
{
    if (from->point_count == 1) {
        add_extreme(from, to, "time_s", true);
    }
    for (const hx_metric *metric = metrics_of(from); metric->name; metric++) {
        if (metric->show == HX_SHOW_LARGEST || metric->show == HX_SHOW_SMALLEST) {
            add_extreme(from, to, metric->name, metric->show == HX_SHOW_LARGEST);
        }
    }
}

grid overview_table(const overview *from, const bool many)
{
    grid table = overview_heading(from);
    if (many) {
        overview_add_distribution(from, &table);
    } else {
        overview_add_points(from, &table);
        overview_add_means(from, &table);
    }
    add_metrics(from, &table);
    return table;
}
