// The reference of P^T * A * P, from those of its two products. Each entry's bounds take in the
// errors of A * P, and its exact value is that of all three factors.
#include "problem.h"

#include "shared/exact.h"

#include <float.h>
#include <math.h>

enum {
    ROWS_A_TURN = 32,
    PRODUCTS_FOR_THREADS = 1 << 16,
};

// A * P is known to 2^-62, so a sum that cancels further than this is made again.
#define LEAST_CERTAIN_SHARE 0x1p-48L

typedef struct triple {
    const spgemm_problem *problem;
    spgemm_reference inner;
    spgemm_reference outer;
    double *inner_as_read; // `inner.exact` in double
    uint32_t *inner_terms; // for each entry of C, the most of any entry of A * P in it
} triple;

static double as_read(const host_csr *matrix, const uint32_t k)
{
    return (matrix->unrounded ? matrix->unrounded : matrix->values)[k];
}

// The first entry from `low` up to `high` with at least this column.
static uint32_t find_column(const host_csr *matrix, uint32_t low, uint32_t high,
                            const uint32_t column)
{
    while (low < high) {
        const uint32_t middle = low + (high - low) / 2;
        if (matrix->columns[middle] < column) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low;
}

// A product of two doubles is two doubles, so one of three is two products of two.
static long double exact_entry(const spgemm_problem *problem, const uint32_t row,
                               const uint32_t column)
{
    const host_csr *r = problem->transposed;
    const host_csr *a = problem->a;
    const host_csr *p = problem->b;
    shared_exact sum = {0};
    for (uint32_t i = r->starts[row]; i < r->starts[row + 1]; i++) {
        for (uint32_t j = a->starts[r->columns[i]]; j < a->starts[r->columns[i] + 1]; j++) {
            const uint32_t end = p->starts[a->columns[j] + 1];
            const uint32_t k = find_column(p, p->starts[a->columns[j]], end, column);
            if (k < end && p->columns[k] == column) {
                const double high = as_read(a, j) * as_read(p, k);
                shared_exact_add_product(&sum, as_read(r, i), high);
                shared_exact_add_product(&sum, as_read(r, i),
                                         fma(as_read(a, j), as_read(p, k), -high));
            }
        }
    }
    return shared_exact_value(&sum);
}

// What a factor of the second product does to an entry's sum of magnitudes. The addend stands for
// underflow in the first product. If that may overflow, so may the entry, whatever the factor.
static double magnitude_through(const triple *work, const uint32_t inner, const double factor)
{
    const bool f64 = work->problem->f64;
    const double roundoff = f64 ? DBL_EPSILON / 2 : (double)FLT_EPSILON / 2;
    const double magnitude = work->inner.magnitudes[inner];
    if (magnitude * (1 + work->inner.terms[inner] * roundoff) > (f64 ? DBL_MAX : (double)FLT_MAX)) {
        return (double)INFINITY;
    }
    const double underflow = 2 * (f64 ? DBL_MIN : (double)FLT_MIN) / roundoff;
    return isfinite(factor) ? fabs(factor) * (magnitude + underflow) : 0;
}

static void complete_row(const triple *work, const uint32_t row)
{
    const host_csr *r = work->problem->transposed;
    const host_csr *ap = &work->inner.c;
    const spgemm_reference *outer = &work->outer;
    const uint32_t end = outer->c.starts[row + 1];
    for (uint32_t k = outer->c.starts[row]; k < end; k++) {
        outer->magnitudes[k] = 0;
    }
    for (uint32_t i = r->starts[row]; i < r->starts[row + 1]; i++) {
        uint32_t k = outer->c.starts[row];
        for (uint32_t j = ap->starts[r->columns[i]]; j < ap->starts[r->columns[i] + 1]; j++) {
            k = find_column(&outer->c, k, end, ap->columns[j]);
            const long double rest = (long double)as_read(r, i) *
                                     (work->inner.exact[j] - (long double)work->inner_as_read[j]);
            outer->exact[k] += isfinite(rest) ? rest : 0;
            outer->magnitudes[k] += magnitude_through(work, j, r->values[i]);
            if (work->inner.terms[j] > work->inner_terms[k]) {
                work->inner_terms[k] = work->inner.terms[j];
            }
        }
    }
    for (uint32_t k = outer->c.starts[row]; k < end; k++) {
        outer->terms[k] += work->inner_terms[k] + 1; // the reference rounds A * P too
        if (isfinite(outer->magnitudes[k]) &&
            fabsl(outer->exact[k]) < LEAST_CERTAIN_SHARE * (long double)outer->magnitudes[k]) {
            outer->exact[k] = exact_entry(work->problem, row, outer->c.columns[k]);
        }
    }
}

spgemm_reference spgemm_reference_triple(hx_arena *arena, const char *name,
                                         const spgemm_problem *problem)
{
    hx_arena *scratch = hx_arena_new(arena);
    triple work = {problem,
                   .inner = spgemm_reference_product(scratch, name, problem->a, problem->b)};
    host_csr ap = work.inner.c;
    work.inner_as_read = ap.values;
    if (problem->a->unrounded) {
        work.inner_as_read = ap.unrounded = hx_alloc(scratch, ap.nnz, sizeof *ap.unrounded);
        for (uint32_t k = 0; k < ap.nnz; k++) {
            ap.unrounded[k] = (double)work.inner.exact[k];
        }
    }
    work.outer = spgemm_reference_product(arena, name, problem->transposed, &ap);
    work.inner_terms = hx_alloc(scratch, work.outer.c.nnz, sizeof *work.inner_terms);
#pragma omp parallel for schedule(dynamic,                                                         \
                                  ROWS_A_TURN) if (work.outer.products >= PRODUCTS_FOR_THREADS)
    for (uint32_t row = 0; row < work.outer.c.rows; row++) {
        complete_row(&work, row);
    }
    work.outer.products += work.inner.products;
    work.outer.inner_entries = ap.nnz;
    hx_arena_free(scratch);
    return work.outer;
}
