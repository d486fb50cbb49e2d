// Compares a computed product with the reference.
#include "check.h"

#include <float.h>
#include <inttypes.h>
#include <math.h>
#include <string.h>

// A product can take gigabytes, so it is read from the device a piece at a time.
enum {
    PIECE_ENTRIES = 1 << 22,
    ENTRIES_FOR_THREADS = 1 << 16
};

// The limits of the type that the product was computed in.
typedef struct precision {
    double roundoff; // the relative error of one operation
    double tiny;     // the smallest normal number
    double huge;     // the largest finite number
} precision;

static const precision single_precision = {(double)FLT_EPSILON / 2, (double)FLT_MIN,
                                           (double)FLT_MAX};
static const precision double_precision = {DBL_EPSILON / 2, DBL_MIN, DBL_MAX};

// Consecutive entries of a computed product.
typedef struct piece {
    uint32_t first; // the index of the first in the whole product
    uint32_t count;
    const uint32_t *columns;
    const void *values;
    bool doubles; // else floats
} piece;

static const precision *precision_of(const spgemm_problem *problem)
{
    return problem->f64 ? &double_precision : &single_precision;
}

static inline double value_at(const piece *part, uint32_t i)
{
    return part->doubles ? ((const double *)part->values)[i]
                         : (double)((const float *)part->values)[i];
}

// A float's bits fill both halves, so that poison looks the same in either type.
static inline uint64_t bits_at(const piece *part, uint32_t i)
{
    if (part->doubles) {
        uint64_t bits;
        memcpy(&bits, (const double *)part->values + i, sizeof bits);
        return bits;
    }
    uint32_t bits;
    memcpy(&bits, (const float *)part->values + i, sizeof bits);
    return (uint64_t)bits << 32 | bits;
}

static bool is_unwritten(const piece *part, uint32_t i)
{
    return bits_at(part, i) == ((uint64_t)HX_POISON << 32 | HX_POISON);
}

// In any order, fused or not, a sum of n products is within n roundoffs of its sum of magnitudes.
// The reference adds two in double, and each of the 2n operations may underflow.
static inline double tolerance(const spgemm_problem *problem, uint32_t k)
{
    const precision *type = precision_of(problem);
    const double n = problem->reference.terms[k];
    const double relative = n * type->roundoff + DBL_EPSILON;
    return relative * problem->reference.magnitudes[k] + 2 * n * type->tiny;
}

static bool is_rightly_not_finite(const spgemm_problem *problem, uint32_t k, double actual)
{
    const double expected = problem->reference.c.values[k];
    if (isfinite(actual)) {
        return false;
    }
    if (isnan(expected)) {
        return isnan(actual);
    }
    // Whether a partial sum overflows, and to which side, depends on the order of the terms.
    const double reach = problem->reference.magnitudes[k] + tolerance(problem, k);
    return actual == expected || reach > precision_of(problem)->huge;
}

// Over the exact value, or over the sum of magnitudes where that is 0.
static inline double total_error_of(const spgemm_reference *reference, uint32_t k, double actual)
{
    const long double exact = reference->exact[k];
    const long double error = fabsl((long double)actual - exact);
    if (!isfinite(error)) {
        return (long double)actual == exact || (isnan(actual) && isnan(exact)) ? 0 : 1;
    }
    const long double scale = exact != 0 ? fabsl(exact) : (long double)reference->magnitudes[k];
    return error > 0 ? fmin((double)(error / scale), DBL_MAX) : 0;
}

static uint32_t row_of(const host_csr *c, uint32_t k)
{
    uint32_t row = 0;
    while (c->starts[row + 1] <= k) {
        row++;
    }
    return row;
}

static HX_NORETURN void fail_at(const spgemm_checker *checker, const piece *part, uint32_t i)
{
    const spgemm_problem *problem = checker->problem;
    const host_csr *c = &problem->reference.c;
    const uint32_t k = part->first + i;
    const uint32_t row = checker->first_row + row_of(c, k);
    if (part->columns[i] == HX_POISON) {
        hx_fail("C, row %" PRIu32 ": expected column %" PRIu32 ", which was never written", row,
                c->columns[k]);
    }
    if (part->columns[i] != c->columns[k]) {
        hx_fail("C, row %" PRIu32 ", entry %" PRIu32 ": expected column %" PRIu32
                ", actual %" PRIu32,
                row, k - c->starts[row_of(c, k)], c->columns[k], part->columns[i]);
    }
    if (is_unwritten(part, i)) {
        hx_fail("C[%" PRIu32 ",%" PRIu32 "]: expected %.17g, which was never written", row,
                c->columns[k], c->values[k]);
    }
    hx_fail("C[%" PRIu32 ",%" PRIu32 "]: expected %.17g, actual %.17g (tolerance %.3g for %" PRIu32
            " terms)",
            row, c->columns[k], c->values[k], value_at(part, i), tolerance(problem, k),
            problem->reference.terms[k]);
}

// Returns the piece's share of the fingerprint.
static uint64_t check_piece(spgemm_checker *checker, const piece *part)
{
    const spgemm_problem *problem = checker->problem;
    const spgemm_reference *reference = &problem->reference;
    uint32_t first_wrong = UINT32_MAX;
    double max_error = 0;
    double total_error = 0;
    uint64_t fingerprint = 0;
#pragma omp parallel for if (part->count >= ENTRIES_FOR_THREADS) reduction(min : first_wrong)      \
    reduction(max : max_error, total_error) reduction(+ : fingerprint)
    for (uint32_t i = 0; i < part->count; i++) {
        const uint32_t k = part->first + i;
        const double actual = value_at(part, i);
        const double error = fabs(actual - reference->c.values[k]);
        bool right = isfinite(error) && error <= tolerance(problem, k);
        if (!right) {
            right = !is_unwritten(part, i) && is_rightly_not_finite(problem, k, actual);
        } else if (reference->magnitudes[k] > 0 && error / reference->magnitudes[k] > max_error) {
            max_error = error / reference->magnitudes[k];
        }
        if ((!right || part->columns[i] != reference->c.columns[k]) && i < first_wrong) {
            first_wrong = i;
        }
        total_error = fmax(total_error, total_error_of(reference, k, actual));
        fingerprint += hx_random(bits_at(part, i), k);
    }
    if (first_wrong != UINT32_MAX) {
        fail_at(checker, part, first_wrong);
    }
    checker->max_error = fmax(checker->max_error, max_error);
    checker->total_error = fmax(checker->total_error, total_error);
    return fingerprint;
}

static void check_shape(const host_csr *expected, uint32_t rows, uint32_t cols)
{
    if (rows != expected->rows || cols != expected->cols) {
        hx_fail("C: expected %" PRIu32 " x %" PRIu32 ", actual %" PRIu32 " x %" PRIu32,
                expected->rows, expected->cols, rows, cols);
    }
}

static void check_starts(const host_csr *expected, const uint32_t *starts, uint32_t nnz)
{
    hx_expect_u32("C's row starts", expected->starts, starts, (size_t)expected->rows + 1);
    if (nnz != expected->nnz) {
        hx_fail("C: expected %" PRIu32 " entries, actual %" PRIu32, expected->nnz, nnz);
    }
}

static void conclude(spgemm_checker *checker, uint64_t fingerprint)
{
    if (checker->checks++ > 0 && fingerprint != checker->fingerprint) {
        checker->repeats_differ = true;
    }
    checker->fingerprint = fingerprint;
}

// Compares the entries of `c` from `offset` on with the reference, and returns their fingerprint.
static uint64_t check_entries(spgemm_checker *checker, const device_csr *c, size_t offset)
{
    const uint32_t nnz = checker->problem->reference.c.nnz;
    const uint32_t capacity = nnz < PIECE_ENTRIES ? nnz : PIECE_ENTRIES;
    const size_t value_bytes = spgemm_value_bytes(checker->problem->f64);
    if (!checker->staging) {
        checker->staging = hx_alloc(checker->arena, capacity, sizeof(double) + sizeof(uint32_t));
    }
    double *values = checker->staging;
    void *columns = values + capacity;

    uint64_t fingerprint = 0;
    for (uint32_t first = 0; first < nnz; first += capacity) {
        const uint32_t count = nnz - first < capacity ? nnz - first : capacity;
        const size_t at = offset + first;
        hx_buffer_read(c->columns, at * sizeof(uint32_t), columns, count * sizeof(uint32_t));
        hx_buffer_read(c->values, at * value_bytes, values, count * value_bytes);
        const piece part = {first, count, columns, values, checker->problem->f64};
        fingerprint += check_piece(checker, &part);
    }
    return fingerprint;
}

static const uint32_t *read_starts(hx_arena *arena, const device_csr *c, uint32_t first_row,
                                   uint32_t rows)
{
    uint32_t *starts = hx_alloc(arena, (size_t)rows + 1, sizeof *starts);
    hx_buffer_read(c->starts, first_row * sizeof *starts, starts,
                   ((size_t)rows + 1) * sizeof *starts);
    return starts;
}

void spgemm_check_device(spgemm_checker *checker, const device_csr *c)
{
    const host_csr *expected = &checker->problem->reference.c;
    check_shape(expected, c->rows, c->cols);
    hx_arena *scratch = hx_arena_new(checker->arena);
    check_starts(expected, read_starts(scratch, c, 0, c->rows), c->nnz);
    hx_arena_free(scratch);
    conclude(checker, check_entries(checker, c, 0));
}

// The matrix with only the rows that `left` names.
static host_csr rows_named_by(hx_arena *arena, const host_csr *left, const host_csr *matrix)
{
    bool *named = hx_alloc(arena, matrix->rows, sizeof *named);
    for (uint32_t k = left->starts[0]; k < left->starts[left->rows]; k++) {
        named[left->columns[k]] = true;
    }
    entry_list list = {.arena = arena, .rows = matrix->rows, .cols = matrix->cols};
    for (uint32_t row = 0; row < matrix->rows; row++) {
        for (uint32_t k = matrix->starts[row]; named[row] && k < matrix->starts[row + 1]; k++) {
            spgemm_entries_add(&list, row, matrix->columns[k], matrix->values[k]);
        }
    }
    return spgemm_csr_from_entries(arena, &list);
}

void spgemm_check_rows(hx_arena *arena, const spgemm_problem *problem, const device_csr *c,
                       uint32_t first_row, uint32_t rows)
{
    hx_arena *scratch = hx_arena_new(arena);
    host_csr left = *spgemm_left(problem);
    left.starts += first_row;
    left.rows = rows;
    const host_csr a =
        problem->form == HK_SPGEMM_RAP ? rows_named_by(scratch, &left, problem->a) : left;
    spgemm_problem part = {problem->f64, &a, problem->b, .form = problem->form,
                           .transposed = &left};
    part.reference = spgemm_reference_of(scratch, "C", &part);
    const uint32_t *expected = part.reference.c.starts;
    const uint32_t *starts = read_starts(scratch, c, first_row, rows);
    for (uint32_t row = 0; row < rows; row++) {
        if (starts[row + 1] - starts[row] != expected[row + 1] - expected[row]) {
            hx_fail("C, row %" PRIu32 ": expected %" PRIu32 " entries, actual %" PRIu32,
                    first_row + row, expected[row + 1] - expected[row],
                    starts[row + 1] - starts[row]);
        }
    }
    check_entries(&(spgemm_checker){.arena = scratch, .problem = &part, .first_row = first_row}, c,
                  starts[0]);
    hx_arena_free(scratch);
}

void spgemm_check_host(spgemm_checker *checker, const host_csr *c)
{
    const host_csr *expected = &checker->problem->reference.c;
    check_shape(expected, c->rows, c->cols);
    check_starts(expected, c->starts, c->nnz);
    const piece whole = {0, c->nnz, c->columns, c->values, true};
    conclude(checker, check_piece(checker, &whole));
}
