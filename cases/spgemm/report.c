// A variant's metrics, its time by phase, and its saved product.
#include "formats/market.h"
#include "measure.h"

#include <fnmatch.h>
#include <math.h>
#include <string.h>

// A kernel belongs to the phase that its name starts with. The last takes any other kernel.
static const char *const phases[] = {"analyse", "count",    "scan",    "expand",
                                     "sort",    "compress", "compute", "other"};

typedef struct saved_product {
    const spgemm_problem *problem;
    hx_arena *arena;
    const host_csr *on_host;
    const device_csr *on_device;
} saved_product;

void spgemm_report_problem(hx_trial *trial, const spgemm_problem *problem)
{
    hx_trial_metric(trial, "rows", problem->reference.c.rows);
    hx_trial_metric(trial, "nnz_a", problem->a->nnz);
    hx_trial_metric(trial, "products", (double)problem->reference.products);
    hx_trial_metric(trial, "nnz_c", problem->reference.c.nnz);
}

double spgemm_measure(hx_trial *trial, const hx_work *work)
{
    const double seconds = hx_trial_measure(trial, work);
    hx_trial_metric(trial, "gflops", 2 * work->items / seconds / 1e9);
    return seconds;
}

void spgemm_report_checks(hx_trial *trial, const spgemm_checker *checker)
{
    hx_trial_metric(trial, "max_error", checker->max_error);
    hx_trial_metric(trial, "total_error", checker->total_error);
    if (checker->checks > 1) {
        hx_trial_metric(trial, "reproducible", !checker->repeats_differ);
    }
}

double spgemm_report_memory(hx_trial *trial, const spgemm_problem *problem, size_t factor_bytes,
                            size_t product_bytes)
{
    const size_t peak = hx_device_peak_scratch_bytes(hx_trial_device(trial));
    hx_trial_metric(trial, "peak_bytes", (double)(factor_bytes + peak));
    hx_trial_metric(trial, "scratch_bytes", fmax((double)peak - (double)product_bytes, 0));
    // A matrix that is both factors is read as each.
    const size_t moved = (problem->a == problem->b ? 2 : 1) * factor_bytes + product_bytes;
    const double floor_seconds = (double)moved / hx_trial_copy_bandwidth(trial);
    hx_trial_metric(trial, "floor_s", floor_seconds);
    return floor_seconds;
}

static size_t phase_of(const char *kernel)
{
    // The two kernels of a user's file are named after the case.
    const char *name = fnmatch("spgemm_count*", kernel, 0) == 0  ? "count"
                       : fnmatch("spgemm_fill*", kernel, 0) == 0 ? "compute"
                                                                 : kernel;
    const size_t length = strcspn(name, "_");
    size_t phase = 0;
    while (phase + 1 < HX_COUNT(phases) &&
           (strlen(phases[phase]) != length || strncmp(phases[phase], name, length) != 0)) {
        phase++;
    }
    return phase;
}

void spgemm_report_phases(hx_trial *trial, const hx_work *work, double seconds)
{
    double by_phase[HX_COUNT(phases)] = {0};
    double in_kernels = 0;
    for (const hx_kernel_time *time = hx_trial_profile(trial, work); time->kernel; time++) {
        const size_t phase = phase_of(time->kernel);
        HX_SERIES(trial, "kernels", {.text = phases[phase]}, {.text = time->kernel},
                  {.number = time->launches}, {.number = time->seconds});
        by_phase[phase] += time->seconds;
        in_kernels += time->seconds;
    }
    // A vendor's kernels are not launched through the harness, so they have no phases.
    if (in_kernels == 0) {
        return;
    }
    // Kernels that overlap in a timed run can sum to more than its time.
    const double whole = fmax(in_kernels, seconds);
    for (size_t phase = 0; phase < HX_COUNT(phases); phase++) {
        if (by_phase[phase] > 0) {
            HX_SERIES(trial, "phases", {.text = phases[phase]}, {.number = by_phase[phase]},
                      {.number = by_phase[phase] / whole});
        }
    }
    if (whole > in_kernels) {
        HX_SERIES(trial, "phases", {.text = "host"}, {.number = whole - in_kernels},
                  {.number = 1 - in_kernels / whole});
    }
}

// The check has shown that the structure is the reference's, so only the values are fetched.
static host_csr download(const saved_product *saved)
{
    host_csr c = saved->problem->reference.c;
    c.values = hx_alloc(saved->arena, c.nnz, sizeof *c.values);
    if (c.nnz == 0) {
        return c;
    }
    if (saved->problem->f64) {
        hx_buffer_read(saved->on_device->values, 0, c.values, c.nnz * sizeof *c.values);
        return c;
    }
    const float *values = hx_buffer_fetch(saved->on_device->values);
    for (uint32_t k = 0; k < c.nnz; k++) {
        c.values[k] = (double)values[k];
    }
    return c;
}

static void write_product(FILE *file, void *state)
{
    const saved_product *saved = state;
    const host_csr c = saved->on_host ? *saved->on_host : download(saved);
    spgemm_market_write(file, &c, saved->problem->f64);
}

void spgemm_save_device(hx_trial *trial, const spgemm_problem *problem, const device_csr *c)
{
    saved_product saved = {.problem = problem, .arena = hx_trial_arena(trial), .on_device = c};
    hx_trial_save(trial, "mtx", write_product, &saved);
}

void spgemm_save_host(hx_trial *trial, const spgemm_problem *problem, const host_csr *c)
{
    saved_product saved = {.problem = problem, .on_host = c};
    hx_trial_save(trial, "mtx", write_product, &saved);
}
