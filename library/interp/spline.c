// Cubic B-splines: the launches of kernels/prefilter.cl and kernels/spline.cl.
#include "schemes.h"

#define GROUP 128U
// How many points ahead a prefetch is, for each compute unit.
#define AHEAD 1024U
#define QUAD_BYTES (4 * sizeof(float))
#define MOST_COEFFICIENTS (1U << 31)

typedef struct prefilter_kernels {
    hx_kernel *filter;
    hx_kernel *spread;
} prefilter_kernels;

static void *set_up_prefilter(hx_arena *arena, hx_device *device, const uint64_t unused)
{
    (void)unused;
    hx_program *program = hx_program_load(device, "library/interp/kernels/prefilter.cl", "");
    prefilter_kernels *kernels = hx_alloc(arena, 1, sizeof *kernels);
    kernels->filter = hx_program_kernel(program, "spline_filter");
    kernels->spread = hx_program_kernel(program, "spline_spread");
    return kernels;
}

static uint32_t sampling_group(const hx_device *device)
{
    const hx_device_info *info = hx_device_describe(device);
    return info->native_subgroups && info->max_group_size >= 2 * GROUP ? 2 * GROUP : GROUP;
}

// `form` has a byte each for the dimensions, the floats in a value, and 0 or 1 + the boundary.
static void *set_up_sampling(hx_arena *arena, hx_device *device, const uint64_t form)
{
    const uint32_t boundary = (uint32_t)(form >> 16);
    hx_program *program = hx_program_load(
        device, "library/interp/kernels/spline.cl", "DIMS=%u CHANNELS=%u GROUP=%u%s", (uint8_t)form,
        (uint8_t)(form >> 8), sampling_group(device),
        boundary ? hx_format(arena, " BOUNDARY=%u", boundary - 1) : "");
    return hx_program_kernel(program, "interp_spline");
}

// Coefficients beyond each end of an axis, as in kernels/spline.cl.
static uint32_t margin(const hk_field *field)
{
    return field->boundary == HK_BOUNDARY_BORDER ? 3 : 2;
}

// Those in the first `axes` axes together.
static size_t coefficients(const hk_field *field, const uint32_t axes)
{
    size_t count = 1;
    for (uint32_t axis = 0; axis < axes; axis++) {
        count *= field->size[axis] + 2 * margin(field);
    }
    return call_count(count, MOST_COEFFICIENTS, "coefficients");
}

// For one channel. None starts in the last three layers.
static uint32_t quads(const hk_field *field)
{
    return (uint32_t)(coefficients(field, field->dims) - 3 * coefficients(field, field->dims - 1));
}

size_t spline_bytes(const hk_field *field)
{
    return QUAD_BYTES * quads(field) * field->channels;
}

void spline_prepare(hx_device *device, const hk_field *field, const hx_buffer *prepared)
{
    const hx_buffer *samples = field_samples(device, field);
    const prefilter_kernels *kernels = call_state(device, set_up_prefilter, 0);
    const size_t bytes = coefficients(field, field->dims) * sizeof(float);
    const hx_buffer *stages[2] = {hx_buffer_scratch(device, bytes), NULL};
    stages[1] = field->dims > 1 ? hx_buffer_scratch(device, bytes) : NULL;
    for (uint32_t channel = 0; channel < field->channels; channel++) {
        const hx_buffer *from = samples;
        size_t lines_after = field_check(field);
        for (uint32_t axis = 0; axis < field->dims; axis++) {
            lines_after /= field->size[axis];
            const size_t count = coefficients(field, axis + 1) * lines_after;
            const uint32_t line[4] = {field->size[axis], margin(field),
                                      (uint32_t)coefficients(field, axis), field->boundary};
            HX_LAUNCH(kernels->filter, hx_shape_cover(count, GROUP), hx_arg_buffer(from),
                      hx_arg_u32(axis == 0 ? field->channels : 1),
                      hx_arg_u32(axis == 0 ? channel : 0), hx_arg_value(line, sizeof line),
                      hx_arg_u32((uint32_t)count), hx_arg_buffer(stages[axis % 2]));
            from = stages[axis % 2];
        }
        HX_LAUNCH(kernels->spread, hx_shape_cover(quads(field), GROUP), hx_arg_buffer(from),
                  hx_arg_u32((uint32_t)coefficients(field, field->dims - 1)),
                  hx_arg_u32(quads(field)), hx_arg_u32(channel), hx_arg_buffer(prepared));
    }
}

// The force that a slope of 1 along the axis gives.
static hx_arg force_argument(const hk_field *field, const uint32_t axis)
{
    bool given = false;
    for (uint32_t i = 0; i < 9; i++) {
        given = given || field->gradient[i / 3][i % 3] != 0;
    }
    float force[4] = {0};
    for (uint32_t i = 0; i < 3; i++) {
        force[i] = given ? -field->gradient[axis][i] : -(float)(i == axis);
    }
    return hx_arg_value(force, sizeof force);
}

void spline_sample(hx_device *device, const hk_field *field, const sampling *job)
{
    const uint32_t width = field->scheme == HK_INTERP_BSPLINE_FORCE ? 4 : 1;
    const uint32_t boundary = field_has_own_program(device, field) ? 1 + field->boundary : 0;
    hx_kernel *kernel =
        call_state(device, set_up_sampling, field->dims | width << 8 | boundary << 16);
    const uint32_t ahead = AHEAD * hx_device_describe(device)->compute_units;
    for (uint32_t channel = 0; channel < field->channels; channel++) {
        const uint32_t plane[4] = {channel, field->channels, quads(field), ahead};
        HX_LAUNCH(kernel, hx_shape_cover(job->count, sampling_group(device)),
                  hx_arg_buffer(job->prepared), field_size_argument(field),
                  hx_arg_buffer(job->points), hx_arg_u32(job->count), hx_arg_buffer(job->values),
                  hx_arg_value(plane, sizeof plane), force_argument(field, 0),
                  force_argument(field, 1), force_argument(field, 2));
    }
}
