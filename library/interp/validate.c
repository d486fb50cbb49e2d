// Validates the samples and the points that interpolation trusts.
#include "field.h"

#include <float.h>
#include <math.h>

#define GROUP_SIZE 64U
#define GROUPS_PER_UNIT 32U
// Of a sample, as a power of two: a difference of two then fits a float, as does a spline's
// coefficient, which can be 27 times as large.
#define LARGEST_LINEAR 126
#define LARGEST_SPLINE 123

typedef struct validation {
    const hk_field *field;
    hk_memory points;
    size_t count;
} validation;

static void *set_up(hx_arena *arena, hx_device *device, const uint64_t unused)
{
    (void)arena, (void)unused;
    return hx_program_kernel(hx_program_load(device, "library/interp/kernels/validate.cl", ""),
                             "find_bad_floats");
}

// UINT32_MAX if there is none.
static uint32_t first_bad(hx_device *device, const hx_buffer *items, const uint32_t stride,
                          const uint32_t used, const float limit)
{
    const uint32_t count = (uint32_t)(hx_buffer_bytes(items) / sizeof(float) / stride);
    const uint64_t groups = (uint64_t)hx_device_describe(device)->compute_units * GROUPS_PER_UNIT;
    uint32_t first = UINT32_MAX;
    hx_buffer *found = hx_buffer_scratch(device, sizeof first);
    hx_buffer_fill(found, 0, first, sizeof first);
    HX_LAUNCH(call_state(device, set_up, 0), hx_shape_groups(groups, GROUP_SIZE),
              hx_arg_buffer(items), hx_arg_u32(count), hx_arg_u32(stride), hx_arg_u32(used),
              hx_arg_f32(limit), hx_arg_buffer(found));
    hx_buffer_read(found, 0, &first, sizeof first);
    return first;
}

static void validate(hx_device *device, const void *arguments)
{
    const validation *call = arguments;
    const hk_field *field = call->field;
    const hx_buffer *samples = field_samples(device, field);
    const hx_buffer *points = field_points(device, field, call->points, call->count);
    const int largest = field->scheme == HK_INTERP_LINEAR ? LARGEST_LINEAR : LARGEST_SPLINE;
    const uint32_t sample =
        first_bad(device, samples, field->channels, field->channels, ldexpf(1, largest));
    if (sample != UINT32_MAX) {
        hx_reject("sample %u is not a number, or its magnitude is over 2^%d", sample, largest);
    }
    const uint32_t point =
        first_bad(device, points, field_point_floats(field), field->dims, FLT_MAX);
    if (point != UINT32_MAX) {
        hx_reject("point %u has a coordinate that is not finite", point);
    }
}

hk_status hk_validate_interp(hk_handle *handle, const hk_field *field, const hk_memory points,
                             const size_t count)
{
    return call_run(handle, validate, &(validation){field, points, count});
}
