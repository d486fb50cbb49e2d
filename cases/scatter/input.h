// The user's keys and values, from CSV, npy or npz files.
#ifndef SCATTER_INPUT_H
#define SCATTER_INPUT_H

#include "problem.h"

extern const hx_input scatter_input;

// Fills in the items, `as_read`, the bins and the total from the point's files. `type` must be set,
// and becomes u32 for keys alone.
void scatter_read(const hx_point *point, scatter_problem *problem);

#endif
