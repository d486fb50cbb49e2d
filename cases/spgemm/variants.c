// The library's products as variants, and the steps of a variant that is one method.
#include "variants.h"

#include "measure.h"

#include <harness/library.h>

typedef struct library_user {
    hx_device *device;
    bool f64;
    hk_spgemm_plan plan;
} library_user;

static hk_type type_of(bool f64)
{
    return f64 ? HK_F64 : HK_F32;
}

static hk_sparse argument_of(const device_csr *matrix)
{
    return (hk_sparse){matrix->rows,
                       matrix->cols,
                       matrix->nnz,
                       hx_memory(matrix->starts),
                       hx_memory(matrix->columns),
                       hx_memory(matrix->values)};
}

static device_csr result_of(hx_device *device, const hk_sparse *c)
{
    return (device_csr){
        .rows = (uint32_t)c->rows,
        .cols = (uint32_t)c->cols,
        .nnz = (uint32_t)c->entries,
        .starts = hx_memory_buffer(device, c->starts),
        .columns = hx_memory_buffer(device, c->columns),
        .values = hx_memory_buffer(device, c->values),
    };
}

device_csr spgemm_blocks_by_library(hx_device *device, bool f64, uint32_t order,
                                    const device_csr *a, const device_csr *b)
{
    const hk_sparse left = argument_of(a);
    const hk_sparse right = argument_of(b);
    hk_sparse c = {0};
    HX_CALL(device, hk_spgemm_bsr, type_of(f64), order, &left, &right, &c);
    return result_of(device, &c);
}

device_csr spgemm_transpose_by_library(hx_device *device, bool f64, const device_csr *matrix)
{
    const hk_sparse a = argument_of(matrix);
    hk_sparse c = {0};
    HX_CALL(device, hk_transpose_sparse, type_of(f64), &a, &c);
    return result_of(device, &c);
}

static void *set_up(hx_trial *trial, bool f64)
{
    library_user *state = hx_alloc(hx_trial_arena(trial), 1, sizeof *state);
    *state = (library_user){hx_trial_device(trial), .f64 = f64};
    return state;
}

static device_csr apply_auto(void *state, hk_spgemm_form form, const device_csr *a,
                             const device_csr *b)
{
    const library_user *self = state;
    const device_csr first =
        form == HK_SPGEMM_ATB ? spgemm_transpose_by_library(self->device, self->f64, a) : *a;
    const hk_sparse left = argument_of(&first);
    const hk_sparse right = argument_of(b);
    hk_sparse c = {0};
    if (form == HK_SPGEMM_RAP) {
        HX_CALL(self->device, hk_spgemm_rap, type_of(self->f64), &left, &right, &c);
    } else {
        HX_CALL(self->device, hk_spgemm_csr, type_of(self->f64), &left, &right, &c);
    }
    return result_of(self->device, &c);
}

const spgemm_method spgemm_auto = {set_up, .apply = apply_auto};

// The library's results are scratch, which the next run would take back.
static hx_buffer *lasting_copy(kept_memory *kept, hx_buffer *result, size_t bytes)
{
    hx_buffer *copy = spgemm_keep(kept, bytes);
    hx_buffer_copy(copy, 0, result, 0, bytes);
    hx_buffer_release(result);
    return copy;
}

static device_csr analyse(void *state, hk_spgemm_form form, const device_csr *a,
                          const device_csr *b, kept_memory *kept)
{
    library_user *self = state;
    const hk_sparse left = argument_of(a);
    const hk_sparse right = argument_of(b);
    hk_sparse made = {0};
    hk_spgemm_plan *plan = &self->plan;
    HX_CALL(self->device, hk_spgemm_analyse, type_of(self->f64), form, &left, &right, &made, plan);
    device_csr c = result_of(self->device, &made);
    if (kept->lasting) {
        c.starts = lasting_copy(kept, c.starts, ((size_t)c.rows + 1) * sizeof(uint32_t));
        c.columns = lasting_copy(kept, c.columns, c.nnz * sizeof(uint32_t));
        plan->memory = hx_memory(
            lasting_copy(kept, hx_memory_buffer(self->device, plan->memory), plan->bytes));
    }
    return c;
}

static void compute(void *state, hx_buffer *a_values, hx_buffer *b_values, hx_buffer *c_values)
{
    const library_user *self = state;
    HX_CALL(self->device, hk_spgemm_compute, &self->plan, hx_memory(a_values), hx_memory(b_values),
            hx_memory(c_values));
}

void spgemm_run_reuse(hx_trial *trial, const void *prepared)
{
    static const spgemm_reuse_method method = {set_up, analyse, compute};
    spgemm_report_problem(trial, prepared);
    spgemm_measure_reuse(trial, prepared, &method);
}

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
