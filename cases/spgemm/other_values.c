// Checks a method on other factors at the same addresses, so that it cannot keep its last answer.
#include "measure.h"

// A larger product is compared in a few stretches of rows that have about so many products in all.
#define COMPARED_PRODUCTS (1U << 22)
#define STRETCHES 4U

typedef struct rerun {
    hx_arena *arena;
    hx_device *device;
    spgemm_problem changed; // its reference is still that of the first factors
    device_factors factors;
    const spgemm_method *method;
    void *state;
    device_csr c;
    uint32_t row; // of C, which the one entry that changed goes into
} rerun;

// Reverses the order of the rows and of the columns, which keeps every size.
static void reverse(hx_arena *arena, host_csr *matrix, const device_csr *on_device)
{
    const host_csr from = *matrix;
    matrix->starts = hx_alloc(arena, (size_t)from.rows + 1, sizeof *from.starts);
    matrix->columns = hx_alloc(arena, from.nnz, sizeof *from.columns);
    for (uint32_t row = 0; row <= from.rows; row++) {
        matrix->starts[row] = from.nnz - from.starts[from.rows - row];
    }
#pragma omp parallel for if (from.nnz > 1U << 16)
    for (uint32_t k = 0; k < from.nnz; k++) {
        matrix->columns[k] = from.cols - 1 - from.columns[from.nnz - 1 - k];
    }
    hx_buffer_write(on_device->starts, 0, matrix->starts, hx_buffer_bytes(on_device->starts));
    hx_buffer_write(on_device->columns, 0, matrix->columns, hx_buffer_bytes(on_device->columns));
}

static host_csr *replace(const rerun *run, const host_csr *from, const device_csr *on_device,
                         uint64_t seed)
{
    host_csr *to = hx_alloc(run->arena, 1, sizeof *to);
    *to = *from;
    to->unrounded = NULL;
    to->values = hx_alloc(run->arena, from->nnz, sizeof *to->values);
    if (!run->method->known_pattern) {
        reverse(run->arena, to, on_device);
    }
#pragma omp parallel for if (to->nnz > 1U << 16)
    for (uint32_t k = 0; k < to->nnz; k++) {
        to->values[k] = (double)(float)hx_random_hard(seed, k, 2);
    }
    const bool f64 = run->changed.f64;
    hx_buffer_write(on_device->values, 0, spgemm_typed_values(run->arena, to, f64),
                    hx_buffer_bytes(on_device->values));
    return to;
}

static bool has_entries(const host_csr *matrix, uint32_t row)
{
    return matrix->starts[row] < matrix->starts[row + 1];
}

// Whether a row of A has a part in C.
static bool matters(const rerun *run, uint32_t row)
{
    const spgemm_problem *problem = &run->changed;
    if (problem->form != HK_SPGEMM_AB) {
        return has_entries(problem->a, row) && has_entries(problem->b, row);
    }
    return has_entries(&problem->reference.c,
                       run->method->known_pattern ? row : problem->a->rows - 1 - row);
}

// The last entry of a row gets a value far from all others, and the next column if it may.
static void change_one_entry(rerun *run, host_csr *a, uint64_t seed)
{
    const hk_spgemm_form form = run->changed.form;
    uint32_t row = hx_random_below(seed, 0, a->rows);
    while (!matters(run, row)) {
        row = (row + 1) % a->rows;
    }
    const uint32_t k = a->starts[row + 1] - 1;
    if (!run->method->known_pattern && a->columns[k] + 1 < a->cols) {
        a->columns[k]++;
    }
    const host_csr *p = run->changed.b;
    run->row = form == HK_SPGEMM_RAP   ? p->columns[p->starts[row]]
               : form == HK_SPGEMM_ATB ? a->columns[k]
                                       : row;
    a->values[k] = 1000;
    const host_csr entry = {.nnz = 1, .values = a->values + k};
    const size_t bytes = spgemm_value_bytes(run->changed.f64);
    hx_buffer_write(run->factors.a->columns, k * sizeof k, a->columns + k, sizeof k);
    hx_buffer_write(run->factors.a->values, k * bytes,
                    spgemm_typed_values(run->arena, &entry, run->changed.f64), bytes);
}

static void multiply(void *state)
{
    rerun *run = state;
    run->c = spgemm_apply(run->device, &run->changed, run->method, run->state, run->factors);
}

static void check_stretches(void *state)
{
    const rerun *run = state;
    const uint64_t rows = run->changed.reference.c.rows;
    const uint64_t products = run->changed.reference.products;
    if (products <= COMPARED_PRODUCTS) {
        spgemm_check_rows(run->arena, &run->changed, &run->c, 0, (uint32_t)rows);
        return;
    }
    const uint64_t length = rows * COMPARED_PRODUCTS / products / STRETCHES + 1;
    for (uint64_t i = 0; i < STRETCHES; i++) {
        spgemm_check_rows(run->arena, &run->changed, &run->c,
                          (uint32_t)((rows - length) * i / (STRETCHES - 1)), (uint32_t)length);
    }
}

static void check_row(void *state)
{
    const rerun *run = state;
    spgemm_check_rows(run->arena, &run->changed, &run->c, run->row, 1);
}

void spgemm_check_other_values(hx_trial *trial, const spgemm_problem *problem,
                               device_factors factors, const spgemm_method *method, void *state)
{
    if (problem->reference.c.nnz == 0) {
        return;
    }
    const uint64_t seed = ~hx_point_seed(hx_trial_point(trial));
    rerun run = {hx_trial_arena(trial), hx_trial_device(trial), *problem, factors, method,
                 .state = state};
    host_csr *a = replace(&run, problem->a, factors.a, hx_random(seed, 0));
    run.changed.a = a;
    run.changed.b =
        problem->b == problem->a ? a : replace(&run, problem->b, factors.b, hx_random(seed, 1));
    spgemm_transpose_left(run.arena, &run.changed);
    hx_trial_check(trial, &(hx_work){.state = &run, .run = multiply, .check = check_stretches},
                   "with other %s in the same buffers",
                   method->known_pattern ? "values" : "matrices");
    change_one_entry(&run, a, hx_random(seed, 2));
    if (problem->form == HK_SPGEMM_ATB) {
        spgemm_transpose_left(run.arena, &run.changed);
    }
    hx_trial_check(trial, &(hx_work){.state = &run, .run = multiply, .check = check_row},
                   "after one entry changed");
}
