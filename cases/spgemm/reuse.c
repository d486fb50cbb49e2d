// Checks and times a method for known patterns: first its repeated step, then its analysis.
#include "measure.h"

typedef struct reuse_run {
    const spgemm_reuse_method *method;
    void *state;
    const spgemm_problem *problem;
    device_factors factors;
    kept_memory kept;
    device_csr c;
    spgemm_checker checker;
} reuse_run;

// The same pattern, with poison for values.
static device_csr without_values(hx_device *device, device_csr matrix)
{
    matrix.values = hx_buffer_scratch(device, hx_buffer_bytes(matrix.values));
    return matrix;
}

// It waits for the first run so that it is no part of `setup_s`.
static void analyse_once(void *state)
{
    reuse_run *run = state;
    if (run->kept.lasting) {
        return;
    }
    hx_device *device = run->kept.device;
    const bool same = run->factors.a == run->factors.b;
    const device_csr a = without_values(device, *run->factors.a);
    const device_csr b = same ? a : without_values(device, *run->factors.b);
    run->kept.lasting = true;
    run->c = run->method->analyse(run->state, run->problem->form, &a, same ? &a : &b, &run->kept);
    hx_buffer_release(run->c.values);
    run->c.values = hx_buffer_output(device, run->c.nnz * spgemm_value_bytes(run->problem->f64));
}

static device_csr compute_values(void *state, const hk_spgemm_form form, const device_csr *a,
                                 const device_csr *b)
{
    (void)form;
    const reuse_run *run = state;
    run->method->compute(run->state, a->values, b->values, run->c.values);
    return run->c;
}

static void compute(void *state)
{
    const reuse_run *run = state;
    compute_values(state, run->problem->form, run->factors.a, run->factors.b);
}

static void check(void *state)
{
    reuse_run *run = state;
    spgemm_check_device(&run->checker, &run->c);
}

static void analyse(void *state)
{
    reuse_run *run = state;
    run->kept = (kept_memory){.device = run->kept.device};
    run->c = run->method->analyse(run->state, run->problem->form, run->factors.a, run->factors.b,
                                  &run->kept);
}

static void check_analysis(void *state)
{
    compute(state);
    check(state);
}

// The step need move only values, which is its floor.
static void report_memory(hx_trial *trial, const reuse_run *run, const double seconds)
{
    const spgemm_problem *problem = run->problem;
    const host_csr *c = &problem->reference.c;
    const size_t size = spgemm_value_bytes(problem->f64);
    const size_t c_bytes = spgemm_csr_bytes(c, problem->f64);
    const size_t kept = run->kept.bytes + c->nnz * size - c_bytes;
    const size_t scratch = kept + hx_device_peak_scratch_bytes(run->kept.device);
    const double floor_seconds = ((double)problem->a->nnz + problem->b->nnz + c->nnz) *
                                 (double)size / hx_trial_copy_bandwidth(trial);
    hx_trial_metric(trial, "kept_bytes", (double)kept);
    hx_trial_metric(trial, "scratch_bytes", (double)scratch);
    hx_trial_metric(trial, "peak_bytes",
                    (double)(spgemm_factor_bytes(problem) + c_bytes + scratch));
    hx_trial_metric(trial, "floor_s", floor_seconds);
    hx_trial_metric(trial, "bandwidth_share", floor_seconds / seconds);
}

static void restore_values(hx_trial *trial, const bool f64, const host_csr *matrix,
                           const device_csr *on_device)
{
    hx_buffer_write(on_device->values, 0, spgemm_typed_values(hx_trial_arena(trial), matrix, f64),
                    hx_buffer_bytes(on_device->values));
}

static double time_analysis(hx_trial *trial, reuse_run *run)
{
    const spgemm_problem *problem = run->problem;
    restore_values(trial, problem->f64, problem->a, run->factors.a);
    if (problem->b != problem->a) {
        restore_values(trial, problem->f64, problem->b, run->factors.b);
    }
    hx_buffer_release(run->c.values);
    for (size_t i = 0; i < run->kept.count; i++) {
        hx_buffer_release(run->kept.buffers[i]);
    }
    return hx_trial_time(
        trial,
        &(hx_work){.state = run, .run = analyse, .check = check_analysis, .host_clock = true});
}

void spgemm_measure_reuse(hx_trial *trial, const spgemm_problem *problem,
                          const spgemm_reuse_method *method)
{
    reuse_run run = {
        .method = method,
        .problem = problem,
        .factors = spgemm_upload(trial, problem),
        .kept = {.device = hx_trial_device(trial)},
        .checker = {.arena = hx_trial_arena(trial), .problem = problem},
    };
    run.state = method->setup(trial, problem->f64);
    const hx_work work = {
        .state = &run,
        .reset = analyse_once,
        .run = compute,
        .check = check,
        .items = (double)problem->reference.products,
        .host_clock = true,
    };
    const double seconds = spgemm_measure(trial, &work);
    const bool timed = !hx_point_hard(hx_trial_point(trial));
    if (timed) {
        spgemm_save_device(trial, problem, &run.c);
        report_memory(trial, &run, seconds);
        spgemm_report_phases(trial, &work, seconds);
    }
    const spgemm_method step = {.apply = compute_values, .known_pattern = true};
    spgemm_check_other_values(trial, problem, run.factors, &step, &run);
    if (timed) {
        hx_trial_metric(trial, "analysis_s", time_analysis(trial, &run));
        spgemm_report_checks(trial, &run.checker);
    }
}
