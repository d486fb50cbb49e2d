// The calls that give a new matrix: the products that keep nothing, and the transpose.
#include "product.h"

#define LARGEST_ORDER 8U

typedef struct matrix_call {
    device_csr (*make)(hx_device *device, bool f64, const struct matrix_call *call);
    hk_type type;
    const hk_sparse *a;
    const hk_sparse *b;
    size_t order;
    hk_sparse *c;
} matrix_call;

static void make_result(hx_device *device, const void *arguments)
{
    const matrix_call *call = arguments;
    const bool f64 = spgemm_is_f64(device, call->type);
    if (!call->c) {
        hx_reject("`c` is NULL");
    }
    const device_csr c = call->make(device, f64, call);
    *call->c = spgemm_result(&c);
}

// A call can still fail after its body, and then takes its results back.
static hk_status run(hk_handle *handle, matrix_call call, hk_sparse *c)
{
    hk_sparse made = {0};
    call.c = c ? &made : NULL;
    const hk_status status = call_run(handle, make_result, &call);
    if (c && status == HK_OK) {
        *c = made;
    }
    return status;
}

static device_csr multiply(hx_device *device, const bool f64, const matrix_call *call)
{
    const factor_pair in =
        spgemm_factors(device, HK_SPGEMM_AB, call->a, call->b, spgemm_real_bytes(f64));
    return spgemm_csr(device, f64, in.a, in.b);
}

hk_status hk_spgemm_csr(hk_handle *handle, const hk_type type, const hk_sparse *a,
                        const hk_sparse *b, hk_sparse *c)
{
    return run(handle, (matrix_call){multiply, type, a, .b = b}, c);
}

static device_csr multiply_blocks(hx_device *device, const bool f64, const matrix_call *call)
{
    if (call->order == 0) {
        hx_reject("the order of the blocks is 0");
    }
    const uint32_t order = call_count(call->order, LARGEST_ORDER, "rows in a block");
    const factor_pair in = spgemm_factors(device, HK_SPGEMM_AB, call->a, call->b,
                                          spgemm_real_bytes(f64) * order * order);
    return spgemm_bsr(device, f64, order, in.a, in.b);
}

hk_status hk_spgemm_bsr(hk_handle *handle, const hk_type type, const size_t block_order,
                        const hk_sparse *a, const hk_sparse *b, hk_sparse *c)
{
    return run(handle, (matrix_call){multiply_blocks, type, a, b, .order = block_order}, c);
}

static device_csr coarsen(hx_device *device, const bool f64, const matrix_call *call)
{
    const factor_pair in =
        spgemm_factors(device, HK_SPGEMM_RAP, call->a, call->b, spgemm_real_bytes(f64));
    return spgemm_rap(device, f64, in.a, in.b);
}

hk_status hk_spgemm_rap(hk_handle *handle, const hk_type type, const hk_sparse *a,
                        const hk_sparse *b, hk_sparse *c)
{
    return run(handle, (matrix_call){coarsen, type, a, .b = b}, c);
}

static device_csr transpose(hx_device *device, const bool f64, const matrix_call *call)
{
    const device_csr a = spgemm_input(device, "a", call->a, spgemm_real_bytes(f64));
    return spgemm_transpose(device, f64, &a, NULL);
}

hk_status hk_transpose_sparse(hk_handle *handle, const hk_type type, const hk_sparse *a,
                              hk_sparse *c)
{
    return run(handle, (matrix_call){transpose, type, .a = a}, c);
}

hk_status hk_release_sparse(hk_handle *handle, hk_sparse *product)
{
    hk_sparse none = {0};
    hk_sparse *given = product ? product : &none;
    hk_memory *const arrays[] = {&given->starts, &given->columns, &given->values};
    for (size_t i = 0; i < HX_COUNT(arrays); i++) {
        const hk_status status = hk_release(handle, *arrays[i]);
        if (status != HK_OK) {
            return status;
        }
        *arrays[i] = (hk_memory){0};
    }
    *given = (hk_sparse){0};
    return HK_OK;
}
