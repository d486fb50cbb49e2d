// The true field under each boundary, and the grid's and the total error.
#include "truth.h"

#include "tally.h"

static bool is_seamless(const interp_field *field)
{
    return field->form.repeat && (!field->analytic || field->analytic->periodic);
}

// Beyond the outermost samples, the field is what its boundary makes of the true one.
static void analytic_at(const interp_field *field, const float *point, double *value)
{
    double at[3] = {0};
    bool known = true;
    for (uint32_t axis = 0; axis < field->form.dims; axis++) {
        const double margin = 0.5 / field->size[axis];
        const double given = (double)point[axis];
        at[axis] =
            field->form.repeat ? given - floor(given) : fmin(fmax(given, margin), 1 - margin);
        known = known && at[axis] >= margin && at[axis] <= 1 - margin;
    }
    interp_field_truth(field, at, value);
    for (uint32_t i = 0; !known && !is_seamless(field) && i < field->form.channels; i++) {
        value[i] = (double)NAN;
    }
}

double *interp_truth_evaluate(hx_arena *arena, const interp_field *field,
                              const interp_points *points)
{
    if (!field->analytic) {
        return interp_scheme_evaluate(arena, field, INTERP_QUINTIC, points);
    }
    const size_t channels = field->form.channels;
    double *truth = hx_alloc(arena, points->count * channels, sizeof *truth);
#pragma omp parallel for
    for (size_t i = 0; i < points->count; i++) {
        analytic_at(field, interp_points_at(points, i), truth + i * channels);
    }
    return truth;
}

hx_error interp_grid_error(hx_arena *parent, const interp_field *field, interp_scheme scheme,
                           const interp_points *points)
{
    hx_arena *arena = hx_arena_new(parent);
    const size_t channels = field->form.channels;
    const interp_scheme widest = field->analytic ? INTERP_CUBIC : INTERP_QUINTIC;
    const double *truth = interp_truth_evaluate(arena, field, points);
    const double *values = interp_scheme_evaluate(arena, field, scheme, points);
    interp_tally tally = {0};
    for (size_t i = 0; i < points->count; i++) {
        if (is_seamless(field) ||
            interp_scheme_inside(field, widest, interp_points_at(points, i))) {
            for (size_t k = i * channels; k < (i + 1) * channels; k++) {
                interp_tally_add(&tally, values[k] - truth[k]);
            }
        }
    }
    hx_arena_free(arena);
    return interp_tally_error(&tally);
}

double interp_total_error(const interp_field *field, const double *truth, const double *scheme,
                          const float *values, size_t count)
{
    double largest = 0;
    bool known = false;
#pragma omp parallel for reduction(max : largest) reduction(|| : known) if (count > 65536)
    for (size_t i = 0; i < count; i++) {
        known = known || !isnan(truth[i]);
        const double error = fabs((double)values[i] - (isnan(truth[i]) ? scheme[i] : truth[i]));
        largest = error > largest ? error : largest;
    }
    // A file's estimate starts from the rounded samples, so it cannot see what they lost.
    const double lost = field->analytic ? 0 : field->rounding;
    return known ? (largest + lost) / (field->magnitude > 0 ? field->magnitude : 1) : (double)NAN;
}
