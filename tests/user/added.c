// A module that adds variants to all five cases. They compute on the host, so nothing is compiled.
#include <harness.h>

#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>

#include <math.h>
#include <pthread.h>
#include <string.h>
#include <unistd.h>

#define LATE_MICROSECONDS 3000

static void *set_up(hx_task *task)
{
    hx_arena **latest = hx_alloc(hx_trial_arena(hx_task_trial(task)), 1, sizeof(hx_arena *));
    *latest = hx_arena_new(hx_trial_arena(hx_task_trial(task)));
    return (void *)latest;
}

// Frees the memory of the call before.
static hx_arena *begin(hx_task *task)
{
    hx_arena **latest = (hx_arena **)hx_task_state(task);
    hx_arena_free(*latest);
    *latest = hx_arena_new(hx_trial_arena(hx_task_trial(task)));
    return *latest;
}

static void *fetch(hx_arena *arena, const hx_task *task, const char *name, const size_t words)
{
    void *data = hx_alloc(arena, words, 4);
    if (words) {
        clEnqueueReadBuffer(hx_task_queue(task), hx_task_buffer(task, name), CL_TRUE, 0, 4 * words,
                            data, 0, NULL, NULL);
    }
    return data;
}

static void store(const hx_task *task, void *buffer, const void *data, const size_t words)
{
    if (words) {
        clEnqueueWriteBuffer(hx_task_queue(task), buffer, CL_TRUE, 0, 4 * words, data, 0, NULL,
                             NULL);
    }
}

static const float *sums_of(hx_task *task, const bool with_signs)
{
    hx_arena *arena = begin(task);
    const size_t n = hx_task_number(task, "n");
    const uint32_t *keys = fetch(arena, task, "keys", n);
    const float *values = fetch(arena, task, "values", n);
    float *sums = fetch(arena, task, "sums", hx_task_number(task, "bins"));
    for (size_t i = 0; i < n; i++) {
        sums[keys[i]] += with_signs ? values[i] : fabsf(values[i]);
    }
    return sums;
}

static void scatter(hx_task *task)
{
    store(task, hx_task_buffer(task, "sums"), sums_of(task, true), hx_task_number(task, "bins"));
}

// Right on the preset's values, which are positive.
static void scatter_unsigned(hx_task *task)
{
    store(task, hx_task_buffer(task, "sums"), sums_of(task, false), hx_task_number(task, "bins"));
}

static void *open_late(void *gate)
{
    usleep(LATE_MICROSECONDS);
    clSetUserEventStatus(gate, CL_COMPLETE);
    clReleaseEvent(gate);
    return NULL;
}

// Returns while its result waits on a queue that it has made and released.
static void scatter_late(hx_task *task)
{
    const float *sums = sums_of(task, true);
    cl_context context = NULL;
    cl_device_id device = NULL;
    clGetCommandQueueInfo(hx_task_queue(task), CL_QUEUE_CONTEXT, sizeof(cl_context),
                          (void *)&context, NULL);
    clGetCommandQueueInfo(hx_task_queue(task), CL_QUEUE_DEVICE, sizeof(cl_device_id),
                          (void *)&device, NULL);
    cl_command_queue own = clCreateCommandQueue(context, device, 0, NULL);
    const bool timed = !hx_point_hard(hx_trial_point(hx_task_trial(task)));
    cl_event gate = timed ? clCreateUserEvent(context, NULL) : NULL;
    clEnqueueWriteBuffer(own, hx_task_buffer(task, "sums"), CL_FALSE, 0,
                         4 * hx_task_number(task, "bins"), sums, timed, timed ? &gate : NULL, NULL);
    pthread_t opener;
    if (timed && pthread_create(&opener, NULL, open_late, gate) == 0) {
        pthread_detach(opener);
    }
    clReleaseCommandQueue(own);
}

static void scatter_mistyped(hx_task *task)
{
    hx_task_buffer(task, "key");
}

static void list(hx_task *task)
{
    hx_arena *arena = begin(task);
    const size_t n = hx_task_number(task, "n");
    const size_t lists = hx_task_number(task, "lists");
    const uint32_t *keys = fetch(arena, task, "keys", n);
    uint32_t *heads = fetch(arena, task, "heads", lists);
    uint32_t *next = hx_alloc(arena, n, sizeof *next);
    for (uint32_t i = 0; i < n; i++) {
        next[i] = heads[keys[i]];
        heads[keys[i]] = i;
    }
    store(task, hx_task_buffer(task, "heads"), heads, lists);
    store(task, hx_task_buffer(task, "next"), next, n);
}

static uint32_t philox(const uint64_t seed, const uint64_t subsequence, const uint32_t draw)
{
    uint32_t words[4] = {draw / 4, 0, (uint32_t)subsequence, (uint32_t)(subsequence >> 32)};
    for (uint32_t pass = 0; pass < 10; pass++) {
        const uint64_t x = UINT64_C(0xd2511f53) * words[0];
        const uint64_t z = UINT64_C(0xcd9e8d57) * words[2];
        words[0] = (uint32_t)(z >> 32) ^ words[1] ^ ((uint32_t)seed + pass * 0x9e3779b9U);
        words[1] = (uint32_t)z;
        words[2] = (uint32_t)(x >> 32) ^ words[3] ^ ((uint32_t)(seed >> 32) + pass * 0xbb67ae85U);
        words[3] = (uint32_t)x;
    }
    return words[draw % 4];
}

static void rng(hx_task *task)
{
    hx_arena *arena = begin(task);
    const size_t n = hx_task_number(task, "n");
    const size_t threads = hx_task_number(task, "threads");
    const size_t step = hx_task_number(task, "bounds_step");
    const uint64_t seed = hx_task_number(task, "seed");
    const uint64_t subsequence = hx_task_number(task, "subsequence");
    const uint32_t *bounds = fetch(arena, task, "bounds", step ? 2 * threads : 2);
    uint32_t *out = hx_alloc(arena, n, sizeof *out);
    for (size_t t = 0; t < threads; t++) {
        const uint32_t *range = bounds + 2 * t * step;
        const uint64_t values = (uint64_t)(range[1] - range[0]) + 1;
        for (size_t k = 0; k * threads + t < n; k++) {
            const size_t at =
                k / 4 < n / threads / 4 ? 4 * (threads * (k / 4) + t) + k % 4 : k * threads + t;
            out[at] =
                range[0] + (uint32_t)(philox(seed, subsequence + t, (uint32_t)k) * values >> 32);
        }
    }
    store(task, hx_task_buffer(task, "out"), out, n);
}

static size_t sample_at(const double cell, const uint64_t size, const bool repeat)
{
    const double side = (double)size;
    return (size_t)(repeat ? cell - side * floor(cell / side) : fmax(0, fmin(cell, side - 1)));
}

static void interp(hx_task *task)
{
    hx_arena *arena = begin(task);
    const size_t n = hx_task_number(task, "n");
    const uint64_t nx = hx_task_number(task, "nx");
    const uint64_t ny = hx_task_number(task, "ny");
    const bool repeat = strcmp(hx_task_macro(task, "REPEAT"), "1") == 0;
    const float *field = fetch(arena, task, "field", nx * ny);
    const float *points = fetch(arena, task, "points", 2 * n);
    float *values = hx_alloc(arena, n, sizeof *values);
    for (size_t i = 0; i < n; i++) {
        const double x = (double)points[2 * i] * (double)nx - 0.5;
        const double y = (double)points[2 * i + 1] * (double)ny - 0.5;
        double sum = 0;
        for (int corner = 0; corner < 4; corner++) {
            const double column = floor(x) + (corner & 1);
            const double row = floor(y) + (corner >> 1);
            sum += (1 - fabs(x - column)) * (1 - fabs(y - row)) *
                   (double)field[sample_at(row, ny, repeat) * nx + sample_at(column, nx, repeat)];
        }
        values[i] = (float)sum;
    }
    store(task, hx_task_buffer(task, "values"), values, n);
}

static void spgemm(hx_task *task)
{
    hx_arena *arena = begin(task);
    const size_t rows = hx_task_number(task, "rows");
    const size_t cols = hx_task_number(task, "cols");
    const uint32_t *a_starts = fetch(arena, task, "a_starts", rows + 1);
    const uint32_t *a_columns = fetch(arena, task, "a_columns", hx_task_number(task, "nnz_a"));
    const float *a_values = fetch(arena, task, "a_values", hx_task_number(task, "nnz_a"));
    const uint32_t *b_starts = fetch(arena, task, "b_starts", hx_task_number(task, "inner") + 1);
    const uint32_t *b_columns = fetch(arena, task, "b_columns", hx_task_number(task, "nnz_b"));
    const float *b_values = fetch(arena, task, "b_values", hx_task_number(task, "nnz_b"));
    size_t products = 0;
    for (size_t a = 0; a < a_starts[rows]; a++) {
        products += b_starts[a_columns[a] + 1] - b_starts[a_columns[a]];
    }
    uint32_t *starts = hx_alloc(arena, rows + 1, sizeof *starts);
    uint32_t *columns = hx_alloc(arena, products, sizeof *columns);
    float *values = hx_alloc(arena, products, sizeof *values);
    float *sums = hx_alloc(arena, cols, sizeof *sums);
    bool *met = hx_alloc(arena, cols, sizeof *met);
    uint32_t count = 0;
    for (size_t row = 0; row < rows; starts[++row] = count) {
        for (size_t a = a_starts[row]; a < a_starts[row + 1]; a++) {
            for (size_t b = b_starts[a_columns[a]]; b < b_starts[a_columns[a] + 1]; b++) {
                sums[b_columns[b]] += a_values[a] * b_values[b];
                met[b_columns[b]] = true;
            }
        }
        for (bool *at = met; (at = memchr(at, true, cols - (size_t)(at - met))); *at = false) {
            columns[count] = (uint32_t)(at - met);
            values[count++] = sums[at - met];
            sums[at - met] = 0;
        }
    }
    store(task, hx_task_buffer(task, "c_starts"), starts, rows + 1);
    store(task, hx_task_output(task, "c_columns", count * sizeof *columns), columns, count);
    store(task, hx_task_output(task, "c_values", count * sizeof *values), values, count);
}

#define FEW_FLOATS "type=f32 n<=2^12"

HX_EXPORT_VARIANTS({"scatter", "plain", "opencl", scatter, FEW_FLOATS, NULL, set_up},
                   {"scatter", "unsigned", "opencl", scatter_unsigned, FEW_FLOATS, NULL, set_up},
                   {"scatter", "late", "opencl", scatter_late, FEW_FLOATS, NULL, set_up},
                   {"scatter", "mistyped", "opencl", scatter_mistyped, FEW_FLOATS, NULL, NULL},
                   {"scatter", "elsewhere", "cuda", scatter, NULL, NULL, NULL},
                   {"list", "plain", "opencl", list, NULL, NULL, set_up},
                   {"rng", "plain", "opencl", rng, NULL, "MAPPING=MAP_MULTIPLY_SHIFT", set_up},
                   {"interp", "plain", "opencl", interp, "dims=2 channels=1", NULL, set_up},
                   {"spgemm", "plain", "opencl", spgemm, "type=f32", NULL, set_up});
