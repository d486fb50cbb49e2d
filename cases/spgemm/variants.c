// The library's products as variants, and the steps of a variant that is one method.
#include "variants.h"

#include "measure.h"

#include <harness/library.h>

typedef struct auto_state {
    hx_device *device;
    bool f64;
} auto_state;

static hk_sparse argument_of(const device_csr *matrix)
{
    return (hk_sparse){matrix->rows,
                       matrix->cols,
                       matrix->nnz,
                       hx_memory(matrix->starts),
                       hx_memory(matrix->columns),
                       hx_memory(matrix->values)};
}

device_csr spgemm_by_library(hx_device *device, bool f64, uint32_t order, const device_csr *a,
                             const device_csr *b)
{
    const hk_type type = f64 ? HK_F64 : HK_F32;
    const hk_sparse left = argument_of(a);
    const hk_sparse right = argument_of(b);
    hk_sparse c = {0};
    if (order == 0) {
        HX_CALL(device, hk_spgemm_csr, type, &left, &right, &c);
    } else {
        HX_CALL(device, hk_spgemm_bsr, type, order, &left, &right, &c);
    }
    return (device_csr){
        .rows = (uint32_t)c.rows,
        .cols = (uint32_t)c.cols,
        .nnz = (uint32_t)c.entries,
        .starts = hx_memory_buffer(device, c.starts),
        .columns = hx_memory_buffer(device, c.columns),
        .values = hx_memory_buffer(device, c.values),
    };
}

static void *set_up_auto(hx_trial *trial, bool f64)
{
    auto_state *state = hx_alloc(hx_trial_arena(trial), 1, sizeof *state);
    *state = (auto_state){hx_trial_device(trial), f64};
    return state;
}

static device_csr multiply_auto(void *state, const device_csr *a, const device_csr *b)
{
    const auto_state *self = state;
    return spgemm_by_library(self->device, self->f64, 0, a, b);
}

const spgemm_method spgemm_auto = {set_up_auto, multiply_auto};

void spgemm_run_method(hx_trial *trial, const void *prepared)
{
    const spgemm_problem *problem = prepared;
    const spgemm_method *method = hx_trial_variant(trial)->config;
    spgemm_report_problem(trial, problem);
    const device_factors factors = spgemm_upload(trial, problem);
    void *state = method->setup(trial, problem->f64);
    spgemm_measure_method(trial, problem, factors, method, state);
    spgemm_check_other_values(trial, problem, factors, method, state);
}
