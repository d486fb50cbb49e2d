// The limits of a field and its points.
#include "field.h"

// Float then still has bits for the fraction of a cell.
#define MOST_ALONG_AXIS (1U << 20)
// The kernels index samples and points in 32 bits.
#define MOST_SAMPLES (1U << 30)
#define MOST_POINTS (1U << 30)

uint32_t field_side(const hk_field *field, const uint32_t axis)
{
    return axis < field->dims ? field->size[axis] : 1;
}

uint32_t field_check(const hk_field *field)
{
    if (!field) {
        hx_reject("`field` is NULL");
    }
    if (field->dims < 1 || field->dims > 3) {
        hx_reject("a field has 1, 2 or 3 dimensions, not %u", field->dims);
    }
    if (field->channels != 1 && field->channels != 4) {
        hx_reject("a field has 1 or 4 channels, not %u", field->channels);
    }
    if ((uint32_t)field->boundary > HK_BOUNDARY_MIRROR) {
        hx_reject("%d is no hk_boundary", (int)field->boundary);
    }
    if ((uint32_t)field->scheme > HK_INTERP_BSPLINE_FORCE) {
        hx_reject("%d is no hk_interp_scheme", (int)field->scheme);
    }
    if ((uint32_t)field->layout > HK_LAYOUT_CELLS) {
        hx_reject("%d is no hk_interp_layout", (int)field->layout);
    }
    if (field->scheme == HK_INTERP_BSPLINE_FORCE && field->channels != 1) {
        hx_reject("a force comes from a field of 1 channel, the potential, not %u",
                  field->channels);
    }
    size_t samples = 1;
    for (uint32_t axis = 0; axis < field->dims; axis++) {
        if (field->size[axis] == 0) {
            hx_reject("the field has no samples along axis %u", axis);
        }
        samples *= call_count(field->size[axis], MOST_ALONG_AXIS, "samples along an axis");
    }
    return call_count(samples, MOST_SAMPLES, "samples");
}

hx_buffer *field_samples(hx_device *device, const hk_field *field)
{
    return call_input(device, "samples", field->samples, field_check(field),
                      field->channels * sizeof(float));
}

uint32_t field_point_floats(const hk_field *field)
{
    return field->dims == 3 ? 4 : field->dims;
}

hx_buffer *field_points(hx_device *device, const hk_field *field, const hk_memory points,
                        const size_t count)
{
    return call_input(device, "points", points, call_count(count, MOST_POINTS, "points"),
                      field_point_floats(field) * sizeof(float));
}

bool field_has_own_program(const hx_device *device, const hk_field *field)
{
    return hx_device_describe(device)->gpu && field->dims == 3;
}

hx_arg field_size_argument(const hk_field *field)
{
    const uint32_t size[4] = {field_side(field, 0), field_side(field, 1), field_side(field, 2),
                              field->boundary};
    return hx_arg_value(size, sizeof size);
}
