// cuSPARSE's handle, descriptors and transposition, with all memory from the harness's pool.
#include "cusparse_session.h"

// For the kernels that cuSPARSE loads as it goes, and for what the driver rounds each buffer up by.
#define RESERVED_BYTES ((size_t)256 << 20)

const void *session_scalar(const session *library, const size_t zero_or_one)
{
    static const double doubles[] = {0, 1};
    static const float floats[] = {0, 1};
    return library->f64 ? (const void *)&doubles[zero_or_one] : (const void *)&floats[zero_or_one];
}

bool session_succeeds(session *library, const cusparseStatus_t status)
{
    if (status != CUSPARSE_STATUS_SUCCESS) {
        library->failure = cusparseGetErrorString(status);
    }
    return status == CUSPARSE_STATUS_SUCCESS;
}

bool session_take(session *library, const size_t bytes, hx_buffer **buffer)
{
    const size_t all = hx_device_available_bytes(library->device);
    const size_t available = all > 2 * RESERVED_BYTES ? all - RESERVED_BYTES : all / 2;
    if (bytes > available) {
        library->failure =
            hx_format(hx_trial_arena(library->trial), "needs %zu more bytes, and %zu are available",
                      bytes, available);
        return false;
    }
    *buffer = hx_buffer_scratch(library->device, bytes);
    return true;
}

static bool describe(session *library, cusparseSpMatDescr_t *description, const device_csr *matrix)
{
    return session_succeeds(
        library, cusparseCreateCsr(description, matrix->rows, matrix->cols, matrix->nnz,
                                   address(matrix->starts), address(matrix->columns),
                                   address(matrix->values), CUSPARSE_INDEX_32I, CUSPARSE_INDEX_32I,
                                   CUSPARSE_INDEX_BASE_ZERO, session_type(library)));
}

bool session_describe(session *library, descriptors *to, const device_csr *a, const device_csr *b,
                      const device_csr *c)
{
    return describe(library, &to->a, a) && describe(library, &to->b, b) &&
           describe(library, &to->c, c) &&
           session_succeeds(library, cusparseSpGEMM_createDescr(&to->plan));
}

void session_forget(descriptors *product)
{
    if (product->plan) {
        cusparseSpGEMM_destroyDescr(product->plan);
    }
    const cusparseSpMatDescr_t matrices[] = {product->a, product->b, product->c};
    for (size_t i = 0; i < HX_COUNT(matrices); i++) {
        if (matrices[i]) {
            cusparseDestroySpMat(matrices[i]);
        }
    }
    *product = (descriptors){0};
}

#define TRANSPOSITION(library, type, from, to)                                                     \
    (library)->handle, (int)(from)->rows, (int)(from)->cols, (int)(from)->nnz,                     \
        address((from)->values), address((from)->starts), address((from)->columns),                \
        address((to)->values), address((to)->starts), address((to)->columns), type,                \
        CUSPARSE_ACTION_NUMERIC, CUSPARSE_INDEX_BASE_ZERO, CUSPARSE_CSR2CSC_ALG1

bool session_transpose(session *library, const cudaDataType type, const device_csr *matrix,
                       const device_csr *to)
{
    if (matrix->nnz == 0) {
        hx_buffer_clear(to->starts);
        return true;
    }
    size_t bytes = 0;
    hx_buffer *buffer = NULL;
    const bool done =
        session_succeeds(library, cusparseCsr2cscEx2_bufferSize(
                                      TRANSPOSITION(library, type, matrix, to), &bytes)) &&
        session_take(library, bytes, &buffer) &&
        session_succeeds(
            library, cusparseCsr2cscEx2(TRANSPOSITION(library, type, matrix, to), address(buffer)));
    if (buffer) {
        hx_buffer_release(buffer);
    }
    return done;
}

static void stop(void *state)
{
    cusparseDestroy(((session *)state)->handle);
}

session *session_start(hx_trial *trial, const bool f64)
{
    session *library = hx_alloc(hx_trial_arena(trial), 1, sizeof *library);
    *library = (session){.trial = trial, .device = hx_trial_device(trial), .f64 = f64};
    if (!session_succeeds(library, cusparseCreate(&library->handle))) {
        hx_skip("cuSPARSE does not start: %s", library->failure);
    }
    hx_arena_defer(hx_trial_arena(trial), stop, library);
    int version = 0;
    if (!session_succeeds(library, cusparseGetVersion(library->handle, &version)) ||
        !session_succeeds(
            library, cusparseSetStream(library->handle, hx_device_native_queue(library->device)))) {
        hx_fail("cuSPARSE: %s", library->failure);
    }
    hx_trial_library(trial, "cusparse", "%d.%d.%d", version / 1000, version / 100 % 10,
                     version % 100);
    return library;
}
