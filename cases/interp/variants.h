// A variant's kernel with a field on the device, ready to interpolate at any points.
#ifndef INTERP_VARIANTS_H
#define INTERP_VARIANTS_H

#include "reference.h"

#include <harness/library.h>

typedef enum interp_storage {
    INTERP_FILTERED_TEXTURE,
    INTERP_UNFILTERED_TEXTURE,
    INTERP_BUFFER,
    INTERP_LIBRARY,     // a plain buffer, and what hk_interp_prepare makes of it
    INTERP_USER_BUFFER, // plain, or packed by the user's own kernel
} interp_storage;

// A variant's `config`. Unless it is the library's, its kernel is interp_NAME in its `source`.
typedef struct interp_method {
    interp_storage storage;
    interp_scheme scheme; // what it is judged against
    bool coarse;          // its weights may have only 8 bits
} interp_method;

typedef struct interp_sampler {
    hx_device *device;
    const interp_field *field;
    hx_kernel *kernel; // of a teaching variant,
    hx_user *user;     // or a user's; with neither, the library's calls serve
    hx_arg texels;     // the texture or the plain buffer
    hx_buffer *plain;  // NULL for a texture
    hx_buffer *faces;  // the packed copy, or NULL
    size_t bytes;      // that the field takes on the device
} interp_sampler;

// Skips where the device lacks the images or the memory.
interp_sampler interp_sampler_new(hx_device *device, const hx_variant *variant,
                                  const interp_field *field);
interp_sampler interp_sampler_of_user(hx_trial *trial, const interp_field *field);
// Fills the packed copy, as interp_sampler_new has done once.
void interp_sampler_pack(const interp_sampler *sampler);
// Replaces floats of the plain buffer, and packs it again.
void interp_sampler_write(const interp_sampler *sampler, size_t first, const float *floats,
                          size_t count);
void interp_sampler_launch(const interp_sampler *sampler, const hx_buffer *points, size_t count,
                           hx_buffer *values);
// Uploads, interpolates and reads back.
const float *interp_sampler_evaluate(hx_arena *arena, const interp_sampler *sampler,
                                     const interp_points *points);

#endif
