// Each input of the battery is there for a kind of mistake, which the line above it names.
#include "battery.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

#define SURVEY_POINTS 32U
#define BOUNDARIES "boundary=repeat,clamp"
#define FORMS "channels=1,4 " BOUNDARIES
#define OPEN "boundary=border,mirror"
#define ALL_BOUNDARIES BOUNDARIES ",border,mirror"
#define ALL_FORMS "channels=1,4 " ALL_BOUNDARIES

enum stream {
    STREAM_TEXELS = 16,
    STREAM_COORDINATES,
};

// From `low` to `high`, along each axis; 0 for an axis that the grid lacks.
typedef struct sides {
    uint32_t low[3];
    uint32_t high[3];
} sides;

static void add_input(hx_points *points, const sides *range,
                      uint64_t (*draw)(hx_points *, uint64_t, uint64_t), uint64_t n,
                      const char *rest)
{
    const uint64_t x = draw(points, range->low[0], range->high[0]);
    if (range->low[1] == 0) {
        hx_points_add(points, "dims=1 grid=%" PRIu64 " n=%" PRIu64 " %s", x, n, rest);
        return;
    }
    const uint64_t y = draw(points, range->low[1], range->high[1]);
    if (range->low[2] == 0) {
        hx_points_add(points, "dims=2 grid=%" PRIu64 "x%" PRIu64 " n=%" PRIu64 " %s", x, y, n,
                      rest);
    } else {
        hx_points_add(points, "dims=3 grid=%" PRIu64 "x%" PRIu64 "x%" PRIu64 " n=%" PRIu64 " %s", x,
                      y, draw(points, range->low[2], range->high[2]), n, rest);
    }
}

void interp_survey(hx_points *points)
{
    const bool gpu = hx_points_for_gpu(points);
    for (uint32_t i = 0; i < SURVEY_POINTS; i++) {
        const uint32_t side = (uint32_t)hx_points_size(points, gpu ? 32 : 12, gpu ? 320 : 48);
        const uint32_t low = side - side / 4;
        const uint32_t high = side + side / 4;
        const uint64_t n =
            hx_points_size(points, gpu ? 1U << 20 : 1U << 12, gpu ? 1U << 24 : 1U << 15);
        const char *channels = hx_points_choice(points, "1,4");
        const char *field = hx_points_choice(points, "smooth,coulomb");
        const char *boundary = hx_points_choice(points, "repeat,clamp");
        const char *order = hx_points_choice(points, "random,ordered,walk");
        char rest[128];
        snprintf(
            rest, sizeof rest,
            "channels=%s field=%s boundary=%s order=%s variant=hardware,buffer,packed,auto,bspline",
            channels, field, boundary, order);
        add_input(points, &(sides){{low, low, low}, {high, high, high}}, hx_points_size, n, rest);
    }
}

void interp_battery(hx_points *points)
{
    static const struct {
        sides grid;
        uint32_t n[2];
        const char *rest;
    } inputs[] = {
        // Axes mixed up, a wrong boundary, or a channel left out.
        {{{11, 17, 5}, {15, 23, 9}}, {1001, 1999}, "hard=signs " ALL_FORMS},
        {{{33, 11}, {63, 31}}, {1001, 1999}, "hard=signs " ALL_FORMS},
        {{{33}, {99}}, {1001, 1999}, "hard=signs " ALL_FORMS},
        // Fewer points and samples than a group has, and no second sample along an axis.
        {{{3, 1, 5}, {3, 1, 5}}, {3, 31}, "hard=signs " ALL_BOUNDARIES},
        {{{1, 3}, {1, 7}}, {33, 63}, "hard=signs channels=1 " ALL_BOUNDARIES},
        {{{1}, {1}}, {33, 63}, "hard=signs channels=1 " ALL_BOUNDARIES},
        {{{1, 1, 1}, {1, 1, 1}}, {1, 1}, "hard=signs"},
        // Races, and stray reads with a weight of 0, among scattered points and along rows.
        {{{5, 3, 9}, {7, 3, 11}}, {67, 99}, "hard=signs races=1 " FORMS},
        {{{9, 3}, {13, 7}}, {33, 63}, "hard=signs races=1 " FORMS},
        {{{5, 3, 9}, {7, 3, 11}}, {33, 63}, "hard=signs races=1 channels=1 " OPEN},
        {{{9, 3}, {13, 7}}, {33, 63}, "hard=signs races=1 channels=1 " OPEN},
        {{{9}, {13}}, {33, 63}, "hard=signs races=1 channels=1 " ALL_BOUNDARIES},
        {{{17, 3, 5}, {23, 3, 5}}, {261, 299}, "hard=rows order=ordered races=1"},
        // A threshold, a narrower type, or a short cut where samples are equal.
        {{{3, 7, 11}, {5, 9, 15}}, {501, 999}, "hard=tiny " FORMS},
        {{{11, 3, 7}, {15, 5, 9}}, {501, 999}, "hard=huge " FORMS},
        {{{7, 13}, {11, 19}}, {501, 999}, "hard=tiny channels=1,4"},
        {{{13, 7}, {19, 11}}, {501, 999}, "hard=huge channels=1,4 boundary=clamp"},
        {{{7}, {19}}, {501, 999}, "hard=tiny boundary=border"},
        {{{7}, {19}}, {501, 999}, "hard=huge channels=1 boundary=mirror"},
        {{{7, 11, 3}, {9, 15, 5}}, {501, 999}, "hard=decades channels=1,4"},
        {{{7, 11, 17}, {9, 15, 23}}, {1001, 1999}, "hard=flat channels=1,4 boundary=clamp"},
        // A path for points that lie close together.
        {{{33, 3, 7}, {63, 5, 9}}, {3001, 3999}, "hard=rows order=ordered " FORMS},
        {{{17, 25, 11}, {23, 31, 15}}, {1001, 1999}, "hard=rows order=walk " ALL_BOUNDARIES},
        // And one for scattered points of which none is far from the box.
        {{{11, 17, 5}, {15, 23, 9}}, {501, 999}, "hard=near " ALL_FORMS},
        {{{33, 11}, {63, 31}}, {501, 999}, "hard=near " ALL_FORMS},
        // 16 bits for the count, for a product of two sides, or for a side.
        {{{25, 11, 17}, {31, 15, 23}}, {66001, 69999}, "hard=signs channels=1,4"},
        {{{25, 11}, {31, 15}}, {66001, 69999}, "hard=signs channels=1 boundary=clamp"},
        {{{263, 279, 3}, {277, 293, 3}}, {1001, 1999}, "hard=signs " FORMS},
        {{{279, 3, 263}, {293, 3, 277}}, {1001, 1999}, "hard=signs channels=1 " BOUNDARIES},
        {{{3, 279, 263}, {3, 293, 277}}, {1001, 1999}, "hard=signs channels=1 " BOUNDARIES},
        {{{279, 263}, {293, 277}}, {1001, 1999}, "hard=signs " BOUNDARIES},
        {{{68001}, {71999}}, {66001, 69999}, "hard=signs channels=1 " ALL_BOUNDARIES},
        {{{68001, 3}, {71999, 3}}, {1001, 1999}, "hard=signs channels=1 " BOUNDARIES},
        {{{3, 68001}, {3, 71999}}, {1001, 1999}, "hard=signs channels=1 " BOUNDARIES},
        {{{68001, 1, 3}, {71999, 1, 3}}, {1001, 1999}, "hard=signs " FORMS},
        {{{3, 68001, 1}, {3, 71999, 1}}, {1001, 1999}, "hard=signs " FORMS},
        {{{1, 3, 68001}, {1, 3, 71999}}, {1001, 1999}, "hard=signs " FORMS},
    };
    for (size_t i = 0; i < HX_COUNT(inputs); i++) {
        const uint64_t n = hx_points_odd(points, inputs[i].n[0], inputs[i].n[1]);
        add_input(points, &inputs[i].grid, hx_points_odd, n, inputs[i].rest);
    }
    // A path for even sides or powers of two, and groups that are all full.
    hx_points_add(points, "dims=3 grid=32x8x16,6x2x10,16 n=1024 hard=signs " BOUNDARIES);
    hx_points_add(points, "dims=2 grid=16x64,2x6 n=1024 hard=signs channels=1 " BOUNDARIES);
    hx_points_add(points, "dims=1 grid=2,64 n=1024 hard=signs channels=1 " ALL_BOUNDARIES);
}

// Few octaves, so that any wrong sample shows beside the field's largest magnitude.
static double hard_sample(const char *hard, uint64_t seed, size_t index)
{
    if (strcmp(hard, "decades") == 0) {
        return hx_random_hard(seed, index, 100);
    }
    if (strcmp(hard, "flat") == 0) {
        static const double levels[8] = {1, -1};
        return levels[hx_random_below(seed, index, HX_COUNT(levels))];
    }
    return hx_random_hard(seed, index, 2) * (strcmp(hard, "tiny") == 0   ? 0x1p-96
                                             : strcmp(hard, "huge") == 0 ? 0x1p96
                                                                         : 1);
}

interp_field interp_hard_field(const hx_point *point, interp_form form, const uint32_t size[3])
{
    const char *hard = hx_point_hard(point);
    const uint64_t seed = hx_random(hx_point_seed(point), STREAM_TEXELS);
    const size_t count = interp_grid_count(size) * form.channels;
    float *texels = hx_alloc(hx_point_arena(point), count, sizeof *texels);
    for (size_t i = 0; i < count; i++) {
        texels[i] = (float)hard_sample(hard, seed, i);
    }
    interp_field field = interp_field_from_texels(form, size, texels);
    // A spline takes most of them for a potential in skewed cells, and the rest channel by channel.
    field.conservative =
        form.channels == 4 && strcmp(hard, "decades") != 0 && strcmp(hard, "flat") != 0;
    for (size_t i = 0; i < 9; i++) {
        field.gradient.vector[i / 3][i % 3] = hx_random_unit(seed, count + i) - 0.5;
    }
    return field;
}

hk_interp_layout interp_hard_layout(const hx_point *point, const interp_field *field)
{
    static const hk_interp_layout layouts[] = {HK_LAYOUT_PLAIN, HK_LAYOUT_BRICKS, HK_LAYOUT_TILES,
                                               HK_LAYOUT_CELLS, HK_LAYOUT_BRICKS, HK_LAYOUT_TILES,
                                               HK_LAYOUT_CELLS};
    return layouts[field->form.dims == 3 ? hx_point_index(point) % HX_COUNT(layouts) : 0];
}

static float hard_coordinate(uint64_t seed, uint32_t size, float ordinary)
{
    const double edge = hx_random_below(seed, 0, 2);
    const double spread = 2 * hx_random_unit(seed, 1) - 1;
    const double sample = hx_random_below(seed, 2, size);
    double exact = 0;
    switch (hx_random_below(seed, 3, 16)) {
    case 0: // a face of this box or the next
        exact = rint(0.5 + 2 * spread);
        break;
    case 1: // an outermost sample, or its twin beyond the edge
        exact = edge + copysign(0.5, spread) / size;
        break;
    case 2: // any sample, or half way between two
        exact = (sample + edge / 2) / size;
        break;
    case 3: // so near 0 that adding 1 loses it
        return (float)(spread * 0x1p-30);
    case 4:
    case 5:
        return (float)(edge + 2 * spread / size);
    case 6:
        return (float)(0.5 + 3.5 * spread);
    case 7:
        return (float)copysign(pow(INTERP_FARTHEST / size, fabs(spread)), spread);
    default:
        return ordinary;
    }
    // That float, or one beside it.
    const float step = fmaxf(fabsf((float)exact), 0x1p-20F) * 0x1p-23F;
    static const float offsets[] = {0, 0, -1, 1};
    return (float)exact + step * offsets[hx_random_below(seed, 4, HX_COUNT(offsets))];
}

void interp_harden_points(const hx_point *point, const interp_field *field,
                          const interp_points *points)
{
    const bool keep_order = strcmp(hx_point_hard(point), "rows") == 0;
    const bool near = strcmp(hx_point_hard(point), "near") == 0;
    const uint64_t seed = hx_random(hx_point_seed(point), STREAM_COORDINATES);
    const size_t stride = interp_points_stride(points);
    for (size_t i = 0; i < points->count * stride; i++) {
        float *coordinate = &points->coordinates[i];
        if (i % stride == 3) {
            *coordinate = (float)hx_random_hard(seed, i, 2); // w, which must not matter
        } else if (near) {
            const float cell = 1.0F / (float)field->size[i % stride];
            *coordinate = *coordinate * (1 + cell) - cell / 2;
        } else if (keep_order) {
            *coordinate = 1.5F * *coordinate - 0.25F;
        } else {
            *coordinate = hard_coordinate(hx_random(seed, i), field->size[i % stride], *coordinate);
        }
    }
}
