// hk_spgemm_csr and hk_spgemm_bsr: checks the call, and hands over the product.
#include "product.h"

#define LARGEST_ORDER 8U

typedef struct product_call {
    hk_type type;
    bool blocks;
    size_t order;
    const hk_sparse *a;
    const hk_sparse *b;
    hk_sparse *c;
} product_call;

device_csr spgemm_input(hx_device *device, const char *name, const hk_sparse *matrix,
                        const size_t value_bytes)
{
    if (!matrix) {
        hx_reject("`%s` is NULL", name);
    }
    device_csr csr = {
        .rows = call_count(matrix->rows, SPGEMM_MAX_INDEX, "rows"),
        .cols = call_count(matrix->cols, SPGEMM_MAX_INDEX, "columns"),
        .nnz = call_count(matrix->entries, SPGEMM_MAX_INDEX, "entries"),
    };
    if (csr.nnz > (uint64_t)csr.rows * csr.cols) {
        hx_reject("`%s` is %u x %u, and cannot have %u entries", name, csr.rows, csr.cols, csr.nnz);
    }
    hx_arena *arena = call_arena(device);
    csr.starts = call_input(device, hx_format(arena, "%s->starts", name), matrix->starts,
                            matrix->rows + 1, sizeof(uint32_t));
    csr.columns = call_input(device, hx_format(arena, "%s->columns", name), matrix->columns,
                             csr.nnz, sizeof(uint32_t));
    csr.values = call_input(device, hx_format(arena, "%s->values", name), matrix->values, csr.nnz,
                            value_bytes);
    return csr;
}

static bool same_array(const hk_memory x, const hk_memory y)
{
    return x.base == y.base && x.offset == y.offset;
}

static bool same_matrix(const hk_sparse *a, const hk_sparse *b)
{
    return a->rows == b->rows && a->cols == b->cols && a->entries == b->entries &&
           same_array(a->starts, b->starts) && same_array(a->columns, b->columns) &&
           same_array(a->values, b->values);
}

static void multiply(hx_device *device, const void *arguments)
{
    const product_call *call = arguments;
    const size_t real_bytes = call_type_bytes(device, call->type);
    if (call->type != HK_F32 && call->type != HK_F64) {
        hx_skip("sparse products are in HK_F32 or HK_F64");
    }
    if (call->order == 0 || !call->c) {
        hx_reject(call->c ? "the order of the blocks is 0" : "`c` is NULL");
    }
    const uint32_t order = call_count(call->order, LARGEST_ORDER, "rows in a block");
    const size_t value_bytes = real_bytes * order * order;
    const device_csr a = spgemm_input(device, "a", call->a, value_bytes);
    const bool square = call->b && same_matrix(call->a, call->b);
    const device_csr own = square ? a : spgemm_input(device, "b", call->b, value_bytes);
    const device_csr *b = square ? &a : &own;
    if (a.cols != b->rows) {
        hx_reject("the shapes do not match: %u x %u times %u x %u", a.rows, a.cols, b->rows,
                  b->cols);
    }
    const bool f64 = call->type == HK_F64;
    const device_csr c =
        call->blocks ? spgemm_bsr(device, f64, order, &a, b) : spgemm_csr(device, f64, &a, b);
    *call->c = (hk_sparse){c.rows,
                           c.cols,
                           c.nnz,
                           call_result(c.starts),
                           call_result(c.columns),
                           call_result(c.values)};
}

// A call can still fail after its body, and then takes its results back.
static hk_status run(hk_handle *handle, product_call call, hk_sparse *c)
{
    hk_sparse product = {0};
    call.c = c ? &product : NULL;
    const hk_status status = call_run(handle, multiply, &call);
    if (c && status == HK_OK) {
        *c = product;
    }
    return status;
}

hk_status hk_spgemm_csr(hk_handle *handle, const hk_type type, const hk_sparse *a,
                        const hk_sparse *b, hk_sparse *c)
{
    return run(handle, (product_call){.type = type, .order = 1, .a = a, .b = b}, c);
}

hk_status hk_spgemm_bsr(hk_handle *handle, const hk_type type, const size_t block_order,
                        const hk_sparse *a, const hk_sparse *b, hk_sparse *c)
{
    return run(handle, (product_call){type, .blocks = true, .order = block_order, .a = a, .b = b},
               c);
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
