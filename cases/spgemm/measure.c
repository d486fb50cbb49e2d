// Uploads the factors, then checks and times a method on the device.
#include "measure.h"

#include "variants.h"

typedef struct method_run {
    hx_device *device;
    const spgemm_method *method;
    void *state;
    device_factors factors;
    device_csr c; // of the latest run
    spgemm_checker checker;
} method_run;

size_t spgemm_factor_bytes(const spgemm_problem *problem)
{
    const size_t a = spgemm_csr_bytes(problem->a, problem->f64);
    return problem->b == problem->a ? a : a + spgemm_csr_bytes(problem->b, problem->f64);
}

static void require_room(const hx_device *device, const spgemm_problem *problem)
{
    const host_csr *c = &problem->reference.c;
    const size_t needed = spgemm_factor_bytes(problem) + spgemm_csr_bytes(c, problem->f64);
    if (needed > hx_device_available_bytes(device)) {
        hx_skip("A, B and C need %zu bytes of device memory, and %zu are available", needed,
                hx_device_available_bytes(device));
    }
    const size_t values = c->nnz * spgemm_value_bytes(problem->f64);
    if (values > hx_device_describe(device)->max_buffer_bytes) {
        hx_skip("C's values need %zu bytes of device memory, and %zu are available in one buffer",
                values, hx_device_describe(device)->max_buffer_bytes);
    }
}

static const device_csr *upload_matrix(hx_trial *trial, char name, const host_csr *matrix, bool f64)
{
    hx_device *device = hx_trial_device(trial);
    hx_arena *arena = hx_trial_arena(trial);
    hx_arena *scratch = hx_arena_new(arena);
    device_csr *copy = hx_alloc(arena, 1, sizeof *copy);
    *copy = (device_csr){.rows = matrix->rows, .cols = matrix->cols, .nnz = matrix->nnz};
    copy->starts = hx_buffer_input(device, hx_format(arena, "%c_starts", name), matrix->starts,
                                   ((size_t)matrix->rows + 1) * sizeof(uint32_t));
    copy->columns = hx_buffer_input(device, hx_format(arena, "%c_columns", name), matrix->columns,
                                    matrix->nnz * sizeof(uint32_t));
    copy->values = hx_buffer_input(device, hx_format(arena, "%c_values", name),
                                   spgemm_typed_values(scratch, matrix, f64),
                                   matrix->nnz * spgemm_value_bytes(f64));
    hx_arena_free(scratch);
    return copy;
}

device_factors spgemm_upload(hx_trial *trial, const spgemm_problem *problem)
{
    const hx_device *device = hx_trial_device(trial);
    if (problem->f64 && !hx_device_describe(device)->fp64) {
        hx_skip("the device has no double precision; use type=f32");
    }
    require_room(device, problem);
    const device_csr *a = upload_matrix(trial, 'a', problem->a, problem->f64);
    if (problem->b == problem->a) {
        return (device_factors){a, a};
    }
    return (device_factors){a, upload_matrix(trial, 'b', problem->b, problem->f64)};
}

device_factors spgemm_upload_for_user(hx_trial *trial, const spgemm_problem *problem,
                                      const char *what)
{
    spgemm_report_problem(trial, problem);
    if (problem->form == HK_SPGEMM_RAP) {
        hx_skip("a %s is checked on one product, and op=rap is two: give each as op=ab", what);
    }
    return spgemm_upload(trial, problem);
}

device_csr spgemm_apply(hx_device *device, const spgemm_problem *problem,
                        const spgemm_method *method, void *state, device_factors factors)
{
    if (method->apply) {
        return method->apply(state, problem->form, factors.a, factors.b);
    }
    if (problem->form == HK_SPGEMM_AB) {
        return method->multiply(state, factors.a, factors.b);
    }
    const bool triple = problem->form == HK_SPGEMM_RAP;
    const device_csr left =
        spgemm_transpose_by_library(device, problem->f64, triple ? factors.b : factors.a);
    const device_csr right = triple ? method->multiply(state, factors.a, factors.b) : *factors.b;
    return method->multiply(state, &left, &right);
}

static void multiply(void *state)
{
    method_run *run = state;
    run->c = spgemm_apply(run->device, run->checker.problem, run->method, run->state, run->factors);
}

static void check(void *state)
{
    method_run *run = state;
    spgemm_check_device(&run->checker, &run->c);
}

void spgemm_measure_method(hx_trial *trial, const spgemm_problem *problem, device_factors factors,
                           const spgemm_method *method, void *state)
{
    method_run run = {
        .device = hx_trial_device(trial),
        .method = method,
        .state = state,
        .factors = factors,
        .checker = {.arena = hx_trial_arena(trial), .problem = problem},
    };
    const hx_work work = {
        .state = &run,
        .run = multiply,
        .check = check,
        .items = (double)problem->reference.products,
        .host_clock = true,
    };
    const double seconds = spgemm_measure(trial, &work);
    if (hx_point_hard(hx_trial_point(trial))) {
        return;
    }
    spgemm_save_device(trial, problem, &run.c);
    spgemm_report_checks(trial, &run.checker);
    const double floor_seconds =
        spgemm_report_memory(trial, problem, spgemm_factor_bytes(problem),
                             spgemm_csr_bytes(&problem->reference.c, problem->f64));
    hx_trial_metric(trial, "bandwidth_share", floor_seconds / seconds);
    spgemm_report_phases(trial, &work, seconds);
}
