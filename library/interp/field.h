// A caller's hk_field and points, checked, and as the buffers of one call.
#ifndef LIBRARY_INTERP_FIELD_H
#define LIBRARY_INTERP_FIELD_H

#include "call/call.h"

// Rejects a description that is wrong, and skips one past the limits. Returns the samples' count.
uint32_t field_check(const hk_field *field);
// 1 for an axis that the field lacks.
uint32_t field_side(const hk_field *field, uint32_t axis);
hx_buffer *field_samples(hx_device *device, const hk_field *field);

uint32_t field_point_floats(const hk_field *field);
hx_buffer *field_points(hx_device *device, const hk_field *field, hk_memory points, size_t count);

// Whether its kernels are compiled for its boundary and layout alone, which pays on a GPU in 3D.
bool field_has_own_program(const hx_device *device, const hk_field *field);
// The kernels' `size`: the three sides, and the boundary.
hx_arg field_size_argument(const hk_field *field);

#endif
