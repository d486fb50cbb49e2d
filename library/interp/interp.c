// Linear interpolation from a field and its packed copy: see kernels/packed.cl.
#include "field.h"

// As in kernels/cell.cl.
#define GROUP 128U
#define FACE_BYTES (4 * sizeof(float)) // for one channel

enum form {
    FORM_3D = 1,
    FORM_FLOAT4 = 2,
    FORM_REPEAT = 4,
};

typedef struct interp_kernels {
    hx_kernel *pack;
    hx_kernel *sample;
} interp_kernels;

typedef struct interp_call {
    const hk_field *field;
    size_t *bytes;
    hk_memory points;
    size_t count;
    hk_memory values;
} interp_call;

static void *set_up(hx_arena *arena, hx_device *device, const uint64_t form)
{
    hx_program *program = hx_program_load(device, "library/interp/kernels/packed.cl",
                                          "DIMS=%d CHANNELS=%d REPEAT=%d", form & FORM_3D ? 3 : 2,
                                          form & FORM_FLOAT4 ? 4 : 1, form & FORM_REPEAT ? 1 : 0);
    interp_kernels *kernels = hx_alloc(arena, 1, sizeof *kernels);
    kernels->pack = hx_program_kernel(program, "interp_pack");
    kernels->sample = hx_program_kernel(program, "interp_packed");
    return kernels;
}

static const interp_kernels *kernels_for(hx_device *device, const hk_field *field)
{
    return call_state(device, set_up,
                      (field->dims == 3 ? FORM_3D : 0U) |
                          (field->channels == 4 ? FORM_FLOAT4 : 0U) |
                          (field->boundary == HK_BOUNDARY_REPEAT ? FORM_REPEAT : 0U));
}

static hx_arg size_argument(const hk_field *field)
{
    const uint32_t size[4] = {field_side(field, 0), field_side(field, 1), field_side(field, 2), 0};
    return hx_arg_value(size, sizeof size);
}

// In 3D each column has one more face than samples.
static size_t face_channels(const hk_field *field)
{
    const size_t samples = field_check(field);
    return (samples + (field->dims == 3 ? samples / field->size[2] : 0)) * field->channels;
}

static size_t require_room(const hk_field *field)
{
    const size_t faces = face_channels(field);
    if (field->prepared_bytes < faces * FACE_BYTES) {
        hx_reject("`prepared_bytes` is %zu, and the field needs %zu", field->prepared_bytes,
                  faces * FACE_BYTES);
    }
    return faces;
}

static void measure(hx_device *device, const void *arguments)
{
    (void)device;
    const interp_call *call = arguments;
    if (!call->bytes) {
        hx_reject("`bytes` is NULL");
    }
    *call->bytes = face_channels(call->field) * FACE_BYTES;
}

hk_status hk_interp_bytes(hk_handle *handle, const hk_field *field, size_t *bytes)
{
    return call_run(handle, measure, &(interp_call){.field = field, .bytes = bytes});
}

static void prepare(hx_device *device, const void *arguments)
{
    const hk_field *field = arguments;
    const size_t faces = require_room(field);
    const hx_buffer *samples = field_samples(device, field);
    const hx_buffer *prepared = call_output(device, "prepared", field->prepared, faces, FACE_BYTES);
    HX_LAUNCH(kernels_for(device, field)->pack, hx_shape_cover(faces, GROUP),
              hx_arg_buffer(samples), size_argument(field), hx_arg_buffer(prepared));
}

hk_status hk_interp_prepare(hk_handle *handle, const hk_field *field)
{
    return call_run(handle, prepare, field);
}

static void sample(hx_device *device, const void *arguments)
{
    const interp_call *call = arguments;
    const hk_field *field = call->field;
    const size_t faces = require_room(field);
    if (call->count == 0) {
        return;
    }
    const hx_buffer *points = field_points(device, field, call->points, call->count);
    const hx_buffer *samples = field_samples(device, field);
    const hx_buffer *prepared = call_input(device, "prepared", field->prepared, faces, FACE_BYTES);
    const hx_buffer *values =
        call_output(device, "values", call->values, call->count, field->channels * sizeof(float));
    HX_LAUNCH(kernels_for(device, field)->sample, hx_shape_cover(call->count, GROUP),
              hx_arg_buffer(samples), size_argument(field), hx_arg_buffer(points),
              hx_arg_u32((uint32_t)call->count), hx_arg_buffer(values), hx_arg_buffer(prepared));
}

hk_status hk_interp_sample(hk_handle *handle, const hk_field *field, const hk_memory points,
                           const size_t count, const hk_memory values)
{
    return call_run(
        handle, sample,
        &(interp_call){.field = field, .points = points, .count = count, .values = values});
}
