// Turns a point's parameters into the two factors and their reference product.
#include "problem.h"

#include "formats/market.h"
#include "generate.h"

#include <inttypes.h>
#include <math.h>

static void round_to_float(host_csr *matrix)
{
    for (uint32_t k = 0; k < matrix->nnz; k++) {
        const float rounded = (float)matrix->values[k];
        if (isinf(rounded) && !isinf(matrix->values[k])) {
            hx_skip("the value %g does not fit f32; use type=f64", matrix->values[k]);
        }
        matrix->values[k] = (double)rounded;
    }
}

// The point's file number `index`, or its generated matrix if it has no files.
static const host_csr *load_factor(const hx_point *point, size_t index)
{
    hx_arena *arena = hx_point_arena(point);
    const char *path = hx_point_file(point, index);
    host_csr *matrix = hx_alloc(arena, 1, sizeof *matrix);
    if (path) {
        *matrix = spgemm_market_load(arena, path);
    } else {
        *matrix = spgemm_generate(arena, hx_point_text(point, "matrix"), hx_point_seed(point));
    }
    if (hx_point_is(point, "type", "f32")) {
        round_to_float(matrix);
    }
    return matrix;
}

static const host_csr *right_factor(const hx_point *point, const host_csr *a)
{
    if (hx_point_is(point, "op", "aa")) {
        return a;
    }
    if (hx_point_is(point, "op", "ab")) {
        return load_factor(point, 1);
    }
    host_csr *transpose = hx_alloc(hx_point_arena(point), 1, sizeof *transpose);
    *transpose = spgemm_csr_transpose(hx_point_arena(point), a);
    return transpose;
}

void spgemm_validate(const hx_point *point)
{
    if (hx_point_is(point, "op", "ab") && !hx_point_file(point, 1)) {
        hx_reject("op=ab multiplies two files: give --input A.mtx --input B.mtx");
    }
    if (!hx_point_file(point, 0)) {
        spgemm_generator_validate(hx_point_text(point, "matrix"));
    }
}

const void *spgemm_prepare(hx_point *point)
{
    const host_csr *a = load_factor(point, 0);
    if (hx_point_is(point, "op", "")) {
        hx_point_resolve(point, "op", "%s", a->rows == a->cols ? "aa" : "aat");
    }
    const host_csr *b = right_factor(point, a);
    if (a->cols != b->rows) {
        hx_reject("%s: the shapes do not match: %" PRIu32 " x %" PRIu32 " times %" PRIu32
                  " x %" PRIu32 "%s",
                  hx_point_text(point, "matrix"), a->rows, a->cols, b->rows, b->cols,
                  a == b ? "; op=aat multiplies a rectangle by its transpose" : "");
    }

    spgemm_problem *problem = hx_alloc(hx_point_arena(point), 1, sizeof *problem);
    *problem = (spgemm_problem){
        .f64 = hx_point_is(point, "type", "f64"),
        .a = a,
        .b = b,
        .reference =
            spgemm_reference_product(hx_point_arena(point), hx_point_text(point, "matrix"), a, b),
    };
    return problem;
}
