// What each kind of scheme does for the public calls, which have checked the field and made the
// buffers.
#ifndef LIBRARY_INTERP_SCHEMES_H
#define LIBRARY_INTERP_SCHEMES_H

#include "field.h"

typedef struct sampling {
    const hx_buffer *prepared;
    const hx_buffer *points;
    uint32_t count;
    const hx_buffer *values;
} sampling;

void linear_prepare(hx_device *device, const hk_field *field, const hx_buffer *prepared);
void linear_sample(hx_device *device, const hk_field *field, const sampling *job);

size_t spline_bytes(const hk_field *field);
void spline_prepare(hx_device *device, const hk_field *field, const hx_buffer *prepared);
void spline_sample(hx_device *device, const hk_field *field, const sampling *job);

#endif
