// Runs one variant: checks it on small integers, times it on the real values, and reports lost
// updates, rounding and repeatability.
#include "measure.h"

#include "check.h"
#include "kernels/weights.h"

#include <harness/library.h>

#include <inttypes.h>
#include <string.h>

// Runs on the real values whose bits are compared, the two checked ones among them.
#define REPEATS 5U

typedef struct measurement {
    hx_trial *trial;
    const scatter_method *method;
    scatter_problem problem; // with fewer items if the variant cannot afford them all
    const void *tool;
    hx_kernel *fill_probe;
    scatter_items items;
    scatter_items probe;   // the same keys with small integers, and sums of their own
    scatter_change change; // to the weights
    bool counted;
    double lost;
    scatter_rounding rounding; // of the latest checked run
    uint32_t repeats;
    uint32_t distinct;
    uint64_t fingerprints[REPEATS];
} measurement;

static void reset(void *state)
{
    const measurement *s = state;
    hx_buffer_clear(s->items.sums);
}

static void run(void *state)
{
    const measurement *s = state;
    s->method->add(s->tool, &s->items);
}

static void pilot(void *state, uint64_t count)
{
    measurement *s = state;
    s->items.count = (uint32_t)count;
    run(s);
}

// Sums small integers on items phase, phase + stride and so on, and zeros on the rest.
static const void *run_probe(const measurement *s, uint32_t stride, uint32_t phase, bool weighted)
{
    HX_LAUNCH(s->fill_probe, hx_shape_cover(s->probe.count, SCATTER_GROUP_SIZE),
              hx_arg_buffer(s->probe.values), hx_arg_u32(s->probe.count), hx_arg_u32(stride),
              hx_arg_u32(phase), hx_arg_u32(weighted));
    hx_buffer_clear(s->probe.sums);
    s->method->add(s->tool, &s->probe);
    return hx_buffer_fetch(s->probe.sums);
}

// Every item adds 1 in exactly one pass, so the shortfall is the number of updates lost.
static double count_lost(const measurement *s)
{
    hx_arena *arena = hx_arena_new(hx_trial_arena(s->trial));
    double *counts = hx_alloc(arena, s->problem.bins, sizeof *counts);
    const uint32_t passes = s->problem.reference.count_passes;
    for (uint32_t pass = 0; pass < passes; pass++) {
        scatter_add_counts(&s->problem, run_probe(s, passes, pass, false), counts);
    }
    const double lost = scatter_judge_counts(&s->problem, counts, s->method->racy);
    hx_arena_free(arena);
    return lost;
}

static void compare_with_earlier(measurement *s, const void *sums)
{
    if (s->repeats == REPEATS) {
        return;
    }
    s->repeats++;
    const uint64_t print = scatter_fingerprint(&s->problem, sums);
    for (uint32_t i = 0; i < s->distinct; i++) {
        if (s->fingerprints[i] == print) {
            return;
        }
    }
    s->fingerprints[s->distinct++] = print;
    if (s->distinct > 1 && s->method->reproducible) {
        hx_fail("two runs on the same items gave different sums");
    }
}

static void check(void *state)
{
    measurement *s = state;
    const scatter_method *method = s->method;
    if (!s->counted) {
        s->lost = count_lost(s);
        s->counted = true;
        if (!method->racy) {
            scatter_judge_weights(&s->problem, &s->change,
                                  run_probe(s, s->problem.reference.weight_stride, 0, true));
        }
    }
    const void *sums = hx_buffer_fetch(s->items.sums);
    const scatter_bound bound = method->racy ? SCATTER_UNBOUNDED
                                : method->fixed && s->problem.type->kind != SCATTER_U32
                                    ? SCATTER_FIXED_POINT
                                    : SCATTER_ANY_ORDER;
    s->rounding = scatter_judge_rounding(&s->problem, sums, bound);
    compare_with_earlier(s, sums);
}

static void set_up(measurement *s)
{
    const scatter_problem *problem = &s->problem;
    hx_device *device = hx_trial_device(s->trial);
    const size_t value_bytes = problem->count * problem->type->bytes;
    const size_t sum_bytes = problem->bins * problem->type->bytes;
    s->fill_probe = scatter_direct_kernel(s->trial, problem->type, "scatter_probe");
    s->tool = s->method->set_up ? s->method->set_up(s->trial, problem->type) : s->method;
    s->items = (scatter_items){
        .device = device,
        .type = problem->type,
        .bins = problem->bins,
        .keys = hx_buffer_input(device, "keys", problem->keys, problem->count * sizeof(uint32_t)),
        .values = hx_buffer_input(device, "values", problem->values, value_bytes),
        .sums = hx_buffer_new(device, sum_bytes),
    };
    uint32_t count = problem->count;
    if (s->method->collapses) {
        reset(s);
        count = (uint32_t)hx_trial_afford(s->trial, count, pilot, s);
    }
    if (count < problem->count) {
        s->problem.reference = scatter_reference_of(hx_trial_arena(s->trial), problem, count);
        s->problem.count = count;
    }
    s->items.count = count;
    s->probe = s->items;
    s->probe.values = hx_buffer_new(device, count * problem->type->bytes);
    s->probe.sums = hx_buffer_new(device, sum_bytes);
}

static void write_sums(FILE *file, void *state)
{
    const measurement *s = state;
    const void *sums = hx_buffer_fetch(s->items.sums);
    fputs("key,value\n", file);
    for (uint32_t bin = 0; bin < s->problem.bins; bin++) {
        if (s->problem.reference.bins[bin].items > 0) {
            fprintf(file, "%" PRIu32 ",%s\n", bin,
                    hx_text_from_number(scatter_load(s->problem.type, sums, bin)).text);
        }
    }
}

static void report_accuracy(const measurement *s)
{
    hx_trial *trial = s->trial;
    const uint64_t overflows = s->rounding.overflows;
    hx_trial_metric(trial, "updates_lost", s->lost);
    hx_trial_metric(trial, "lost_share", s->lost / s->problem.count);
    hx_trial_metric(trial, "distinct_results", s->distinct);
    hx_trial_metric(trial, "total", s->problem.total);
    hx_trial_metric(trial, "result_total", s->rounding.total);
    hx_trial_metric(trial, "overflows", (double)overflows);
    hx_trial_metric(trial, "total_error", s->rounding.of_data);
    if (overflows > 0) {
        hx_trial_note(trial, "the sum overflows %s in %" PRIu64 " of the bins",
                      s->problem.type->name, overflows);
        return;
    }
    hx_trial_metric(trial, "max_error", s->rounding.relative);
    hx_trial_metric(trial, "absolute_error", s->rounding.absolute);
    // In the racy kernel's error, rounding cannot be told from lost updates.
    if (!s->method->racy) {
        hx_trial_metric(trial, "rounding_error", s->rounding.relative);
    }
}

// Each key and value is read once, and each sum written once.
static double least_bytes(const scatter_problem *problem)
{
    const size_t value_bytes = problem->type->bytes;
    return (double)(problem->count * (sizeof(uint32_t) + value_bytes) +
                    problem->bins * value_bytes);
}

static void check_weights(void *state)
{
    const measurement *s = state;
    scatter_judge_weights(&s->problem, &s->change, hx_buffer_fetch(s->items.sums));
}

// A weighted item in the second half takes the next weight, and the key before it, so that sorted
// keys stay sorted.
static void change_one_item(measurement *s)
{
    const scatter_problem *problem = &s->problem;
    const uint64_t seed = hx_point_seed(hx_trial_point(s->trial));
    const uint32_t drawn = problem->count - 1 - hx_random_below(seed, 0, (problem->count + 1) / 2);
    const uint32_t item = drawn - drawn % problem->reference.weight_stride;
    const uint32_t weight = scatter_weight(item);
    s->change = (scatter_change){{problem->keys[item], problem->keys[item - (item > 0)]},
                                 {weight, weight > 1 ? weight - 1 : 2}};
    void *value = hx_alloc(hx_trial_arena(s->trial), 1, problem->type->bytes);
    scatter_store(problem->type, value, 0, s->change.weight[1]);
    hx_buffer_write(s->items.values, item * problem->type->bytes, value, problem->type->bytes);
    hx_buffer_write(s->items.keys, item * sizeof(uint32_t), &s->change.key[1], sizeof(uint32_t));
}

// The probe still holds the weights.
static void check_other_values(measurement *s)
{
    const hx_work work = {.state = s, .reset = reset, .run = run, .check = check_weights};
    hx_buffer_copy(s->items.values, 0, s->probe.values, 0, hx_buffer_bytes(s->probe.values));
    hx_trial_check(s->trial, &work, "with other values in the same buffers");
    change_one_item(s);
    hx_trial_check(s->trial, &work, "after one item changed");
}

void scatter_measure_method(hx_trial *trial, const scatter_problem *problem,
                            const scatter_method *method)
{
    measurement s = {.trial = trial, .method = method, .problem = *problem};
    if (s.method->racy) {
        hx_trial_inexact(trial);
    }
    set_up(&s);
    const hx_work work = {
        .state = &s,
        .reset = reset,
        .run = run,
        .check = check,
        .items = s.items.count,
    };
    const double seconds = hx_trial_measure(trial, &work);
    hx_trial_save(trial, "csv", write_sums, &s);
    while (s.repeats <
           (hx_point_hard(hx_trial_point(trial)) ? 1U + s.method->reproducible : REPEATS)) {
        hx_trial_repeat(trial, &work);
        compare_with_earlier(&s, hx_buffer_fetch(s.items.sums));
    }

    report_accuracy(&s);
    if (s.method->chooses) {
        const char *route = NULL;
        HX_CALL(s.items.device, hk_scatter_route, &route);
        hx_trial_metric_text(trial, "route", route);
    }
    hx_trial_metric(trial, "scratch_bytes", (double)hx_device_peak_scratch_bytes(s.items.device));
    const double bytes = least_bytes(&s.problem);
    hx_trial_metric(trial, "bandwidth_share", bytes / seconds / hx_trial_copy_bandwidth(trial));
    if (!s.method->racy) {
        check_other_values(&s);
    }
}

void scatter_measure(hx_trial *trial, const void *prepared)
{
    scatter_measure_method(trial, prepared, hx_trial_variant(trial)->config);
}
