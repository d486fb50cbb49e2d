// How often compare says `slower`, on many seeded pairs of runs from models of a machine.
#include "synthetic.h"

#include "driver/report/compare/comparison.h"

#include <math.h>

enum {
    COMPARISONS = 400,
    MOST_CASES = 5,
    SHORT_ROWS = 4, // on a GPU, these come last and take 20 us
};

// Drifts are standard deviations for one run.
typedef struct machine {
    const char *name;
    size_t cases;
    size_t rows; // of each
    size_t samples;
    double row_drift;
    double case_drift;
    double device_drift;
    double stalls; // in every other process, each sample takes up to this much of its time more
    bool gpu;
} machine;

// A row of a stored run, to give the made-up ones their columns.
static const stored_row *pattern(const bool gpu, const size_t study, stored_run *run)
{
    static stored_run runs[2][MOST_CASES];
    stored_run *own = &runs[gpu][study];
    if (!own->folder) {
        *own = stored_read(test_arena(), toy_run(1, NULL, gpu ? NULL : "device_type.cuda:0,cpu\n",
                                                 TOY_ROWS({.variant = "a"})));
    }
    *run = *own;
    return own->cases->rows;
}

static const stored_row *draw_row(comparison *runs, const machine *model, const uint64_t seed,
                                  const size_t index, const double slowdown)
{
    const size_t study = index / model->rows;
    const uint64_t of_case = hx_random(seed, 1000 + study);
    const uint64_t of_row = hx_random(seed, 2000 + index);
    const bool is_short = model->gpu && index + SHORT_ROWS >= model->cases * model->rows;
    const double seconds = is_short ? 20e-6 + 0.6e-6 * toy_normal(of_row, 100)
                                    : 1e-3 * exp(model->device_drift * toy_normal(seed, 0) +
                                                 model->case_drift * toy_normal(of_case, 0) +
                                                 model->row_drift * toy_normal(of_row, 100));
    const double stalls = hx_random_below(of_case, 9, 2) ? model->stalls : 0;
    double *samples = hx_alloc(runs->arena, model->samples, sizeof *samples);
    for (size_t i = 0; i < model->samples; i++) {
        samples[i] = slowdown * seconds * exp(0.01 * toy_normal(of_row, i)) *
                     (1 + stalls * hx_random_unit(of_row, 1000 + i));
    }
    stored_row *row = hx_alloc(runs->arena, 1, sizeof *row);
    *row = *pattern(model->gpu, study, &runs->next);
    row->samples = samples;
    row->sample_count = model->samples;
    return row;
}

// The percentage of comparisons in which any row is `slower` or, if the first row was slowed, in
// which that one is.
static double percent_slower(const machine *model, const double slowdown)
{
    size_t found = 0;
    for (uint64_t round = 0; round < COMPARISONS; round++) {
        comparison runs = {
            .arena = hx_arena_new(NULL), .threshold = 0.1, .count = model->cases * model->rows};
        runs.pairs = hx_alloc(runs.arena, runs.count, sizeof *runs.pairs);
        for (size_t i = 0; i < runs.count; i++) {
            runs.pairs[i].base = draw_row(&runs, model, 2 * round, i, 1);
            runs.pairs[i].next = draw_row(&runs, model, 2 * round + 1, i, i ? 1 : slowdown);
        }
        comparison_judge(&runs);
        found +=
            slowdown > 1 ? runs.pairs[0].verdict == VERDICT_SLOWER : runs.tally[VERDICT_SLOWER] > 0;
        hx_arena_free(runs.arena);
    }
    const double percent = 100.0 * (double)found / COMPARISONS;
    print_message("# %s, %zu x %zu rows, slowed %g times: %g%%\n", model->name, model->cases,
                  model->rows, slowdown, percent);
    return percent;
}

// With the drifts that docs/compare.md records.
static const machine h100 = {"an H100", 5, 3, 25, .row_drift = 0.011, .gpu = true};

static void an_unchanged_build_is_seldom_slower(void **state)
{
    (void)state;
    const machine models[] = {
        {"rows drift", 1, 1, 25, .row_drift = 0.1},
        {"rows drift", 1, 4, 25, .row_drift = 0.15},
        {"rows drift", 1, 8, 25, .row_drift = 0.15},
        {"rows drift", 5, 8, 25, .row_drift = 0.15},
        {"cases jump", 2, 4, 25, .row_drift = 0.02, .case_drift = 0.1},
        {"cases jump", 5, 8, 25, .row_drift = 0.02, .case_drift = 0.2},
        {"the device jumps", 5, 3, 25, .row_drift = 0.02, .device_drift = 0.1},
        {"stalls", 1, 2, 3, .row_drift = 0.02, .stalls = 4},
        {"stalls", 5, 3, 3, .row_drift = 0.02, .stalls = 4},
        {"stalls", 5, 3, 25, .row_drift = 0.02, .stalls = 4},
        {"a GPU's rows drift", 4, 4, 25, .row_drift = 0.08, .gpu = true},
        h100,
    };
    bool all_within = true;
    for (size_t i = 0; i < HX_COUNT(models); i++) {
        all_within = percent_slower(&models[i], 1) <= 5 && all_within;
    }
    assert_true(all_within);
}

static void a_slowed_row_is_caught(void **state)
{
    (void)state;
    assert_true(percent_slower(&h100, 1.2) >= 90);
    assert_true(percent_slower(&(machine){"an idle CPU", 5, 3, 25, .row_drift = 0.015}, 1.6) >= 90);
    assert_true(percent_slower(&(machine){"stalls", 5, 3, 3, .stalls = 4}, 100) >= 90);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_unchanged_build_is_seldom_slower),
        cmocka_unit_test(a_slowed_row_is_caught),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
