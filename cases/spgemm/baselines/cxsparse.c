// The product by CXSparse, on one thread.
#include "baselines.h"

#if __has_include(<suitesparse/cs.h>)
#include <suitesparse/cs.h>
#else
#include <cs.h>
#endif

// CXSparse stores columns. Our rows, read as columns, are the transpose, and C' = B' * A'.
typedef struct cxsparse {
    hk_spgemm_form form;
    cs_di a_transposed;
    cs_di b_transposed;
    cs_di *c_transposed;
} cxsparse;

static cs_di view_transposed(const host_csr *matrix)
{
    return (cs_di){
        .nzmax = (int)matrix->nnz,
        .m = (int)matrix->cols,
        .n = (int)matrix->rows,
        .p = (int *)matrix->starts,
        .i = (int *)matrix->columns,
        .x = matrix->values,
        .nz = -1, // compressed, not triplets
    };
}

static void discard(void *state)
{
    cxsparse *library = state;
    library->c_transposed = cs_di_spfree(library->c_transposed);
}

// CXSparse doubles its room for C in an int, without testing for overflow.
static void require_int_sizes(const spgemm_problem *problem)
{
    const host_csr *c = &problem->reference.c;
    const uint64_t inner = problem->reference.inner_entries;
    const uint64_t first_room =
        (inner > problem->a->nnz ? inner : problem->a->nnz) + problem->b->nnz;
    const uint64_t last_room = 2 * (inner > c->nnz ? inner : c->nnz) + 3 * (uint64_t)c->cols;
    if (first_room > INT_MAX || last_room > INT_MAX) {
        hx_skip("the product is too large for CXSparse's 32-bit sizes");
    }
}

static void *setup(hx_trial *trial, const spgemm_problem *problem)
{
    hx_trial_library(trial, "cxsparse", "%d.%d.%d", CS_VER, CS_SUBVER, CS_SUBSUB);
    require_int_sizes(problem);
    if (!problem->f64) {
        hx_trial_note(trial, "computes in f64, its only real type");
    }
    cxsparse *library = hx_alloc(hx_trial_arena(trial), 1, sizeof *library);
    library->form = problem->form;
    library->a_transposed = view_transposed(problem->a);
    library->b_transposed = view_transposed(problem->b);
    hx_arena_defer(hx_trial_arena(trial), discard, library);
    return library;
}

static void multiply(void *state)
{
    cxsparse *library = state;
    const cs_di *a = &library->a_transposed;
    const cs_di *b = &library->b_transposed;
    if (library->form == HK_SPGEMM_AB) {
        library->c_transposed = cs_di_multiply(b, a);
    } else {
        // Given NULL, which a lack of memory leaves, each call returns NULL.
        const bool triple = library->form == HK_SPGEMM_RAP;
        cs_di *left = cs_di_transpose(triple ? b : a, 1);
        cs_di *inner = triple ? cs_di_multiply(b, a) : NULL;
        library->c_transposed = cs_di_multiply(triple ? inner : b, left);
        cs_di_spfree(left);
        cs_di_spfree(inner);
    }
    if (!library->c_transposed) {
        hx_skip("CXSparse ran out of host memory");
    }
}

static host_csr product(void *state)
{
    const cs_di *c = ((const cxsparse *)state)->c_transposed;
    return (host_csr){
        .rows = (uint32_t)c->n,
        .cols = (uint32_t)c->m,
        .nnz = (uint32_t)c->p[c->n],
        .starts = (uint32_t *)c->p,
        .columns = (uint32_t *)c->i,
        .values = c->x,
    };
}

HX_API const host_library spgemm_cxsparse;
const host_library spgemm_cxsparse = {setup, discard, multiply, product, .unsorted = true};
