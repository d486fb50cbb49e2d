// Puts a field on the device in a variant's layout, and launches its kernel.
#include "variants.h"

#include <stdio.h>

#define GROUP 128U
// The arguments nx, ny and nz of a user's kernel.
#define USER_SIZES(field)                                                                          \
    hx_arg_u32((field)->size[0]), hx_arg_u32((field)->size[1]), hx_arg_u32((field)->size[2])

static void upload_texture(interp_sampler *sampler, bool filtered, bool normalised)
{
    static const hx_edge edges[] = {[HK_BOUNDARY_CLAMP] = HX_EDGE_CLAMP,
                                    [HK_BOUNDARY_REPEAT] = HX_EDGE_REPEAT,
                                    [HK_BOUNDARY_BORDER] = HX_EDGE_BORDER,
                                    [HK_BOUNDARY_MIRROR] = HX_EDGE_MIRROR};
    const interp_field *field = sampler->field;
    const hx_texture_spec spec = {
        .size = {field->size[0], field->size[1], field->form.dims == 3 ? field->size[2] : 0},
        .channels = field->form.channels,
        .linear = filtered,
        .normalised = normalised,
    };
    const hx_edge edge = normalised ? edges[field->form.boundary] : HX_EDGE_CLAMP;
    sampler->texels =
        hx_arg_texture(hx_texture_with_edge(sampler->device, &spec, edge, field->texels));
    sampler->bytes = interp_field_bytes(field);
}

static bool takes_potential(const interp_sampler *sampler)
{
    return sampler->described.scheme == HK_INTERP_BSPLINE_FORCE;
}

static size_t texel_bytes(const interp_sampler *sampler)
{
    return (takes_potential(sampler) ? 1 : sampler->field->form.channels) * sizeof(float);
}

// As the plain buffer holds them.
static const float *texels_of(hx_arena *arena, const interp_sampler *sampler,
                              const interp_field *field, size_t first, size_t count)
{
    const float *texels = field->texels + first * field->form.channels;
    if (!takes_potential(sampler)) {
        return texels;
    }
    float *potentials = hx_alloc(arena, count, sizeof *potentials);
#pragma omp parallel for if (count > 1 << 20)
    for (size_t i = 0; i < count; i++) {
        potentials[i] = texels[4 * i + 3];
    }
    return potentials;
}

static void upload_buffer(hx_arena *parent, interp_sampler *sampler)
{
    hx_arena *arena = hx_arena_new(parent);
    const size_t count = interp_grid_count(sampler->field->size);
    sampler->bytes = count * texel_bytes(sampler);
    sampler->plain =
        hx_buffer_input(sampler->device, "field",
                        texels_of(arena, sampler, sampler->field, 0, count), sampler->bytes);
    sampler->texels = hx_arg_buffer(sampler->plain);
    hx_arena_free(arena);
}

static void add_packed_copy(interp_sampler *sampler, size_t bytes)
{
    sampler->packed = hx_buffer_new(sampler->device, bytes);
    sampler->described.prepared = hx_memory(sampler->packed);
    sampler->bytes += bytes;
    interp_sampler_pack(sampler);
    hx_device_finish(sampler->device);
}

static hk_field describe(const interp_method *method, const interp_field *field)
{
    const bool force = method->scheme == INTERP_BSPLINE_FORCE;
    const hk_interp_scheme spline = force ? HK_INTERP_BSPLINE_FORCE : HK_INTERP_BSPLINE;
    hk_field described = {
        .dims = field->form.dims,
        .size = {field->size[0], field->size[1], field->size[2]},
        .channels = force ? 1 : field->form.channels,
        .boundary = field->form.boundary,
        .scheme = method->scheme == INTERP_LINEAR ? HK_INTERP_LINEAR : spline,
        .layout = method->layout,
    };
    for (int i = 0; i < 9; i++) {
        described.gradient[i / 3][i % 3] = (float)field->gradient.vector[i / 3][i % 3];
    }
    return described;
}

static void give_to_library(hx_arena *arena, interp_sampler *sampler, const interp_method *method)
{
    hx_device *device = sampler->device;
    sampler->described = describe(method, sampler->field);
    upload_buffer(arena, sampler);
    sampler->described.samples = hx_memory(sampler->plain);
    // The points and the values need room too.
    const size_t spare = hx_device_available_bytes(device) / 2;
    const size_t largest = hx_device_describe(device)->max_buffer_bytes;
    const bool chooses = method->scheme == INTERP_LINEAR && method->layout == HK_LAYOUT_AUTO;
    HX_CALL(device, hk_interp_plan, &sampler->described,
            chooses && spare < largest ? spare : largest);
    if (interp_scheme_is_spline(method->scheme)) {
        sampler->bytes = 0;
    }
    if (sampler->described.prepared_bytes > 0) {
        add_packed_copy(sampler, sampler->described.prepared_bytes);
    }
}

interp_sampler interp_sampler_new(hx_arena *arena, hx_device *device, const hx_variant *variant,
                                  const interp_method *method, const interp_field *field)
{
    interp_sampler sampler = {.device = device, .field = field};
    if (method->storage == INTERP_LIBRARY) {
        give_to_library(arena, &sampler, method);
        return sampler;
    }
    // The upload comes first: a device without images must skip, not fail to compile.
    if (method->storage == INTERP_BUFFER) {
        upload_buffer(arena, &sampler);
    } else {
        const bool filtered = method->storage == INTERP_FILTERED_TEXTURE;
        upload_texture(&sampler, filtered, filtered);
    }
    hx_program *program = hx_program_load(device, variant->source, "DIMS=%u CHANNELS=%u GROUP=%u",
                                          field->form.dims, field->form.channels, GROUP);
    char name[64];
    snprintf(name, sizeof name, "interp_%s", variant->name);
    sampler.kernel = hx_program_kernel(program, name);
    return sampler;
}

interp_sampler interp_sampler_of_user(hx_trial *trial, hx_user *user, const interp_method *method,
                                      const interp_field *field)
{
    const char *source = hx_trial_variant(trial)->source;
    interp_sampler sampler = {.device = hx_trial_device(trial), .field = field, .user = user};
    const bool textured = hx_user_takes_texture(user, "interp");
    if (hx_user_has(user, "interp_pack") &&
        (textured || hx_user_takes_texture(user, "interp_pack"))) {
        hx_reject("%s: a kernel has either interp_pack or a texture, which holds the plain samples",
                  source);
    }
    if (textured) {
        upload_texture(&sampler, method->coarse, true);
        return sampler;
    }
    upload_buffer(hx_trial_arena(trial), &sampler);
    if (hx_user_has(user, "interp_pack")) {
        const hx_arg sizes[] = {USER_SIZES(field)};
        const uint64_t bytes = hx_user_setting(user, "interp_pack", sizes, HX_COUNT(sizes), 0);
        if (bytes == 0 || bytes > INT64_MAX) {
            hx_reject("%s: interp_pack needs the macro PACKED_BYTES, the size of its copy", source);
        }
        add_packed_copy(&sampler, bytes);
    }
    return sampler;
}

void interp_sampler_pack(const interp_sampler *sampler)
{
    if (sampler->user) {
        HX_USER_LAUNCH(sampler->user, "interp_pack", sampler->texels,
                       hx_arg_buffer(sampler->packed), USER_SIZES(sampler->field));
    } else {
        HX_CALL(sampler->device, hk_interp_prepare, &sampler->described);
    }
}

void interp_sampler_write(hx_arena *parent, const interp_sampler *sampler,
                          const interp_field *field, size_t first, size_t count)
{
    hx_arena *arena = hx_arena_new(parent);
    hx_buffer_write(sampler->plain, first * texel_bytes(sampler),
                    texels_of(arena, sampler, field, first, count), count * texel_bytes(sampler));
    hx_arena_free(arena);
    if (sampler->packed) {
        interp_sampler_pack(sampler);
    }
}

void interp_sampler_launch(const interp_sampler *sampler, const hx_buffer *points, size_t count,
                           hx_buffer *values)
{
    if (sampler->user) {
        HX_USER_LAUNCH(sampler->user, "interp",
                       sampler->packed ? hx_arg_buffer(sampler->packed) : sampler->texels,
                       hx_arg_buffer(points), hx_arg_buffer(values), hx_arg_u32((uint32_t)count),
                       USER_SIZES(sampler->field));
    } else if (sampler->kernel) {
        const uint32_t *sides = sampler->field->size;
        const uint32_t size[4] = {sides[0], sides[1], sides[2], sampler->field->form.boundary};
        HX_LAUNCH(sampler->kernel, hx_shape_cover(count, GROUP), sampler->texels,
                  hx_arg_value(size, sizeof size), hx_arg_buffer(points),
                  hx_arg_u32((uint32_t)count), hx_arg_buffer(values));
    } else {
        HX_CALL(sampler->device, hk_interp_sample, &sampler->described, hx_memory(points), count,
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
