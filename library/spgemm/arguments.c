// Checks the types and matrices that a caller gives, and hands a result over.
#include "product.h"

bool spgemm_is_f64(hx_device *device, const hk_type type)
{
    call_type_bytes(device, type);
    if (type != HK_F32 && type != HK_F64) {
        hx_skip("sparse matrices are in HK_F32 or HK_F64");
    }
    return type == HK_F64;
}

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
    return b && a->rows == b->rows && a->cols == b->cols && a->entries == b->entries &&
           same_array(a->starts, b->starts) && same_array(a->columns, b->columns) &&
           same_array(a->values, b->values);
}

static void check_shapes(const hk_spgemm_form form, const device_csr *a, const device_csr *b)
{
    if (form != HK_SPGEMM_AB && form != HK_SPGEMM_ATB && form != HK_SPGEMM_RAP) {
        hx_reject("%d is no hk_spgemm_form", (int)form);
    }
    const bool transposed = form == HK_SPGEMM_ATB;
    if ((transposed ? a->rows : a->cols) != b->rows) {
        hx_reject("the shapes do not match: %u x %u%s times %u x %u", a->rows, a->cols,
                  transposed ? ", transposed," : "", b->rows, b->cols);
    }
    if (form == HK_SPGEMM_RAP && a->rows != a->cols) {
        hx_reject("`a` is %u x %u, and P^T * A * P needs a square", a->rows, a->cols);
    }
}

factor_pair spgemm_factors(hx_device *device, const hk_spgemm_form form, const hk_sparse *a,
                           const hk_sparse *b, const size_t value_bytes)
{
    device_csr *both = hx_alloc(call_arena(device), 2, sizeof *both);
    both[0] = spgemm_input(device, "a", a, value_bytes);
    const bool same = same_matrix(a, b);
    if (!same) {
        both[1] = spgemm_input(device, "b", b, value_bytes);
    }
    const factor_pair factors = {both, same ? both : both + 1};
    check_shapes(form, factors.a, factors.b);
    return factors;
}

hk_sparse spgemm_result(const device_csr *matrix)
{
    return (hk_sparse){matrix->rows,
                       matrix->cols,
                       matrix->nnz,
                       call_result(matrix->starts),
                       call_result(matrix->columns),
                       call_result(matrix->values)};
}
