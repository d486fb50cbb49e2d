// Sizes each layout, and chooses one by the device's cache.
#include "layout.h"

#include <math.h>

#define FACE_BYTES (4 * sizeof(float)) // for one channel
#define LINE_BYTES 128U

bool layout_has_bricks(const hk_field *field)
{
    return field->layout == HK_LAYOUT_BRICKS || field->layout == HK_LAYOUT_CELLS;
}

bool layout_has_blocks(const hk_field *field)
{
    return layout_has_bricks(field) || field->layout == HK_LAYOUT_TILES;
}

layout_shape layout_shape_of(const hk_field *field)
{
    const size_t samples = field_check(field);
    layout_shape shape = {0};
    if (layout_has_blocks(field)) {
        const uint32_t side = field->channels == 4 ? 2 : 4;
        const uint32_t overlap_x = field->layout == HK_LAYOUT_TILES;
        const uint32_t overlap_y = overlap_x && field->channels == 1;
        shape.row = LINE_BYTES / sizeof(float) / field->channels *
                    ((field->size[0] - overlap_x) / (side - overlap_x) + 1);
        shape.layer = shape.row * ((field_side(field, 1) - overlap_y) / (side - overlap_y) + 1);
        shape.texels = shape.layer * (field_side(field, 2) / 2 + 1);
    }
    if (field->layout == HK_LAYOUT_CELLS) {
        shape.faces = 2 * samples;
    } else if (field->layout == HK_LAYOUT_FACES) {
        // In 3D each column has one more face than samples.
        shape.faces = samples + (field->dims == 3 ? samples / field->size[2] : 0);
    }
    return shape;
}

// Blocks are indexed in 31 bits.
static bool is_possible(const hk_field *field)
{
    return !layout_has_blocks(field) ||
           (field->dims == 3 && layout_shape_of(field).texels <= INT32_MAX);
}

size_t layout_bytes(const hk_field *field)
{
    if (!is_possible(field)) {
        hx_skip("bricks, tiles and cells need 3 dimensions, and fewer than 2^31 samples with their "
                "padding");
    }
    const layout_shape shape = layout_shape_of(field);
    return (shape.texels * sizeof(float) + shape.faces * FACE_BYTES) * field->channels;
}

double layout_share_of_cache(const hx_device *device, const hk_field *field)
{
    const double bytes = (double)field_check(field) * field->channels * sizeof(float);
    return bytes / fmax(1, (double)hx_device_describe(device)->cache_bytes);
}

// Scattered points need the fewest cache lines from cells, then from faces, tiles and bricks. But a
// copy that the cache cannot hold loses to one that it can, until none of them fits.
hk_interp_layout layout_choose(const hx_device *device, const hk_field *field,
                               const size_t most_bytes)
{
    // The samples' share of the cache up to which each of those four is best, on an H100.
    static const double limits[2][4] = {{0.044, 0.108, 0.255, 0.86}, {0, 0.125, 0.245, 0.73}};
    const double *limit = limits[field->channels == 4];
    const double share = layout_share_of_cache(device, field);
    hk_field tried = *field;
    tried.layout = HK_LAYOUT_CELLS;
    for (uint32_t i = 0; share <= limit[3] && share > limit[i]; i++) {
        tried.layout--;
    }
    // A line's cell is two adjacent samples as it is.
    for (; field->dims > 1 && tried.layout != HK_LAYOUT_PLAIN; tried.layout--) {
        if (is_possible(&tried) && layout_bytes(&tried) <= most_bytes) {
            return tried.layout;
        }
    }
    return HK_LAYOUT_PLAIN;
}
