// The battery. An input's `matrix` is LAYOUT_ROWSxINNERxCOLS, and its `hard` names the values.
#include "battery.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#define BLOCK 3U
#define STRIDE 1024U
#define AB "op=ab "
#define TYPES " type=f32,f64"

// Each input is there for a kind of mistake, which the line above it names.
void spgemm_battery(hx_points *points)
{
    static const struct {
        const char *layout;
        uint32_t sizes[3][2]; // the ranges of rows, inner and cols; 0 for as many as rows
        const char *rest;
    } inputs[] = {
        // Less than a group, and nothing at all.
        {"full", {{1, 1}, {1, 1}, {1, 1}}, AB "hard=signs" TYPES},
        {"disjoint", {{3, 9}, {11, 19}, {21, 29}}, AB "hard=signs"},
        {"empty", {{21, 29}, {3, 9}, {11, 19}}, AB "hard=signs"},
        // Races: within a row, between groups, past a group's first round, and in a hash table.
        {"short", {{11, 15}, {17, 21}, {5, 9}}, AB "hard=signs races=1" TYPES},
        {"short", {{9, 15}}, "op=aa hard=signs races=1"},
        {"short", {{5, 9}, {11, 15}}, "op=aat hard=signs races=1"},
        {"ends", {{259, 269}, {5, 9}, {11, 15}}, AB "hard=signs races=1"},
        {"long-a", {{3, 3}, {281, 299}, {5, 7}}, AB "hard=signs races=1"},
        {"long-b", {{3, 3}, {5, 7}, {281, 299}}, AB "hard=signs races=1"},
        {"strided", {{3, 3}, {11, 15}, {66601, 69999}}, AB "hard=signs races=1"},
        // Entries that cancel, a threshold, a shared scale or a narrower type.
        {"short", {{101, 199}, {21, 39}, {41, 59}}, AB "hard=integers" TYPES},
        {"skewed", {{257, 299}, {301, 349}, {351, 399}}, AB "hard=decades" TYPES},
        {"skewed", {{351, 399}, {301, 349}, {257, 299}}, AB "hard=mixed" TYPES},
        {"skewed", {{257, 299}}, "op=aa hard=decades" TYPES},
        {"skewed", {{101, 199}, {701, 999}}, "op=aat hard=integers" TYPES},
        // Rows that repeat, or nearly do.
        {"blocks", {{11, 19}, {21, 29}, {31, 39}}, AB "hard=decades" TYPES},
        // Rows between the sizes at which kernels change their method.
        {"skewed", {{41, 59}, {61, 99}, {5001, 8999}}, AB "hard=signs"},
        {"strided", {{5, 9}, {101, 199}, {2200001, 2299999}}, AB "hard=signs"},
        // An index, a length or a count of 16 bits.
        {"short", {{66001, 69999}, {21, 39}, {5, 19}}, AB "hard=signs" TYPES},
        {"long-a", {{5, 9}, {76001, 79999}, {11, 15}}, AB "hard=signs" TYPES},
        {"long-b", {{3, 3}, {5, 9}, {76001, 79999}}, AB "hard=signs"},
        {"full", {{3, 3}, {66001, 69999}, {1, 1}}, AB "hard=integers"},
    };
    for (size_t i = 0; i < HX_COUNT(inputs); i++) {
        const uint64_t unit = strcmp(inputs[i].layout, "blocks") == 0 ? BLOCK : 1;
        uint64_t sizes[3] = {0};
        for (size_t axis = 0; axis < HX_COUNT(sizes); axis++) {
            const uint32_t *range = inputs[i].sizes[axis];
            sizes[axis] = range[0] ? unit * hx_points_odd(points, range[0], range[1]) : sizes[0];
        }
        hx_points_add(points, "matrix=%s_%" PRIu64 "x%" PRIu64 "x%" PRIu64 " %s", inputs[i].layout,
                      sizes[0], sizes[1], sizes[2], inputs[i].rest);
    }
    // Groups and subgroups that are all full.
    hx_points_add(points, "matrix=full_256x32x64 " AB "hard=signs");
    // Transposed factors, with empty rows and columns, and with entries that cancel.
    const uint64_t fine = hx_points_odd(points, 101, 149);
    const uint64_t coarse = hx_points_odd(points, 21, 39);
    hx_points_add(points,
                  "matrix=skewed_%" PRIu64 "x%" PRIu64 "x%" PRIu64 " op=rap hard=integers" TYPES,
                  fine, fine, coarse);
    hx_points_add(points, "matrix=short_%" PRIu64 "x%" PRIu64 "x%" PRIu64 " op=ata hard=signs",
                  coarse, 3 * fine, 3 * fine);
}

typedef struct factor {
    const char *layout;
    bool right; // B, else A
    uint64_t seed;
    entry_list list;
} factor;

static bool is(const factor *made, const char *layout)
{
    return strcmp(made->layout, layout) == 0;
}

// The share of a row's places that hold an entry.
static double density(const factor *made, uint32_t row)
{
    const double cols = made->list.cols;
    const bool last = row + 1 == made->list.rows;
    const double draw = hx_random_unit(hx_random(made->seed, 0), row);
    if (is(made, "full") || is(made, "disjoint") || (is(made, "empty") && made->right)) {
        return 1;
    }
    if (is(made, "empty") || (is(made, "ends") && !made->right && row % 256 > 2 && !last)) {
        return 0;
    }
    if (is(made, made->right ? "long-b" : "long-a") && (made->right ? last : row == 1)) {
        return 0.95;
    }
    if (is(made, "skewed")) {
        // A third are empty, and the others' lengths are spread evenly on a log scale.
        return draw < 1.0 / 3 ? 0 : pow(cols, 1.5 * (draw - 1));
    }
    if (is(made, "strided")) {
        return made->right ? 16 * draw * STRIDE / cols : draw;
    }
    return is(made, "blocks") ? draw : fmin(fmax(10 * draw - 2, 0) / cols, 0.75);
}

// In most layouts the corner is taken, so that the last row and column count.
static bool has_entry(const factor *made, uint32_t row, uint32_t col, double share)
{
    const uint64_t stream = hx_random(made->seed, 1);
    const uint64_t cols = made->list.cols;
    if (is(made, "disjoint")) {
        return made->right ? row % 2 == 1 : col % 2 == 0;
    }
    if (is(made, "blocks")) {
        return hx_random_unit(stream, row / BLOCK * cols + col / BLOCK) < share &&
               hx_random_below(~stream, row * cols + col, 64) != 0;
    }
    const bool corner = row + 1 == made->list.rows && col + 1 == cols;
    return (corner && !is(made, "empty") && !is(made, "skewed")) ||
           hx_random_unit(stream, row * cols + col) < share;
}

// `signs` spans few octaves, so that one wrong term shows. In `decades` each row of A and each
// column of B has a magnitude of its own, and in `mixed` each entry. `integers` often cancel.
static double hard_value(const hx_point *point, const factor *made, uint32_t row, uint32_t col)
{
    const char *hard = hx_point_hard(point);
    const uint64_t stream = hx_random(made->seed, 2);
    const uint32_t reach = hx_point_is(point, "type", "f32") ? 48 : 480; // octaves
    if (strcmp(hard, "integers") == 0) {
        return hx_random_below(stream, made->list.count, 5) - 2.0;
    }
    if (strcmp(hard, "mixed") == 0) {
        return hx_random_hard(stream, made->list.count, reach);
    }
    const int own = (int)hx_random_below(~stream, made->right ? col : row, 2 * reach) - (int)reach;
    return ldexp(hx_random_hard(stream, made->list.count, 2),
                 strcmp(hard, "decades") == 0 ? own : 0);
}

host_csr spgemm_hard_factor(const hx_point *point, size_t index)
{
    hx_arena *arena = hx_point_arena(point);
    char *layout = hx_format(arena, "%s", hx_point_text(point, "matrix"));
    char *at = strchr(layout, '_');
    *at = '\0';
    uint32_t sizes[3];
    for (size_t axis = 0; axis < HX_COUNT(sizes); axis++) {
        sizes[axis] = (uint32_t)strtoul(at + 1, &at, 10);
    }
    factor made = {layout, index == 1, hx_random(hx_point_seed(point), index),
                   .list = {.arena = arena, .rows = sizes[index], .cols = sizes[index + 1]}};
    // Columns that are equal modulo a table's size, and fall in its last slot.
    const uint32_t step = is(&made, "strided") && made.right ? STRIDE : 1;
    for (uint32_t row = 0; row < made.list.rows; row++) {
        const double share = density(&made, is(&made, "blocks") ? row / BLOCK : row);
        for (uint32_t col = step - 1; col < made.list.cols; col += step) {
            if (has_entry(&made, row, col, share)) {
                spgemm_entries_add(&made.list, row, col, hard_value(point, &made, row, col));
            }
        }
    }
    return spgemm_csr_from_entries(arena, &made.list);
}
