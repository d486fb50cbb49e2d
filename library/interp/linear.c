// Linear interpolation: the layouts, the choice among them, and the launches of kernels/linear.cl.
#include "schemes.h"

#include <math.h>
#include <string.h>
#define FACE_BYTES (4 * sizeof(float)) // for one channel
#define LINE_BYTES 128U

typedef struct linear_kernels {
    hx_kernel *plain;
    hx_kernel *pack_faces;
    hx_kernel *faces;
    hx_kernel *pack_tiles; // these two only in 3D
    hx_kernel *tiles;
} linear_kernels;

// As kernels/tiles.cl takes it, with a fourth word to make each member a uint4.
typedef struct tiling {
    uint32_t extent[4];  // samples in a tile, along each axis
    uint32_t step[4];    // from a tile's first sample to the next tile's
    uint32_t inverse[4]; // 2^31 / step, rounded up
    uint32_t stride[4];  // texels from a tile to the next
    size_t texels;
} tiling;

static uint32_t group_size(const hx_device *device)
{
    return hx_device_describe(device)->native_subgroups ? 256 : 128;
}

static void *set_up(hx_arena *arena, hx_device *device, const uint64_t form)
{
    const uint32_t dims = (uint32_t)form % 4;
    hx_program *program =
        hx_program_load(device, "library/interp/kernels/linear.cl", "DIMS=%u CHANNELS=%u GROUP=%u",
                        dims, (uint32_t)form / 4, group_size(device));
    linear_kernels *kernels = hx_alloc(arena, 1, sizeof *kernels);
    kernels->plain = hx_program_kernel(program, "interp_plain");
    kernels->pack_faces = hx_program_kernel(program, "interp_pack_faces");
    kernels->faces = hx_program_kernel(program, "interp_faces");
    if (dims == 3) {
        kernels->pack_tiles = hx_program_kernel(program, "interp_pack_tiles");
        kernels->tiles = hx_program_kernel(program, "interp_tiles");
    }
    return kernels;
}

static const linear_kernels *kernels_for(hx_device *device, const hk_field *field)
{
    return call_state(device, set_up, field->dims + 4 * field->channels);
}

// In 3D each column has one more face than samples.
static size_t face_channels(const hk_field *field)
{
    const size_t samples = field_check(field);
    return (samples + (field->dims == 3 ? samples / field->size[2] : 0)) * field->channels;
}

// A tile is a cache line. They cover one more sample along each axis than the field has.
static tiling tiling_of(const hk_field *field)
{
    static const tiling shapes[2][2] = {
        {{.extent = {4, 4, 2}, .step = {4, 4, 2}}, {.extent = {4, 4, 2}, .step = {3, 3, 2}}},
        {{.extent = {4, 2, 1}, .step = {3, 2, 1}}, {.extent = {2, 4, 1}, .step = {1, 4, 1}}},
    };
    tiling made = shapes[field->channels == 4][field->layout == HK_LAYOUT_TILES];
    made.texels = LINE_BYTES / sizeof(float) / field->channels;
    for (uint32_t axis = 0; axis < 3; axis++) {
        const uint32_t step = made.step[axis];
        const uint32_t overlap = made.extent[axis] - step;
        made.inverse[axis] = ((1U << 31) + step - 1) / step;
        made.stride[axis] = (uint32_t)made.texels;
        made.texels *= (field->size[axis] - overlap) / step + 1;
    }
    return made;
}

static bool is_tiled(const hk_field *field)
{
    return field->layout == HK_LAYOUT_BRICKS || field->layout == HK_LAYOUT_TILES;
}

// Tiles are indexed in 32 bits.
static bool is_possible(const hk_field *field)
{
    return !is_tiled(field) || (field->dims == 3 && tiling_of(field).texels <= UINT32_MAX);
}

size_t linear_bytes(const hk_field *field)
{
    if (!is_possible(field)) {
        hx_skip(
            "bricks and tiles need 3 dimensions, and fewer than 2^32 samples with their padding");
    }
    if (is_tiled(field)) {
        return tiling_of(field).texels * field->channels * sizeof(float);
    }
    return field->layout == HK_LAYOUT_FACES ? face_channels(field) * FACE_BYTES : 0;
}

static double share_of_cache(const hx_device *device, const hk_field *field)
{
    const double bytes = (double)field_check(field) * field->channels * sizeof(float);
    return bytes / fmax(1, (double)hx_device_describe(device)->cache_bytes);
}

// Scattered points need the fewest cache lines from faces, then from tiles, and then from bricks.
// But a copy that the cache cannot hold loses to one that it can, until none of them fits.
hk_interp_layout linear_choose(const hx_device *device, const hk_field *field,
                               const size_t most_bytes)
{
    // The samples' share of the cache up to which faces, tiles and bricks are best, on NVIDIA's
    // Hopper.
    static const double limits[2][3] = {{0.12, 0.22, 0.86}, {0.135, 0.225, 0.52}};
    const double *limit = limits[field->channels == 4];
    const double share = share_of_cache(device, field);
    hk_field tried = *field;
    tried.layout = HK_LAYOUT_FACES;
    if (share > limit[0] && share <= limit[2]) {
        tried.layout = share <= limit[1] ? HK_LAYOUT_TILES : HK_LAYOUT_BRICKS;
    }
    // A line's cell is two adjacent samples as it is.
    for (; field->dims > 1 && tried.layout != HK_LAYOUT_PLAIN; tried.layout--) {
        if (is_possible(&tried) && linear_bytes(&tried) <= most_bytes) {
            return tried.layout;
        }
    }
    return HK_LAYOUT_PLAIN;
}

#define TILING_ARGUMENTS(tiles)                                                                    \
    hx_arg_value((tiles).extent, sizeof(tiles).extent),                                            \
        hx_arg_value((tiles).step, sizeof(tiles).step),                                            \
        hx_arg_value((tiles).stride, sizeof(tiles).stride)

void linear_prepare(hx_device *device, const hk_field *field, const hx_buffer *prepared)
{
    const hx_arg samples = hx_arg_buffer(field_samples(device, field));
    const linear_kernels *kernels = kernels_for(device, field);
    if (is_tiled(field)) {
        const tiling tiles = tiling_of(field);
        HX_LAUNCH(kernels->pack_tiles, hx_shape_cover(tiles.texels, group_size(device)), samples,
                  field_size_argument(field), hx_arg_buffer(prepared),
                  hx_arg_u32((uint32_t)tiles.texels), TILING_ARGUMENTS(tiles));
    } else {
        HX_LAUNCH(kernels->pack_faces, hx_shape_cover(face_channels(field), group_size(device)),
                  samples, field_size_argument(field), hx_arg_buffer(prepared));
    }
}

void linear_sample(hx_device *device, const hk_field *field, const sampling *job)
{
    const hx_arg samples = hx_arg_buffer(field_samples(device, field));
    const hx_arg size = field_size_argument(field);
    const hx_arg points = hx_arg_buffer(job->points);
    const hx_arg count = hx_arg_u32(job->count);
    const hx_arg values = hx_arg_buffer(job->values);
    const linear_kernels *kernels = kernels_for(device, field);
    const hx_shape shape = hx_shape_cover(job->count, group_size(device));
    if (is_tiled(field)) {
        const tiling tiles = tiling_of(field);
        HX_LAUNCH(kernels->tiles, shape, samples, size, points, count, values,
                  hx_arg_buffer(job->prepared), TILING_ARGUMENTS(tiles),
                  hx_arg_value(tiles.inverse, sizeof tiles.inverse));
    } else if (field->layout == HK_LAYOUT_FACES) {
        // Trajectories are served faster from the samples, while the cache holds those.
        HX_LAUNCH(kernels->faces, shape, samples, size, points, count, values,
                  hx_arg_buffer(job->prepared), hx_arg_u32(share_of_cache(device, field) < 1));
    } else {
        HX_LAUNCH(kernels->plain, shape, samples, size, points, count, values);
    }
}
