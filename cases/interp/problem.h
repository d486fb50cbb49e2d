// One parameter point: the field, the query points, and all that the CPU knows about them.
#ifndef INTERP_PROBLEM_H
#define INTERP_PROBLEM_H

#include "reference.h"

// Each is worked out when the first variant asks for it, since most runs need few of them.
typedef struct interp_answers interp_answers;

typedef struct interp_problem {
    interp_field field;
    const char *remark; // on how a user's file was taken, or NULL
    interp_points points;
    interp_points subset; // of the points, for the measures that cost more
    interp_answers *answers;
} interp_problem;

void interp_problem_validate(const hx_point *point);
const void *interp_problem_prepare(hx_point *point);

// As in reference.h and truth.h: the values at all points, and the error on the subset.
const interp_field *interp_problem_field(const interp_problem *problem, interp_scheme scheme);
const double *interp_problem_reference(const interp_problem *problem, interp_scheme scheme);
const double *interp_problem_truth(const interp_problem *problem);
hx_error interp_problem_grid_error(const interp_problem *problem, interp_scheme scheme);

#endif
