// Checks and times a variant, then studies its errors.
#include "trial.h"

#include "curves.h"
#include "force.h"
#include "problem.h"
#include "tally.h"

enum {
    SMALL_GRID_POINTS = 255,
    SURPLUS_BYTES = 1 << 20, // room for what a group's surplus work items pack
};

typedef struct job {
    const interp_problem *problem;
    const interp_method *method;
    interp_sampler sampler;
    size_t count; // of the points, from the first
    hx_buffer *points;
    hx_buffer *values;
    double tolerance;
    hx_error error;
} job;

static void interpolate(void *state)
{
    const job *self = state;
    interp_sampler_launch(&self->sampler, self->points, self->count, self->values);
}

static void check(void *state)
{
    job *self = state;
    const interp_problem *problem = self->problem;
    self->error = hx_expect_f32("values", problem->reference[self->method->scheme],
                                hx_buffer_fetch(self->values),
                                self->count * problem->field.form.channels, self->tolerance);
}

static void check_fewer(void *state)
{
    const job *self = state;
    hx_user_expect_unwritten("values", self->values, self->count,
                             self->problem->field.form.channels * sizeof(float));
    check(state);
}

static void recheck(hx_trial *trial, job fewer)
{
    fewer.count--;
    hx_user_recheck(trial, &(hx_work){.state = &fewer, .run = interpolate, .check = check_fewer},
                    "n = %zu", fewer.count);
}

static void pack(void *state)
{
    const job *self = state;
    interp_sampler_pack(&self->sampler);
}

static void pack_and_interpolate(void *state)
{
    pack(state);
    interpolate(state);
}

static void check_small_grid(void *state)
{
    const job *self = state;
    const size_t bytes = interp_sampler_packed_bytes(&self->sampler);
    const uint32_t *words = hx_buffer_fetch(self->sampler.faces);
    for (size_t i = (bytes + 3) / 4; i < hx_buffer_bytes(self->sampler.faces) / 4; i++) {
        if (words[i] != HX_POISON) {
            hx_fail("interp_pack wrote byte %zu, which is past PACKED_BYTES", 4 * i);
        }
    }
    check(state);
}

// Packs the first samples as a grid smaller than a group. Its sides are powers of two, since other
// sides ask more of a kernel's rounding.
static void recheck_pack(hx_trial *trial, job small)
{
    interp_problem problem = *small.problem;
    const uint32_t size[3] = {4, 2, problem.field.form.dims - 1};
    const size_t samples = interp_grid_count(problem.field.size);
    if (!hx_user_needs_recheck(samples) || samples <= interp_grid_count(size)) {
        return;
    }
    problem.field = interp_field_from_texels(problem.field.form, size, problem.field.texels);
    small.count = small.count < SMALL_GRID_POINTS ? small.count : SMALL_GRID_POINTS;
    problem.points.count = small.count;
    problem.reference[INTERP_LINEAR] = interp_scheme_evaluate(hx_trial_arena(trial), &problem.field,
                                                              INTERP_LINEAR, &problem.points);
    small.problem = &problem;
    small.tolerance = interp_rounding_bound(&problem.field, INTERP_LINEAR);
    small.sampler.field = &problem.field;
    small.sampler.faces = hx_buffer_new(
        small.sampler.device, interp_sampler_packed_bytes(&small.sampler) + SURPLUS_BYTES);
    hx_user_recheck(
        trial, &(hx_work){.state = &small, .run = pack_and_interpolate, .check = check_small_grid},
        "a grid of %ux%ux%u", size[0], size[1], size[2]);
}

// The points, the values, and the field once, but no more of it than a texel for each point.
static double least_bytes(const job *self)
{
    const double values = (double)hx_buffer_bytes(self->values);
    return (double)hx_buffer_bytes(self->points) + values +
           fmin((double)interp_field_bytes(&self->problem->field), values);
}

static void describe(hx_trial *trial, const job *self)
{
    static const char *const names[INTERP_JUDGED_SCHEMES][2] = {
        [INTERP_LINEAR] = {"bilinear", "trilinear"},
        [INTERP_SIMPLEX] = {"triangular", "tetrahedral"},
        [INTERP_CUBIC] = {"bicubic", "tricubic"},
    };
    const interp_problem *problem = self->problem;
    hx_trial_metric_text(trial, "scheme",
                         names[self->method->scheme][problem->field.form.dims - 2]);
    if (self->method->coarse && self->method->storage == INTERP_BUFFER) {
        hx_trial_note(trial, "a software model of 8-bit weights, not this device's filter");
    }
    if (problem->remark) {
        hx_trial_note(trial, "%s", problem->remark);
    }
}

static void study_filter(hx_trial *trial, interp_form form, bool draw)
{
    const interp_filter filter = interp_filter_sweep(hx_trial_arena(trial), hx_trial_device(trial),
                                                     hx_trial_variant(trial), form);
    hx_trial_metric_text(trial, "filter_rounding", filter.rounding);
    hx_trial_metric(trial, "filter_error", filter.error);
    if (!filter.linear) {
        hx_fail("the filter is not linear: a sweep from a texel of 0 to a texel of 1 has %u levels "
                "and strays by %.3g",
                filter.levels, filter.error);
    }
    if (filter.exact) {
        hx_trial_note(trial, "this device's filter is exact");
    } else {
        hx_trial_metric(trial, "filter_steps", filter.levels - 1);
    }
    if (draw) {
        interp_curve_staircase(trial, &filter);
    }
}

// The model must match its twin on the CPU. For the hardware, the difference is a finding.
static void compare_with_model(hx_trial *trial, const job *self)
{
    const interp_problem *problem = self->problem;
    const interp_field *field = &problem->field;
    const size_t count = problem->survey.count * field->form.channels;
    const float *values =
        interp_sampler_evaluate(hx_trial_arena(trial), &self->sampler, &problem->survey);
    const double tolerance = self->method->storage == INTERP_BUFFER
                                 ? interp_rounding_bound(field, INTERP_MODEL8)
                                 : 2 * self->tolerance;
    const hx_error error =
        hx_expect_f32("the 8-bit model", problem->model, values, count, tolerance);
    if (self->method->storage != INTERP_BUFFER) {
        hx_trial_metric(trial, "model_max_error", error.max / field->scale);
        hx_trial_metric(trial, "model_rms_error", error.rms / field->scale);
    }
}

static void report_errors(hx_trial *trial, const job *self)
{
    const interp_problem *problem = self->problem;
    const double scale = problem->field.scale;
    hx_trial_metric(trial, "max_error", self->error.max / scale);
    hx_trial_metric(trial, "rms_error", self->error.rms / scale);
    hx_trial_metric(trial, "error_bound", self->tolerance / scale);

    const hx_error grid = problem->grid_error[self->method->scheme];
    if (!isnan(grid.rms)) {
        const char *own = self->method->coarse ? "filter" : "rounding";
        hx_trial_metric(trial, "grid_max_error", grid.max / scale);
        hx_trial_metric(trial, "grid_rms_error", grid.rms / scale);
        hx_trial_metric_text(trial, "grid_error_source",
                             problem->field.analytic ? "analytic" : "estimate");
        hx_trial_metric_text(trial, "dominant_error", grid.rms >= self->error.rms ? "grid" : own);
    }

    const hx_error force = interp_force_error(hx_trial_arena(trial), &self->sampler,
                                              self->method->scheme, &problem->survey);
    hx_trial_metric(trial, "force_max_error", force.max);
    hx_trial_metric(trial, "force_rms_error", force.rms);
}

void interp_trial_run_method(hx_trial *trial, const void *prepared, const interp_method *method)
{
    const interp_problem *problem = prepared;
    const interp_field *field = &problem->field;
    hx_device *device = hx_trial_device(trial);
    // The figures show one field, and its curves outweigh all the other rows.
    const bool draw = hx_point_index(hx_trial_point(trial)) == 0;

    job self = {.problem = problem, .method = method, .count = problem->points.count};
    describe(trial, &self);
    // First, so that a filter that is not linear is named, and not only found wrong.
    if (method->coarse) {
        study_filter(trial, field->form, draw);
    }
    self.sampler = method->storage == INTERP_USER_BUFFER
                       ? interp_sampler_of_user(trial, field)
                       : interp_sampler_new(device, hx_trial_variant(trial), field);
    self.points =
        hx_buffer_from(device, problem->points.coordinates, interp_points_bytes(&problem->points));
    self.values =
        hx_buffer_output(device, problem->points.count * field->form.channels * sizeof(float));
    self.tolerance = interp_rounding_bound(field, method->scheme) +
                     (method->coarse ? interp_weight_bound(field) : 0);
    const double seconds =
        hx_trial_measure(trial, &(hx_work){.state = &self,
                                           .run = interpolate,
                                           .check = check,
                                           .items = (double)problem->points.count});
    if (self.sampler.user && hx_user_needs_recheck(self.count)) {
        recheck(trial, self);
    }
    if (self.sampler.user && self.sampler.faces) {
        recheck_pack(trial, self);
    }

    hx_trial_metric(trial, "bandwidth_share",
                    least_bytes(&self) / seconds / hx_trial_copy_bandwidth(trial));
    hx_trial_metric(trial, "memory_bytes", (double)self.sampler.bytes);
    report_errors(trial, &self);
    if (method->coarse) {
        compare_with_model(trial, &self);
    }
    if (draw && method->scheme == INTERP_LINEAR) {
        interp_curve_line(trial, &self.sampler);
    }
    if (draw && method->coarse) {
        interp_curve_slice(trial, &self.sampler);
    }
    if (self.sampler.faces) {
        const hx_work packing = {.state = &self, .run = pack};
        double pack_seconds = 0;
        for (const hx_kernel_time *each = hx_trial_profile(trial, &packing); each->kernel; each++) {
            pack_seconds += each->seconds;
        }
        hx_trial_metric(trial, "pack_s", pack_seconds);
    }
}

void interp_trial_run(hx_trial *trial, const void *prepared)
{
    interp_trial_run_method(trial, prepared, hx_trial_variant(trial)->config);
}
