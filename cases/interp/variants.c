// Puts a field on the device in a variant's layout, and launches its kernel.
#include "variants.h"

#include <stdio.h>

// As in library/interp/kernels/cell.cl.
#define GROUP 128U
// The arguments nx, ny and nz of a user's kernel.
#define USER_SIZES(field)                                                                          \
    hx_arg_u32((field)->size[0]), hx_arg_u32((field)->size[1]), hx_arg_u32((field)->size[2])

static hk_field library_field(const interp_sampler *sampler)
{
    const interp_field *field = sampler->field;
    return (hk_field){
        .dims = field->form.dims,
        .size = {field->size[0], field->size[1], field->size[2]},
        .channels = field->form.channels,
        .boundary = field->form.repeat ? HK_BOUNDARY_REPEAT : HK_BOUNDARY_CLAMP,
        .samples = hx_memory(sampler->plain),
        .prepared = hx_memory(sampler->faces),
        .prepared_bytes = sampler->faces ? hx_buffer_bytes(sampler->faces) : 0,
    };
}

static void upload(interp_sampler *sampler, interp_storage storage)
{
    const interp_field *field = sampler->field;
    sampler->bytes = interp_field_bytes(field);
    if (storage != INTERP_FILTERED_TEXTURE && storage != INTERP_UNFILTERED_TEXTURE) {
        sampler->plain = hx_buffer_input(sampler->device, "field", field->texels, sampler->bytes);
        sampler->texels = hx_arg_buffer(sampler->plain);
        return;
    }
    const bool filtered = storage == INTERP_FILTERED_TEXTURE;
    const hx_texture_spec spec = {
        .size = {field->size[0], field->size[1], field->form.dims == 3 ? field->size[2] : 0},
        .channels = field->form.channels,
        .linear = filtered,
        .normalised = filtered,
        .repeat = filtered && field->form.repeat,
    };
    sampler->texels = hx_arg_texture(hx_texture_from(sampler->device, &spec, field->texels));
}

static void add_packed_copy(interp_sampler *sampler, size_t bytes)
{
    sampler->faces = hx_buffer_new(sampler->device, bytes);
    sampler->bytes += bytes;
    interp_sampler_pack(sampler);
    hx_device_finish(sampler->device);
}

interp_sampler interp_sampler_new(hx_device *device, const hx_variant *variant,
                                  const interp_field *field)
{
    const interp_method *method = variant->config;
    interp_sampler sampler = {.device = device, .field = field};
    // The upload comes first: a device without images must skip, not fail to compile.
    upload(&sampler, method->storage);
    if (method->storage == INTERP_LIBRARY) {
        const hk_field described = library_field(&sampler);
        size_t bytes = 0;
        HX_CALL(device, hk_interp_bytes, &described, &bytes);
        add_packed_copy(&sampler, bytes);
        return sampler;
    }
    hx_program *program =
        hx_program_load(device, variant->source, "DIMS=%u CHANNELS=%u REPEAT=%d", field->form.dims,
                        field->form.channels, field->form.repeat);
    char name[64];
    snprintf(name, sizeof name, "interp_%s", variant->name);
    sampler.kernel = hx_program_kernel(program, name);
    return sampler;
}

interp_sampler interp_sampler_of_user(hx_trial *trial, const interp_field *field)
{
    const interp_form form = field->form;
    interp_sampler sampler = {.device = hx_trial_device(trial), .field = field};
    sampler.user = hx_user_load(trial, "DIMS=%u CHANNELS=%u REPEAT=%d POINT=%s TEXEL=%s", form.dims,
                                form.channels, form.repeat, form.dims == 3 ? "float4" : "float2",
                                form.channels == 4 ? "float4" : "float");
    upload(&sampler, INTERP_USER_BUFFER);
    if (hx_user_has(sampler.user, "interp_pack")) {
        const hx_arg sizes[] = {USER_SIZES(field)};
        const uint64_t bytes =
            hx_user_setting(sampler.user, "interp_pack", sizes, HX_COUNT(sizes), 0);
        if (bytes == 0 || bytes > INT64_MAX) {
            hx_reject("%s: interp_pack needs the macro PACKED_BYTES, the size of its copy",
                      hx_trial_variant(trial)->source);
        }
        add_packed_copy(&sampler, bytes);
    }
    return sampler;
}

void interp_sampler_pack(const interp_sampler *sampler)
{
    if (sampler->user) {
        HX_USER_LAUNCH(sampler->user, "interp_pack", sampler->texels, hx_arg_buffer(sampler->faces),
                       USER_SIZES(sampler->field));
        return;
    }
    const hk_field described = library_field(sampler);
    HX_CALL(sampler->device, hk_interp_prepare, &described);
}

void interp_sampler_write(const interp_sampler *sampler, size_t first, const float *floats,
                          size_t count)
{
    hx_buffer_write(sampler->plain, first * sizeof *floats, floats, count * sizeof *floats);
    if (sampler->faces) {
        interp_sampler_pack(sampler);
    }
}

void interp_sampler_launch(const interp_sampler *sampler, const hx_buffer *points, size_t count,
                           hx_buffer *values)
{
    if (sampler->user) {
        HX_USER_LAUNCH(sampler->user, "interp",
                       sampler->faces ? hx_arg_buffer(sampler->faces) : sampler->texels,
                       hx_arg_buffer(points), hx_arg_buffer(values), hx_arg_u32((uint32_t)count),
                       USER_SIZES(sampler->field));
    } else if (sampler->kernel) {
        const uint32_t *sides = sampler->field->size;
        const uint32_t size[4] = {sides[0], sides[1], sides[2], 0};
        HX_LAUNCH(sampler->kernel, hx_shape_cover(count, GROUP), sampler->texels,
                  hx_arg_value(size, sizeof size), hx_arg_buffer(points),
                  hx_arg_u32((uint32_t)count), hx_arg_buffer(values));
    } else {
        const hk_field described = library_field(sampler);
        HX_CALL(sampler->device, hk_interp_sample, &described, hx_memory(points), count,
                hx_memory(values));
    }
}

const float *interp_sampler_evaluate(hx_arena *arena, const interp_sampler *sampler,
                                     const interp_points *points)
{
    const size_t bytes = points->count * sampler->field->form.channels * sizeof(float);
    hx_buffer *input =
        hx_buffer_from(sampler->device, points->coordinates, interp_points_bytes(points));
    hx_buffer *output = hx_buffer_new(sampler->device, bytes);
    interp_sampler_launch(sampler, input, points->count, output);
    float *values = hx_alloc(arena, bytes, 1);
    hx_buffer_read(output, 0, values, bytes);
    hx_buffer_release(input);
    hx_buffer_release(output);
    return values;
}
