// Seeded test matrices: meshes, random graphs, and the shapes that are hard to multiply.
#include "generate.h"

#include "recipe.h"

#include <ctype.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// Sizes are doubles until they are known to be within the limits.
typedef struct extent {
    double rows;
    double cols;
    double entries; // at most
} extent;

typedef struct family {
    const char *pattern; // each capital letter stands for a number
    extent (*measure)(const recipe *);
    void (*fill)(const recipe *, entry_list *);
    uint32_t axes;  // of a mesh
    bool corners;   // whether a mesh node's neighbours include the diagonal ones
    bool ones;      // every value is 1, instead of uniform in [0.5, 1.5)
    bool multigrid; // it stands for a triple product
} family;

static double block_order(const recipe *matrix)
{
    return matrix->two_numbers ? matrix->first : 1;
}

static extent measure_mesh(const recipe *matrix)
{
    const double side = matrix->last;
    const double axes = matrix->family->axes;
    const double nodes = pow(side, axes);
    const double links = matrix->family->corners
                             ? pow(3 * side - 2, axes)
                             : nodes + 2 * axes * (side - 1) * pow(side, axes - 1);
    const double block = block_order(matrix);
    return (extent){nodes * block, nodes * block, links * block * block};
}

// Lists a node's neighbours and itself in ascending order, and returns their number.
static uint32_t mesh_neighbours(const recipe *matrix, uint32_t node, uint32_t neighbours[27])
{
    const int64_t side = (int64_t)matrix->last;
    const int64_t layers = matrix->family->axes == 3 ? side : 1;
    uint32_t count = 0;
    for (int step = 0; step < 27; step++) {
        const int dx = step % 3 - 1;
        const int dy = step / 3 % 3 - 1;
        const int dz = step / 9 - 1;
        const int64_t x = node % side + dx;
        const int64_t y = node / side % side + dy;
        const int64_t z = node / side / side + dz;
        const bool inside = x >= 0 && x < side && y >= 0 && y < side && z >= 0 && z < layers;
        if (inside && (matrix->family->corners || abs(dx) + abs(dy) + abs(dz) <= 1)) {
            neighbours[count++] = (uint32_t)((z * side + y) * side + x);
        }
    }
    return count;
}

static void fill_mesh(const recipe *matrix, entry_list *list)
{
    const uint32_t block = (uint32_t)block_order(matrix);
    for (uint32_t row = 0; row < list->rows; row++) {
        uint32_t neighbours[27];
        const uint32_t count = mesh_neighbours(matrix, row / block, neighbours);
        for (uint32_t i = 0; i < count; i++) {
            for (uint32_t j = 0; j < block; j++) {
                spgemm_entries_add(list, row, neighbours[i] * block + j, 1);
            }
        }
    }
}

static extent measure_uniform(const recipe *matrix)
{
    return (extent){matrix->first, matrix->first, matrix->first * matrix->last};
}

static void fill_uniform(const recipe *matrix, entry_list *list)
{
    const uint64_t stream = hx_random(matrix->seed, STREAM_STRUCTURE);
    const size_t length = (size_t)matrix->last;
    list->count = list->capacity = list->rows * length;
    list->entries = hx_alloc(list->arena, list->count, sizeof *list->entries);
#pragma omp parallel for if (list->count > 1U << 16)
    for (uint32_t row = 0; row < list->rows; row++) {
        for (size_t k = row * length; k < (row + 1) * length; k++) {
            list->entries[k] = (matrix_entry){row, hx_random_below(stream, k, list->cols), 1};
        }
        spgemm_entries_sort_row(list->entries + row * length, length);
    }
}

// Renumbers rows and columns by one random permutation.
static void permute(entry_list *list, uint64_t stream)
{
    uint32_t *label = hx_alloc(list->arena, list->rows, sizeof *label);
    for (uint32_t i = 0; i < list->rows; i++) {
        const uint32_t other = hx_random_below(stream, i, i + 1);
        label[i] = label[other];
        label[other] = i;
    }
    for (size_t i = 0; i < list->count; i++) {
        list->entries[i].row = label[list->entries[i].row];
        list->entries[i].col = label[list->entries[i].col];
    }
}

static extent measure_rmat(const recipe *matrix)
{
    const double vertices = exp2(matrix->first);
    return (extent){vertices, vertices, vertices * matrix->last};
}

// Each edge descends into the quadrants with probabilities 0.57, 0.19, 0.19 and 0.05.
static void fill_rmat(const recipe *matrix, entry_list *list)
{
    const uint64_t stream = hx_random(matrix->seed, STREAM_STRUCTURE);
    const uint32_t scale = (uint32_t)matrix->first;
    const uint64_t edges = (uint64_t)matrix->last << scale;
    for (uint64_t edge = 0; edge < edges; edge++) {
        uint32_t row = 0;
        uint32_t col = 0;
        for (uint32_t level = 0; level < scale; level++) {
            const double draw = hx_random_unit(stream, edge * scale + level);
            const uint32_t quadrant = (uint32_t)((draw >= 0.57) + (draw >= 0.76) + (draw >= 0.95));
            row = 2 * row + quadrant / 2;
            col = 2 * col + quadrant % 2;
        }
        spgemm_entries_add(list, row, col, 1);
    }
    permute(list, hx_random(matrix->seed, STREAM_VERTICES));
}

static extent measure_identity(const recipe *matrix)
{
    return (extent){matrix->first, matrix->first, matrix->first};
}

static void fill_identity(const recipe *matrix, entry_list *list)
{
    for (uint32_t i = 0; i < (uint32_t)matrix->first; i++) {
        spgemm_entries_add(list, i, i, 1);
    }
}

static extent measure_dense(const recipe *matrix)
{
    return (extent){matrix->first, matrix->last, matrix->first * matrix->last};
}

static void fill_dense(const recipe *matrix, entry_list *list)
{
    for (uint32_t row = 0; row < (uint32_t)matrix->first; row++) {
        for (uint32_t col = 0; col < (uint32_t)matrix->last; col++) {
            spgemm_entries_add(list, row, col, 1);
        }
    }
}

// The random ones below are measured with room to spare.
static extent measure_unstructured(const recipe *matrix)
{
    const double rows = matrix->first * matrix->last;
    return (extent){rows, rows, 20 * matrix->first * rows};
}

static extent measure_network(const recipe *matrix)
{
    return (extent){matrix->last, matrix->last, 6 * matrix->last};
}

// Its size is that of the fine operator until it is filled.
static void fill_coarse(const recipe *matrix, entry_list *list)
{
    fill_mesh(matrix, list);
    spgemm_coarsen(list);
}

static const family families[] = {
    {"stencil5_N", measure_mesh, fill_mesh, .axes = 2},
    {"stencil9_N", measure_mesh, fill_mesh, .axes = 2, .corners = true},
    {"stencil7_N", measure_mesh, fill_mesh, .axes = 3},
    {"stencil27_N", measure_mesh, fill_mesh, .axes = 3, .corners = true},
    {"femB_N", measure_mesh, fill_mesh, .axes = 3, .corners = true},
    {"meshB_N", measure_unstructured, spgemm_fill_unstructured, .ones = false},
    {"multigrid_N", measure_mesh, fill_mesh, .axes = 3, .multigrid = true},
    {"amg_N", measure_mesh, fill_coarse, .axes = 3},
    {"road_N", measure_mesh, spgemm_fill_road, .axes = 2},
    {"web_N", measure_network, spgemm_fill_web, .ones = false},
    {"circuit_N", measure_network, spgemm_fill_circuit, .ones = false},
    {"band_N_K", measure_uniform, spgemm_fill_band, .ones = false},
    {"uniform_N_K", measure_uniform, fill_uniform, .ones = false},
    {"rmatS_E", measure_rmat, fill_rmat, .ones = false},
    {"identity_N", measure_identity, fill_identity, .ones = true},
    {"ones_N", measure_dense, fill_dense, .ones = true},
    {"ones_MxN", measure_dense, fill_dense, .ones = true},
};

// Digits, then k for 2^10 or m for 2^20. Returns 0 where there are none.
static double take_number(const char **cursor)
{
    double number = 0;
    for (; isdigit((unsigned char)**cursor); ++*cursor) {
        number = 10 * number + (**cursor - '0');
    }
    if (**cursor == 'k' || **cursor == 'm') {
        number *= *(*cursor)++ == 'k' ? 0x1p10 : 0x1p20;
    }
    return number;
}

static bool match(const family *candidate, const char *name, recipe *matrix)
{
    *matrix = (recipe){.family = candidate};
    for (const char *letter = candidate->pattern; *letter; letter++) {
        if (!isupper((unsigned char)*letter)) {
            if (*name++ != *letter) {
                return false;
            }
            continue;
        }
        matrix->last = take_number(&name);
        if (matrix->last == 0) {
            return false;
        }
        matrix->two_numbers = matrix->first != 0;
        if (!matrix->two_numbers) {
            matrix->first = matrix->last;
        }
    }
    matrix->shuffled = strcmp(name, "_shuffled") == 0;
    return matrix->shuffled || *name == '\0';
}

static HX_NORETURN void reject_name(const char *name)
{
    char patterns[256] = "";
    for (size_t i = 0; i < HX_COUNT(families); i++) {
        const size_t used = strlen(patterns);
        snprintf(patterns + used, sizeof patterns - used, "%s, ", families[i].pattern);
    }
    hx_reject("matrix=%s names no generator. They are %seach with positive numbers for the "
              "capitals and an optional _shuffled. Give a file with --input",
              name, patterns);
}

static recipe parse_name(const char *name)
{
    for (size_t i = 0; i < HX_COUNT(families); i++) {
        recipe matrix;
        if (!match(&families[i], name, &matrix)) {
            continue;
        }
        const extent size = families[i].measure(&matrix);
        if (!(size.entries <= SPGEMM_MAX_INDEX)) {
            hx_reject("matrix=%s has more entries than the limit of %u (2^31 - 1)", name,
                      SPGEMM_MAX_INDEX);
        }
        if (matrix.shuffled && size.rows != size.cols) {
            hx_reject("matrix=%s: only a square matrix can be shuffled", name);
        }
        return matrix;
    }
    reject_name(name);
}

void spgemm_generator_validate(const char *name)
{
    parse_name(name);
}

bool spgemm_generator_is_multigrid(const char *name)
{
    return parse_name(name).family->multigrid;
}

host_csr spgemm_generate(hx_arena *arena, const char *name, uint64_t seed)
{
    recipe matrix = parse_name(name);
    matrix.seed = seed;
    const extent size = matrix.family->measure(&matrix);
    entry_list list = {
        .arena = hx_arena_new(arena),
        .rows = (uint32_t)size.rows,
        .cols = (uint32_t)size.cols,
    };
    matrix.family->fill(&matrix, &list);
    if (!matrix.family->ones) {
        spgemm_entries_randomise(&list, hx_random(seed, STREAM_VALUES));
    }
    if (matrix.shuffled) {
        permute(&list, hx_random(seed, STREAM_SHUFFLE));
    }
    const host_csr result = spgemm_csr_from_entries(arena, &list);
    hx_arena_free(list.arena);
    return result;
}
