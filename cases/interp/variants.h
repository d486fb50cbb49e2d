// A variant's kernel with a field on the device, ready to interpolate at any points.
#ifndef INTERP_VARIANTS_H
#define INTERP_VARIANTS_H

#include "reference.h"

#include <harness/library.h>

typedef enum interp_storage {
    INTERP_FILTERED_TEXTURE,
    INTERP_UNFILTERED_TEXTURE,
    INTERP_BUFFER,
    INTERP_LIBRARY, // a plain buffer, and what hk_interp_prepare makes of it
    INTERP_USERS,   // a texture, or a buffer that is plain or packed by the user's own kernel
} interp_storage;

// A variant's `config`. Unless it is the library's, its kernel is interp_NAME in its `source`.
typedef struct interp_method {
    interp_storage storage;
    interp_scheme scheme; // what it is judged against
    bool coarse;          // its weights may have only 8 bits
    hk_interp_layout layout;
} interp_method;

// The library's spline takes a force from the potential, where the field's force is its gradient.
static inline interp_method interp_method_for(interp_method method, const interp_field *field)
{
    if (method.storage == INTERP_LIBRARY && method.scheme == INTERP_BSPLINE &&
        field->conservative) {
        method.scheme = INTERP_BSPLINE_FORCE;
    }
    return method;
}

typedef struct interp_sampler {
    hx_device *device;
    const interp_field *field;
    hx_kernel *kernel;  // of a teaching variant,
    hx_user *user;      // or a user's; with neither, the library's calls serve
    hk_field described; // to the library
    hx_arg texels;      // the texture or the plain buffer
    hx_buffer *plain;   // NULL for a texture
    hx_buffer *packed;  // what is derived from it, or NULL
    size_t bytes;       // of the field that interpolation needs on the device
} interp_sampler;

// Skips where the device lacks the images or the memory.
interp_sampler interp_sampler_new(hx_arena *arena, hx_device *device, const hx_variant *variant,
                                  const interp_method *method, const interp_field *field);
// A texture is filtered if the method is coarse.
interp_sampler interp_sampler_of_user(hx_trial *trial, hx_user *user, const interp_method *method,
                                      const interp_field *field);
// Fills the packed copy, as interp_sampler_new has done once.
void interp_sampler_pack(const interp_sampler *sampler);
// Replaces `count` texels of the plain buffer by those of `field`, and packs it again.
void interp_sampler_write(hx_arena *parent, const interp_sampler *sampler,
                          const interp_field *field, size_t first, size_t count);
void interp_sampler_launch(const interp_sampler *sampler, const hx_buffer *points, size_t count,
                           hx_buffer *values);
// Uploads, interpolates and reads back.
const float *interp_sampler_evaluate(hx_arena *arena, const interp_sampler *sampler,
                                     const interp_points *points);

#endif
