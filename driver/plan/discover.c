// Lists devices from child processes, and applies the user's selectors.
#include "discover.h"

#include "core/arena.h"
#include "core/error.h"
#include "driver/base/child.h"
#include "driver/base/count.h"
#include "point.h"

#include <string.h>

enum {
    LISTING_SECONDS = 60
};

static const char *const backend_names[BACKEND_COUNT] = {"cuda", "opencl"};

static void enumerate(void *argument)
{
    backend_report *report = argument;
    const backend_table *table = backend_named(report->name);
    snprintf(report->compiler_options, sizeof report->compiler_options, "%s",
             table->compiler_options);
    report->count = table->enumerate(report->devices, MAX_BACKEND_DEVICES);
    for (size_t i = 0; i < report->count; i++) {
        report->tells_throttling[i] = table->tells_throttling(i);
    }
}

static void report_from_child(const int pipe, void *argument)
{
    backend_report *report = argument;
    error caught;
    if (error_catch(enumerate, report, &caught)) {
        snprintf(report->missing, sizeof report->missing, "%.511s", caught.message);
    }
    child_send(pipe, report, sizeof *report);
}

// Rows are told apart by device name, so a second card of one model gets a number.
static void number_twins(backend_report *report)
{
    for (size_t i = report->count; i-- > 1;) {
        char *name = report->devices[i].name;
        unsigned earlier = 0;
        for (size_t k = 0; k < i; k++) {
            earlier += strcmp(report->devices[k].name, name) == 0;
        }
        const size_t room = sizeof report->devices[i].name;
        const size_t length = strnlen(name, room - sizeof " #99");
        if (earlier) {
            snprintf(name + length, room - length, " #%u", earlier + 1);
        }
    }
}

const backend_report *discover_backends(hx_arena *arena)
{
    backend_report *reports = hx_alloc(arena, BACKEND_COUNT, sizeof *reports);
    for (size_t b = 0; b < BACKEND_COUNT; b++) {
        backend_report *report = &reports[b];
        snprintf(report->name, sizeof report->name, "%s", backend_names[b]);
        const child lister = child_start(report_from_child, report);
        size_t bytes = 0;
        void *answer = NULL;
        const child_event event = child_receive(arena, &lister, LISTING_SECONDS, &answer, &bytes);
        const char *end = child_stop(arena, &lister);
        if (event == CHILD_MESSAGE && bytes == sizeof *report) {
            memcpy(report, answer, bytes);
            number_twins(report);
        } else {
            snprintf(report->missing, sizeof report->missing, "listing its devices %s",
                     event == CHILD_SILENT ? "did not finish" : end);
        }
    }
    return reports;
}

const char *device_selector(hx_arena *arena, const device_entry *device)
{
    return hx_format(arena, "%s:%zu", device->info.backend, device->index);
}

static HX_NORETURN void reject_selector(hx_arena *arena, const backend_report *backends,
                                        const char *selector)
{
    strings valid = {0};
    for (size_t b = 0; b < BACKEND_COUNT; b++) {
        strings_add(arena, &valid, backends[b].name);
        for (size_t i = 0; i < backends[b].count; i++) {
            strings_add(
                arena, &valid,
                hx_format(arena, "%s:%zu (%s)", backends[b].name, i, backends[b].devices[i].name));
        }
    }
    hx_reject("unknown device '%s'; the choices are %s", selector,
              strings_join(arena, &valid, ", "));
}

// A selection is a mask of devices for each backend.
static uint32_t gpu_mask(const backend_report *backend)
{
    uint32_t mask = 0;
    for (size_t i = 0; i < backend->count; i++) {
        mask |= (uint32_t)backend->devices[i].gpu << i;
    }
    return mask;
}

static void apply_selector(hx_arena *arena, const backend_report *backends, const char *selector,
                           uint32_t masks[BACKEND_COUNT])
{
    const strings parts = strings_split(arena, selector, ':');
    size_t b = 0;
    while (b < BACKEND_COUNT && strcmp(backends[b].name, parts.items[0]) != 0) {
        b++;
    }
    uint64_t index = 0;
    if (b == BACKEND_COUNT || parts.count > 2 ||
        (parts.count == 2 && !parse_count(parts.items[1], &index)) ||
        (backends[b].count && index >= backends[b].count)) {
        reject_selector(arena, backends, selector);
    }
    if (backends[b].count == 0) {
        fprintf(stderr, "harness: skipping %s: %s\n", selector, backends[b].missing);
    } else {
        masks[b] |=
            parts.count == 1 && gpu_mask(&backends[b]) ? gpu_mask(&backends[b]) : 1U << index;
    }
}

static void select_default(const backend_report *backends, uint32_t masks[BACKEND_COUNT])
{
    uint32_t any = 0;
    for (size_t b = 0; b < BACKEND_COUNT; b++) {
        masks[b] = gpu_mask(&backends[b]);
        any |= masks[b];
    }
    for (size_t b = 0; b < BACKEND_COUNT && !any; b++) {
        masks[b] = any = backends[b].count ? 1 : 0;
    }
}

// The causes of the missing backends among those that `wanted` could be, or of all if it is NULL.
static const char *absences(hx_arena *arena, const backend_report *backends, const char *wanted)
{
    builder text = {.arena = arena};
    builder_add(&text, "");
    for (size_t b = 0; b < BACKEND_COUNT; b++) {
        const bool relevant =
            !wanted || !strcmp(wanted, "gpu") || !strcmp(wanted, backends[b].name);
        if (relevant && backends[b].count == 0) {
            builder_add(&text, hx_format(arena, "; %s: %s", backends[b].name, backends[b].missing));
        }
    }
    return text.text;
}

static bool satisfies(const device_list *devices, const char *wanted)
{
    for (size_t i = 0; i < devices->count; i++) {
        const hx_device_info *info = &devices->items[i].info;
        if (strcmp(wanted, "gpu") == 0 ? info->gpu : strcmp(wanted, info->backend) == 0) {
            return true;
        }
    }
    return false;
}

// Shards that each take one card of a machine must name it alike, so that they merge.
static void drop_twin_number(hx_device_info *info)
{
    char *mark = strrchr(info->name, '#');
    if (mark && mark > info->name && mark[-1] == ' ' && !mark[1 + strspn(mark + 1, "0123456789")]) {
        mark[-1] = '\0';
    }
}

device_list discover_select(hx_arena *arena, const backend_report *backends, const request *asked)
{
    uint32_t masks[BACKEND_COUNT] = {0};
    if (asked->devices.count == 0) {
        select_default(backends, masks);
    }
    for (size_t i = 0; i < asked->devices.count; i++) {
        apply_selector(arena, backends, asked->devices.items[i], masks);
    }
    device_list chosen = {0};
    for (size_t b = 0; b < BACKEND_COUNT; b++) {
        for (size_t i = 0; i < backends[b].count; i++) {
            if (masks[b] >> i & 1U) {
                chosen.items = arena_grow(arena, chosen.items, chosen.count, sizeof *chosen.items);
                chosen.items[chosen.count++] = (device_entry){backends[b].devices[i], i};
            }
            if (masks[b] == 1U << i && asked->shard.count) {
                drop_twin_number(&chosen.items[chosen.count - 1].info);
            }
        }
    }
    for (size_t i = 0; i < asked->required.count; i++) {
        const char *wanted = asked->required.items[i];
        if (!satisfies(&chosen, wanted)) {
            hx_skip("--require %s: the run has no such device%s", wanted,
                    absences(arena, backends, wanted));
        }
    }
    if (chosen.count == 0) {
        hx_skip("there is no device to run on%s", absences(arena, backends, NULL));
    }
    return chosen;
}
