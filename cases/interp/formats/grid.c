// Chooses the reader for a file, and prints what it saw.
#include "readers.h"

#include "shared/npy.h"

#include <fnmatch.h>
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

typedef struct format {
    const char *name;
    const char *names; // of its files, as a glob
    const char *mark;  // a glob that tells it near the top of a file with another name
    void (*read)(hx_arena *arena, hx_file *file, uint32_t dataset, interp_grid *grid);
    bool (*starts)(const char *top, size_t bytes); // tells it whatever the name
} format;

#define VASP_NAMES "?(*[-_.])@(chgcar|chg|locpot|elfcar|parchg|aeccar[0-2])?([-_]+([!.]))"

static const format npy_format = {.name = "npy", .read = interp_read_npy};
static const format formats[] = {
    {"cube", "?*.cub?(e)", "*OUTER[ \t]LOOP*", interp_read_cube, NULL},
    {"dx", "?*.dx?(bin)", "*gridpositions*", interp_read_dx, NULL},
    {"xsf", "?*.?(a)xsf", "*BEGIN_BLOCK_DATAGRID*", interp_read_xsf, NULL},
    {"mrc", "?*.@(mrc|map|ccp4|rec)", NULL, interp_read_mrc, interp_starts_as_mrc},
    {"vasp", VASP_NAMES, NULL, interp_read_vasp, interp_starts_as_vasp},
    {"lut", NULL, NULL, interp_read_lut, interp_starts_as_lut},
};

static bool matches(const char *glob, const char *text)
{
    return glob && fnmatch(glob, text, FNM_CASEFOLD | FNM_EXTMATCH) == 0;
}

static const format *find_format(hx_file *file)
{
    hx_npy array;
    if (hx_npy_peek(file, &array)) {
        return shared_npy_is_grid(&array) || array.dimensions == 1 ? &npy_format : NULL;
    }
    size_t bytes = 0;
    const char *top = hx_file_peek(file, &bytes);
    const format *named = NULL;
    const format *marked = NULL;
    for (const format *each = formats; each < formats + HX_COUNT(formats); each++) {
        if (each->starts && each->starts(top, bytes)) {
            return each;
        }
        named = !named && matches(each->names, hx_file_name(file)) ? each : named;
        marked = matches(each->mark, top) ? each : marked;
    }
    return named ? named : marked;
}

bool interp_grid_recognises(hx_file *file)
{
    const format *found = find_format(file);
    hx_npy array;
    if (found == &npy_format && hx_npy_peek(file, &array)) {
        if (!shared_npy_is_grid(&array)) {
            return false; // a line of numbers is a field only where the user names the case
        }
        // Nothing in the file tells a field from a trajectory or a table.
        hx_file_note(file,
                     "an array of the shape %s, taken for a field of interp: samples on a regular "
                     "grid, not positions",
                     hx_npy_shape(hx_file_arena(file), &array));
    }
    return found != NULL;
}

interp_grid interp_grid_read(hx_arena *arena, hx_file *file, uint32_t dataset)
{
    const format *found = find_format(file);
    if (!found) {
        hx_file_reject(
            file,
            "this is no Gaussian cube, OpenDX, XSF, VASP, MRC or npy grid, and no colour table");
    }
    interp_grid grid = {.components = 1, .unit = "not in file"};
    found->read(arena, file, dataset, &grid);
    if (dataset >= grid.datasets) {
        hx_file_reject(file, "there is no data set %u: the file has %u, counted from 0", dataset,
                       grid.datasets);
    }
    grid.format = found->name;
    return grid;
}

void interp_grid_check_shape(const hx_file *file, interp_grid *grid)
{
    if (interp_grid_count(grid->size) > INTERP_MAX_SAMPLES) {
        hx_file_reject(file, "a grid of %u x %u x %u is past the limit of %" PRIu64 " samples",
                       grid->size[0], grid->size[1], grid->size[2], INTERP_MAX_SAMPLES);
    }
    interp_basis dual;
    if (grid->size[2] == 1 && !interp_basis_dual(&grid->step, &dual)) {
        interp_basis_complete(&grid->step);
    }
    if (!interp_basis_dual(&grid->step, &dual)) {
        hx_file_reject(file, "the grid's axis vectors are not independent: its cells are flat");
    }
}

void interp_grid_transpose(hx_arena *arena, interp_grid *grid, const double *values)
{
    const size_t width = grid->components;
    double *samples = hx_alloc(arena, interp_grid_count(grid->size) * width, sizeof *samples);
    // Plane by plane, so that a large grid's reads and writes both stay in the cache.
    for (uint32_t y = 0; y < grid->size[1]; y++) {
        for (uint32_t z = 0; z < grid->size[2]; z++) {
            for (uint32_t x = 0; x < grid->size[0]; x++) {
                const size_t from = ((size_t)x * grid->size[1] + y) * grid->size[2] + z;
                memcpy(samples + interp_grid_index(grid->size, x, y, z) * width,
                       values + from * width, width * sizeof *values);
            }
        }
    }
    grid->samples = samples;
}

static void print_vector(const char *key, const double vector[3])
{
    printf("%s=%.9g %.9g %.9g\n", key, vector[0], vector[1], vector[2]);
}

static void print_statistics(const interp_grid *grid)
{
    const size_t count = interp_grid_count(grid->size) * grid->components;
    double min = INFINITY;
    double max = -INFINITY;
    long double sum = 0; // orbitals cancel almost wholly
    for (size_t i = 0; i < count; i++) {
        min = fmin(min, grid->samples[i]);
        max = fmax(max, grid->samples[i]);
        sum += grid->samples[i];
    }
    printf("min=%s\nmax=%s\nsum=%s\n", hx_text_from_number(min).text, hx_text_from_number(max).text,
           hx_text_from_number((double)sum).text);
}

void interp_grid_inspect(hx_arena *arena, hx_file *file)
{
    const interp_grid grid = interp_grid_read(arena, file, 0);
    printf("format=%s\ndatasets=%u\ncomponents=%u\n", grid.format, grid.datasets, grid.components);
    printf("nx=%u\nny=%u\nnz=%u\n", grid.size[0], grid.size[1], grid.size[2]);
    print_statistics(&grid);
    printf("length_unit=%s\n", grid.unit);
    print_vector("origin", grid.origin);
    print_vector("step_x", grid.step.vector[0]);
    print_vector("step_y", grid.step.vector[1]);
    print_vector("step_z", grid.step.vector[2]);
    printf("repeated_end_planes=%s\n", grid.ends_repeat ? "yes" : "no");
    printf("periodic=%s\n", interp_grid_periodic(&grid) ? "yes" : "not stated");
    if (grid.shaper.size > 0) {
        printf("shaper=%u\n", grid.shaper.size);
    }
}
