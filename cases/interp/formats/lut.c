// Colour look-up tables in the .cube format of Adobe and Resolve: keywords, then a 1D table, a 3D
// table with red varying fastest, or both.
#include "readers.h"
#include "scanner.h"

#include <math.h>
#include <string.h>
#include <strings.h>

typedef struct table {
    uint32_t size; // 0 if the file has no such table
    bool ranged;   // by its own keyword, which comes before the file's domain
    double min[3];
    double max[3];
} table;

bool interp_starts_as_lut(const char *top, const size_t bytes)
{
    (void)bytes;
    static const char *const keywords[] = {"LUT_1D_SIZE", "LUT_3D_SIZE"};
    top += strncmp(top, "\xef\xbb\xbf", 3) == 0 ? 3 : 0;
    for (interp_top_line line; (line = interp_top_next(&top)).exists && line.numbers == 0;) {
        for (size_t i = 0; i < HX_COUNT(keywords); i++) {
            if (strncasecmp(line.start, keywords[i], strlen(keywords[i])) == 0) {
                return true;
            }
        }
    }
    return false;
}

static void read_range(interp_scanner *scanner, table *into)
{
    into->ranged = true;
    into->min[0] = into->min[1] = into->min[2] = interp_scan_real(scanner, "the least input");
    into->max[0] = into->max[1] = into->max[2] = interp_scan_real(scanner, "the greatest input");
}

static void settle_domain(const hx_file *file, table *each, const table *domain)
{
    if (!each->ranged) {
        memcpy(each->min, domain->min, sizeof each->min);
        memcpy(each->max, domain->max, sizeof each->max);
    }
    for (int channel = 0; each->size > 0 && channel < 3; channel++) {
        const double width = each->max[channel] - each->min[channel];
        if (!(width > 0 && isfinite(width))) {
            hx_file_reject(file, "the domain of channel %d runs from %g to %g, but must rise",
                           channel + 1, each->min[channel], each->max[channel]);
        }
    }
}

static void read_keywords(interp_scanner *scanner, table *curves, table *cube)
{
    const table unit = {.max = {1, 1, 1}};
    table domain = unit;
    while (interp_scan_peek(scanner) && !interp_scan_at_number(scanner)) {
        if (interp_scan_accept(scanner, "LUT_1D_SIZE")) {
            curves->size = (uint32_t)interp_scan_integer(scanner, "the size", 2, INTERP_MAX_AXIS);
        } else if (interp_scan_accept(scanner, "LUT_3D_SIZE")) {
            cube->size = (uint32_t)interp_scan_integer(scanner, "the size", 2, INTERP_MAX_AXIS);
        } else if (interp_scan_accept(scanner, "LUT_1D_INPUT_RANGE")) {
            read_range(scanner, curves);
        } else if (interp_scan_accept(scanner, "LUT_3D_INPUT_RANGE")) {
            read_range(scanner, cube);
        } else if (interp_scan_accept(scanner, "DOMAIN_MIN")) {
            interp_scan_vector(scanner, "the least input of a channel", domain.min);
        } else if (interp_scan_accept(scanner, "DOMAIN_MAX")) {
            interp_scan_vector(scanner, "the greatest input of a channel", domain.max);
        } else {
            interp_scan_skip_line(scanner); // TITLE, and the flags for video levels
        }
    }
    if (curves->size == 0 && cube->size == 0) {
        hx_file_reject(scanner->file, "the colour table has no LUT_3D_SIZE or LUT_1D_SIZE");
    }
    settle_domain(scanner->file, curves, &domain);
    settle_domain(scanner->file, cube, curves->size > 0 ? &unit : &domain);
}

void interp_read_lut(hx_arena *arena, hx_file *file, const uint32_t dataset, interp_grid *grid)
{
    (void)dataset;
    interp_scanner scanner = {.file = file};
    table curves = {0};
    table cube = {0};
    read_keywords(&scanner, &curves, &cube);
    const table *shown = cube.size > 0 ? &cube : &curves;
    grid->datasets = 1;
    grid->components = 3;
    grid->unit = "colour value";
    for (int axis = 0; axis < 3; axis++) {
        if (shown == &curves &&
            (curves.min[axis] != curves.min[0] || curves.max[axis] != curves.max[0])) {
            hx_file_reject(file, "a 1D table alone must have one domain for all channels");
        }
        grid->size[axis] = axis == 0 || shown == &cube ? shown->size : 1;
        grid->origin[axis] = shown->min[axis];
        grid->step.vector[axis][axis] = (shown->max[axis] - shown->min[axis]) / (shown->size - 1);
    }
    interp_grid_check_shape(file, grid);
    const interp_selection colour = {.period = 3, .width = 3};
    if (shown == &cube && curves.size > 0) {
        grid->shaper.size = curves.size;
        memcpy(grid->shaper.min, curves.min, sizeof curves.min);
        memcpy(grid->shaper.max, curves.max, sizeof curves.max);
        grid->shaper.samples = interp_scan_leading_values(&scanner, arena, curves.size, colour);
    }
    grid->samples = interp_scan_values(&scanner, arena, interp_grid_count(grid->size), colour);
    const char *rest = interp_scan_word(&scanner);
    if (rest) {
        hx_file_reject(file, "\"%.40s\" follows the last value", rest);
    }
}

void interp_shaper_apply(const interp_shaper *shaper, double point[3])
{
    for (int channel = 0; shaper->size > 0 && channel < 3; channel++) {
        const double share =
            (point[channel] - shaper->min[channel]) / (shaper->max[channel] - shaper->min[channel]);
        const double at = fmin(fmax(share, 0), 1) * (shaper->size - 1);
        const double below = fmin(floor(at), shaper->size - 2);
        const double *sample = shaper->samples + 3 * (size_t)below + channel;
        point[channel] = sample[0] + (at - below) * (sample[3] - sample[0]);
    }
}
