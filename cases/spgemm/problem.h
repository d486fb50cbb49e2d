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
} spgemm_reference;

// The `prepared` argument of a variant.
typedef struct spgemm_problem {
    bool f64;          // else f32, and every value of A and B has been rounded to float
    const host_csr *a; // the left factor
    const host_csr *b; // the right factor; the same pointer as `a` for A * A
    spgemm_reference reference;
} spgemm_problem;

// Uses every core. Rejects a product of more than SPGEMM_MAX_INDEX entries before allocating it.
spgemm_reference spgemm_reference_product(hx_arena *arena, const char *name, const host_csr *a,
                                          const host_csr *b);

// The facts about a product that a user's kernel can name in SUPPORTS.
extern const hx_trait spgemm_traits[];

// The case's `validate` and `prepare`.
void spgemm_validate(const hx_point *point);
const void *spgemm_prepare(hx_point *point);

#endif
