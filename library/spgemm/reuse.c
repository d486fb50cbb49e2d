// hk_spgemm_analyse and hk_spgemm_compute. P^T * A * P is two products, with their plans end to
// end.
#include "plan.h"

#include "kernels/parcel.h"

typedef struct analyse_call {
    hk_type type;
    hk_spgemm_form form;
    const hk_sparse *a;
    const hk_sparse *b;
    hk_sparse *c;
    hk_spgemm_plan *plan;
} analyse_call;

typedef struct compute_call {
    const hk_spgemm_plan *plan;
    hk_memory a_values;
    hk_memory b_values;
    hk_memory c_values;
} compute_call;

// The plan reads the left factor's values where they stand, so no later step transposes.
static plan_draft draft_transposed(hx_device *device, const bool f64, const device_csr *left,
                                   const device_csr *right)
{
    hx_buffer *places = NULL;
    const device_csr transpose = spgemm_transpose(device, f64, left, &places);
    return spgemm_plan_draft(device, f64, &transpose, places, right);
}

static void analyse(hx_device *device, const void *arguments)
{
    const analyse_call *call = arguments;
    const bool f64 = spgemm_is_f64(device, call->type);
    if (!call->c || !call->plan) {
        hx_reject("`%s` is NULL", call->c ? "plan" : "c");
    }
    const factor_pair in = spgemm_factors(device, call->form, call->a, call->b, 0);
    plan_draft inner = {0};
    if (call->form == HK_SPGEMM_RAP) {
        inner = spgemm_plan_draft(device, f64, in.a, NULL, in.b);
        hx_buffer_release(inner.c.values);
    }
    const plan_draft last =
        call->form == HK_SPGEMM_AB    ? spgemm_plan_draft(device, f64, in.a, NULL, in.b)
        : call->form == HK_SPGEMM_ATB ? draft_transposed(device, f64, in.a, in.b)
                                      : draft_transposed(device, f64, in.b, &inner.c);
    hx_buffer *plan = hx_buffer_scratch(device, inner.bytes + last.bytes);
    if (inner.parcels > 0) {
        spgemm_plan_write(device, f64, &inner, plan, 0);
    }
    if (last.parcels > 0) {
        spgemm_plan_write(device, f64, &last, plan, inner.bytes);
    }
    *call->c = spgemm_result(&last.c);
    *call->plan = (hk_spgemm_plan){
        .memory = call_result(plan),
        .bytes = inner.bytes + last.bytes,
        .type = call->type,
        .form = call->form,
        .entries = {in.a->nnz, in.b->nnz, inner.c.nnz, last.c.nnz},
        .parcels = {inner.parcels, last.parcels},
        .inner_bytes = inner.bytes,
    };
}

// A call can still fail after its body, and then takes its results back.
hk_status hk_spgemm_analyse(hk_handle *handle, const hk_type type, const hk_spgemm_form form,
                            const hk_sparse *a, const hk_sparse *b, hk_sparse *c,
                            hk_spgemm_plan *plan)
{
    hk_sparse product = {0};
    hk_spgemm_plan made = {0};
    const analyse_call call = {type, form, a, b, c ? &product : NULL, plan ? &made : NULL};
    const hk_status status = call_run(handle, analyse, &call);
    if (c && plan && status == HK_OK) {
        *c = product;
        *plan = made;
    }
    return status;
}

static void *set_up(hx_arena *arena, hx_device *device, const uint64_t f64)
{
    (void)arena;
    hx_program *program = hx_program_load(device, "library/spgemm/kernels/replay.cl", "REAL=%s",
                                          f64 ? "double" : "float");
    return hx_program_kernel(program, "compute_parcels");
}

static void compute(hx_device *device, const void *arguments)
{
    const compute_call *call = arguments;
    const hk_spgemm_plan *plan = call->plan;
    if (!plan || !plan->memory.base) {
        hx_reject("`plan` is %s", plan ? "not from hk_spgemm_analyse" : "NULL");
    }
    const bool f64 = spgemm_is_f64(device, plan->type);
    const size_t size = spgemm_real_bytes(f64);
    const hx_buffer *steps =
        call_input(device, "plan->memory", plan->memory, plan->bytes / QUAD_BYTES, QUAD_BYTES);
    const hx_buffer *left = call_input(device, "a_values", call->a_values, plan->entries[0], size);
    const hx_buffer *right = call_input(device, "b_values", call->b_values, plan->entries[1], size);
    const hx_buffer *c = call_output(device, "c_values", call->c_values, plan->entries[3], size);
    hx_kernel *kernel = call_state(device, set_up, f64);
    if (plan->form == HK_SPGEMM_RAP) {
        const hx_buffer *inner = hx_buffer_scratch(device, plan->entries[2] * size);
        HX_LAUNCH(kernel, hx_shape_groups(plan->parcels[0], PARCEL_GROUP), hx_arg_buffer(steps),
                  hx_arg_u64(0), hx_arg_buffer(left), hx_arg_buffer(right), hx_arg_buffer(inner));
        left = right;
        right = inner;
    }
    HX_LAUNCH(kernel, hx_shape_groups(plan->parcels[1], PARCEL_GROUP), hx_arg_buffer(steps),
              hx_arg_u64(plan->inner_bytes / QUAD_BYTES), hx_arg_buffer(left), hx_arg_buffer(right),
              hx_arg_buffer(c));
}

hk_status hk_spgemm_compute(hk_handle *handle, const hk_spgemm_plan *plan, const hk_memory a_values,
                            const hk_memory b_values, const hk_memory c_values)
{
    return call_run(handle, compute, &(compute_call){plan, a_values, b_values, c_values});
}
