// Checks a method on other factors at the same addresses, so that it cannot keep its last answer.
#include "measure.h"

// A larger product is compared in a few stretches of rows that have about so many products in all.
#define COMPARED_PRODUCTS (1U << 22)
#define STRETCHES 4U

typedef struct rerun {
    hx_arena *arena;
    spgemm_problem changed; // its reference is still that of the first factors
    device_factors factors;
    const spgemm_method *method;
    void *state;
    device_csr c;
    uint32_t row; // of the one entry that changed
} rerun;

// Reverses the order of the rows and of the columns, which keeps every size, and draws new values.
static host_csr *replace(const rerun *run, const host_csr *from, const device_csr *on_device,
                         uint64_t seed)
{
    host_csr *to = hx_alloc(run->arena, 1, sizeof *to);
    *to = (host_csr){
        .rows = from->rows,
        .cols = from->cols,
        .nnz = from->nnz,
        .starts = hx_alloc(run->arena, (size_t)from->rows + 1, sizeof *to->starts),
        .columns = hx_alloc(run->arena, from->nnz, sizeof *to->columns),
        .values = hx_alloc(run->arena, from->nnz, sizeof *to->values),
    };
    for (uint32_t row = 0; row <= to->rows; row++) {
        to->starts[row] = to->nnz - from->starts[to->rows - row];
    }
#pragma omp parallel for if (to->nnz > 1U << 16)
    for (uint32_t k = 0; k < to->nnz; k++) {
        to->columns[k] = to->cols - 1 - from->columns[to->nnz - 1 - k];
        to->values[k] = (double)(float)hx_random_hard(seed, k, 2);
    }
    const bool f64 = run->changed.f64;
    hx_buffer_write(on_device->starts, 0, to->starts, hx_buffer_bytes(on_device->starts));
    hx_buffer_write(on_device->columns, 0, to->columns, hx_buffer_bytes(on_device->columns));
    hx_buffer_write(on_device->values, 0, spgemm_typed_values(run->arena, to, f64),
                    hx_buffer_bytes(on_device->values));
    return to;
}

// The last entry of a row gets a value far from all others, and the next column if there is one.
static void change_one_entry(rerun *run, host_csr *a, uint64_t seed)
{
    const uint32_t *c_starts = run->changed.reference.c.starts;
    run->row = hx_random_below(seed, 0, a->rows);
    while (c_starts[a->rows - run->row] == c_starts[a->rows - run->row - 1]) {
        run->row = (run->row + 1) % a->rows;
    }
    const uint32_t k = a->starts[run->row + 1] - 1;
    a->columns[k] += a->columns[k] + 1 < a->cols;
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
    run->c = run->method->multiply(run->state, run->factors.a, run->factors.b);
}

static void check_stretches(void *state)
{
    const rerun *run = state;
    const uint64_t rows = run->changed.a->rows;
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
    if (problem->reference.products == 0) {
        return;
    }
    const uint64_t seed = ~hx_point_seed(hx_trial_point(trial));
    rerun run = {hx_trial_arena(trial), *problem, factors, method, .state = state};
    host_csr *a = replace(&run, problem->a, factors.a, hx_random(seed, 0));
    run.changed.a = a;
    run.changed.b =
        problem->b == problem->a ? a : replace(&run, problem->b, factors.b, hx_random(seed, 1));
    hx_trial_check(trial, &(hx_work){.state = &run, .run = multiply, .check = check_stretches},
                   "with other matrices in the same buffers");
    change_one_entry(&run, a, hx_random(seed, 2));
    hx_trial_check(trial, &(hx_work){.state = &run, .run = multiply, .check = check_row},
                   "after one entry changed");
}
