// Turns a point's parameters into the two factors and their reference product.
#include "problem.h"

#include "battery.h"
#include "formats/file.h"
#include "generate.h"

#include <inttypes.h>
#include <math.h>

const hx_trait spgemm_traits[] = {
    {"rows", "rows of A and of C"},
    {"inner", "columns of A, and rows of B"},
    {"cols", "columns of B and of C"},
    {"longest_a", "the most entries in a row of A"},
    {"longest_b", "the most entries in a row of B"},
    {"longest_c", "the most entries in a row of C"},
    {"row_products", "the most products in a row of C"},
    {0},
};

static uint32_t longest_row(const host_csr *matrix)
{
    uint32_t longest = 0;
    for (uint32_t row = 0; row < matrix->rows; row++) {
        const uint32_t length = matrix->starts[row + 1] - matrix->starts[row];
        longest = length > longest ? length : longest;
    }
    return longest;
}

static void give_traits(hx_point *point, const spgemm_problem *problem)
{
    hx_point_trait(point, "rows", spgemm_left(problem)->rows);
    hx_point_trait(point, "inner", problem->b->rows);
    hx_point_trait(point, "cols", problem->b->cols);
    hx_point_trait(point, "longest_a", longest_row(spgemm_left(problem)));
    hx_point_trait(point, "longest_b", longest_row(problem->b));
    hx_point_trait(point, "longest_c", longest_row(&problem->reference.c));
    hx_point_trait(point, "row_products", problem->reference.most_products);
}

static void round_to_float(hx_arena *arena, host_csr *matrix)
{
    if (matrix->unrounded) {
        return;
    }
    matrix->unrounded = matrix->values;
    matrix->values = hx_alloc(arena, matrix->nnz, sizeof *matrix->values);
    for (uint32_t k = 0; k < matrix->nnz; k++) {
        const float rounded = (float)matrix->unrounded[k];
        if (isinf(rounded) && !isinf(matrix->unrounded[k])) {
            hx_skip("the value %g does not fit f32; use type=f64", matrix->unrounded[k]);
        }
        matrix->values[k] = (double)rounded;
    }
}

// The point's file number `index`, or its generated matrix if it has no files.
static host_csr *load_factor(const hx_point *point, size_t index)
{
    hx_arena *arena = hx_point_arena(point);
    const char *path = hx_point_file(point, index);
    host_csr *matrix = hx_alloc(arena, 1, sizeof *matrix);
    if (hx_point_hard(point)) {
        *matrix = spgemm_hard_factor(point, index);
    } else if (path) {
        *matrix = spgemm_file_load(arena, path);
    } else {
        *matrix = spgemm_generate(arena, hx_point_text(point, "matrix"), hx_point_seed(point));
    }
    return matrix;
}

static host_csr *right_factor(const hx_point *point, host_csr *a)
{
    if (hx_point_is(point, "op", "aa") || hx_point_is(point, "op", "ata")) {
        return a;
    }
    const bool triple = hx_point_is(point, "op", "rap");
    if (triple && a->rows != a->cols) {
        hx_reject("%s: op=rap needs a square A, and then P, but A is %" PRIu32 " x %" PRIu32,
                  hx_point_text(point, "matrix"), a->rows, a->cols);
    }
    if (hx_point_is(point, "op", "ab") ||
        (triple && (hx_point_hard(point) || hx_point_file(point, 0)))) {
        return load_factor(point, 1);
    }
    hx_arena *arena = hx_point_arena(point);
    host_csr *made = hx_alloc(arena, 1, sizeof *made);
    *made = triple ? spgemm_prolongator(arena, a, hx_point_seed(point))
                   : spgemm_csr_transpose(arena, a);
    return made;
}

static const char *default_op(const hx_point *point, const host_csr *a)
{
    if (!hx_point_file(point, 0) && spgemm_generator_is_multigrid(hx_point_text(point, "matrix"))) {
        return "rap";
    }
    return a->rows == a->cols ? "aa" : "aat";
}

void spgemm_transpose_left(hx_arena *arena, spgemm_problem *problem)
{
    if (problem->form != HK_SPGEMM_AB) {
        host_csr *transposed = hx_alloc(arena, 1, sizeof *transposed);
        *transposed =
            spgemm_csr_transpose(arena, problem->form == HK_SPGEMM_RAP ? problem->b : problem->a);
        problem->transposed = transposed;
    }
}

spgemm_reference spgemm_reference_of(hx_arena *arena, const char *name,
                                     const spgemm_problem *problem)
{
    return problem->form == HK_SPGEMM_RAP
               ? spgemm_reference_triple(arena, name, problem)
               : spgemm_reference_product(arena, name, spgemm_left(problem), problem->b);
}

void spgemm_validate(const hx_point *point)
{
    if (hx_point_hard(point)) {
        return;
    }
    if (hx_point_is(point, "op", "ab") && !hx_point_file(point, 1)) {
        hx_reject("op=ab multiplies two files: give --input A.mtx --input B.mtx");
    }
    if (hx_point_is(point, "op", "rap") && hx_point_file(point, 0) && !hx_point_file(point, 1)) {
        hx_reject("op=rap takes two files: give --input A.mtx --input P.mtx");
    }
    if (!hx_point_file(point, 0)) {
        spgemm_generator_validate(hx_point_text(point, "matrix"));
    }
}

const void *spgemm_prepare(hx_point *point)
{
    host_csr *a = load_factor(point, 0);
    if (hx_point_is(point, "op", "")) {
        hx_point_resolve(point, "op", "%s", default_op(point, a));
    }
    host_csr *b = right_factor(point, a);
    const hk_spgemm_form form = hx_point_is(point, "op", "ata")   ? HK_SPGEMM_ATB
                                : hx_point_is(point, "op", "rap") ? HK_SPGEMM_RAP
                                                                  : HK_SPGEMM_AB;
    if (form != HK_SPGEMM_ATB && a->cols != b->rows) {
        hx_reject("%s: the shapes do not match: %" PRIu32 " x %" PRIu32 " times %" PRIu32
                  " x %" PRIu32 "%s",
                  hx_point_text(point, "matrix"), a->rows, a->cols, b->rows, b->cols,
                  a == b ? "; op=aat multiplies a rectangle by its transpose" : "");
    }
    if (hx_point_is(point, "type", "f32")) {
        round_to_float(hx_point_arena(point), a);
        round_to_float(hx_point_arena(point), b);
    }

    spgemm_problem *problem = hx_alloc(hx_point_arena(point), 1, sizeof *problem);
    *problem = (spgemm_problem){hx_point_is(point, "type", "f64"), a, b, .form = form};
    spgemm_transpose_left(hx_point_arena(point), problem);
    problem->reference =
        spgemm_reference_of(hx_point_arena(point), hx_point_text(point, "matrix"), problem);
    give_traits(point, problem);
    return problem;
}
