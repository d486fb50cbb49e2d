// Known answers for the CPU references and for the kernels.
#include "interp/check.h"
#include "interp/filter.h"
#include "interp/truth.h"
#include "support.h"

#include <math.h>
#include <string.h>

extern const hx_case interp_case;

// One form for most tests here, since each costs a compilation.
static const interp_form scalar_clamp = {.dims = 3, .channels = 1};

static const hx_variant *variant_named(const char *name)
{
    const hx_variant *variant = interp_case.variants;
    while (strcmp(variant->name, name) != 0) {
        variant++;
    }
    return variant;
}

static const float *on_device(const hx_variant *variant, const interp_field *field,
                              const interp_points *points)
{
    const interp_method method = interp_method_for(*(const interp_method *)variant->config, field);
    const interp_sampler sampler =
        interp_sampler_new(test_arena(), test_device(), variant, &method, field);
    return interp_sampler_evaluate(test_arena(), &sampler, points);
}

static interp_field two_texels(float first, float second)
{
    float *texels = hx_alloc(test_arena(), 8, sizeof *texels);
    for (int i = 0; i < 8; i++) {
        texels[i] = i % 2 ? second : first;
    }
    return interp_field_from_texels(scalar_clamp, (const uint32_t[]){2, 2, 2}, texels);
}

// `x` is unnormalised: the two texels' centres are at 0.5 and 1.5.
static interp_points point_at(double x)
{
    const interp_points points = interp_points_new(test_arena(), 3, 1);
    interp_points_set(&points, 0, (const double[]){x / 2, 0.25, 0.25});
    return points;
}

static void eight_bit_weights_move_a_fraction_of_three_tenths(void **state)
{
    (void)state;
    const interp_field field = two_texels(0, 1);
    const interp_points point = point_at(0.8);
    assert_true(fabs(*interp_scheme_evaluate(test_arena(), &field, INTERP_LINEAR, &point) - 0.3) <
                1e-7);
    assert_true(*interp_scheme_evaluate(test_arena(), &field, INTERP_MODEL8, &point) == 0.30078125);
    assert_true(fabsf(*on_device(variant_named("buffer"), &field, &point) - 0.3F) < 1e-7F);
    assert_true(*on_device(variant_named("model8"), &field, &point) == 0.30078125F);
}

static void samples_lie_half_a_texel_in(void **state)
{
    (void)state;
    static const double answers[][2] = {{1.0, 0.85}, {1.5, 1.5}, {0.5, 0.2}};
    const interp_field field = two_texels(0.2F, 1.5F);
    for (size_t i = 0; i < HX_COUNT(answers); i++) {
        const interp_points point = point_at(answers[i][0]);
        const double *reference =
            interp_scheme_evaluate(test_arena(), &field, INTERP_LINEAR, &point);
        assert_true(fabs(*reference - answers[i][1]) < 1e-7);
        for (const hx_variant *variant = interp_case.variants; variant->name; variant++) {
            const bool spline = strcmp(variant->name, "bspline") == 0; // it rounds more often
            assert_true(fabs((double)*on_device(variant, &field, &point) - answers[i][1]) <
                        (spline ? 1e-6 : 3e-7));
        }
    }
}

static void the_model_has_257_levels(void **state)
{
    (void)state;
    const interp_filter model =
        interp_filter_sweep(test_arena(), test_device(), variant_named("model8"), scalar_clamp);
    assert_int_equal(model.levels, 257);
    assert_true(model.error == 1.0 / 512);
    assert_string_equal(model.rounding, "nearest");
    assert_true(
        interp_filter_sweep(test_arena(), test_device(), variant_named("buffer"), scalar_clamp)
            .exact);
}

// Fractions and corner weights in 256ths, read back from an H100 through one-hot textures.
static void the_model_gives_the_hardwares_weights(void **state)
{
    (void)state;
    static const struct {
        double fraction[3];
        double weight[8];
    } readings[] = {
        {{77, 239, 65}, {9, 4, 125, 53, 3, 1, 42, 19}},
        {{157, 109, 130}, {28, 44, 21, 33, 29, 46, 21, 34}},
        {{64, 125, 194}, {24, 8, 22, 8, 74, 25, 71, 24}},
        {{128, 178, 37}, {33, 34, 76, 76, 5, 6, 13, 13}},
        {{64, 102, 134}, {55, 19, 36, 12, 60, 20, 40, 14}},
    };
    const interp_points points = interp_points_new(test_arena(), 3, HX_COUNT(readings));
    for (size_t i = 0; i < 3 * points.count; i++) {
        interp_points_at(&points, i / 3)[i % 3] =
            (float)(0.25 + readings[i / 3].fraction[i % 3] / 512);
    }
    for (size_t corner = 0; corner < 8; corner++) {
        float texels[8] = {0};
        texels[corner] = 256;
        const interp_field field =
            interp_field_from_texels(scalar_clamp, (const uint32_t[]){2, 2, 2}, texels);
        const double *host = interp_scheme_evaluate(test_arena(), &field, INTERP_MODEL8, &points);
        const float *device = on_device(variant_named("model8"), &field, &points);
        for (size_t i = 0; i < points.count; i++) {
            assert_true(host[i] == readings[i].weight[corner]);
            assert_true((double)device[i] == readings[i].weight[corner]);
        }
    }
}

static void other_filters_are_told_apart(void **state)
{
    (void)state;
    static const struct {
        double (*round)(double);
        double steps;
        const char *rounding;
    } filters[] = {
        {floor, 256, "down"}, {ceil, 64, "up"}, {rint, 512, "nearest"}, {rint, 1, "not linear"}};
    float *values = hx_alloc(test_arena(), INTERP_SWEEP + 1, sizeof *values);
    for (size_t i = 0; i < HX_COUNT(filters); i++) {
        for (uint32_t j = 0; j <= INTERP_SWEEP; j++) {
            values[j] =
                (float)(filters[i].round(filters[i].steps * j / INTERP_SWEEP) / filters[i].steps);
        }
        const interp_filter filter = interp_filter_classify(values);
        assert_string_equal(filter.rounding, filters[i].rounding);
        assert_int_equal(filter.levels, (uint32_t)filters[i].steps + 1);
        assert_false(filter.exact);
    }
}

static double plane(double x, double y, double z)
{
    return 0.25 * x - 0.5 * y + 0.125 * z + 1;
}

static bool is_well_inside(const float *at, const uint32_t size[3])
{
    bool inside = true;
    for (int axis = 0; axis < 3; axis++) {
        inside = inside && fabs((double)at[axis] - 0.5) * size[axis] < size[axis] / 2.0 - 1.5;
    }
    return inside;
}

static void every_local_scheme_reproduces_a_linear_field(void **state)
{
    (void)state;
    static const uint32_t size[3] = {11, 9, 10};
    float *texels = hx_alloc(test_arena(), interp_grid_count(size), sizeof *texels);
    for (uint32_t i = 0; i < interp_grid_count(size); i++) {
        const uint32_t row = i / size[0];
        const uint32_t layer = row / size[1];
        texels[i] = (float)plane(i % size[0], row % size[1], layer);
    }
    const interp_field field = interp_field_from_texels(scalar_clamp, size, texels);
    const interp_points points = interp_points_random(test_arena(), 3, 1000, 1);
    for (const hx_variant *variant = interp_case.variants; variant->name; variant++) {
        const interp_method *method = variant->config;
        if (method->scheme == INTERP_BSPLINE) {
            continue; // the clamped edge reaches every cell of so small a grid
        }
        const float *values = on_device(variant, &field, &points);
        const double *reference =
            interp_scheme_evaluate(test_arena(), &field, method->scheme, &points);
        const double tolerance = interp_rounding_bound(&field, method->scheme) +
                                 (method->coarse ? interp_weight_bound(&field) : 0);
        size_t inside = 0;
        for (size_t i = 0; i < points.count; i++) {
            const float *at = interp_points_at(&points, i);
            if (is_well_inside(at, size)) {
                const double exact =
                    plane((double)at[0] * size[0] - 0.5, (double)at[1] * size[1] - 0.5,
                          (double)at[2] * size[2] - 0.5);
                assert_true(fabs(reference[i] - exact) < 1e-13);
                assert_true(fabs((double)values[i] - exact) <= tolerance);
                inside++;
            }
        }
        assert_true(inside > 200);
    }
}

// From scipy.ndimage.map_coordinates 1.17 with order=3, in the modes nearest, grid-wrap and
// grid-constant. Its reflect is off by 1e-4 on axes this short, so the last row is grid-wrap on the
// field with its mirror images.
static void the_spline_gives_scipys_values(void **state)
{
    (void)state;
    static const double at[4][3] = {{0.40625, 0.59375, 0.46875},
                                    {0.03125, 0.96875, 0.75},
                                    {-0.21875, 0.3125, 1.40625},
                                    {1.5625, -0.65625, 0.125}};
    static const double answers[][4] = {
        [HK_BOUNDARY_CLAMP] = {4.032289299, -3.839094738, -4.842941021, 1.697158538},
        [HK_BOUNDARY_REPEAT] = {4.354781606, 1.897998430, -1.134087263, -2.773258072},
        [HK_BOUNDARY_BORDER] = {4.252931967, -2.431705003, -0.064383518, 0.000126519},
        [HK_BOUNDARY_MIRROR] = {3.892047186, -4.237045872, -4.259136286, 7.694080577},
    };
    float texels[5 * 4 * 3];
    for (int i = 0; i < 5 * 4 * 3; i++) {
        texels[i] = (float)((7 * i * i + 3 * i) % 19 - 9);
    }
    const interp_points points = interp_points_new(test_arena(), 3, HX_COUNT(at));
    for (size_t i = 0; i < points.count; i++) {
        interp_points_set(&points, i, at[i]);
    }
    for (size_t boundary = 0; boundary < HX_COUNT(answers); boundary++) {
        const interp_field plain = interp_field_from_texels(
            (interp_form){3, 1, (hk_boundary)boundary}, (const uint32_t[]){5, 4, 3}, texels);
        const interp_field field = interp_scheme_prepare(test_arena(), &plain, INTERP_BSPLINE);
        const double *host = interp_scheme_evaluate(test_arena(), &field, INTERP_BSPLINE, &points);
        const float *device = on_device(variant_named("bspline"), &field, &points);
        for (size_t i = 0; i < points.count; i++) {
            assert_true(fabs(host[i] - answers[boundary][i]) < 1e-8);
            assert_true(fabs((double)device[i] - answers[boundary][i]) < 1e-5);
        }
    }
}

// The largest error of the scheme against the field's truth, which for a file is an estimate.
static double total_error(hx_arena *arena, const interp_field *plain, interp_scheme scheme,
                          const interp_points *points, const double *truth)
{
    const interp_field field = interp_scheme_prepare(arena, plain, scheme);
    const double *values = interp_scheme_evaluate(arena, &field, scheme, points);
    double largest = 0;
    for (size_t i = 0; i < points->count * field.form.channels; i++) {
        largest = fmax(largest, fabs(values[i] - truth[i]));
    }
    return largest;
}

static void a_files_estimate_is_fair_to_every_scheme(void **state)
{
    (void)state;
    static const struct {
        const char *name;
        hk_boundary boundary;
        uint32_t dims;
        uint32_t side;
    } samplings[] = {
        {"smooth", HK_BOUNDARY_REPEAT, 3, 12},  {"smooth", HK_BOUNDARY_REPEAT, 3, 32},
        {"smooth", HK_BOUNDARY_REPEAT, 2, 96},  {"smooth", HK_BOUNDARY_CLAMP, 3, 20},
        {"coulomb", HK_BOUNDARY_CLAMP, 3, 32},  {"coulomb", HK_BOUNDARY_CLAMP, 2, 32},
        {"coulomb", HK_BOUNDARY_MIRROR, 2, 64}, {"smooth", HK_BOUNDARY_BORDER, 1, 24},
    };
    for (size_t i = 0; i < 2 * HX_COUNT(samplings); i++) {
        hx_arena *arena = hx_arena_new(test_arena());
        const interp_form form = {samplings[i / 2].dims, i % 2 ? 4 : 1, samplings[i / 2].boundary};
        const uint32_t side = samplings[i / 2].side;
        const interp_field known =
            interp_field_from_analytic(arena, form, (const uint32_t[]){side, side, side},
                                       interp_analytic_find(samplings[i / 2].name));
        double *potentials = hx_alloc(arena, interp_grid_count(known.size), sizeof *potentials);
        for (size_t k = 0; k < interp_grid_count(known.size); k++) {
            potentials[k] = (double)known.texels[(k + 1) * form.channels - 1];
        }
        const double step = INTERP_BOX / side;
        const interp_grid grid = {.size = {known.size[0], known.size[1], known.size[2]},
                                  .components = 1,
                                  .step = {{{step, 0, 0}, {0, step, 0}, {0, 0, step}}},
                                  .samples = potentials};
        const interp_field file = interp_field_from_grid(arena, form, &grid, "sampled");
        const interp_points points = interp_points_random(arena, form.dims, 2000, 7);
        const double *truth = interp_truth_evaluate(arena, &known, &points);
        const double *estimate = interp_truth_evaluate(arena, &file, &points);
        const interp_scheme schemes[] = {INTERP_LINEAR, INTERP_CUBIC,
                                         i % 2 ? INTERP_BSPLINE_FORCE : INTERP_BSPLINE};
        for (size_t k = 0; k < HX_COUNT(schemes); k++) {
            const double ratio = total_error(arena, &file, schemes[k], &points, estimate) /
                                 total_error(arena, &file, schemes[k], &points, truth);
            if (!(ratio > 1.0 / 3 && ratio < 3)) {
                fail_msg("input %zu, scheme %zu: the estimate is %g times the truth", i, k, ratio);
            }
        }
        hx_arena_free(arena);
    }
}

static double grid_error(interp_scheme scheme, uint32_t dims, uint32_t side)
{
    hx_arena *arena = hx_arena_new(test_arena());
    const interp_form form = {dims, scheme == INTERP_BSPLINE_FORCE ? 4 : 1, HK_BOUNDARY_REPEAT};
    const interp_field plain = interp_field_from_analytic(
        arena, form, (const uint32_t[]){side, side, side}, interp_analytic_find("smooth"));
    const interp_field field = interp_scheme_prepare(arena, &plain, scheme);
    const interp_points points = interp_points_random(arena, dims, 2000, 2);
    const double error = interp_grid_error(arena, &field, scheme, &points).rms;
    hx_arena_free(arena);
    return error;
}

static void the_grid_error_falls_at_each_schemes_order(void **state)
{
    (void)state;
    static const struct {
        interp_scheme scheme;
        uint32_t side;
        double order;
    } schemes[] = {{INTERP_LINEAR, 32, 2},
                   {INTERP_SIMPLEX, 32, 2},
                   {INTERP_CUBIC, 48, 3},
                   {INTERP_BSPLINE, 32, 4},
                   {INTERP_BSPLINE_FORCE, 32, 3}};
    for (uint32_t dims = 2; dims <= 3; dims++) {
        for (size_t i = 0; i < HX_COUNT(schemes); i++) {
            const double order = log2(grid_error(schemes[i].scheme, dims, schemes[i].side) /
                                      grid_error(schemes[i].scheme, dims, 2 * schemes[i].side));
            assert_true(fabs(order - schemes[i].order) < 0.25);
        }
    }
}

static void built_in_forces_are_their_potentials_slopes(void **state)
{
    (void)state;
    static const char *const names[] = {"smooth", "coulomb"};
    for (size_t i = 0; i < 3 * HX_COUNT(names); i++) {
        const interp_analytic *field = interp_analytic_find(names[i / 3]);
        double at[3] = {2.3, 2.4, 3.2};
        double here[4];
        double beside[4];
        field->at(at, here);
        at[i % 3] += 1e-7;
        field->at(at, beside);
        assert_true(fabs(here[i % 3] + (beside[3] - here[3]) / 1e-7) < 1e-5);
    }
}

// On noise and a long axis, a fraction taken from the rounded u * size would be far off. Half the
// points lie within one float of a sample, and all lie up to two boxes away.
static void kernels_keep_their_bound_on_noise(void **state)
{
    (void)state;
    static const uint32_t size[3] = {1999, 3, 1};
    float *texels = hx_alloc(test_arena(), 4 * interp_grid_count(size), sizeof *texels);
    for (size_t i = 0; i < 4 * interp_grid_count(size); i++) {
        texels[i] = (float)(2 * hx_random_unit(3, i) - 1);
    }
    const interp_points points = interp_points_random(test_arena(), 3, 4001, 4);
    for (size_t i = 0; i < points.count; i++) {
        float *at = interp_points_at(&points, i);
        at[0] = i % 2 ? 4 * at[0] - 2 : (float)(((double)i - 1999.5) / size[0]);
        at[1] = 4 * at[1] - 2;
        at[2] = 4 * at[2] - 2;
    }
    const interp_form forms[] = {scalar_clamp, {3, 4, HK_BOUNDARY_REPEAT}};
    for (size_t i = 0; i < HX_COUNT(forms); i++) {
        const interp_field plain = interp_field_from_texels(forms[i], size, texels);
        for (const hx_variant *variant = interp_case.variants; variant->name; variant++) {
            const interp_method *method = variant->config;
            if (method->storage == INTERP_FILTERED_TEXTURE) {
                continue;
            }
            const interp_scheme scheme = method->coarse ? INTERP_MODEL8 : method->scheme;
            const interp_field field = interp_scheme_prepare(test_arena(), &plain, scheme);
            hx_expect_f32(variant->name,
                          interp_scheme_evaluate(test_arena(), &field, scheme, &points),
                          on_device(variant, &field, &points), points.count * forms[i].channels,
                          interp_rounding_bound(&field, scheme));
        }
    }
}

// A field that varies along y alone gets the worst of the rounded splits, and none of the slack
// that the other axes' differences would add to the bound.
static void the_weight_bound_holds_and_is_not_idle(void **state)
{
    (void)state;
    static const float texels[8] = {0, 0, 1, 1, 0, 0, 1, 1};
    const interp_field field =
        interp_field_from_texels(scalar_clamp, (const uint32_t[]){2, 2, 2}, texels);
    const interp_points points = interp_points_random(test_arena(), 3, 50000, 6);
    const double *exact = interp_scheme_evaluate(test_arena(), &field, INTERP_LINEAR, &points);
    const hx_error error =
        hx_expect_f32("model8", exact, on_device(variant_named("model8"), &field, &points),
                      points.count, interp_weight_bound(&field));
    assert_true(error.max > interp_weight_bound(&field) / 3);
}

static void orders_differ_as_described(void **state)
{
    (void)state;
    const interp_points raster = interp_points_ordered(test_arena(), 3, 1000, 5);
    const float *site = interp_points_at(&raster, 372);
    assert_int_equal((int)(10 * site[0]) + 10 * (int)(10 * site[1]) + 100 * (int)(10 * site[2]),
                     372);

    const interp_field field = {.form = scalar_clamp, .size = {100, 100, 100}};
    const interp_points walk = interp_points_walk(test_arena(), &field, 160, 5);
    size_t jumps = 0;
    for (size_t i = 1; i < walk.count; i++) {
        jumps += fabsf(*interp_points_at(&walk, i) - *interp_points_at(&walk, i - 1)) > 0.0051F;
    }
    assert_in_range(jumps, 7, 9);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(eight_bit_weights_move_a_fraction_of_three_tenths),
        cmocka_unit_test(samples_lie_half_a_texel_in),
        cmocka_unit_test(the_model_has_257_levels),
        cmocka_unit_test(the_model_gives_the_hardwares_weights),
        cmocka_unit_test(other_filters_are_told_apart),
        cmocka_unit_test(every_local_scheme_reproduces_a_linear_field),
        cmocka_unit_test(the_spline_gives_scipys_values),
        cmocka_unit_test(a_files_estimate_is_fair_to_every_scheme),
        cmocka_unit_test(the_grid_error_falls_at_each_schemes_order),
        cmocka_unit_test(built_in_forces_are_their_potentials_slopes),
        cmocka_unit_test(kernels_keep_their_bound_on_noise),
        cmocka_unit_test(the_weight_bound_holds_and_is_not_idle),
        cmocka_unit_test(orders_differ_as_described),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
