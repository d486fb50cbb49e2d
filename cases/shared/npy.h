// Which case an npy file is for.
#ifndef SHARED_NPY_H
#define SHARED_NPY_H

#include <harness.h>

// A grid has 3 or 4 dimensions, or 2 with more than 2 columns.
static inline bool shared_npy_is_grid(const hx_npy *array)
{
    return array->dimensions == 3 || array->dimensions == 4 ||
           (array->dimensions == 2 && array->shape[1] > 2);
}

#endif
