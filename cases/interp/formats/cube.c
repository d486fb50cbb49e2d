// Gaussian cube: two comment lines, the origin, three axes, the atoms, then the values with the
// third axis varying fastest and the data sets interleaved.
#include "readers.h"
#include "scanner.h"

#include <stdlib.h>
#include <string.h>

#define MAX_ATOMS 100000000

static void end_line(interp_scanner *scanner, const char *what)
{
    if (interp_scan_line_has_more(scanner)) {
        hx_file_reject(scanner->file, "a Gaussian cube file has only %s on this line", what);
    }
}

static void read_axes(interp_scanner *scanner, interp_grid *grid)
{
    grid->unit = "bohr";
    for (int axis = 0; axis < 3; axis++) {
        const int64_t count = interp_scan_integer(scanner, "an axis's voxel count",
                                                  -(int64_t)INTERP_MAX_AXIS, INTERP_MAX_AXIS);
        if (count == 0) {
            hx_file_reject(scanner->file, "an axis has no voxels");
        }
        if (count < 0) {
            grid->unit = "angstrom (assumed from the negative voxel count)";
        }
        grid->size[axis] = (uint32_t)llabs(count);
        interp_scan_vector(scanner, "an axis's step vector", grid->step.vector[axis]);
        end_line(scanner, "a voxel count and a step vector");
    }
    interp_grid_check_shape(scanner->file, grid);
}

static void skip_atoms(interp_scanner *scanner, int64_t atoms)
{
    for (int64_t atom = 0; atom < atoms; atom++) {
        if (!interp_scan_word(scanner)) {
            hx_file_reject(scanner->file, "the file ends within its list of atoms");
        }
        // Some programs leave out the charge.
        int numbers = 0;
        for (; interp_scan_line_has_more(scanner); numbers++) {
            interp_scan_real(scanner, "an atom's charge and position");
        }
        if (numbers != 3 && numbers != 4) {
            hx_file_reject(scanner->file, "expected an atom: its element, charge and position");
        }
    }
}

// A negative atom count announces them, but OpenMolcas writes none after one, and Molden writes
// them after a positive count. Both write their values with exponents.
static bool has_dataset_ids(hx_file *file, int64_t atoms)
{
    size_t bytes = 0;
    const char *cursor = hx_file_peek(file, &bytes);
    cursor += strspn(cursor, " \t\r\n");
    const interp_top_line line = interp_top_next(&cursor);
    const char *after_count = line.start + strspn(line.start, "0123456789");
    if (atoms < 0) {
        return *line.start != '0' && strchr(" \t\r\n", *after_count);
    }
    cursor += strspn(cursor, " \t\r\n");
    return line.words > 1 && line.integers == line.words &&
           strtoul(line.start, NULL, 10) == line.words - 1 &&
           strcspn(cursor, "eEdD") < strcspn(cursor, " \t\r\n");
}

static uint32_t read_dataset_ids(interp_scanner *scanner)
{
    const int64_t count = interp_scan_integer(
        scanner, "the number of data sets, which a negative atom count announces", 1,
        INTERP_MAX_DATASETS);
    for (int64_t i = 0; i < count; i++) {
        interp_scan_integer(scanner, "a data set's id", INT32_MIN, INT32_MAX);
    }
    return (uint32_t)count;
}

void interp_read_cube(hx_arena *arena, hx_file *file, uint32_t dataset, interp_grid *grid)
{
    for (int comment = 0; comment < 2; comment++) {
        hx_file_line(file);
    }
    interp_scanner scanner = {.file = file};
    const int64_t atoms = interp_scan_integer(
        &scanner, "the atom count that follows a Gaussian cube file's two comment lines",
        -MAX_ATOMS, MAX_ATOMS);
    interp_scan_vector(&scanner, "the origin", grid->origin);
    grid->datasets = 1;
    if (interp_scan_line_has_more(&scanner)) {
        grid->datasets = (uint32_t)interp_scan_integer(&scanner, "the number of values in a voxel",
                                                       1, INTERP_MAX_DATASETS);
    }
    end_line(&scanner, "the atom count, the origin and the number of values in a voxel");
    read_axes(&scanner, grid);
    skip_atoms(&scanner, llabs(atoms));
    if (has_dataset_ids(file, atoms)) {
        grid->datasets = read_dataset_ids(&scanner);
    }
    if (dataset >= grid->datasets) {
        return;
    }

    hx_arena *scratch = hx_arena_new(arena);
    const interp_selection one = {.period = grid->datasets, .first = dataset, .width = 1};
    interp_grid_transpose(
        arena, grid, interp_scan_values(&scanner, scratch, interp_grid_count(grid->size), one));
    hx_arena_free(scratch);
    const char *rest = interp_scan_word(&scanner);
    if (rest) {
        hx_file_reject(file, "\"%.40s\" follows the last value", rest);
    }
}
