// The case mine: two kernels for e^x - 1 near 0, checked against the same in double.
#include <harness.h>

#include <math.h>

typedef struct problem {
    uint32_t n;
    float *x;
    double *expected;
} problem;

// Runs once for each value of the parameters: a seeded input, and the reference.
static const void *prepare(hx_point *point)
{
    hx_arena *arena = hx_point_arena(point);
    const uint32_t n = (uint32_t)hx_point_integer(point, "n");
    problem *p = hx_alloc(arena, 1, sizeof *p);
    *p = (problem){n, hx_alloc(arena, n, sizeof(float)), hx_alloc(arena, n, sizeof(double))};
    for (uint32_t i = 0; i < n; i++) {
        p->x[i] = (float)(1e-3 * hx_random_unit(hx_point_seed(point), i));
        p->expected[i] = expm1((double)p->x[i]);
    }
    return p;
}

// Launches the kernel of the variant's name, with a work item for each element of the output.
// The tolerance is what OpenCL allows exp: 3 ulp of 1.
static void run(hx_trial *trial, const void *prepared)
{
    const problem *p = prepared;
    hx_buffer *x = hx_buffer_from(hx_trial_device(trial), p->x, p->n * sizeof(float));
    hx_buffer *y = hx_buffer_output(hx_trial_device(trial), p->n * sizeof(float));
    const hx_launch launch = {.output = y, .expected = p->expected, .tolerance = 3 * 0x1p-23};
    HX_MEASURE(trial, &launch, hx_arg_buffer(x), hx_arg_buffer(y), hx_arg_u32(p->n));
}

static const hx_parameter parameters[] = {
    {"n", "items", .quick = "2^12,2^15,2^18", .full = "2^18,2^22,2^26", .min = 1, .max = 1U << 31},
    {0}};
static const hx_metric metrics[] = {{"max_error", "largest absolute error", HX_SHOW_LARGEST}, {0}};
static const hx_variant variants[] = {{"naive", "exp(x) - 1", "mine.cl", .run = run},
                                      {"careful", "expm1(x)", "mine.cl", .run = run},
                                      {0}};

HX_EXPORT_CASE(.name = "mine", .question = "What does an accurate e^x - 1 cost?",
               .rate_unit = "items/s", .parameters = parameters, .metrics = metrics,
               .variants = variants, .baselines = "naive", .prepare = prepare);
