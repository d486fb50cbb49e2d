// The product by SuiteSparse:GraphBLAS, on all threads.
#include "baselines.h"

#if __has_include(<suitesparse/GraphBLAS.h>)
#include <suitesparse/GraphBLAS.h>
#else
#include <GraphBLAS.h>
#endif

#include <stdlib.h>

enum {
    ENTRIES_FOR_THREADS = 1 << 16
};

typedef struct graphblas {
    hx_arena *arena;
    const spgemm_problem *problem;
    GrB_Matrix a;
    GrB_Matrix b;     // NULL where both factors are A
    GrB_Matrix inner; // A * P
    GrB_Matrix c;
    hx_arena *unpacked; // owns the CSR form of the latest product
} graphblas;

static void require(GrB_Info status, const char *call)
{
    if (status == GrB_OUT_OF_MEMORY) {
        hx_skip("GraphBLAS ran out of host memory in %s", call);
    }
    if (status != GrB_SUCCESS) {
        hx_fail("GraphBLAS: %s returned %d", call, (int)status);
    }
}

static GrB_Type value_type(const graphblas *library)
{
    return library->problem->f64 ? GrB_FP64 : GrB_FP32;
}

static GrB_Index *widen(hx_arena *arena, const uint32_t *indices, size_t count)
{
    GrB_Index *wide = hx_alloc(arena, count, sizeof *wide);
    for (size_t i = 0; i < count; i++) {
        wide[i] = indices[i];
    }
    return wide;
}

static void import(const graphblas *library, GrB_Matrix *to, const host_csr *from)
{
    hx_arena *scratch = hx_arena_new(library->arena);
    const GrB_Index start_count = (GrB_Index)from->rows + 1;
    const GrB_Index *starts = widen(scratch, from->starts, start_count);
    const GrB_Index *columns = widen(scratch, from->columns, from->nnz);
    GrB_Info status;
    if (library->problem->f64) {
        status =
            GrB_Matrix_import_FP64(to, GrB_FP64, from->rows, from->cols, starts, columns,
                                   from->values, start_count, from->nnz, from->nnz, GrB_CSR_FORMAT);
    } else {
        status = GrB_Matrix_import_FP32(to, GrB_FP32, from->rows, from->cols, starts, columns,
                                        spgemm_float_values(scratch, from), start_count, from->nnz,
                                        from->nnz, GrB_CSR_FORMAT);
    }
    require(status, "GrB_Matrix_import");
    // Import leaves the rows marked as unsorted, and sorting them is no part of the product.
    require(GrB_Matrix_wait(*to, GrB_MATERIALIZE), "GrB_Matrix_wait");
    hx_arena_free(scratch);
}

static void release(void *state)
{
    graphblas *library = state;
    GrB_Matrix_free(&library->a);
    GrB_Matrix_free(&library->b);
    GrB_Matrix_free(&library->inner);
    GrB_Matrix_free(&library->c);
}

static void *setup(hx_trial *trial, const spgemm_problem *problem)
{
    // A process may start GraphBLAS only once.
    static bool started;
    if (!started) {
        require(GrB_init(GrB_NONBLOCKING), "GrB_init");
    }
    started = true;
    hx_trial_library(trial, "graphblas", "%d.%d.%d", GxB_IMPLEMENTATION_MAJOR,
                     GxB_IMPLEMENTATION_MINOR, GxB_IMPLEMENTATION_SUB);

    graphblas *library = hx_alloc(hx_trial_arena(trial), 1, sizeof *library);
    library->arena = hx_trial_arena(trial);
    library->problem = problem;
    library->unpacked = hx_arena_new(library->arena);
    hx_arena_defer(library->arena, release, library);
    import(library, &library->a, problem->a);
    if (problem->b != problem->a) {
        import(library, &library->b, problem->b);
    }
    return library;
}

static void discard(void *state)
{
    graphblas *library = state;
    GrB_Matrix_free(&library->c);
    hx_arena_free(library->unpacked);
    library->unpacked = hx_arena_new(library->arena);
}

static void product_into(const graphblas *library, GrB_Matrix *c, uint32_t rows, GrB_Matrix left,
                         GrB_Matrix right, GrB_Descriptor options)
{
    const spgemm_problem *problem = library->problem;
    GrB_Semiring plus_times =
        problem->f64 ? GrB_PLUS_TIMES_SEMIRING_FP64 : GrB_PLUS_TIMES_SEMIRING_FP32;
    require(GrB_Matrix_new(c, value_type(library), rows, problem->b->cols), "GrB_Matrix_new");
    // Left to choose, it would keep a dense product as a bitmap, which is not the CSR that is
    // timed.
    require(GxB_Matrix_Option_set(*c, GxB_SPARSITY_CONTROL, GxB_SPARSE), "GxB_set");
    require(GrB_mxm(*c, NULL, NULL, plus_times, left, right, options), "GrB_mxm");
}

// The wait finishes what GraphBLAS defers, which includes sorting the rows.
static void multiply(void *state)
{
    graphblas *library = state;
    const spgemm_problem *problem = library->problem;
    const uint32_t rows = problem->reference.c.rows;
    GrB_Matrix b = library->b ? library->b : library->a;
    if (problem->form == HK_SPGEMM_RAP) {
        product_into(library, &library->inner, problem->a->rows, library->a, b, NULL);
        product_into(library, &library->c, rows, b, library->inner, GrB_DESC_T0);
        GrB_Matrix_free(&library->inner);
    } else {
        product_into(library, &library->c, rows, library->a, b,
                     problem->form == HK_SPGEMM_ATB ? GrB_DESC_T0 : NULL);
    }
    require(GrB_Matrix_wait(library->c, GrB_MATERIALIZE), "GrB_Matrix_wait");
}

static uint32_t *narrow(hx_arena *arena, const GrB_Index *indices, size_t count)
{
    uint32_t *narrowed = hx_alloc(arena, count, sizeof *narrowed);
#pragma omp parallel for if (count >= ENTRIES_FOR_THREADS)
    for (size_t i = 0; i < count; i++) {
        narrowed[i] = (uint32_t)indices[i];
    }
    return narrowed;
}

static double *to_doubles(hx_arena *arena, const float *values, size_t count)
{
    double *doubles = hx_alloc(arena, count, sizeof *doubles);
    for (size_t i = 0; i < count; i++) {
        doubles[i] = (double)values[i];
    }
    return doubles;
}

// Unpacking hands over GraphBLAS's own arrays, where exporting would copy them.
static host_csr product(void *state)
{
    const graphblas *library = state;
    hx_arena *arena = library->unpacked;
    GrB_Index *starts = NULL;
    GrB_Index *columns = NULL;
    void *values = NULL;
    GrB_Index bytes[3];
    require(GxB_Matrix_unpack_CSR(library->c, &starts, &columns, &values, &bytes[0], &bytes[1],
                                  &bytes[2], NULL, NULL, NULL),
            "GxB_Matrix_unpack_CSR");
    hx_arena_defer(arena, free, starts);
    hx_arena_defer(arena, free, columns);
    hx_arena_defer(arena, free, values);

    host_csr c = {.rows = library->problem->reference.c.rows, .cols = library->problem->b->cols};
    c.nnz = (uint32_t)starts[c.rows];
    c.starts = narrow(arena, starts, (size_t)c.rows + 1);
    c.columns = narrow(arena, columns, c.nnz);
    c.values = library->problem->f64 ? values : to_doubles(arena, values, c.nnz);
    return c;
}

HX_API const host_library spgemm_graphblas;
const host_library spgemm_graphblas = {setup, discard, multiply, product, .unsorted = false};
