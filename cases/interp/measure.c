// Checks and times a variant, then studies its errors.
#include "measure.h"

#include "battery.h"
#include "check.h"
#include "curves.h"
#include "force.h"
#include "problem.h"
#include "truth.h"

#include <math.h>

typedef struct job {
    const interp_problem *problem;
    const interp_method *method;
    interp_sampler sampler;
    interp_launch launch;
    hx_error error;
} job;

static void interpolate(void *state)
{
    const job *self = state;
    interp_sampler_launch(&self->sampler, self->launch.points, self->problem->points.count,
                          self->launch.values);
}

static void check(void *state)
{
    job *self = state;
    // Asked for here, so that it is no part of the set-up's time.
    self->launch.field = interp_problem_field(self->problem, self->method->scheme);
    self->launch.expected = interp_problem_reference(self->problem, self->method->scheme);
    self->error = interp_check_values(&self->launch);
}

static void pack(void *state)
{
    const job *self = state;
    interp_sampler_pack(&self->sampler);
}

static void write_values(FILE *file, void *state)
{
    const job *self = state;
    const uint64_t count = self->problem->points.count;
    const uint64_t channels = self->problem->field.form.channels;
    hx_npy_write(file, &(hx_npy){.dimensions = channels > 1 ? 2 : 1,
                                 .shape = {count, channels},
                                 .count = count * channels,
                                 .kind = 'f',
                                 .element_bytes = sizeof(float),
                                 .data = hx_buffer_fetch(self->launch.values)});
}

// The points, the values, and the field once, but no more of it than a texel for each point.
static double least_bytes(const job *self)
{
    const double values = (double)hx_buffer_bytes(self->launch.values);
    return (double)hx_buffer_bytes(self->launch.points) + values +
           fmin((double)interp_field_bytes(&self->problem->field), values);
}

static void describe(hx_trial *trial, const job *self)
{
    static const char *const names[INTERP_JUDGED_SCHEMES][3] = {
        [INTERP_LINEAR] = {"linear", "bilinear", "trilinear"},
        [INTERP_SIMPLEX] = {"linear", "triangular", "tetrahedral"},
        [INTERP_CUBIC] = {"cubic", "bicubic", "tricubic"},
        [INTERP_BSPLINE] = {"bspline", "bspline", "bspline"},
        [INTERP_BSPLINE_FORCE] = {"bspline", "bspline", "bspline"},
    };
    const interp_problem *problem = self->problem;
    hx_trial_metric_text(trial, "scheme",
                         names[self->method->scheme][problem->field.form.dims - 1]);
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
    const size_t count = problem->subset.count * field->form.channels;
    const float *values =
        interp_sampler_evaluate(hx_trial_arena(trial), &self->sampler, &problem->subset);
    const double tolerance = self->method->storage == INTERP_BUFFER
                                 ? interp_rounding_bound(field, INTERP_MODEL8)
                                 : 2 * interp_error_bound(self->method, field, &problem->subset);
    const double *model =
        interp_scheme_evaluate(hx_trial_arena(trial), field, INTERP_MODEL8, &problem->subset);
    const hx_error error = hx_expect_f32("the 8-bit model", model, values, count, tolerance);
    if (self->method->storage != INTERP_BUFFER) {
        hx_trial_metric(trial, "model_max_error", error.max / field->scale);
        hx_trial_metric(trial, "model_rms_error", error.rms / field->scale);
    }
}

static void report_true_errors(hx_trial *trial, const job *self)
{
    const interp_problem *problem = self->problem;
    const double magnitude = problem->field.magnitude > 0 ? problem->field.magnitude : 1;
    const interp_true_errors errors = interp_true_errors_of(
        hx_trial_arena(trial), &problem->field, &problem->points, interp_problem_truth(problem),
        self->launch.expected, hx_buffer_fetch(self->launch.values));
    hx_trial_metric(trial, "total_error", errors.total / magnitude);
    hx_trial_metric(trial, "edge_error", errors.edge / magnitude);
    hx_trial_metric(trial, "local_median_error", errors.local_median);
    hx_trial_metric(trial, "local_p99_error", errors.local_p99);
    hx_trial_metric(trial, "abs_total_error", errors.total);
    hx_trial_metric(trial, "abs_edge_error", errors.edge);
    hx_trial_metric(trial, "abs_max_error", self->error.max);
}

static void report_errors(hx_trial *trial, const job *self)
{
    const interp_problem *problem = self->problem;
    const interp_field *field = self->launch.field;
    const double scale = field->scale;
    hx_trial_metric(trial, "max_error", self->error.max / scale);
    hx_trial_metric(trial, "rms_error", self->error.rms / scale);
    hx_trial_metric(trial, "error_bound",
                    interp_error_bound(self->method, field, &problem->points) / scale);
    const double excess = self->error.max - interp_rounding_bound(field, self->method->scheme);
    if (self->sampler.user && !self->method->coarse && excess > 0) {
        hx_trial_metric(trial, "coordinate_error", excess / scale);
        hx_trial_note(trial,
                      "its position in cells is rounded, as in x * nx - 0.5f, which costs %.1e",
                      excess / scale);
    }

    const hx_error grid = interp_problem_grid_error(problem, self->method->scheme);
    if (!isnan(grid.rms)) {
        const char *own = self->method->coarse ? "filter" : "rounding";
        hx_trial_metric(trial, "grid_max_error", grid.max / scale);
        hx_trial_metric(trial, "grid_rms_error", grid.rms / scale);
        hx_trial_metric_text(trial, "grid_error_source",
                             problem->field.analytic ? "analytic" : "estimate");
        hx_trial_metric_text(trial, "dominant_error", grid.rms >= self->error.rms ? "grid" : own);
    }

    const hx_error force = interp_force_error(hx_trial_arena(trial), &self->sampler, field,
                                              self->method->scheme, &problem->subset);
    hx_trial_metric(trial, "force_max_error", force.max);
    hx_trial_metric(trial, "force_rms_error", force.rms);
}

static double packing_seconds(hx_trial *trial, job *self)
{
    double seconds = 0;
    const hx_work work = {.state = self, .run = pack};
    for (const hx_kernel_time *each = hx_trial_profile(trial, &work); each->kernel; each++) {
        seconds += each->seconds;
    }
    return seconds;
}

static void report(hx_trial *trial, job *self, double seconds, bool draw)
{
    hx_trial_save(trial, "npy", write_values, self);
    hx_trial_metric(trial, "bandwidth_share",
                    least_bytes(self) / seconds / hx_trial_copy_bandwidth(trial));
    hx_trial_metric(trial, "memory_bytes", (double)self->sampler.bytes);
    static const char *const layouts[] = {
        [HK_LAYOUT_AUTO] = "",       [HK_LAYOUT_PLAIN] = "plain", [HK_LAYOUT_BRICKS] = "bricks",
        [HK_LAYOUT_TILES] = "tiles", [HK_LAYOUT_FACES] = "faces", [HK_LAYOUT_CELLS] = "cells"};
    hx_trial_metric_text(trial, "layout", layouts[self->sampler.described.layout]);
    report_true_errors(trial, self);
    report_errors(trial, self);
    if (draw && self->method->scheme == INTERP_LINEAR) {
        interp_curve_line(trial, &self->sampler);
    }
    if (draw && self->method->coarse && !self->sampler.user) {
        interp_curve_slice(trial, &self->sampler);
    }
    if (self->sampler.packed) {
        hx_trial_metric(trial, "pack_s", packing_seconds(trial, self));
    }
}

void interp_measure_method(hx_trial *trial, const void *prepared, const interp_method *method,
                           hx_user *user)
{
    const interp_problem *problem = prepared;
    const interp_field *field = &problem->field;
    const interp_points *points = &problem->points;
    hx_device *device = hx_trial_device(trial);
    const bool reported = !hx_point_hard(hx_trial_point(trial));
    // The figures show one field, and its curves outweigh all the other rows.
    const bool draw = hx_point_index(hx_trial_point(trial)) == 0;

    job self = {.problem = problem, .method = method};
    describe(trial, &self);
    // First, so that a filter that is not linear is named, and not only found wrong.
    if (method->coarse && !user && reported) {
        study_filter(trial, field->form, draw);
    }
    self.sampler = user ? interp_sampler_of_user(trial, user, method, field)
                        : interp_sampler_new(hx_trial_arena(trial), device, hx_trial_variant(trial),
                                             method, field);
    self.launch = (interp_launch){
        .method = method, .sampler = &self.sampler, .field = field, .positions = points};
    self.launch.points =
        hx_buffer_input(device, "points", points->coordinates, interp_points_bytes(points));
    self.launch.values =
        hx_buffer_output(device, points->count * field->form.channels * sizeof(float));
    const hx_work work = {
        .state = &self, .run = interpolate, .check = check, .items = (double)points->count};
    const double seconds = hx_trial_measure(trial, &work);
    if (method->coarse && !user) {
        compare_with_model(trial, &self);
    }
    if (reported) {
        report(trial, &self, seconds, draw);
    }
    interp_check_other_inputs(trial, &self.launch);
}

void interp_measure(hx_trial *trial, const void *prepared)
{
    const interp_field *field = &((const interp_problem *)prepared)->field;
    const hx_point *point = hx_trial_point(trial);
    interp_method method =
        interp_method_for(*(const interp_method *)hx_trial_variant(trial)->config, field);
    // On the battery's small grids `auto` would always choose alike, so there it takes turns.
    if (hx_point_hard(point) && method.scheme == INTERP_LINEAR && method.layout == HK_LAYOUT_AUTO) {
        method.layout = interp_hard_layout(point, field);
    }
    interp_measure_method(trial, prepared, &method, NULL);
}
