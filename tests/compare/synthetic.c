// Writes the three files of a run as the program would.
#include "synthetic.h"

#include "driver/base/document.h"
#include "driver/results/folder.h"

#include <math.h>
#include <string.h>

double toy_normal(const uint64_t seed, const uint64_t index)
{
    return sqrt(-2 * log(1 - hx_random_unit(seed, 2 * index))) *
           cos(2 * M_PI * hx_random_unit(seed, 2 * index + 1));
}

static const char *text_or(const char *text, const char *otherwise)
{
    return text ? text : otherwise;
}

static toy_row with_defaults(toy_row row)
{
    row.n = text_or(row.n, "1");
    row.backend = text_or(row.backend, "cuda");
    row.status = text_or(row.status, "ok");
    row.seconds = row.seconds > 0 ? row.seconds : 1e-3;
    row.noise = row.noise > 0 ? row.noise : 0.005;
    row.items = row.items > 0 ? row.items : 1000;
    row.samples = row.samples ? row.samples : 25;
    if (strcmp(row.status, "ok") != 0 && strcmp(row.status, "inexact") != 0) {
        row.samples = 0;
    }
    return row;
}

static const char *number(hx_arena *arena, const toy_row *row, const double value)
{
    return row->samples ? hx_format(arena, "%.17g", value) : "";
}

static void add_row(builder *to, const char *device, const toy_row *row)
{
    const char *seconds = number(to->arena, row, row->seconds);
    const char *cells[] = {"toy",
                           row->backend,
                           device,
                           row->variant,
                           row->n,
                           row->status,
                           text_or(row->detail, ""),
                           seconds,
                           seconds,
                           seconds,
                           number(to->arena, row, (double)row->samples),
                           number(to->arena, row, row->items / row->seconds),
                           row->samples ? "items/s" : "",
                           "",
                           "",
                           text_or(row->max_error, ""),
                           text_or(row->total_error, ""),
                           text_or(row->reproducible, ""),
                           row->single         ? "batch"
                           : row->samples > 25 ? "many"
                                               : "single",
                           row->single ? "50" : "",
                           text_or(row->single, ""),
                           text_or(row->flags, "")};
    record_add(to, &(strings){cells, HX_COUNT(cells)});
}

static void add_samples(builder *to, const uint64_t seed, const char *device, const toy_row *row)
{
    for (size_t i = 0; i < row->samples; i++) {
        const double seconds = row->seconds * exp(row->noise * toy_normal(seed, i));
        const char *cells[] = {"toy",
                               row->backend,
                               device,
                               row->variant,
                               hx_format(to->arena, "n=%s", row->n),
                               hx_format(to->arena, "%zu", i),
                               number(to->arena, row, seconds)};
        record_add(to, &(strings){cells, HX_COUNT(cells)});
    }
}

static void write_facts(run_folder *folder, const char *device, const char *facts)
{
    const char *all = hx_format(folder->arena,
                                "%sdevice.cuda:0,%s\ndevice_type.cuda:0,gpu\ndriver.cuda:0,13.0\n"
                                "seed,1\ntoy.commit,abc\ncomplete,1",
                                text_or(facts, ""), device);
    const strings lines = strings_split(folder->arena, all, '\n');
    for (size_t i = 0; i < lines.count; i++) {
        const strings cells = strings_split(folder->arena, lines.items[i], ',');
        folder_fact(folder, cells.items[0], cells.items[1]);
    }
}

const char *toy_run(const uint64_t seed, const char *device, const char *facts, const toy_row *rows)
{
    hx_arena *arena = hx_arena_new(NULL);
    run_folder folder = folder_create(arena, test_path("toy"), false);
    device = text_or(device, "Toy GPU");
    write_facts(&folder, device, facts);
    builder table = {.arena = arena};
    builder samples = {.arena = arena};
    builder_add(&table,
                "case,backend,device,variant,n,status,detail,time_s,time_q1_s,time_q3_s,"
                "samples,rate,rate_unit,baseline,speedup,max_error,total_error,reproducible,"
                "timed_as,batch_runs,single_s,flags\n");
    for (size_t i = 0; rows[i].variant; i++) {
        const toy_row row = with_defaults(rows[i]);
        add_row(&table, device, &row);
        add_samples(&samples, hx_random(seed, i), device, &row);
    }
    record_file_append(folder.samples, &samples);
    document_save(&table, hx_format(arena, "%s/toy.csv", folder.path));
    hx_arena_free(arena);
    return folder.path;
}
