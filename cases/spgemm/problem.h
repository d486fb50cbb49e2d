// What every variant is given at a point: the two factors and the reference product.
#ifndef SPGEMM_PROBLEM_H
#define SPGEMM_PROBLEM_H

#include "matrix.h"

// C = A * B with one rounding an entry, with what each entry's tolerance is derived from.
typedef struct spgemm_reference {
    host_csr c;
    uint64_t products;      // multiplications of an entry of A by one of B
    uint32_t most_products; // in one row
    uint32_t *terms;        // for each entry of C: its number of products
    double *magnitudes;     // for each entry of C: the sum of |a * b| over its finite factors
    long double *exact;     // for each entry of C: its value for the factors as they were read
    uint32_t inner_entries; // of A * P in a triple product
} spgemm_reference;

// The `prepared` argument of a variant.
typedef struct spgemm_problem {
    bool f64;          // else f32, and every value of A and B has been rounded to float
    const host_csr *a; // the left factor
    const host_csr *b; // the right factor, or P; the same pointer as `a` for A * A and A^T * A
    spgemm_reference reference;
    hk_spgemm_form form;
    const host_csr *transposed; // A^T or P^T where the form has one, for the reference alone
} spgemm_problem;

// Uses every core. Rejects a product of more than SPGEMM_MAX_INDEX entries before allocating it.
spgemm_reference spgemm_reference_product(hx_arena *arena, const char *name, const host_csr *a,
                                          const host_csr *b);
// Of P^T * A * P, for the rows that `transposed` has. It counts the products of both steps.
spgemm_reference spgemm_reference_triple(hx_arena *arena, const char *name,
                                         const spgemm_problem *problem);
// The one that the problem's form calls for.
spgemm_reference spgemm_reference_of(hx_arena *arena, const char *name,
                                     const spgemm_problem *problem);
// Sets `transposed` from the factors.
void spgemm_transpose_left(hx_arena *arena, spgemm_problem *problem);

// The factor whose rows are C's.
static inline const host_csr *spgemm_left(const spgemm_problem *problem)
{
    return problem->transposed ? problem->transposed : problem->a;
}

// The facts about a product that a user's kernel can name in SUPPORTS.
extern const hx_trait spgemm_traits[];

// The case's `validate` and `prepare`.
void spgemm_validate(const hx_point *point);
const void *spgemm_prepare(hx_point *point);

#endif
