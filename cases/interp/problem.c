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
    size[1] = axes == 1 ? size[0] : size[1];
    size[2] = dims == 2 ? 1 : size[axes - 1];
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
    return (interp_form){.dims = (uint32_t)hx_point_integer(point, "dims"),
                         .channels = hx_point_is(point, "channels", "4") ? 4 : 1,
                         .repeat = hx_point_is(point, "boundary", "repeat")};
}

static void resolve_size(hx_point *point, const interp_field *field)
{
    const uint32_t *size = field->size;
    if (size[0] == size[1] && (field->form.dims == 2 || size[0] == size[2])) {
        hx_point_resolve(point, "grid", "%u", size[0]);
    } else if (field->form.dims == 2) {
        hx_point_resolve(point, "grid", "%ux%u", size[0], size[1]);
    } else {
        hx_point_resolve(point, "grid", "%ux%ux%u", size[0], size[1], size[2]);
    }
}

static void load_file(hx_point *point, const char *path, interp_problem *problem)
{
    hx_arena *scratch = hx_arena_new(hx_point_arena(point));
    const interp_grid grid = interp_grid_read(scratch, hx_file_open(scratch, path),
                                              (uint32_t)hx_point_integer(point, "dataset"));
    if (hx_point_is(point, "dims", "")) {
        hx_point_resolve(point, "dims", "%d", grid.size[2] > 1 ? 3 : 2);
    }
    if (hx_point_is(point, "boundary", "")) {
        hx_point_resolve(point, "boundary", "%s", interp_grid_periodic(&grid) ? "repeat" : "clamp");
    }
    const interp_form form = form_of(point);
    problem->field = interp_field_from_grid(hx_point_arena(point), form, &grid, path);
    resolve_size(point, &problem->field);
    if (form.dims == 2 && grid.size[2] > 1) {
        problem->remark = "the middle plane of the third axis";
    } else if (form.repeat && grid.ends_repeat) {
        problem->remark = "repeated end planes dropped";
    }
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
    }
    hx_point_trait(point, "nx", field->size[0]);
    hx_point_trait(point, "ny", field->size[1]);
    hx_point_trait(point, "nz", field->size[2]);
    hx_point_trait(point, "samples", (double)interp_grid_count(field->size));

    problem->points = make_points(point, field);
    if (hx_point_hard(point)) {
        interp_harden_points(point, field, &problem->points);
    }
    problem->subset = interp_points_sample(arena, &problem->points, SUBSET_POINTS,
                                           hx_random(hx_point_seed(point), STREAM_SUBSET));
    problem->answers = hx_alloc(arena, 1, sizeof *problem->answers);
    problem->answers->arena = arena;
    return problem;
}

const double *interp_problem_reference(const interp_problem *problem, interp_scheme scheme)
{
    interp_answers *known = problem->answers;
    if (!known->reference[scheme]) {
        known->reference[scheme] =
            interp_scheme_evaluate(known->arena, &problem->field, scheme, &problem->points);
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
        known->grid_error[scheme] =
            interp_grid_error(known->arena, &problem->field, scheme, &problem->subset);
        known->grid_judged[scheme] = true;
    }
    return known->grid_error[scheme];
}
