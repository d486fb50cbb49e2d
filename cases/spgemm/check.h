// Compares a computed product with the reference: the structure exactly, each value within a
// tolerance of its own.
#ifndef SPGEMM_CHECK_H
#define SPGEMM_CHECK_H

#include "problem.h"

// One variant's checks at one point. Start with `arena` and `problem` set and the rest zero.
typedef struct spgemm_checker {
    hx_arena *arena;
    const spgemm_problem *problem;
    double max_error;     // so far: the largest |error| over the entry's sum of magnitudes
    double total_error;   // and over its exact value, for the factors as they were read
    bool repeats_differ;  // whether two of the products differed in any bit
    uint32_t checks;      // products compared so far
    uint64_t fingerprint; // of the latest product's values
    uint32_t first_row;   // of C, where the problem's A is only some of the rows
    void *staging;        // host memory that a product on the device is read through
} spgemm_checker;

// These call hx_fail with the first entry that is wrong.
void spgemm_check_device(spgemm_checker *checker, const device_csr *c);
void spgemm_check_host(spgemm_checker *checker, const host_csr *c);
// Compares `rows` rows of `c`, from `first_row`, with a reference that it makes for them alone.
void spgemm_check_rows(hx_arena *arena, const spgemm_problem *problem, const device_csr *c,
                       uint32_t first_row, uint32_t rows);

#endif
