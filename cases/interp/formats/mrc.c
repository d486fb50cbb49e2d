// MRC and CCP4 maps: a header of 256 words, an extended header, and then columns, rows and
// sections, which may be the axes in any order.
#include "readers.h"

#include "shared/npy.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

#define HEADER_BYTES 1024U

// Places in the header, in words. Those of three words are by column, row and section, or else by
// x, y and z.
enum {
    WORD_COUNTS = 0,
    WORD_MODE = 3,
    WORD_STARTS = 4,
    WORD_XYZ_INTERVALS = 7,
    WORD_XYZ_LENGTHS = 10,
    WORD_XYZ_ANGLES = 13,
    WORD_AXES = 16,
    WORD_SPACE_GROUP = 22,
    WORD_EXTENDED_BYTES = 23,
    WORD_XYZ_ORIGIN = 49,
    WORD_SIGNATURE = 52,
};

enum {
    LAST_SPACE_GROUP = 230,
    STACK_GROUPS = 400, // is added to the space group of a stack of volumes
};

typedef struct header {
    unsigned char bytes[HEADER_BYTES];
    bool swapped;
    int axes[3]; // of the columns, rows and sections
} header;

static double word(const header *top, const char kind, const int place)
{
    const hx_npy words = {
        .kind = kind, .element_bytes = 4, .swapped = top->swapped, .data = top->bytes};
    return hx_npy_element(&words, (uint64_t)place);
}

static int32_t integer(const header *top, const int place)
{
    return (int32_t)word(top, 'i', place);
}

bool interp_starts_as_mrc(const char *top, const size_t bytes)
{
    return bytes >= HEADER_BYTES && memcmp(top + 4 * (size_t)WORD_SIGNATURE, "MAP", 3) == 0 &&
           strlen(top) < 4;
}

// Many programs write a wrong machine stamp, so the byte order is the one that makes sense. Some
// leave the axes 0.
static bool settle_axes(header *top)
{
    unsigned seen = 0;
    bool unset = true;
    for (int i = 0; i < 3; i++) {
        const int32_t count = integer(top, WORD_COUNTS + i);
        const int32_t axis = integer(top, WORD_AXES + i);
        if (axis < 0 || axis > 3 ||
            (axis == 0 && (count < 1 || count > (int32_t)INTERP_MAX_AXIS))) {
            return false;
        }
        top->axes[i] = axis > 0 ? axis - 1 : i;
        unset = unset && axis == 0;
        seen |= 1U << axis;
    }
    return seen == 0xe || (unset && (uint32_t)integer(top, WORD_MODE) <= UINT8_MAX);
}

static void read_header(hx_file *file, header *top)
{
    if (hx_file_read(file, top->bytes, HEADER_BYTES) < HEADER_BYTES) {
        hx_file_reject(file, "the file ends within the %u bytes of an MRC header", HEADER_BYTES);
    }
    top->swapped = !settle_axes(top);
    if (!settle_axes(top)) {
        hx_file_reject(file,
                       "this is no MRC or CCP4 map: MAPC, MAPR and MAPS do not name the axes");
    }
    int64_t extended = integer(top, WORD_EXTENDED_BYTES);
    for (char skipped[HEADER_BYTES]; extended != 0;) {
        const size_t step = extended < HEADER_BYTES ? (size_t)extended : HEADER_BYTES;
        if (extended < 0 || hx_file_read(file, skipped, step) < step) {
            hx_file_reject(file, "the file does not hold an extended header of %" PRId32 " bytes",
                           integer(top, WORD_EXTENDED_BYTES));
        }
        extended -= (int64_t)step;
    }
}

static hx_npy element_type(const hx_file *file, const header *top)
{
    static const struct {
        int32_t mode;
        char kind;
        uint32_t bytes;
    } modes[] = {{0, 'i', 1}, {1, 'i', 2}, {2, 'f', 4}, {6, 'u', 2}, {12, 'f', 2}};
    for (size_t i = 0; i < HX_COUNT(modes); i++) {
        if (modes[i].mode == integer(top, WORD_MODE)) {
            return (hx_npy){
                .kind = modes[i].kind, .element_bytes = modes[i].bytes, .swapped = top->swapped};
        }
    }
    hx_file_reject(file, "mode %" PRId32 " is not one of the real types: 0, 1, 2, 6 and 12",
                   integer(top, WORD_MODE));
}

static void take_sizes(const hx_file *file, const header *top, interp_grid *grid)
{
    const int32_t group = integer(top, WORD_SPACE_GROUP);
    const int32_t depth = integer(top, WORD_XYZ_INTERVALS + 2);
    const int32_t sections = integer(top, WORD_COUNTS + 2);
    const bool stack = group > STACK_GROUPS && group <= STACK_GROUPS + LAST_SPACE_GROUP &&
                       depth > 0 && sections > 0 && sections % depth == 0;
    grid->datasets = stack ? (uint32_t)(sections / depth) : 1;
    // Microscopy writes the groups 0 and 1, for maps that are not periodic.
    grid->periodic = group > 1 && group <= LAST_SPACE_GROUP;
    for (int i = 0; i < 3; i++) {
        const int32_t count = stack && i == 2 ? depth : integer(top, WORD_COUNTS + i);
        if (count < 1 || count > (int32_t)INTERP_MAX_AXIS) {
            hx_file_reject(file, "an axis has %" PRId32 " samples, but must have from 1 to %u",
                           count, INTERP_MAX_AXIS);
        }
        grid->size[top->axes[i]] = (uint32_t)count;
        grid->periodic = grid->periodic && count == integer(top, WORD_XYZ_INTERVALS + top->axes[i]);
    }
}

// As crystallographers lay a cell out: a along x, and b in the plane of x and y.
static interp_basis cell_directions(const header *top)
{
    double cosines[3];
    for (int i = 0; i < 3; i++) {
        const double degrees = word(top, 'f', WORD_XYZ_ANGLES + i);
        cosines[i] = degrees == 90 || degrees == 0 ? 0 : cos(degrees * M_PI / 180);
    }
    const double sine = sqrt(1 - cosines[2] * cosines[2]);
    const double y = (cosines[0] - cosines[1] * cosines[2]) / sine;
    return (interp_basis){{{1, 0, 0},
                           {cosines[2], sine, 0},
                           {cosines[1], y, sqrt(1 - cosines[1] * cosines[1] - y * y)}}};
}

static void take_geometry(const hx_file *file, const header *top, interp_grid *grid)
{
    grid->step = cell_directions(top);
    bool has_origin = false;
    for (int axis = 0; axis < 3; axis++) {
        const double length = word(top, 'f', WORD_XYZ_LENGTHS + axis);
        const int32_t intervals = integer(top, WORD_XYZ_INTERVALS + axis);
        const bool measured = length > 0 && intervals > 0;
        grid->unit = measured ? "angstrom" : grid->unit;
        for (int i = 0; measured && i < 3; i++) {
            grid->step.vector[axis][i] *= length / intervals;
        }
        const double origin = word(top, 'f', WORD_XYZ_ORIGIN + axis);
        grid->origin[axis] = isfinite(origin) ? origin : 0;
        has_origin = has_origin || grid->origin[axis] != 0;
    }
    interp_grid_check_shape(file, grid);
    for (int i = 0; !has_origin && i < 3; i++) {
        for (int k = 0; k < 3; k++) {
            grid->origin[k] += integer(top, WORD_STARTS + i) * grid->step.vector[top->axes[i]][k];
        }
    }
}

static const double *in_xyz_order(hx_arena *arena, const hx_file *file, const header *top,
                                  const interp_grid *grid, const hx_npy *stored)
{
    double *samples = hx_alloc(arena, stored->count, sizeof *samples);
    uint32_t at[3] = {0};
    for (uint64_t k = 0; k < stored->count; k++) {
        const double value = hx_npy_element(stored, k);
        if (!isfinite(value)) {
            hx_file_reject(file, "value %" PRIu64 " is not a finite number", k + 1);
        }
        samples[interp_grid_index(grid->size, at[0], at[1], at[2])] = value;
        for (int i = 0; i < 3 && ++at[top->axes[i]] == grid->size[top->axes[i]]; i++) {
            at[top->axes[i]] = 0;
        }
    }
    return samples;
}

void interp_read_mrc(hx_arena *arena, hx_file *file, const uint32_t dataset, interp_grid *grid)
{
    header top = {0};
    read_header(file, &top);
    hx_npy stored = element_type(file, &top);
    take_sizes(file, &top, grid);
    take_geometry(file, &top, grid);
    stored.count = interp_grid_count(grid->size);
    for (uint32_t each = 0; each < grid->datasets; each++) {
        hx_arena *scratch = hx_arena_new(arena);
        hx_npy_read_elements(scratch, file, &stored);
        if (each == dataset) {
            grid->samples = in_xyz_order(arena, file, &top, grid, &stored);
        }
        hx_arena_free(scratch);
    }
}
