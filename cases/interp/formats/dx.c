// OpenDX: numbered objects in any order. A `gridpositions` object gives the geometry, and each
// `array` is a data set, as text or binary, with the last axis varying fastest.
#include "readers.h"
#include "scanner.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>
#include <strings.h>

typedef struct array {
    uint64_t line; // of its header
    uint64_t items;
    uint32_t components;
    size_t real_bytes; // of a float or a double; 0 for other types
    bool binary;
    bool big_endian;
    const double *values;
} array;

static bool is(const char *word, const char *keyword)
{
    const size_t length = strlen(keyword);
    if (word[0] == '"') {
        return strncasecmp(word + 1, keyword, length) == 0 && word[length + 1] == '"';
    }
    return strcasecmp(word, keyword) == 0;
}

static const char *header_word(interp_scanner *scanner)
{
    const char *word = interp_scan_word(scanner);
    if (!word) {
        hx_file_reject(scanner->file, "the file ends within an object's header");
    }
    return word;
}

// A name is a number, or any text in quotes.
static void skip_name(interp_scanner *scanner)
{
    const char *word = header_word(scanner);
    for (bool open = word[0] == '"' && !strchr(word + 1, '"'); open;) {
        open = !strchr(header_word(scanner), '"');
    }
}

static void read_coordinates(interp_scanner *scanner, const char *what, int axes, double vector[3])
{
    for (int i = 0; i < 3 && (i < axes || interp_scan_at_number(scanner)); i++) {
        vector[i] = interp_scan_real(scanner, what);
    }
}

static void read_positions(interp_scanner *scanner, interp_grid *grid)
{
    interp_scan_accept(scanner, "counts");
    grid->size[2] = 1;
    int axes = 0;
    for (; axes < 2 || (axes < 3 && interp_scan_at_number(scanner)); axes++) {
        grid->size[axes] =
            (uint32_t)interp_scan_integer(scanner, "an axis's count", 1, INTERP_MAX_AXIS);
    }
    grid->step = (interp_basis){{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}};
    int deltas = 0;
    while (true) {
        if (interp_scan_accept(scanner, "origin")) {
            read_coordinates(scanner, "the origin", axes, grid->origin);
        } else if (deltas < 3 && interp_scan_accept(scanner, "delta")) {
            read_coordinates(scanner, "a delta vector", axes, grid->step.vector[deltas++]);
        } else {
            break;
        }
    }
    if (deltas != 0 && deltas < axes) {
        hx_file_reject(scanner->file, "a grid of %d axes has only %d delta lines", axes, deltas);
    }
    interp_grid_check_shape(scanner->file, grid);
}

static array read_array_header(interp_scanner *scanner)
{
    array found = {
        .line = hx_file_line_number(scanner->file), .components = 1, .real_bytes = sizeof(float)};
    const char *word = header_word(scanner);
    for (; !is(word, "data") && !is(word, "follows"); word = header_word(scanner)) {
        if (is(word, "items")) {
            found.items = (uint64_t)interp_scan_integer(scanner, "the number of items", 1,
                                                        INTERP_MAX_SAMPLES);
        } else if (is(word, "shape")) {
            found.components = (uint32_t)interp_scan_integer(scanner, "an item's shape", 1, 4);
        } else if (is(word, "rank")) {
            interp_scan_integer(scanner, "an item's rank", 0, 1);
        } else if (is(word, "type")) {
            const char *type = header_word(scanner);
            found.real_bytes = is(type, "double") ? sizeof(double) : 0;
            found.real_bytes = is(type, "float") ? sizeof(float) : found.real_bytes;
        } else if (is(word, "complex")) {
            hx_file_reject(scanner->file, "complex values cannot be interpolated here");
        } else {
            found.binary = found.binary || is(word, "binary") || is(word, "ieee");
            found.big_endian = found.big_endian || is(word, "msb");
        }
    }
    if (is(word, "data") && !is(header_word(scanner), "follows")) {
        hx_file_reject(scanner->file, "only arrays whose \"data follows\" can be read");
    }
    if (found.items == 0) {
        hx_file_reject(scanner->file, "the array does not give its number of items");
    }
    return found;
}

static double decode(const array *header, const unsigned char *bytes)
{
    uint64_t bits = 0;
    for (size_t i = 0; i < header->real_bytes; i++) {
        bits = bits << 8 | bytes[header->big_endian ? i : header->real_bytes - 1 - i];
    }
    const union {
        uint64_t bits;
        double value;
    } wide = {bits};
    const union {
        uint32_t bits;
        float value;
    } narrow = {(uint32_t)bits};
    return header->real_bytes == sizeof(double) ? wide.value : (double)narrow.value;
}

static const double *read_binary(hx_arena *arena, interp_scanner *scanner, const array *header)
{
    hx_file *file = scanner->file;
    if (header->real_bytes == 0) {
        hx_file_reject(file, "binary data must be of type float or double");
    }
    interp_scan_skip_line(scanner);
    const uint64_t total = header->items * header->components;
    double *values = NULL;
    for (uint64_t i = 0; i < total; i++) {
        unsigned char bytes[sizeof(double)];
        if (hx_file_read(file, bytes, header->real_bytes) < header->real_bytes) {
            hx_file_reject(file, "the file ends before value %" PRIu64 " of %" PRIu64, i + 1,
                           total);
        }
        if ((i & (i + 1)) == 0) {
            values = hx_resize(arena, values, 2 * i + 1, sizeof *values);
        }
        values[i] = decode(header, bytes);
        if (!isfinite(values[i])) {
            hx_file_reject(file, "value %" PRIu64 " is not a finite number", i + 1);
        }
    }
    return values;
}

static array read_array(hx_arena *arena, interp_scanner *scanner, bool keep)
{
    array found = read_array_header(scanner);
    if (found.binary) {
        found.values = read_binary(arena, scanner, &found);
    } else {
        const interp_selection selection = {.period = found.components,
                                            .width = keep ? found.components : 0};
        found.values = interp_scan_values(scanner, arena, found.items, selection);
    }
    return found;
}

static void check_array(const hx_file *file, const array *data, const interp_grid *grid)
{
    if (data->items != interp_grid_count(grid->size)) {
        hx_file_reject_at(file, data->line,
                          "the array has %" PRIu64 " items, but the grid has %u x %u x %u points",
                          data->items, grid->size[0], grid->size[1], grid->size[2]);
    }
    if (data->components == 2) {
        hx_file_reject_at(file, data->line, "an item has 2 components, but must have 1, 3 or 4");
    }
}

// Moves to the class of the next object, past what describes the previous one. False at the end.
static bool next_object(interp_scanner *scanner)
{
    for (const char *word; (word = interp_scan_word(scanner)) && !is(word, "end");) {
        if (is(word, "object")) {
            skip_name(scanner);
            interp_scan_accept(scanner, "class");
            return true;
        }
        if (!is(word, "attribute") && !is(word, "component") && !is(word, "member")) {
            hx_file_reject(scanner->file, "expected an OpenDX object, but found \"%.40s\"", word);
        }
        interp_scan_skip_line(scanner);
    }
    return false;
}

// These only tie other objects together.
static void skip_object(interp_scanner *scanner)
{
    static const char *const classes[] = {"gridconnections", "field",          "group", "series",
                                          "multigrid",       "compositefield", "string"};
    const char *word = header_word(scanner);
    for (size_t i = 0; i < HX_COUNT(classes); i++) {
        if (is(word, classes[i])) {
            interp_scan_skip_line(scanner);
            return;
        }
    }
    hx_file_reject(scanner->file, "\"%.40s\" is no class of object that a regular grid uses", word);
}

void interp_read_dx(hx_arena *arena, hx_file *file, uint32_t dataset, interp_grid *grid)
{
    interp_scanner scanner = {.file = file};
    hx_arena *scratch = hx_arena_new(arena);
    array data = {0};
    while (next_object(&scanner)) {
        if (interp_scan_accept(&scanner, "gridpositions")) {
            // An array lies on the latest grid before it, or else on the first one after it.
            interp_grid unused = {0};
            read_positions(&scanner, !data.values || grid->size[0] == 0 ? grid : &unused);
        } else if (interp_scan_accept(&scanner, "array")) {
            const bool keep = grid->datasets++ == dataset;
            const array found = read_array(scratch, &scanner, keep);
            data = keep ? found : data;
        } else {
            skip_object(&scanner);
        }
    }
    if (grid->datasets == 0) {
        hx_file_reject(file, "the file ends without an array of data");
    }
    if (!data.values) {
        return;
    }
    if (grid->size[0] == 0) {
        hx_file_reject_at(file, data.line,
                          "no gridpositions object goes with this array: the file is a "
                          "tetrahedral or other irregular mesh, not a regular grid");
    }
    check_array(file, &data, grid);
    grid->components = data.components;
    interp_grid_transpose(arena, grid, data.values);
    hx_arena_free(scratch);
}
