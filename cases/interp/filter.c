// Sweeps a variant across one cell, and counts and classifies its steps.
#include "filter.h"

#include <math.h>

// Float rounding, far below one interval of the sweep.
#define NOISE 1e-6

// `above` and `below` are how far the values stray to each side of the exact ramp.
static const char *rounding_of(double above, double below, double step)
{
    if (fmax(above, below) <= step / 2 + NOISE) {
        return "nearest";
    }
    if (above <= NOISE) {
        return "down";
    }
    return below <= NOISE ? "up" : "uneven";
}

interp_filter interp_filter_classify(const float *values)
{
    interp_filter filter = {.values = values, .levels = 1};
    bool rises =
        fabs((double)values[0]) <= NOISE && fabs((double)values[INTERP_SWEEP] - 1) <= NOISE;
    double above = 0;
    double below = 0;
    for (uint32_t i = 1; i <= INTERP_SWEEP; i++) {
        const double rise = (double)values[i] - (double)values[i - 1];
        const double error = (double)values[i] - (double)i / INTERP_SWEEP;
        rises = rises && rise >= -NOISE;
        filter.levels += fabs(rise) > NOISE;
        above = fmax(above, error);
        below = fmax(below, -error);
    }
    filter.error = fmax(above, below);
    filter.linear = rises && filter.levels > 2;
    filter.exact = filter.linear && filter.error <= NOISE;
    if (!filter.linear) {
        filter.rounding = "not linear";
    } else {
        filter.rounding =
            filter.exact ? "none" : rounding_of(above, below, 1.0 / (filter.levels - 1));
    }
    return filter;
}

interp_filter interp_filter_sweep(hx_arena *arena, hx_device *device, const hx_variant *variant,
                                  interp_form form)
{
    static const uint32_t size[3] = {2, 2, 2};
    const size_t channels = form.channels;
    float *texels = hx_alloc(arena, interp_grid_count(size) * channels, sizeof *texels);
    for (size_t i = 0; i < interp_grid_count(size) * channels; i++) {
        texels[i] = (float)(i / channels % 2);
    }
    const interp_field ramp = interp_field_from_texels(form, size, texels);

    // The two texels' centres are at 1/4 and 3/4, so every coordinate is exact.
    const interp_points points = interp_points_new(arena, form.dims, INTERP_SWEEP + 1);
    for (size_t i = 0; i < points.count; i++) {
        interp_points_set(&points, i,
                          (const double[]){0.25 + 0.5 * (double)i / INTERP_SWEEP, 0.25, 0.25});
    }
    const interp_sampler sampler =
        interp_sampler_new(arena, device, variant, variant->config, &ramp);
    const float *all = interp_sampler_evaluate(arena, &sampler, &points);
    float *values = hx_alloc(arena, points.count, sizeof *values);
    for (size_t i = 0; i < points.count; i++) {
        values[i] = all[i * channels];
    }
    return interp_filter_classify(values);
}
