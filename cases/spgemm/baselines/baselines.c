// Checks and times the libraries that the modules wrap.
#include "baselines.h"

#include "../measure.h"

#include <stdatomic.h>

enum {
    ROWS_A_TURN = 64,
    ENTRIES_FOR_THREADS = 1 << 16
};

typedef struct library_run {
    const host_library *library;
    void *state;
    host_csr c; // the product checked last
    spgemm_checker checker;
} library_run;

static const void *load_library(hx_trial *trial)
{
    const char *name = hx_trial_variant(trial)->name;
    return hx_module_symbol(name, hx_format(hx_trial_arena(trial), "spgemm_%s", name));
}

void spgemm_run_cusparse(hx_trial *trial, const void *prepared)
{
    const spgemm_problem *problem = prepared;
    spgemm_report_problem(trial, problem);
    const device_library *library = load_library(trial);
    const device_factors factors = spgemm_upload(trial, problem);
    void *state = library->method.setup(trial, problem->f64);
    library->choose(state, problem->form, factors.a, factors.b);
    spgemm_measure_method(trial, problem, factors, &library->method, state);
}

void spgemm_run_cusparse_reuse(hx_trial *trial, const void *prepared)
{
    spgemm_report_problem(trial, prepared);
    spgemm_measure_reuse(trial, prepared, hx_module_symbol("cusparse", "spgemm_cusparse_reuse"));
}

// Swaps each entry into the place that its column has in the reference, which is quicker than a
// sort. An entry with no such place stays where the check will find it.
static void order_row(const host_csr *expected, const host_csr *c, uint32_t row, uint32_t *places)
{
    const uint32_t begin = expected->starts[row];
    const uint32_t end = expected->starts[row + 1];
    if (c->starts[row] != begin || c->starts[row + 1] != end) {
        return;
    }
    for (uint32_t k = begin; k < end; k++) {
        places[expected->columns[k]] = k;
    }
    for (uint32_t k = begin; k < end; k++) {
        while (c->columns[k] < expected->cols) {
            const uint32_t col = c->columns[k];
            const uint32_t place = places[col];
            if (place <= k || place >= end || c->columns[place] == col) {
                break;
            }
            const double value = c->values[k];
            c->columns[k] = c->columns[place];
            c->values[k] = c->values[place];
            c->columns[place] = col;
            c->values[place] = value;
        }
    }
}

static void order_rows(hx_arena *arena, const host_csr *expected, const host_csr *c)
{
    if (c->rows != expected->rows || c->nnz != expected->nnz) {
        return;
    }
    hx_arena *scratch = hx_arena_new(arena);
    const size_t threads = c->nnz < ENTRIES_FOR_THREADS ? 1 : hx_host_threads();
    uint32_t *tables = hx_alloc(scratch, threads * expected->cols, sizeof *tables);
    atomic_size_t tables_taken = 0;
#pragma omp parallel num_threads((int)threads)
    {
        uint32_t *places = tables + tables_taken++ * expected->cols;
#pragma omp for schedule(dynamic, ROWS_A_TURN)
        for (uint32_t row = 0; row < c->rows; row++) {
            order_row(expected, c, row, places);
        }
    }
    hx_arena_free(scratch);
}

static void discard(void *state)
{
    const library_run *run = state;
    run->library->discard(run->state);
}

static void multiply(void *state)
{
    const library_run *run = state;
    run->library->multiply(run->state);
}

static void check(void *state)
{
    library_run *run = state;
    run->c = run->library->product(run->state);
    if (run->library->unsorted) {
        order_rows(run->checker.arena, &run->checker.problem->reference.c, &run->c);
    }
    spgemm_check_host(&run->checker, &run->c);
}

void spgemm_run_host_library(hx_trial *trial, const void *prepared)
{
    const spgemm_problem *problem = prepared;
    spgemm_report_problem(trial, problem);
    library_run run = {
        .library = load_library(trial),
        .checker = {.arena = hx_trial_arena(trial), .problem = problem},
    };
    run.state = run.library->setup(trial, problem);
    const hx_work work = {
        .state = &run,
        .reset = discard,
        .run = multiply,
        .check = check,
        .items = (double)problem->reference.products,
        .host_clock = true,
    };
    spgemm_measure(trial, &work);
    spgemm_save_host(trial, problem, &run.c);
    spgemm_report_checks(trial, &run.checker);
}
