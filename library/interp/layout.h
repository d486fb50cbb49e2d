// The copies that linear interpolation can read: their sizes, and the choice among them.
#ifndef LIBRARY_INTERP_LAYOUT_H
#define LIBRARY_INTERP_LAYOUT_H

#include "field.h"

// Bricks or tiles, and then faces. Either part may be empty.
typedef struct layout_shape {
    size_t row, layer; // texels from a block to the next along y and z
    size_t texels;     // in all blocks
    size_t faces;
} layout_shape;

bool layout_has_bricks(const hk_field *field);
// Bricks or tiles.
bool layout_has_blocks(const hk_field *field);
layout_shape layout_shape_of(const hk_field *field);
// Skips a layout that the field cannot have.
size_t layout_bytes(const hk_field *field);

// The samples' size over the last-level cache's.
double layout_share_of_cache(const hx_device *device, const hk_field *field);
hk_interp_layout layout_choose(const hx_device *device, const hk_field *field, size_t most_bytes);

#endif
