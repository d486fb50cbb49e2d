// A user's regular grid as its file stores it, in any of the formats of readers.h.
#ifndef INTERP_GRID_H
#define INTERP_GRID_H

#include "basis.h"

#include <harness.h>

#define INTERP_MAX_AXIS 65536U
#define INTERP_MAX_SAMPLES (UINT64_C(1) << 30)
#define INTERP_MAX_DATASETS 65536U

// Curves that a colour passes through, one for each channel, before it is looked up in a 3D table.
typedef struct interp_shaper {
    uint32_t size; // 0 if there are none
    double min[3]; // the inputs of the first and the last sample
    double max[3];
    const double *samples; // channels vary fastest
} interp_shaper;

typedef struct interp_grid {
    const char *format;
    uint32_t datasets; // in the file; the members below describe the one that was asked for
    uint32_t size[3];  // samples along the file's axes; size[2] is 1 for a plane
    uint32_t
        components;   // of a sample: 1, or 3 for a force or colour, or 4 for a force and its energy
    double origin[3]; // the position of the first sample
    interp_basis step;     // from one sample to the next, along each axis
    const char *unit;      // of length
    bool lattice_spanned;  // the file declares a crystal, and each axis spans a lattice vector
    bool ends_repeat;      // the last plane along each axis is the first one again
    bool periodic;         // by its format, with no plane repeated
    const double *samples; // components vary fastest, then the first axis
    interp_shaper shaper;
} interp_grid;

bool interp_grid_recognises(hx_file *file);
// Reads the whole file and keeps one data set, counted from 0. Rejects a bad file.
interp_grid interp_grid_read(hx_arena *arena, hx_file *file, uint32_t dataset);
void interp_grid_inspect(hx_arena *arena, hx_file *file);
// Turns a user's point into the coordinates of `origin` and `step`. Without a shaper it is in them.
void interp_shaper_apply(const interp_shaper *shaper, double point[3]);

// Whether the file itself shows the field to be periodic.
static inline bool interp_grid_periodic(const interp_grid *grid)
{
    return grid->periodic || (grid->lattice_spanned && grid->ends_repeat);
}

static inline uint32_t interp_grid_dims(const interp_grid *grid)
{
    if (grid->size[2] > 1) {
        return 3;
    }
    return grid->size[1] > 1 ? 2 : 1;
}

static inline size_t interp_grid_count(const uint32_t size[3])
{
    return (size_t)size[0] * size[1] * size[2];
}

static inline size_t interp_grid_index(const uint32_t size[3], uint32_t x, uint32_t y, uint32_t z)
{
    return ((size_t)z * size[1] + y) * size[0] + x;
}

#endif
