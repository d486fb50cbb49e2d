// The float32 samples that every variant and reference interpolates.
//
// Coordinates are a texture's: they run from 0 to 1 along each grid axis, and sample i of N lies at
// (i + 1/2) / N.
#ifndef INTERP_FIELD_H
#define INTERP_FIELD_H

#include "analytic.h"
#include "formats/grid.h"

#include <harness/interp.h>

// What the parameters say of a field.
typedef struct interp_form {
    uint32_t dims;     // 1, 2 or 3
    uint32_t channels; // 1: the potential; 4: the force, then the potential
    hk_boundary boundary;
} interp_form;

// A B-spline's coefficients, for the references: see spline.h.
typedef struct interp_spline {
    const double *coefficients; // NULL until a scheme needs them
    uint32_t width;             // they are of the field's last so many channels
    double largest;             // in magnitude
    double gain;                // by which they are multiplied
} interp_spline;

typedef struct interp_field {
    interp_form form;
    uint32_t size[3];                // 1 along the axes that it lacks
    const float *texels;             // channels vary fastest, then x
    interp_basis gradient;           // turns differences per cell along each axis into a gradient
    const interp_analytic *analytic; // NULL for a user's field
    double scale;                    // the largest magnitude in any channel, or 1 if that is 0
    double jump[3];                  // the largest difference between neighbours along each axis
    double magnitude;                // the largest, before the samples were rounded to float32
    double rounding;                 // the most that one of them lost by that
    bool conservative;               // it has a force, which is minus the gradient of its potential
    interp_spline spline;
} interp_field;

// Cells are cubes of edge 1.
interp_field interp_field_from_texels(interp_form form, const uint32_t size[3],
                                      const float *texels);
interp_field interp_field_from_analytic(hx_arena *arena, interp_form form, const uint32_t size[3],
                                        const interp_analytic *analytic);
// Takes the middle plane or line for fewer dimensions, drops repeated end planes under `repeat`,
// and derives a force from a scalar by central differences. `name` is for messages.
interp_field interp_field_from_grid(hx_arena *arena, interp_form form, const interp_grid *grid,
                                    const char *name);

// The analytic value at coordinates `at`, in the field's channels.
void interp_field_truth(const interp_field *field, const double at[3], double *value);

static inline size_t interp_field_bytes(const interp_field *field)
{
    return interp_grid_count(field->size) * field->form.channels * sizeof(float);
}

// Applies the boundary to a sample's index along an axis. Beyond a border, that is the nearest.
static inline uint32_t interp_field_fold(const interp_field *field, uint32_t axis, int64_t index)
{
    const int64_t size = field->size[axis];
    if (index >= 0 && index < size) {
        return (uint32_t)index;
    }
    if (field->form.boundary == HK_BOUNDARY_REPEAT && size > 1) {
        return (uint32_t)((index % size + size) % size);
    }
    if (field->form.boundary == HK_BOUNDARY_MIRROR && size > 1) {
        const int64_t place = (index % (2 * size) + 2 * size) % (2 * size);
        return (uint32_t)(place < size ? place : 2 * size - 1 - place);
    }
    return index < 0 ? 0 : (uint32_t)(size - 1);
}

// False beyond a border, where samples are 0.
static inline bool interp_field_has(const interp_field *field, uint32_t axis, int64_t index)
{
    return field->form.boundary != HK_BOUNDARY_BORDER || (index >= 0 && index < field->size[axis]);
}

#endif
