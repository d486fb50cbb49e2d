// The sparse product study: its parameters, metrics and variants.
#include "battery.h"
#include "formats/file.h"
#include "variants.h"

static const hx_parameter parameters[] = {
    {
        .name = "matrix",
        .summary = "a generator with its sizes, or a file's name without extensions",
        .quick = "stencil5_32,uniform_1k_8,rmat8_8,fem3_4",
        .full = "stencil5_1024,rmat14_16,uniform_1m_8,rmat16_8,stencil27_64_shuffled,stencil27_64,"
                "fem3_32,fem6_20,multigrid_120",
    },
    {.name = "type", .summary = "the type of the values", .quick = "f64", .choices = "f32,f64"},
    {
        .name = "op",
        .summary = "A*A, A*A' (the default for a rectangle), A'*A, A*B of two files, or P'*A*P",
        .quick = "aa",
        .choices = "aa,aat,ata,ab,rap",
    },
    {0},
};

// The matrix decides `op` unless the user does.
static const char *const sweeps[] = {"op=", NULL};

static const hx_metric metrics[] = {
    {"rows", "rows of C", HX_SHOW_NEVER},
    {"nnz_a", "entries of A", HX_SHOW_NEVER},
    {"products", "multiplications of an entry of A by one of B", HX_SHOW_BY_POINT},
    {"nnz_c", "entries of C, counting those that cancel", HX_SHOW_BY_POINT},
    {"max_error", "largest error of an entry over its sum of |a*b|", HX_SHOW_LARGEST},
    {"total_error",
     "largest error of an entry over its exact value, for the matrices as they were read",
     HX_SHOW_LARGEST},
    {"reproducible", "1 if repeated runs agreed bit for bit", HX_SHOW_SMALLEST},
    {"peak_bytes", "most device memory in use at once, with A, B and C", HX_SHOW_LARGEST},
    {"scratch_bytes", "the part of that beyond A, B and C: the workspace", HX_SHOW_NEVER},
    {"floor_s", "time to read A and B and write C at the copy bandwidth", HX_SHOW_NEVER},
    {"bandwidth_share", "floor_s over time_s", HX_SHOW_NEVER},
    {"algorithm", "cusparse: the algorithm that was fastest", HX_SHOW_NEVER},
    {"block_size", "block: the order of the dense blocks", HX_SHOW_NEVER},
    {"csr_to_csr_s", "block: time with the conversions from and to CSR", HX_SHOW_NEVER},
    {"gflops", "GFLOP/s, at two for each product", HX_SHOW_LARGEST},
    {"analysis_s", "reuse: time to analyse the pattern, once", HX_SHOW_LARGEST},
    {"kept_bytes", "reuse: device memory that the analysis keeps, beyond C", HX_SHOW_LARGEST},
    {0},
};

static const hx_series series[] = {
    {"phases", "time by phase, and its share of the run", "phase,time_s,share"},
    {"kernels", "time by kernel, each launch timed alone", "phase,kernel,launches,time_s"},
    {0},
};

static const hx_variant variants[] = {
    {
        .name = "auto",
        .summary = "a kernel for each row, chosen from cheap statistics",
        .source = "library/spgemm/kernels",
        .run = spgemm_run_method,
        .config = &spgemm_auto,
    },
    {
        .name = "esc-basic",
        .summary = "expand, sort, compress in its textbook form, with one global sort",
        .source = "cases/spgemm/kernels/esc_basic.cl",
        .run = spgemm_run_method,
        .config = &spgemm_esc_basic,
    },
    {
        .name = "esc",
        .summary = "expansion balanced by products, and a segmented sort",
        .source = "cases/spgemm/kernels/esc_balanced.cl",
        .run = spgemm_run_method,
        .config = &spgemm_esc,
    },
    {
        .name = "block",
        .summary = "dense blocks of order 2, 3, 4, 6 or 8, timed from BSR to BSR",
        .source = "library/spgemm/kernels/blocks.cl",
        .run = spgemm_run_block,
    },
    {
        .name = "cusparse",
        .summary = "NVIDIA's library, with the fastest of its algorithms",
        .source = "cases/spgemm/baselines/cusparse.c",
        .place = HX_ON_CUDA,
        .run = spgemm_run_cusparse,
    },
    {
        .name = "cxsparse",
        .summary = "CXSparse on one CPU thread, with unsorted output",
        .source = "cases/spgemm/baselines/cxsparse.c",
        .place = HX_ON_HOST,
        .run = spgemm_run_host_library,
    },
    {
        .name = "graphblas",
        .summary = "SuiteSparse:GraphBLAS on all CPU threads",
        .source = "cases/spgemm/baselines/graphblas.c",
        .place = HX_ON_HOST,
        .run = spgemm_run_host_library,
    },
    {
        .name = "reuse",
        .summary = "C's values alone, on a pattern that was analysed before",
        .source = "library/spgemm/kernels/replay.cl",
        .run = spgemm_run_reuse,
    },
    {
        .name = "cusparse-reuse",
        .summary = "the same by NVIDIA's library",
        .source = "cases/spgemm/baselines/cusparse_reuse.c",
        .place = HX_ON_CUDA,
        .run = spgemm_run_cusparse_reuse,
    },
    {0},
};

static size_t files_per_point(const hx_point *point)
{
    return hx_point_is(point, "op", "ab") || hx_point_is(point, "op", "rap") ? 2 : 1;
}

static const hx_input input = {
    .formats = "Matrix Market, npz from SciPy, and edge lists",
    .parameter = "matrix",
    .sweep = "op=",
    .recognises = spgemm_file_recognises,
    .inspect = spgemm_file_inspect,
    .files_per_point = files_per_point,
};

const hx_case spgemm_case = {
    .version = HX_INTERFACE_VERSION,
    .name = "spgemm",
    .question = "How fast is a sparse product against the vendor's library and the CPU?",
    .rate_unit = "products/s",
    .parameters = parameters,
    .quick_sweeps = sweeps,
    .full_sweeps = sweeps,
    .metrics = metrics,
    .series = series,
    .variants = variants,
    .baselines = "cusparse,cxsparse,graphblas,cusparse-reuse",
    .input = &input,
    .validate = spgemm_validate,
    .prepare = spgemm_prepare,
    .survey = spgemm_survey,
    .battery = spgemm_battery,
    .traits = spgemm_traits,
    .supported_by_default = "type=f32,f64 op=aa,aat,ab",
    .apart = "reuse,cusparse-reuse",
    .without_doubles = "type=f32",
};
