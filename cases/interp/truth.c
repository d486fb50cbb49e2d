// The true field under each boundary, and the errors against it.
#include "truth.h"

#include "estimate.h"
#include "tally.h"

#include <stdlib.h>

#define EDGE_CELLS 2
// The local errors are sorted, so they come from at most this many points.
#define LOCAL_POINTS 65536U

static bool is_seamless(const interp_field *field)
{
    return field->form.boundary == HK_BOUNDARY_REPEAT &&
           (!field->analytic || field->analytic->periodic);
}

// Beyond the outermost samples, the field is what its boundary makes of the true one. This moves
// the point to where it has that value, and says if there is such a place.
static bool move_inside(const interp_field *field, double at[3])
{
    bool known = true;
    for (uint32_t axis = 0; axis < field->form.dims; axis++) {
        const double margin = 0.5 / field->size[axis];
        if (field->form.boundary == HK_BOUNDARY_REPEAT) {
            at[axis] -= floor(at[axis]);
        } else if (field->form.boundary == HK_BOUNDARY_CLAMP) {
            at[axis] = fmin(fmax(at[axis], margin), 1 - margin);
        } else if (field->form.boundary == HK_BOUNDARY_MIRROR) {
            // In a mirror image a gradient turns round, and a table of forces does not.
            at[axis] -= 2 * rint(at[axis] / 2);
            at[axis] = field->conservative ? at[axis] : fabs(at[axis]);
        }
        known = known && at[axis] >= margin && at[axis] <= 1 - margin;
    }
    return known || is_seamless(field);
}

double *interp_truth_evaluate(hx_arena *arena, const interp_field *field,
                              const interp_points *points)
{
    const size_t channels = field->form.channels;
    double *truth = hx_alloc(arena, points->count * channels, sizeof *truth);
#pragma omp parallel for
    for (size_t i = 0; i < points->count; i++) {
        double at[3];
        interp_points_get(points, i, at);
        if (move_inside(field, at)) {
            (field->analytic ? interp_field_truth : interp_estimate_at)(field, at,
                                                                        truth + i * channels);
            continue;
        }
        for (size_t channel = 0; channel < channels; channel++) {
            truth[i * channels + channel] = (double)NAN;
        }
    }
    return truth;
}

// Whether the point lies that many cells inside the outermost samples, along every axis.
static bool is_inside(const interp_field *field, const float *point, double cells)
{
    bool inside = true;
    for (uint32_t axis = 0; axis < field->form.dims; axis++) {
        const double position = (double)point[axis] * field->size[axis] - 0.5;
        inside = inside && position >= cells && position < field->size[axis] - 1 - cells;
    }
    return inside;
}

hx_error interp_grid_error(hx_arena *parent, const interp_field *field, interp_scheme scheme,
                           const interp_points *points)
{
    hx_arena *arena = hx_arena_new(parent);
    const size_t channels = field->form.channels;
    const double *truth = interp_truth_evaluate(arena, field, points);
    const double *values = interp_scheme_evaluate(arena, field, scheme, points);
    interp_tally tally = {0};
    for (size_t i = 0; i < points->count; i++) {
        if (is_seamless(field) ||
            is_inside(field, interp_points_at(points, i), field->analytic ? 1 : EDGE_CELLS)) {
            for (size_t k = i * channels; k < (i + 1) * channels; k++) {
                interp_tally_add(&tally, values[k] - truth[k]);
            }
        }
    }
    hx_arena_free(arena);
    return interp_tally_error(&tally);
}

static double local_magnitude(const interp_field *field, const float *point)
{
    int64_t below[3] = {0};
    for (uint32_t axis = 0; axis < field->form.dims; axis++) {
        below[axis] = (int64_t)floor((double)point[axis] * field->size[axis] - 0.5);
    }
    const size_t channels = field->form.channels;
    double largest = 0;
    for (uint32_t corner = 0; corner < 1U << field->form.dims; corner++) {
        uint32_t index[3];
        for (uint32_t axis = 0; axis < 3; axis++) {
            index[axis] = interp_field_fold(field, axis, below[axis] + (corner >> axis & 1));
        }
        const size_t first =
            interp_grid_index(field->size, index[0], index[1], index[2]) * channels;
        for (size_t k = first; k < first + channels; k++) {
            largest = fmax(largest, fabs((double)field->texels[k]));
        }
    }
    return largest;
}

static double point_error(size_t channels, size_t index, const double *truth, const double *scheme,
                          const float *values)
{
    double largest = 0;
    for (size_t k = index * channels; k < (index + 1) * channels; k++) {
        const double error = fabs((double)values[k] - (isnan(truth[k]) ? scheme[k] : truth[k]));
        largest = error > largest ? error : largest;
    }
    return largest;
}

static int ascending(const void *a, const void *b)
{
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

interp_true_errors interp_true_errors_of(hx_arena *parent, const interp_field *field,
                                         const interp_points *points, const double *truth,
                                         const double *scheme, const float *values)
{
    const size_t channels = field->form.channels;
    double total = 0;
    double edge = -1;
    bool known = false;
#pragma omp parallel for reduction(max                                                             \
                                   : total, edge) reduction(||                                     \
                                                            : known) if (points->count > 65536)
    for (size_t i = 0; i < points->count; i++) {
        const double error = point_error(channels, i, truth, scheme, values);
        known = known || !isnan(truth[i * channels]);
        total = error > total ? error : total;
        edge = error > edge && !is_inside(field, interp_points_at(points, i), EDGE_CELLS) ? error
                                                                                          : edge;
    }

    hx_arena *arena = hx_arena_new(parent);
    const size_t drawn = points->count < LOCAL_POINTS ? points->count : LOCAL_POINTS;
    double *shares = hx_alloc(arena, drawn, sizeof *shares);
    size_t count = 0;
    for (size_t k = 0; k < drawn; k++) {
        const size_t i = drawn < points->count ? hx_random(0, k) % points->count : k;
        const double magnitude = local_magnitude(field, interp_points_at(points, i));
        if (magnitude > 0 && !isnan(truth[i * channels])) {
            shares[count++] = point_error(channels, i, truth, scheme, values) / magnitude;
        }
    }
    qsort(shares, count, sizeof *shares, ascending);

    // A file's estimate starts from the rounded samples, so it cannot see what they lost.
    const double lost = field->analytic ? 0 : field->rounding;
    const interp_true_errors errors = {
        .total = known ? total + lost : (double)NAN,
        .edge = known && edge >= 0 ? edge + lost : (double)NAN,
        .local_median = count ? shares[count / 2] : (double)NAN,
        .local_p99 = count ? shares[count * 99 / 100] : (double)NAN,
    };
    hx_arena_free(arena);
    return errors;
}
