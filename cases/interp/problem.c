// Reads the parameters, builds the field and the points, and keeps the references.
#include "problem.h"

#include "battery.h"
#include "truth.h"

#include <inttypes.h>
#include <string.h>

#define SUBSET_POINTS ((size_t)1 << 16)
// Float then still has bits for the fraction of a cell.
#define MAX_SIDE (1U << 20)

enum stream {
    STREAM_POINTS,
    STREAM_SUBSET,
};

struct interp_answers {
    hx_arena *arena;
    interp_field prepared[INTERP_JUDGED_SCHEMES];
    const double *reference[INTERP_JUDGED_SCHEMES];
    const double *truth;
    bool grid_judged[INTERP_JUDGED_SCHEMES];
    hx_error grid_error[INTERP_JUDGED_SCHEMES];
};

// Takes one number for a cube, or one for each axis: 48x32x20.
static void parse_size(const hx_point *point, uint32_t size[3])
{
    const char *text = hx_point_text(point, "grid");
    const uint64_t dims = hx_point_integer(point, "dims");
    uint32_t axes = 0;
    for (const char *at = text; at; axes++) {
        const size_t length = strcspn(at, "xX");
        int64_t value = 0;
        if (axes == 3 ||
            hx_text_integer(hx_format(hx_point_arena(point), "%.*s", (int)length, at), &value) !=
                HX_PARSED ||
            value < 1 || value > MAX_SIDE) {
            hx_reject("grid=%s: give one size or one for each axis, such as 64 or 48x32x20, each "
                      "from 1 to %u",
                      text, MAX_SIDE);
        }
        size[axes] = (uint32_t)value;
        at = at[length] ? at + length + 1 : NULL;
    }
    if (axes != 1 && axes != dims) {
        hx_reject("grid=%s has %u axes, but dims is %" PRIu64, text, axes, dims);
    }
    for (uint32_t axis = axes; axis < 3; axis++) {
        size[axis] = axis < dims ? size[0] : 1;
    }
    if (interp_grid_count(size) > INTERP_MAX_SAMPLES) {
        hx_reject("grid=%s is past the limit of %" PRIu64 " samples", text, INTERP_MAX_SAMPLES);
    }
}

static const interp_analytic *find_analytic(const hx_point *point)
{
    const char *name = hx_point_text(point, "field");
    const interp_analytic *analytic = interp_analytic_find(name);
    if (!analytic) {
        hx_reject("field=%s: the built-in fields are smooth and coulomb; give a file with --input",
                  name);
    }
    return analytic;
}

void interp_problem_validate(const hx_point *point)
{
    if (!hx_point_file(point, 0)) {
        uint32_t size[3] = {0};
        if (hx_point_integer(point, "dataset") != 0) {
            hx_reject("dataset=%s: a built-in field has only data set 0",
                      hx_point_text(point, "dataset"));
        }
        find_analytic(point);
        parse_size(point, size);
    }
}

static interp_form form_of(const hx_point *point)
{
    static const char *const boundaries[] = {[HK_BOUNDARY_CLAMP] = "clamp",
                                             [HK_BOUNDARY_REPEAT] = "repeat",
                                             [HK_BOUNDARY_BORDER] = "border",
                                             [HK_BOUNDARY_MIRROR] = "mirror"};
    interp_form form = {.dims = (uint32_t)hx_point_integer(point, "dims"),
                        .channels = hx_point_is(point, "channels", "4") ? 4 : 1};
    for (size_t i = 0; i < HX_COUNT(boundaries); i++) {
        form.boundary =
            hx_point_is(point, "boundary", boundaries[i]) ? (hk_boundary)i : form.boundary;
    }
    return form;
}

static void resolve_size(hx_point *point, const interp_field *field)
{
    const uint32_t *size = field->size;
    const uint32_t dims = field->form.dims;
    if (dims == 1 || (size[0] == size[1] && size[0] == size[dims - 1])) {
        hx_point_resolve(point, "grid", "%u", size[0]);
    } else if (dims == 2) {
        hx_point_resolve(point, "grid", "%ux%u", size[0], size[1]);
    } else {
        hx_point_resolve(point, "grid", "%ux%ux%u", size[0], size[1], size[2]);
    }
}

static void take_own_points(hx_point *point, const interp_grid *grid, interp_problem *problem)
{
    const char *path = hx_point_positions(point);
    if (path) {
        hx_point_resolve(point, "order", "file");
        problem->points = interp_points_read(hx_point_arena(point), &problem->field, grid, path);
        hx_point_resolve(point, "n", "%zu", problem->points.count);
    }
}

static void load_file(hx_point *point, const char *path, interp_problem *problem)
{
    hx_arena *scratch = hx_arena_new(hx_point_arena(point));
    const interp_grid grid = interp_grid_read(scratch, hx_file_open(scratch, path),
                                              (uint32_t)hx_point_integer(point, "dataset"));
    if (hx_point_is(point, "dims", "")) {
        hx_point_resolve(point, "dims", "%u", interp_grid_dims(&grid));
    }
    if (hx_point_is(point, "boundary", "")) {
        hx_point_resolve(point, "boundary", "%s", interp_grid_periodic(&grid) ? "repeat" : "clamp");
    }
    const interp_form form = form_of(point);
    problem->field = interp_field_from_grid(hx_point_arena(point), form, &grid, path);
    resolve_size(point, &problem->field);
    if (form.dims < interp_grid_dims(&grid)) {
        problem->remark = form.dims == 2 ? "the middle plane of the third axis"
                                         : "the middle line along the first axis";
    } else if (form.boundary == HK_BOUNDARY_REPEAT && grid.ends_repeat) {
        problem->remark = "repeated end planes dropped";
    }
    take_own_points(point, &grid, problem);
    hx_arena_free(scratch);
}

static interp_points make_points(const hx_point *point, const interp_field *field)
{
    hx_arena *arena = hx_point_arena(point);
    const size_t count = hx_point_integer(point, "n");
    const uint64_t seed = hx_random(hx_point_seed(point), STREAM_POINTS);
    if (hx_point_is(point, "order", "walk")) {
        return interp_points_walk(arena, field, count, seed);
    }
    if (hx_point_is(point, "order", "ordered")) {
        return interp_points_ordered(arena, field->form.dims, count, seed);
    }
    return interp_points_random(arena, field->form.dims, count, seed);
}

const void *interp_problem_prepare(hx_point *point)
{
    hx_arena *arena = hx_point_arena(point);
    interp_problem *problem = hx_alloc(arena, 1, sizeof *problem);
    const interp_field *field = &problem->field;
    const char *path = hx_point_file(point, 0);
    if (path) {
        load_file(point, path, problem);
    } else {
        uint32_t size[3] = {0};
        parse_size(point, size);
        problem->field =
            hx_point_hard(point)
                ? interp_hard_field(point, form_of(point), size)
                : interp_field_from_analytic(arena, form_of(point), size, find_analytic(point));
        take_own_points(point, NULL, problem);
    }
    hx_point_trait(point, "nx", field->size[0]);
    hx_point_trait(point, "ny", field->size[1]);
    hx_point_trait(point, "nz", field->size[2]);
    hx_point_trait(point, "samples", (double)interp_grid_count(field->size));

    if (!hx_point_positions(point)) {
        problem->points = make_points(point, field);
    }
    if (hx_point_hard(point)) {
        interp_harden_points(point, field, &problem->points);
    }
    problem->subset = interp_points_sample(arena, &problem->points, SUBSET_POINTS,
                                           hx_random(hx_point_seed(point), STREAM_SUBSET));
    problem->answers = hx_alloc(arena, 1, sizeof *problem->answers);
    problem->answers->arena = arena;
    return problem;
}

const interp_field *interp_problem_field(const interp_problem *problem, interp_scheme scheme)
{
    interp_answers *known = problem->answers;
    if (!known->prepared[scheme].texels) {
        known->prepared[scheme] = interp_scheme_prepare(known->arena, &problem->field, scheme);
    }
    return &known->prepared[scheme];
}

const double *interp_problem_reference(const interp_problem *problem, interp_scheme scheme)
{
    interp_answers *known = problem->answers;
    if (!known->reference[scheme]) {
        known->reference[scheme] = interp_scheme_evaluate(
            known->arena, interp_problem_field(problem, scheme), scheme, &problem->points);
    }
    return known->reference[scheme];
}

const double *interp_problem_truth(const interp_problem *problem)
{
    interp_answers *known = problem->answers;
    if (!known->truth) {
        known->truth = interp_truth_evaluate(known->arena, &problem->field, &problem->points);
    }
    return known->truth;
}

hx_error interp_problem_grid_error(const interp_problem *problem, interp_scheme scheme)
{
    interp_answers *known = problem->answers;
    if (!known->grid_judged[scheme]) {
        known->grid_error[scheme] = interp_grid_error(
            known->arena, interp_problem_field(problem, scheme), scheme, &problem->subset);
        known->grid_judged[scheme] = true;
    }
    return known->grid_error[scheme];
}
