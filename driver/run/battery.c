// Lists the checks of a case's battery, and turns their outcomes into a verdict on each variant.
#include "battery.h"

#include "core/arena.h"
#include "driver/user_kernel/user.h"

#include <string.h>

// A GPU has thousands of work items in flight, so there a race shows in the results.
static bool needs_simulation(const slot *row)
{
    return user_owns(row->variant) && row->device && !row->device->info.gpu;
}

static void add_checks(battery *to, const plan *run, const point_list *points, const bool *due,
                       const bool simulated)
{
    const case_plan *part = to->part;
    for (const hx_point *point = points->items; point < points->items + points->count; point++) {
        for (size_t i = 0; i < part->slot_count; i++) {
            const slot *row = &part->slots[i];
            if (due[i] && plan_names(to->arena, run->asked, point, row->variant) &&
                (!simulated || (point->races && needs_simulation(row)))) {
                to->checks = arena_grow(to->arena, to->checks, to->count, sizeof *to->checks);
                to->checks[to->count++] = (battery_check){point, row, simulated};
            }
        }
    }
}

battery battery_plan(hx_arena *arena, const plan *run, const case_plan *part,
                     const size_t first_job)
{
    battery made = {arena, part,
                    .verdicts = hx_alloc(arena, part->slot_count, sizeof *made.verdicts)};
    bool *due = hx_alloc(arena, part->slot_count, sizeof *due);
    for (const job *each = part->jobs + first_job; each < part->jobs + part->job_count; each++) {
        due[each->row - part->slots] =
            user_owns(each->row->variant) || strcmp(run->chosen.name, "full") == 0;
    }
    const point_list points = sweep_battery(arena, part->study, run->asked->seed);
    if (points.count) {
        add_checks(&made, run, &points, due, false);
        add_checks(&made, run, &points, due, true);
    }
    return made;
}

const battery_check *battery_next(const battery *checks)
{
    return checks->next < checks->count ? &checks->checks[checks->next] : NULL;
}

const battery_verdict *battery_verdict_of(const battery *checks, const slot *row)
{
    return &checks->verdicts[row - checks->part->slots];
}

static bool is_settled(const battery_verdict *verdict)
{
    return verdict->status || verdict->dispute;
}

void battery_record(battery *checks, const char *status, const char *detail)
{
    hx_arena *arena = checks->arena;
    const battery_check *check = &checks->checks[checks->next];
    const hx_point *point = check->point;
    battery_verdict *verdict = &checks->verdicts[check->row - checks->part->slots];
    if (strcmp(status, "ok") == 0) {
        verdict->passed[check->simulated]++;
    } else if (strcmp(status, "disputed") == 0) {
        verdict->dispute = hx_format(arena, "%s", detail);
    } else if (!check->simulated && strcmp(status, "refused") == 0) {
        verdict->refused = true;
    } else if (check->simulated && strcmp(status, "failed") != 0) {
        // The device ran this input, so a crash or a hang here is the simulator's.
        verdict->obstacle = hx_format(arena, "%.*s", (int)strcspn(detail, "\n"), detail);
    } else if (strcmp(status, "skipped") != 0) {
        verdict->status = hx_format(arena, "%s", status);
        verdict->detail = hx_format(arena, "%s the battery, at %s%s%s: %s",
                                    check->simulated ? "under Oclgrind in" : "in", point->hard,
                                    point->hard[0] ? " " : "",
                                    point_label(arena, point->study, &point->values), detail);
    }
    do {
        checks->next++;
    } while (battery_next(checks) &&
             is_settled(battery_verdict_of(checks, battery_next(checks)->row)));
}

const char *battery_doubt(const battery *checks, const slot *row)
{
    const battery_verdict *verdict = battery_verdict_of(checks, row);
    if (checks->part->study->battery && verdict->passed[0] == 0) {
        return "it ran on no input of the battery";
    }
    if (verdict->dispute) {
        return hx_format(checks->arena, "Oclgrind, unlike the device, got a wrong result: %s",
                         verdict->dispute);
    }
    if (needs_simulation(row) && verdict->passed[1] == 0) {
        return hx_format(checks->arena, "a CPU device hides races, and none were looked for: %s",
                         verdict->obstacle ? verdict->obstacle : "the case has no input for that");
    }
    return "";
}
