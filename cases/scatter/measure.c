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
    hx_buffer *bin_items; // the reference's
    scatter_items items;
    scatter_items probe;   // the same keys with small integers, and sums of their own
    scatter_change change; // to the weights
    bool counted;
    scatter_loss lost;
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
    const scatter_items *probe = &s->probe;
    const uint32_t room =
        (uint32_t)probe->type->exact_integer / (weighted ? SCATTER_LARGEST_WEIGHT : 1);
    if (probe->values) {
        HX_LAUNCH(s->fill_probe,
                  hx_shape_cover((uint64_t)probe->count * probe->width, SCATTER_GROUP_SIZE),
                  hx_arg_buffer(probe->keys), hx_arg_buffer(probe->values),
                  hx_arg_u32(probe->count), hx_arg_u32(probe->width), hx_arg_u32(stride),
                  hx_arg_u32(phase), hx_arg_u32(weighted && !s->problem.keys_alone),
                  hx_arg_buffer(s->bin_items), hx_arg_u32(room));
    }
    hx_buffer_clear(s->probe.sums);
    s->method->add(s->tool, &s->probe);
    return hx_buffer_fetch(s->probe.sums);
}

// A value is 1 in at most one pass, so the shortfall is the number of updates lost.
static scatter_loss count_lost(const measurement *s)
{
    hx_arena *arena = hx_arena_new(hx_trial_arena(s->trial));
    double *counts = hx_alloc(arena, scatter_sum_count(&s->problem), sizeof *counts);
    const uint32_t passes = s->problem.reference.count_passes;
    for (uint32_t pass = 0; pass < passes; pass++) {
        scatter_add_counts(&s->problem, run_probe(s, passes, pass, false), counts);
    }
    const scatter_loss lost = scatter_judge_counts(&s->problem, counts, s->method->racy);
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

static scatter_bound bound_of(const scatter_method *method, const scatter_type *type)
{
    if (method->racy) {
        return SCATTER_UNBOUNDED;
    }
    if (method->fixed && type->kind != SCATTER_U32) {
        return SCATTER_FIXED_POINT;
    }
    return method->widens && scatter_is_half(type) ? SCATTER_IN_FLOAT : SCATTER_ANY_ORDER;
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
    s->rounding = scatter_judge_rounding(&s->problem, sums, bound_of(method, s->problem.type));
    compare_with_earlier(s, sums);
}

static void set_up(measurement *s)
{
    const scatter_problem *problem = &s->problem;
    hx_device *device = hx_trial_device(s->trial);
    const size_t row_bytes = problem->width * problem->type->bytes;
    // In whole words, since atomics on halves touch those.
    const size_t sum_bytes = (problem->bins * row_bytes + 3) / 4 * 4;
    s->fill_probe = scatter_direct_kernel(s->trial, problem->type, "scatter_probe");
    s->tool = s->method->set_up ? s->method->set_up(s->trial, problem) : s->method;
    s->items = (scatter_items){
        .device = device,
        .type = problem->type,
        .bins = problem->bins,
        .keys = hx_buffer_input(device, "keys", problem->keys, problem->count * sizeof(uint32_t)),
        .width = problem->width,
        .padded = problem->reference.padded > 0,
        .values =
            problem->keys_alone && !s->method->needs_values
                ? NULL
                : hx_buffer_input(device, "values", problem->values, problem->count * row_bytes),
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
    s->probe.values = s->items.values ? hx_buffer_new(device, count * row_bytes) : NULL;
    s->probe.sums = hx_buffer_new(device, sum_bytes);
    if (problem->reference.bin_items) {
        s->bin_items =
            hx_buffer_from(device, problem->reference.bin_items, problem->bins * sizeof(uint32_t));
    }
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

// NumPy has no bfloat16, so that is written as the float32 that it is the upper half of.
static void write_rows(FILE *file, void *state)
{
    const measurement *s = state;
    const scatter_type *type = s->problem.type;
    hx_npy rows = {
        .dimensions = 2,
        .shape = {s->problem.bins, s->problem.width},
        .count = scatter_sum_count(&s->problem),
        .kind = type->kind == SCATTER_U32 ? 'u' : 'f',
        .element_bytes = (uint32_t)type->bytes,
        .data = hx_buffer_fetch(s->items.sums),
    };
    if (type->kind == SCATTER_BF16) {
        float *floats = hx_alloc(hx_trial_arena(s->trial), rows.count, sizeof *floats);
        for (size_t at = 0; at < rows.count; at++) {
            floats[at] = (float)scatter_load(type, rows.data, at);
        }
        rows.element_bytes = sizeof *floats;
        rows.data = (const unsigned char *)floats;
    }
    hx_npy_write(file, &rows);
}

static void report_accuracy(const measurement *s)
{
    hx_trial *trial = s->trial;
    const uint64_t overflows = s->rounding.overflows;
    hx_trial_metric(trial, "updates_lost", s->lost.updates);
    hx_trial_metric(trial, "lost_share", s->lost.share);
    hx_trial_metric(trial, "padded", s->problem.reference.padded);
    hx_trial_metric(trial, "distinct_results", s->distinct);
    hx_trial_metric(trial, "total", s->problem.total);
    hx_trial_metric(trial, "result_total", s->rounding.total);
    hx_trial_metric(trial, "overflows", (double)overflows);
    hx_trial_metric(trial, "total_error", s->rounding.of_data);
    if (overflows > 0) {
        hx_trial_note(trial, "the sum overflows %s in %" PRIu64 " of the %s", s->problem.type->name,
                      overflows, s->problem.width > 1 ? "bins' columns" : "bins");
        return;
    }
    hx_trial_metric(trial, "max_error", s->rounding.relative);
    hx_trial_metric(trial, "absolute_error", s->rounding.absolute);
    // In the racy kernel's error, rounding cannot be told from lost updates.
    if (!s->method->racy) {
        hx_trial_metric(trial, "rounding_error", s->rounding.relative);
    }
}

// Each key and value is read once, and each sum written once. One bin without padding needs no
// keys.
static double least_bytes(const scatter_problem *problem)
{
    const size_t rows_read = problem->keys_alone ? 0 : problem->count - problem->reference.padded;
    const size_t keys_read =
        problem->bins > 1 || problem->reference.padded > 0 ? problem->count : 0;
    return (double)(keys_read * sizeof(uint32_t) +
                    (rows_read + problem->bins) * problem->width * problem->type->bytes);
}

static void check_weights(void *state)
{
    const measurement *s = state;
    scatter_judge_weights(&s->problem, &s->change, hx_buffer_fetch(s->items.sums));
}

// A weighted item in the second half takes other weights, and the key before it, so that sorted
// keys stay sorted.
static void change_one_item(measurement *s)
{
    const scatter_problem *problem = &s->problem;
    const uint64_t seed = hx_point_seed(hx_trial_point(s->trial));
    const uint32_t drawn = problem->count - 1 - hx_random_below(seed, 0, (problem->count + 1) / 2);
    const uint32_t item = drawn - drawn % problem->reference.weight_stride;
    s->change = (scatter_change){true, item, problem->keys[item - (item > 0)]};
    hx_buffer_write(s->items.keys, item * sizeof(uint32_t), &s->change.key, sizeof(uint32_t));
    if (s->items.values) {
        const size_t row_bytes = problem->width * problem->type->bytes;
        void *row = hx_alloc(hx_trial_arena(s->trial), 1, row_bytes);
        for (uint32_t column = 0; column < problem->width; column++) {
            scatter_store(problem->type, row, column,
                          scatter_changed_weight(problem, item, column));
        }
        hx_buffer_write(s->items.values, item * row_bytes, row, row_bytes);
    }
}

// The probe still holds the weights.
static void check_other_values(measurement *s)
{
    const hx_work work = {.state = s, .reset = reset, .run = run, .check = check_weights};
    if (!s->problem.keys_alone) {
        hx_buffer_copy(s->items.values, 0, s->probe.values, 0, hx_buffer_bytes(s->probe.values));
        hx_trial_check(s->trial, &work, "with other values in the same buffers");
    }
    change_one_item(s);
    hx_trial_check(s->trial, &work, "after one item changed");
}

void scatter_measure_method(hx_trial *trial, const scatter_problem *problem,
                            const scatter_method *method)
{
    measurement s = {.trial = trial, .method = method, .problem = *problem};
    if (method->scalars_only && (problem->width > 1 || scatter_is_half(problem->type))) {
        hx_skip("it takes only width=1 in f32, f64 or u32");
    }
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
    hx_trial_save(trial, problem->width > 1 ? "npy" : "csv",
                  problem->width > 1 ? write_rows : write_sums, &s);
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
