// Allows for the samples' spread, for drift between processes and, on a CPU, for other programs.
// docs/compare.md gives the reasons for these numbers.
#include "margins.h"

#include <math.h>
#include <string.h>

static const double risk = 0.05; // of a false `slower` among all rows, and of each false `same`
static const double launch_drift_seconds = 2e-6;
// All the drift of short work whose median rests on many samples, where that is over the usual.
static const double short_drift_seconds = 0.4e-6;
// A factor by which an estimate from a dozen rows seldom exceeds the true drift.
static const double clearly_more = 2;
// On a busy CPU, so few samples can all be off by as much as their range.
static const double few_samples = 6;
static const double most_disturbance = 10; // a factor, with the drift

// Standard deviations of a row's change, and how many changes show a larger one.
typedef struct allowance {
    double drift;
    double jump; // of a whole process, which is too rare to bear on `same`
    size_t enough_to_learn;
} allowance;

static const allowance gpu_allowance = {0.015, 0, 8};
static const allowance cpu_allowance = {0.05, 0.08, 4};

// Most values are unchanged or change alike, so their scatter shows the drift. This is the distance
// that one exceeds with that probability, given how few there are to go by. It is 0 unless they
// refute the allowance.
static double learned_margin(const allowance *least, double *changes, const size_t count,
                             const double probability)
{
    const double drift = count < least->enough_to_learn ? 0 : core_deviation(changes, count);
    return drift > clearly_more * least->drift
               ? student_exceeded(probability, core_freedom(count)) * drift
               : 0;
}

static bool both_are(const pair *rows, const char *method)
{
    return stored_is(rows->base, "timed_as", method) && stored_is(rows->next, "timed_as", method);
}

// What a row's change has beyond the usual drift. At the launch floor it is mostly the host's time,
// which neither batches nor more samples steady.
static double launch_drift(const allowance *least, const timed *each)
{
    const pair *rows = each->rows;
    const double seconds = fmax(each->times[SIDE_BASE].median, each->times[SIDE_NEW].median);
    const bool at_floor = strstr(stored_text(rows->base, "flags"), "launch-floor") ||
                          strstr(stored_text(rows->next, "flags"), "launch-floor");
    if (least == &cpu_allowance || at_floor) {
        return launch_drift_seconds / seconds;
    }
    if (both_are(rows, "batch")) {
        const double runs =
            fmin(stored_number(rows->base, "batch_runs"), stored_number(rows->next, "batch_runs"));
        return launch_drift_seconds / fmax(runs, 1) / seconds;
    }
    if (both_are(rows, "many")) {
        return sqrt(fmax(pow(short_drift_seconds / seconds, 2) - pow(least->drift, 2), 0));
    }
    return launch_drift_seconds / seconds;
}

// The shortest rows are left out: they scatter by their launch delay, which has its own allowance.
static double row_margin(hx_arena *arena, const allowance *least, const timed *pairs,
                         const size_t count, const double probability)
{
    double *changes = hx_alloc(arena, count, sizeof *changes);
    size_t found = 0;
    for (size_t i = 0; i < count; i++) {
        if (launch_drift(least, &pairs[i]) < least->drift) {
            changes[found++] = pairs[i].rows->change;
        }
    }
    return learned_margin(least, changes, found, probability);
}

// Each case has a process of its own, so its rows can move together.
static double case_margin(hx_arena *arena, const timed *pairs, const size_t count)
{
    double *changes = hx_alloc(arena, count, sizeof *changes);
    double *of_cases = hx_alloc(arena, count, sizeof *of_cases);
    size_t cases = 0;
    for (size_t first = 0, end = 0; first < count; first = end) {
        for (; end < count && pairs[end].rows->next->table == pairs[first].rows->next->table;
             end++) {
            changes[end] = pairs[end].rows->change;
        }
        of_cases[cases++] = median_of(changes + first, end - first);
    }
    return learned_margin(&cpu_allowance, of_cases, cases, risk / (double)cases);
}

static double usual_range(hx_arena *arena, const timed *pairs, const size_t count,
                          const run_side side)
{
    double *ranges = hx_alloc(arena, count, sizeof *ranges);
    for (size_t i = 0; i < count; i++) {
        ranges[i] = pairs[i].times[side].range;
    }
    return median_of(ranges, count);
}

// Other programs only ever add time, so the slower row counts by its fastest sample. Where samples
// are few they are long, and none may have escaped: the run's other rows show that risk too.
static double cpu_margin(const timed *each, const double *usual_ranges, const double z,
                         const double drift)
{
    const run_side side = each->rows->change > 0 ? SIDE_NEW : SIDE_BASE;
    const estimate *slower = &each->times[side];
    const estimate *faster = &each->times[side == SIDE_NEW ? SIDE_BASE : SIDE_NEW];
    if (isinf(slower->deviation)) {
        return (double)INFINITY;
    }
    const double disturbance =
        fmax(slower->range, usual_ranges[side]) * pow(few_samples / (double)slower->count, 2);
    return log(slower->median / slower->fastest) +
           fmin(hypot(hypot(drift, z * faster->deviation), disturbance), log(most_disturbance));
}

void margins_set(hx_arena *arena, timed *pairs, const size_t count, const bool on_gpu,
                 const size_t compared)
{
    const allowance *least = on_gpu ? &gpu_allowance : &cpu_allowance;
    const double risk_each = risk / (double)compared;
    const double z_same = normal_exceeded(risk);
    const double z_changed = normal_exceeded(risk_each);
    const double drift_same =
        fmax(z_same * least->drift, row_margin(arena, least, pairs, count, risk));
    const double among_rows =
        fmax(z_changed * least->drift, row_margin(arena, least, pairs, count, risk_each));
    const double among_cases =
        on_gpu ? 0 : fmax(z_changed * least->jump, case_margin(arena, pairs, count));
    const double usual_ranges[SIDE_COUNT] = {usual_range(arena, pairs, count, SIDE_BASE),
                                             usual_range(arena, pairs, count, SIDE_NEW)};
    for (timed *each = pairs; each < pairs + count; each++) {
        const estimate *base = &each->times[SIDE_BASE];
        const estimate *next = &each->times[SIDE_NEW];
        const double launch = launch_drift(least, each);
        const double own = hypot(hypot(base->deviation, next->deviation), launch);
        each->to_call_same = hypot(drift_same, z_same * own);
        each->to_call_changed =
            on_gpu ? hypot(among_rows, z_changed * own)
                   : cpu_margin(each, usual_ranges, z_changed,
                                hypot(hypot(among_rows, among_cases), z_changed * launch));
    }
}
