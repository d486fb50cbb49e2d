// A NumPy array as a grid with unit spacing. A fourth axis of 3 holds a force, one of 4 a force and
// its energy, and any other holds data sets.
#include "readers.h"

#include "shared/npy.h"

#include <inttypes.h>
#include <math.h>

static void take_shape(const hx_file *file, const hx_npy *array, interp_grid *grid)
{
    uint32_t shape[4];
    for (uint32_t axis = 0; axis < 4; axis++) {
        const uint64_t size = axis < array->dimensions ? array->shape[axis] : 1;
        if (size < 1 || size > INTERP_MAX_AXIS) {
            hx_file_reject(file, "axis %u has %" PRIu64 " entries, but must have from 1 to %u",
                           axis, size, INTERP_MAX_AXIS);
        }
        shape[axis] = (uint32_t)size;
    }
    for (int axis = 0; axis < 3; axis++) {
        grid->size[axis] = shape[axis];
        grid->step.vector[axis][axis] = 1;
    }
    grid->components = shape[3] == 3 || shape[3] == 4 ? shape[3] : 1;
    grid->datasets = shape[3] / grid->components;
    interp_grid_check_shape(file, grid);
}

void interp_read_npy(hx_arena *arena, hx_file *file, uint32_t dataset, interp_grid *grid)
{
    hx_npy array;
    hx_npy_peek(file, &array);
    take_shape(file, &array, grid);
    if (dataset >= grid->datasets) {
        return;
    }
    hx_arena *scratch = hx_arena_new(arena);
    array = hx_npy_read(scratch, file);
    const size_t count = interp_grid_count(grid->size) * grid->components;
    double *values = hx_alloc(scratch, count, sizeof *values);
    for (size_t i = 0; i < count; i++) {
        const size_t element = i * grid->datasets + dataset;
        values[i] = hx_npy_element(&array, element);
        if (!isfinite(values[i])) {
            hx_file_reject(file, "element %zu, in C order, is not a finite number", element);
        }
    }
    interp_grid_transpose(arena, grid, values);
    hx_arena_free(scratch);
}
