// The commands that only describe: cases, devices and inspect.
#include "cli.h"

#include "core/error.h"
#include "driver/base/case_files.h"
#include "driver/base/file.h"
#include "driver/base/grid.h"
#include "driver/base/install.h"
#include "driver/plan/discover.h"
#include "driver/user_kernel/user.h"

#include <inttypes.h>

static void add_line(grid *table, const char *name, const char *text)
{
    grid_line(table, name);
    grid_cell(table, text ? text : "");
}

static void print_section(const char *title, const grid *table)
{
    if (table->count) {
        printf("\n%s\n", title);
        grid_print(table, SIZE_MAX);
    }
}

static void print_variants(hx_arena *arena, const hx_case *study)
{
    static const char *const places[] = {"", " [CUDA only]", " [on the host]"};
    const strings baselines = strings_split(arena, study->baselines, ',');
    grid table = {.arena = arena};
    for (const hx_variant *variant = study->variants; variant->name; variant++) {
        add_line(&table, variant->name,
                 hx_format(arena, "%s%s%s", variant->summary ? variant->summary : "",
                           places[variant->place],
                           strings_contain(&baselines, variant->name) ? " [baseline]" : ""));
        if (variant->source) {
            const char *source = case_kernel_shown(arena, study->name, variant->source);
            add_line(&table, "", hx_format(arena, "in %s", source));
        }
    }
    print_section("variants", &table);
}

static void print_parameters(hx_arena *arena, const hx_case *study)
{
    grid table = {.arena = arena};
    for (const hx_parameter *each = study->parameters; each && each->name; each++) {
        const char *allowed = "";
        if (each->max) {
            allowed = hx_format(arena, "%" PRIu64 " to %" PRIu64 "; ", each->min, each->max);
        } else if (each->choices) {
            allowed = hx_format(arena, "one of %s; ", each->choices);
        }
        const char *quick = each->quick ? each->quick : "";
        add_line(&table, each->name, each->summary);
        add_line(&table, "",
                 hx_format(arena, "%squick: %s; full: %s", allowed, quick,
                           each->full ? each->full : quick));
    }
    print_section("parameters", &table);
}

static void add_sweeps(grid *table, const char *preset, const char *const *sweeps)
{
    for (const char *const *sweep = sweeps; sweep && *sweep; sweep++) {
        add_line(table, sweep == sweeps ? preset : "", **sweep ? *sweep : "the values above");
    }
}

static void print_case(hx_arena *arena, const hx_case *study)
{
    printf("%s: %s\n", study->name, study->question);
    print_variants(arena, study);
    print_parameters(arena, study);

    grid sweeps = {.arena = arena};
    add_sweeps(&sweeps, "quick", study->quick_sweeps);
    add_sweeps(&sweeps, "full", study->full_sweeps);
    print_section("sweeps", &sweeps);

    grid metrics = {.arena = arena};
    add_line(&metrics, "rate", study->rate_unit);
    for (const hx_metric *each = study->metrics; each && each->name; each++) {
        add_line(&metrics, each->name, each->summary);
    }
    print_section("metrics", &metrics);

    grid series = {.arena = arena};
    for (const hx_series *each = study->series; each && each->name; each++) {
        add_line(&series, hx_format(arena, "%s.%s.csv", study->name, each->name), each->summary);
        add_line(&series, "", each->columns);
    }
    print_section("series", &series);
    if (study->input) {
        printf("\n--input reads %s\n", study->input->formats);
    }
    user_print_contract(arena, study);
}

int command_cases(hx_arena *arena, const catalog *known, const request *asked)
{
    if (asked->words.count > 1) {
        const hx_case *study = catalog_find(arena, known, asked->words.items[1]);
        print_case(arena, study);
        user_print_added(known, study);
        return EXIT_FINE;
    }
    grid table = {.arena = arena};
    for (size_t i = 0; i < known->count; i++) {
        add_line(&table, known->cases[i]->name, known->cases[i]->question);
    }
    grid_print(&table, SIZE_MAX);
    return EXIT_FINE;
}

int command_devices(hx_arena *arena, const catalog *known, const request *asked)
{
    (void)known;
    (void)asked;
    const backend_report *backends = discover_backends(arena);
    grid table = {.arena = arena};
    for (const backend_report *backend = backends; backend < backends + BACKEND_COUNT; backend++) {
        if (backend->count == 0) {
            add_line(&table, backend->name, hx_format(arena, "missing: %s", backend->missing));
        }
        for (size_t i = 0; i < backend->count; i++) {
            const hx_device_info *info = &backend->devices[i];
            add_line(&table, device_selector(arena, &(device_entry){*info, i}), info->name);
            add_line(&table, "",
                     hx_format(arena, "%s, %u compute units, %.1f GiB, %zu KiB local memory%s%s",
                               info->gpu ? "GPU" : "CPU", info->compute_units,
                               (double)info->memory_bytes / (1 << 30), info->local_bytes >> 10,
                               info->fp64 ? "" : ", no double",
                               info->max_texture[1] ? "" : ", no images"));
            add_line(&table, "", info->driver);
            if (info->gpu && !backend->tells_throttling[i]) {
                add_line(&table, "", "throttle detection is off: the driver does not tell");
            }
        }
    }
    grid_print(&table, SIZE_MAX);

    grid lacking = {.arena = arena};
    const strings modules = install_modules(arena);
    for (size_t i = 0; i < modules.count; i++) {
        const char *cause = install_module_absence(modules.items[i]);
        if (cause) {
            add_line(&lacking, modules.items[i], hx_format(arena, "%s", cause));
        }
    }
    print_section("modules that were not built", &lacking);
    return EXIT_FINE;
}

int command_inspect(hx_arena *arena, const catalog *known, const request *asked)
{
    const char *path = asked->words.items[1];
    const hx_case *named = asked->inspect_as ? catalog_find(arena, known, asked->inspect_as) : NULL;
    const catalog candidates = named ? (catalog){.cases = &named, .count = 1} : *known;
    hx_file *file = hx_file_open(arena, path);
    const recognition found = catalog_recognise(arena, &candidates, file);
    catalog_require_reader(arena, &candidates, file, &found);
    catalog_print_note(path, &found);
    found.reader->input->inspect(arena, file);
    file_check_whole(arena, path);
    return EXIT_FINE;
}
