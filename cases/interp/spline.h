// The cubic B-spline through a field's samples and all that its boundary puts beyond them.
#ifndef INTERP_SPLINE_H
#define INTERP_SPLINE_H

#include "field.h"

// Of the field's last `width` channels: 1, or all.
interp_spline interp_spline_fit(hx_arena *arena, const interp_field *field, uint32_t width);
// From `field->spline`, in the cell after the samples `index`: its channels, or else the force and
// the potential.
void interp_spline_at(const interp_field *field, const int64_t index[3], const double fraction[3],
                      bool force, double *value);

#endif
