// Products on a known pattern by cusparseSpGEMMreuse. A transposed factor is analysed once too, so
// that each step only gathers its values.
#include "cusparse_session.h"

typedef struct cusparse_reuse {
    session *library;
    hk_spgemm_form form;
    descriptors inner; // A * P
    descriptors last;
    hx_buffer *numbers; // 0, 1, 2, ..., which transposed say where each value comes from
    cusparseDnVecDescr_t untransposed;
    cusparseSpVecDescr_t transposed;
} cusparse_reuse;

#define FACTORS(library, product)                                                                  \
    (library)->handle, CUSPARSE_OPERATION_NON_TRANSPOSE, CUSPARSE_OPERATION_NON_TRANSPOSE,         \
        (product)->a, (product)->b, (product)->c, CUSPARSE_SPGEMM_DEFAULT, (product)->plan

static void require(const session *library, const bool done)
{
    if (!done) {
        hx_skip("cuSPARSE cannot analyse this product: %s", library->failure);
    }
}

static void analysis_step(session *library, const cusparseStatus_t status)
{
    require(library, session_succeeds(library, status));
}

static void computing_step(session *library, const cusparseStatus_t status)
{
    if (!session_succeeds(library, status)) {
        hx_fail("cuSPARSE: %s", library->failure);
    }
}

// Of its five buffers, the last two must stay. C's values stay unless it is the `result`.
static device_csr analyse_product(session *library, descriptors *product, const device_csr *a,
                                  const device_csr *b, kept_memory *kept, const bool result)
{
    hx_device *device = library->device;
    device_csr c = {.rows = a->rows, .cols = b->cols};
    c.starts = spgemm_keep(kept, ((size_t)c.rows + 1) * sizeof(uint32_t));
    require(library, session_describe(library, product, a, b, &c));
    size_t bytes[5] = {0};
    analysis_step(library,
                  cusparseSpGEMMreuse_workEstimation(FACTORS(library, product), bytes, NULL));
    hx_buffer *first = hx_buffer_scratch(device, bytes[0]);
    analysis_step(library, cusparseSpGEMMreuse_workEstimation(FACTORS(library, product), bytes,
                                                              address(first)));
    analysis_step(library, cusparseSpGEMMreuse_nnz(FACTORS(library, product), bytes + 1, NULL,
                                                   bytes + 2, NULL, bytes + 3, NULL));
    hx_buffer *second = hx_buffer_scratch(device, bytes[1]);
    hx_buffer *third = hx_buffer_scratch(device, bytes[2]);
    const hx_buffer *fourth = spgemm_keep(kept, bytes[3]);
    analysis_step(library,
                  cusparseSpGEMMreuse_nnz(FACTORS(library, product), bytes + 1, address(second),
                                          bytes + 2, address(third), bytes + 3, address(fourth)));
    hx_buffer_release(first);
    hx_buffer_release(second);

    int64_t size[3] = {0};
    analysis_step(library, cusparseSpMatGetSize(product->c, size, size + 1, size + 2));
    c.nnz = (uint32_t)size[2];
    const size_t value_bytes = c.nnz * spgemm_value_bytes(library->f64);
    c.columns = spgemm_keep(kept, c.nnz * sizeof(uint32_t));
    c.values = result ? hx_buffer_scratch(device, value_bytes) : spgemm_keep(kept, value_bytes);
    analysis_step(library, cusparseCsrSetPointers(product->c, address(c.starts), address(c.columns),
                                                  address(c.values)));
    analysis_step(library, cusparseSpGEMMreuse_copy(FACTORS(library, product), bytes + 4, NULL));
    const hx_buffer *fifth = spgemm_keep(kept, bytes[4]);
    analysis_step(library,
                  cusparseSpGEMMreuse_copy(FACTORS(library, product), bytes + 4, address(fifth)));
    hx_buffer_release(third);
    return c;
}

// They are made by the first analysis, which is not timed.
static hx_buffer *numbers_below(cusparse_reuse *self, const uint32_t count)
{
    if (!self->numbers) {
        uint32_t *numbers = hx_alloc(hx_trial_arena(self->library->trial), count, sizeof *numbers);
        for (uint32_t i = 0; i < count; i++) {
            numbers[i] = i;
        }
        self->numbers = hx_buffer_from(self->library->device, numbers, count * sizeof *numbers);
    }
    return self->numbers;
}

static device_csr analyse_transpose(cusparse_reuse *self, const device_csr *matrix,
                                    kept_memory *kept)
{
    session *library = self->library;
    device_csr numbered = *matrix;
    numbered.values = numbers_below(self, matrix->nnz);
    device_csr to = {.rows = matrix->cols, .cols = matrix->rows, .nnz = matrix->nnz};
    to.starts = spgemm_keep(kept, ((size_t)to.rows + 1) * sizeof(uint32_t));
    to.columns = spgemm_keep(kept, to.nnz * sizeof(uint32_t));
    to.values = spgemm_keep(kept, to.nnz * sizeof(uint32_t));
    require(library, session_transpose(library, CUDA_R_32F, &numbered, &to));
    const hx_buffer *places = to.values;
    to.values = spgemm_keep(kept, to.nnz * spgemm_value_bytes(library->f64));
    analysis_step(library, cusparseCreateDnVec(&self->untransposed, to.nnz, address(matrix->values),
                                               session_type(library)));
    analysis_step(library, cusparseCreateSpVec(&self->transposed, to.nnz, to.nnz, address(places),
                                               address(to.values), CUSPARSE_INDEX_32I,
                                               CUSPARSE_INDEX_BASE_ZERO, session_type(library)));
    return to;
}

static void forget(void *state)
{
    cusparse_reuse *self = state;
    session_forget(&self->inner);
    session_forget(&self->last);
    if (self->untransposed) {
        cusparseDestroyDnVec(self->untransposed);
    }
    if (self->transposed) {
        cusparseDestroySpVec(self->transposed);
    }
    self->untransposed = NULL;
    self->transposed = NULL;
}

static device_csr analyse(void *state, const hk_spgemm_form form, const device_csr *a,
                          const device_csr *b, kept_memory *kept)
{
    cusparse_reuse *self = state;
    forget(self);
    self->form = form;
    const device_csr left =
        form == HK_SPGEMM_AB ? *a : analyse_transpose(self, form == HK_SPGEMM_RAP ? b : a, kept);
    const device_csr right = form == HK_SPGEMM_RAP
                                 ? analyse_product(self->library, &self->inner, a, b, kept, false)
                                 : *b;
    return analyse_product(self->library, &self->last, &left, &right, kept, true);
}

static void compute_product(session *library, const descriptors *product)
{
    computing_step(library, cusparseSpGEMMreuse_compute(
                                library->handle, CUSPARSE_OPERATION_NON_TRANSPOSE,
                                CUSPARSE_OPERATION_NON_TRANSPOSE, session_scalar(library, 1),
                                product->a, product->b, session_scalar(library, 0), product->c,
                                session_type(library), CUSPARSE_SPGEMM_DEFAULT, product->plan));
}

static void compute(void *state, hx_buffer *a_values, hx_buffer *b_values, hx_buffer *c_values)
{
    const cusparse_reuse *self = state;
    session *library = self->library;
    const bool triple = self->form == HK_SPGEMM_RAP;
    const descriptors *first = triple ? &self->inner : &self->last;
    if (self->form != HK_SPGEMM_ATB) {
        computing_step(library, cusparseSpMatSetValues(first->a, address(a_values)));
    }
    computing_step(library, cusparseSpMatSetValues(first->b, address(b_values)));
    computing_step(library, cusparseSpMatSetValues(self->last.c, address(c_values)));
    if (self->form != HK_SPGEMM_AB) {
        computing_step(library, cusparseDnVecSetValues(self->untransposed,
                                                       address(triple ? b_values : a_values)));
        computing_step(library,
                       cusparseGather(library->handle, self->untransposed, self->transposed));
    }
    if (triple) {
        compute_product(library, &self->inner);
    }
    compute_product(library, &self->last);
}

static void *setup(hx_trial *trial, const bool f64)
{
    cusparse_reuse *self = hx_alloc(hx_trial_arena(trial), 1, sizeof *self);
    self->library = session_start(trial, f64);
    hx_arena_defer(hx_trial_arena(trial), forget, self);
    return self;
}

HX_API const spgemm_reuse_method spgemm_cusparse_reuse;
const spgemm_reuse_method spgemm_cusparse_reuse = {setup, analyse, compute};
