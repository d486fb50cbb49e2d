// The error of a force taken by finite differences of the interpolated potential.
#ifndef INTERP_FORCE_H
#define INTERP_FORCE_H

#include "variants.h"

// Against the same differences of `scheme` in double precision, around the first of `centres`, and
// divided by the largest of those forces. NaN if the potential is constant. `field` is prepared for
// the scheme.
hx_error interp_force_error(hx_arena *arena, const interp_sampler *sampler,
                            const interp_field *field, interp_scheme scheme,
                            const interp_points *centres);

#endif
