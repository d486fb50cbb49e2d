// The product by cuSPARSE's generic SpGEMM, with the fastest algorithm for each multiplication.
#include "cusparse_session.h"

#include <math.h>
#include <time.h>

// The first run of an algorithm fills the pool and loads its kernels.
enum {
    TRIAL_RUNS = 3
};

typedef struct algorithm {
    const char *name;
    cusparseSpGEMMAlg_t id;
    float chunk_fraction; // ALG3's share of the products in memory at once
    bool last_resort;     // tried only if all before it failed
} algorithm;

static const algorithm algorithms[] = {
    {"ALG1", CUSPARSE_SPGEMM_ALG1, 1, false},
    {"ALG2", CUSPARSE_SPGEMM_ALG2, 1, false},
    {"ALG3/5", CUSPARSE_SPGEMM_ALG3, 0.2F, false},
    {"ALG3/50", CUSPARSE_SPGEMM_ALG3, 0.02F, true},
};

typedef struct cusparse {
    session *library;
    const algorithm *chosen[2]; // for the only product or A * P, and for P^T times that
    // Of the product in hand.
    const algorithm *algorithm;
    descriptors product;
    hx_buffer *estimate;
    hx_buffer *workspace;
} cusparse;

// The arguments that every step of the product starts with: C = 1 * A * B + 0 * C.
#define PRODUCT(self)                                                                              \
    (self)->library->handle, CUSPARSE_OPERATION_NON_TRANSPOSE, CUSPARSE_OPERATION_NON_TRANSPOSE,   \
        session_scalar((self)->library, 1), (self)->product.a, (self)->product.b,                  \
        session_scalar((self)->library, 0), (self)->product.c, session_type((self)->library),      \
        (self)->algorithm->id, (self)->product.plan

static bool succeeds(const cusparse *self, cusparseStatus_t status)
{
    return session_succeeds(self->library, status);
}

static void give_back(hx_buffer **buffer)
{
    if (*buffer) {
        hx_buffer_release(*buffer);
    }
    *buffer = NULL;
}

static bool estimate_work(cusparse *self)
{
    size_t bytes = 0;
    return succeeds(self, cusparseSpGEMM_workEstimation(PRODUCT(self), &bytes, NULL)) &&
           session_take(self->library, bytes, &self->estimate) &&
           succeeds(self,
                    cusparseSpGEMM_workEstimation(PRODUCT(self), &bytes, address(self->estimate)));
}

static bool size_workspace(const cusparse *self, size_t *workspace_bytes)
{
    if (self->algorithm->id == CUSPARSE_SPGEMM_ALG1) {
        return succeeds(self, cusparseSpGEMM_compute(PRODUCT(self), workspace_bytes, NULL));
    }
    const float fraction = self->algorithm->chunk_fraction;
    size_t bytes = 0;
    hx_buffer *buffer = NULL;
    const bool sized =
        succeeds(self,
                 cusparseSpGEMM_estimateMemory(PRODUCT(self), fraction, &bytes, NULL, NULL)) &&
        session_take(self->library, bytes, &buffer) &&
        succeeds(self, cusparseSpGEMM_estimateMemory(PRODUCT(self), fraction, &bytes,
                                                     address(buffer), workspace_bytes));
    give_back(&buffer);
    return sized;
}

static bool compute(cusparse *self)
{
    size_t bytes = 0;
    return size_workspace(self, &bytes) && session_take(self->library, bytes, &self->workspace) &&
           succeeds(self, cusparseSpGEMM_compute(PRODUCT(self), &bytes, address(self->workspace)));
}

static bool take_starts(session *library, device_csr *matrix)
{
    return session_take(library, ((size_t)matrix->rows + 1) * sizeof(uint32_t), &matrix->starts);
}

static bool take_entries(session *library, device_csr *matrix)
{
    return session_take(library, matrix->nnz * sizeof(uint32_t), &matrix->columns) &&
           session_take(library, matrix->nnz * spgemm_value_bytes(library->f64), &matrix->values);
}

static bool copy_result(const cusparse *self, device_csr *c)
{
    int64_t rows = 0;
    int64_t cols = 0;
    int64_t nnz = 0;
    if (!succeeds(self, cusparseSpMatGetSize(self->product.c, &rows, &cols, &nnz))) {
        return false;
    }
    c->nnz = (uint32_t)nnz;
    return take_entries(self->library, c) &&
           succeeds(self, cusparseCsrSetPointers(self->product.c, address(c->starts),
                                                 address(c->columns), address(c->values))) &&
           succeeds(self, cusparseSpGEMM_copy(PRODUCT(self)));
}

static bool multiply(cusparse *self, size_t stage, const device_csr *a, const device_csr *b,
                     device_csr *c)
{
    *c = (device_csr){.rows = a->rows, .cols = b->cols};
    self->algorithm = self->chosen[stage];
    const bool done = take_starts(self->library, c) &&
                      session_describe(self->library, &self->product, a, b, c) &&
                      estimate_work(self) && compute(self) && copy_result(self, c);
    session_forget(&self->product);
    give_back(&self->estimate);
    give_back(&self->workspace);
    return done;
}

static bool transpose(session *library, const device_csr *matrix, device_csr *to)
{
    *to = (device_csr){.rows = matrix->cols, .cols = matrix->rows, .nnz = matrix->nnz};
    return take_starts(library, to) && take_entries(library, to) &&
           session_transpose(library, session_type(library), matrix, to);
}

static bool attempt(cusparse *self, hk_spgemm_form form, const device_csr *a, const device_csr *b,
                    device_csr *c)
{
    device_csr left;
    device_csr inner;
    self->library->failure = NULL;
    if (form == HK_SPGEMM_RAP) {
        return transpose(self->library, b, &left) && multiply(self, 0, a, b, &inner) &&
               multiply(self, 1, &left, &inner, c);
    }
    return form == HK_SPGEMM_ATB
               ? transpose(self->library, a, &left) && multiply(self, 0, &left, b, c)
               : multiply(self, 0, a, b, c);
}

static device_csr apply(void *state, hk_spgemm_form form, const device_csr *a, const device_csr *b)
{
    cusparse *self = state;
    device_csr c;
    if (!attempt(self, form, a, b, &c)) {
        hx_fail("cuSPARSE %s: %s", self->algorithm->name, self->library->failure);
    }
    return c;
}

typedef struct audition {
    cusparse *self;
    hk_spgemm_form form;
    const device_csr *a;
    const device_csr *b;
    double seconds; // of the fastest run
} audition;

static double now(void)
{
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + 1e-9 * (double)time.tv_nsec;
}

static void run_audition(void *state)
{
    audition *run = state;
    device_csr c;
    hx_device_finish(run->self->library->device);
    const double start = now();
    attempt(run->self, run->form, run->a, run->b, &c);
    hx_device_finish(run->self->library->device);
    run->seconds = fmin(run->seconds, now() - start);
}

// Infinite if the algorithm fails.
static double time_algorithm(audition run)
{
    const session *library = run.self->library;
    const hx_work work = {.state = &run, .run = run_audition};
    for (int i = 0; i < TRIAL_RUNS; i++) {
        hx_trial_repeat(library->trial, &work);
        if (library->failure) {
            return INFINITY;
        }
    }
    return run.seconds;
}

static const char *choose_stage(size_t stage, audition run)
{
    const session *library = run.self->library;
    const algorithm **chosen = &run.self->chosen[stage];
    const algorithm *fastest = NULL;
    double fastest_seconds = INFINITY;
    for (size_t i = 0; i < HX_COUNT(algorithms) && !(fastest && algorithms[i].last_resort); i++) {
        *chosen = &algorithms[i];
        const double seconds = time_algorithm(run);
        if (library->failure) {
            hx_trial_note(library->trial, "%s: %s", algorithms[i].name, library->failure);
        }
        if (seconds < fastest_seconds) {
            fastest = &algorithms[i];
            fastest_seconds = seconds;
        }
    }
    if (!fastest) {
        hx_skip("none of cuSPARSE's algorithms can form this product; %s: %s", (*chosen)->name,
                library->failure);
    }
    *chosen = fastest;
    return fastest->name;
}

static void choose(void *state, hk_spgemm_form form, const device_csr *a, const device_csr *b)
{
    cusparse *self = state;
    hx_trial *trial = self->library->trial;
    const bool triple = form == HK_SPGEMM_RAP;
    const char *names =
        choose_stage(0, (audition){self, triple ? HK_SPGEMM_AB : form, a, b, INFINITY});
    if (triple) {
        names = hx_format(hx_trial_arena(trial), "%s %s", names,
                          choose_stage(1, (audition){self, form, a, b, INFINITY}));
    }
    hx_trial_metric_text(trial, "algorithm", names);
}

static void release(void *state)
{
    session_forget(&((cusparse *)state)->product);
}

static void *setup(hx_trial *trial, bool f64)
{
    cusparse *self = hx_alloc(hx_trial_arena(trial), 1, sizeof *self);
    self->library = session_start(trial, f64);
    hx_arena_defer(hx_trial_arena(trial), release, self);
    return self;
}

HX_API const device_library spgemm_cusparse;
const device_library spgemm_cusparse = {{setup, .apply = apply}, choose};
