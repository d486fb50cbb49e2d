// A module's function as one more method. A library forms the whole product in one call, so unlike
// a kernel it is not split around our scan.
#include "measure.h"

typedef struct module_method {
    hx_device *device;
    hx_user *user;
    size_t value_bytes;
} module_method;

static device_csr multiply(void *state, const device_csr *a, const device_csr *b)
{
    const module_method *self = state;
    device_csr c = {.rows = a->rows, .cols = b->cols};
    c.starts = hx_buffer_scratch(self->device, ((size_t)c.rows + 1) * sizeof(uint32_t));
    HX_USER_LAUNCH(self->user, "spgemm", hx_arg_buffer(a->starts), hx_arg_buffer(a->columns),
                   hx_arg_buffer(a->values), hx_arg_buffer(b->starts), hx_arg_buffer(b->columns),
                   hx_arg_buffer(b->values), hx_arg_buffer(c.starts), hx_arg_u32(c.rows),
                   hx_arg_u32(a->cols), hx_arg_u32(c.cols), hx_arg_u32(a->nnz), hx_arg_u32(b->nnz));
    c.columns = hx_user_output(self->user, "c_columns");
    c.values = hx_user_output(self->user, "c_values");
    const size_t entries = hx_buffer_bytes(c.columns) / sizeof(uint32_t);
    if (entries > UINT32_MAX || entries * sizeof(uint32_t) != hx_buffer_bytes(c.columns) ||
        entries * self->value_bytes != hx_buffer_bytes(c.values)) {
        hx_fail("c_columns has %zu bytes and c_values %zu, which fit no one number of entries",
                hx_buffer_bytes(c.columns), hx_buffer_bytes(c.values));
    }
    c.nnz = (uint32_t)entries;
    return c;
}

static void run(hx_trial *trial, const void *prepared)
{
    static const spgemm_method method = {.multiply = multiply};
    const spgemm_problem *problem = prepared;
    const device_factors factors = spgemm_upload_for_user(trial, problem, "module");
    module_method self = {hx_trial_device(trial),
                          hx_user_load(trial, "VALUE=%s", problem->f64 ? "double" : "float"),
                          spgemm_value_bytes(problem->f64)};
    spgemm_measure_method(trial, problem, factors, &method, &self);
    spgemm_check_other_values(trial, problem, factors, &method, &self);
}

static const hx_entry entries[] = {
    {.name = "spgemm",
     .summary =
         "Forms all of C = A * B, where A has `inner` columns. It writes the rows + 1 "
         "c_starts, and takes c_columns and c_values from hx_task_output, at their exact sizes.",
     .parameters =
         "global const uint *a_starts, global const uint *a_columns, "
         "global const VALUE *a_values, global const uint *b_starts, "
         "global const uint *b_columns, global const VALUE *b_values, "
         "global uint *c_starts, uint rows, uint inner, uint cols, uint nnz_a, uint nnz_b"},
    {0},
};

extern const hx_case spgemm_case;

const hx_contract spgemm_module_contract = {&spgemm_case, entries, .run = run};
