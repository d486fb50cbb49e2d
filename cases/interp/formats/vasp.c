// VASP's CHGCAR, LOCPOT and their kin: a structure, then periodic grids with the first axis varying
// fastest. Augmentation data and a number for each atom may stand between two grids.
#include "readers.h"
#include "scanner.h"

#include <ctype.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#define MAX_ATOMS 100000000

static bool starts_with(const char *word, const char *letters)
{
    return word && *word && strchr(letters, tolower((unsigned char)*word));
}

// A POSCAR or XDATCAR starts the same way, but has no grid after its atoms.
bool interp_starts_as_vasp(const char *top, const size_t bytes)
{
    (void)bytes;
    interp_top_next(&top);
    const size_t scales = interp_top_next(&top).numbers;
    bool fits = scales == 1 || scales == 3;
    for (int axis = 0; axis < 3; axis++) {
        fits = fits && interp_top_next(&top).numbers == 3;
    }
    interp_top_line line = interp_top_next(&top);
    line = line.numbers == 0 ? interp_top_next(&top) : line;
    double atoms = 0;
    const char *count = line.start;
    for (size_t i = 0; i < line.numbers; i++) {
        char *end = NULL;
        atoms += (double)strtoul(count, &end, 10);
        count = end;
    }
    line = interp_top_next(&top);
    line = starts_with(line.start, "s") ? interp_top_next(&top) : line;
    if (!fits || atoms < 1 || atoms > MAX_ATOMS || !starts_with(line.start, "dck")) {
        return false;
    }
    for (uint32_t atom = 0; atom < atoms; atom++) {
        if (!interp_top_next(&top).exists) {
            return true; // the grid is out of sight
        }
    }
    do {
        line = interp_top_next(&top);
    } while (line.exists && line.words == 0);
    return line.words == 3 && line.integers == 3;
}

// One factor, one for each Cartesian component, or minus the cell's volume.
static interp_basis read_lattice(interp_scanner *scanner)
{
    double scale[3];
    scale[0] = scale[1] = scale[2] =
        interp_scan_real(scanner, "the scale that follows a VASP file's title");
    if (interp_scan_line_has_more(scanner) && interp_scan_at_number(scanner)) {
        scale[1] = interp_scan_real(scanner, "the scale of y");
        scale[2] = interp_scan_real(scanner, "the scale of z");
    }
    interp_scan_skip_line(scanner);
    interp_basis lattice;
    for (int axis = 0; axis < 3; axis++) {
        interp_scan_vector(scanner, "a lattice vector", lattice.vector[axis]);
        interp_scan_skip_line(scanner);
    }
    if (scale[0] < 0) {
        scale[0] = scale[1] = scale[2] = cbrt(-scale[0] / fabs(interp_basis_volume(&lattice)));
    }
    for (int i = 0; i < 9; i++) {
        lattice.vector[i / 3][i % 3] *= scale[i % 3];
    }
    return lattice;
}

// Returns their number.
static uint64_t skip_atoms(interp_scanner *scanner)
{
    while (interp_scan_peek(scanner) && !interp_scan_at_number(scanner)) {
        interp_scan_skip_line(scanner); // the elements, which version 4 leaves out
    }
    uint64_t atoms = 0;
    do {
        atoms += (uint64_t)interp_scan_integer(scanner, "a count of atoms", 0, MAX_ATOMS);
    } while (interp_scan_at_number(scanner));
    if (starts_with(interp_scan_peek(scanner), "s")) {
        interp_scan_skip_line(scanner); // Selective dynamics
    }
    if (!starts_with(interp_scan_peek(scanner), "dck")) {
        hx_file_reject(scanner->file, "expected Direct or Cartesian after the counts of atoms");
    }
    interp_scan_skip_line(scanner);
    for (uint64_t atom = 0; atom < atoms; atom++) {
        double position[3];
        interp_scan_vector(scanner, "an atom's position", position);
        interp_scan_skip_line(scanner);
    }
    return atoms;
}

// Moves past the line that has the sizes again. False at the end of the file.
static bool find_next_grid(interp_scanner *scanner, const interp_grid *grid, const uint64_t atoms)
{
    uint64_t unexplained = 0; // numbers, with no line of words above them
    bool explained = false;
    while (interp_scan_peek(scanner)) {
        explained = explained || !interp_scan_at_number(scanner);
        size_t words = 0;
        bool sizes = true;
        for (; interp_scan_line_has_more(scanner); words++) {
            int64_t size = 0;
            sizes = hx_text_integer(interp_scan_word(scanner), &size) == HX_PARSED && sizes &&
                    words < 3 && size == grid->size[words];
        }
        if (sizes && words == 3) {
            return true;
        }
        unexplained += explained ? 0 : words;
        if (unexplained > 3 * atoms) { // a magnetic moment for each
            interp_scan_reject_more(scanner, interp_grid_count(grid->size));
        }
    }
    return false;
}

void interp_read_vasp(hx_arena *arena, hx_file *file, const uint32_t dataset, interp_grid *grid)
{
    hx_file_line(file);
    interp_scanner scanner = {.file = file};
    grid->step = read_lattice(&scanner);
    const uint64_t atoms = skip_atoms(&scanner);
    for (int axis = 0; axis < 3; axis++) {
        grid->size[axis] = (uint32_t)interp_scan_integer(
            &scanner, "the grid's size that follows the atoms", 1, INTERP_MAX_AXIS);
        for (int i = 0; i < 3; i++) {
            grid->step.vector[axis][i] /= grid->size[axis];
        }
    }
    interp_grid_check_shape(file, grid);
    grid->unit = "angstrom";
    grid->periodic = true;
    const size_t count = interp_grid_count(grid->size);
    do {
        const bool keep = grid->datasets++ == dataset;
        const double *values = interp_scan_leading_values(
            &scanner, arena, count, (interp_selection){.period = 1, .width = keep});
        grid->samples = keep ? values : grid->samples;
        if (interp_scan_line_has_more(&scanner)) {
            interp_scan_reject_more(&scanner, count);
        }
    } while (find_next_grid(&scanner, grid, atoms));
}
