// The patterns of applications that have no grid: meshes, roads, web graphs, bands and circuits.
#include "recipe.h"

#include <math.h>

// Gives a node 15.5 neighbours, as a Delaunay mesh of tetrahedra does.
#define MESH_RADIUS 1.58
#define ROAD_SHARE 0.68
#define WEB_MOST_LINKS 4000U
#define WEB_EXPONENT 2.1
#define WEB_ZETA 1.5602 // at that exponent
#define WEB_NEAR_SHARE 0.7
#define WEB_WINDOW 6000U
#define BAND_WINDOW_PER_DRAW 80U
#define CIRCUIT_DRAWS 4U
#define CIRCUIT_WINDOW 400U
#define CIRCUIT_RAILS 6U

// Each node lies anywhere in its own cell of a cubic grid. The neighbours come in ascending order.
static uint32_t nodes_in_reach(const double *positions, const int64_t nodes, const int64_t side,
                               const int64_t node, uint32_t found[125])
{
    uint32_t count = 0;
    for (int step = 0; step < 125; step++) {
        const int64_t x = node % side + step % 5 - 2;
        const int64_t y = node / side % side + step / 5 % 5 - 2;
        const int64_t other = ((node / side / side + step / 25 - 2) * side + y) * side + x;
        if (x < 0 || x >= side || y < 0 || y >= side || other < 0 || other >= nodes) {
            continue;
        }
        double square = 0;
        for (int axis = 0; axis < 3; axis++) {
            const double apart = positions[3 * node + axis] - positions[3 * other + axis];
            square += apart * apart;
        }
        found[count] = (uint32_t)other;
        count += square <= MESH_RADIUS * MESH_RADIUS;
    }
    return count;
}

void spgemm_fill_unstructured(const recipe *matrix, entry_list *list)
{
    const uint64_t stream = hx_random(matrix->seed, STREAM_STRUCTURE);
    const uint32_t block = (uint32_t)matrix->first;
    const uint32_t nodes = (uint32_t)matrix->last;
    uint32_t side = 1;
    while ((uint64_t)side * side * side < nodes) {
        side++;
    }
    double *positions = hx_alloc(list->arena, nodes, 3 * sizeof *positions);
    for (uint32_t node = 0; node < nodes; node++) {
        const uint32_t cell[] = {node % side, node / side % side, node / side / side};
        for (size_t axis = 0; axis < HX_COUNT(cell); axis++) {
            const size_t at = 3 * (size_t)node + axis;
            positions[at] = cell[axis] + hx_random_unit(stream, at);
        }
    }
    for (uint32_t node = 0; node < nodes; node++) {
        uint32_t found[125];
        const uint32_t count = nodes_in_reach(positions, nodes, side, node, found);
        for (uint32_t row = node * block; row < (node + 1) * block; row++) {
            for (uint32_t i = 0; i < count * block; i++) {
                spgemm_entries_add(list, row, found[i / block] * block + i % block, 1);
            }
        }
    }
}

// A link is drawn under the number of its lower end, so both ends agree.
void spgemm_fill_road(const recipe *matrix, entry_list *list)
{
    const uint64_t stream = hx_random(matrix->seed, STREAM_STRUCTURE);
    const uint32_t side = (uint32_t)matrix->last;
    for (uint32_t row = 0, x = 0; row < list->rows; row++, x = x + 1 < side ? x + 1 : 0) {
        const bool inside[] = {row >= side, x > 0, x + 1 < side, row + side < list->rows};
        const uint32_t others[] = {row - side, row - 1, row + 1, row + side};
        for (size_t way = 0; way < HX_COUNT(others); way++) {
            const uint64_t link = 2 * (uint64_t)(way < 2 ? others[way] : row) + (way % 3 == 0);
            if (inside[way] && hx_random_unit(stream, link) < ROAD_SHARE) {
                spgemm_entries_add(list, row, others[way], 1);
            }
        }
    }
}

// Uniform in a window about the row, which moves inwards at the ends.
static uint32_t near_column(const entry_list *list, const uint64_t stream, const uint32_t row,
                            const uint64_t window)
{
    const uint32_t width = window < list->cols ? (uint32_t)window : list->cols;
    const uint32_t centred = row > width / 2 ? row - width / 2 : 0;
    const uint32_t first = centred < list->cols - width ? centred : list->cols - width;
    return first + hx_random_below(stream, list->count, width);
}

// Zipf's law gives a page's links. Those that go far prefer a few pages.
void spgemm_fill_web(const recipe *matrix, entry_list *list)
{
    const uint64_t stream = hx_random(matrix->seed, STREAM_STRUCTURE);
    const uint64_t lengths = hx_random(stream, 0);
    const uint64_t kinds = hx_random(stream, 1);
    const uint64_t targets = hx_random(stream, 2);
    const uint64_t pages = hx_random(stream, 3);
    double *chances = hx_alloc(list->arena, WEB_MOST_LINKS, sizeof *chances);
    for (uint32_t i = 0; i < WEB_MOST_LINKS; i++) {
        chances[i] = pow(i + 1, -WEB_EXPONENT) / WEB_ZETA;
    }
    for (uint32_t row = 0; row < list->rows; row++) {
        const size_t first = list->count;
        double left = hx_random_unit(lengths, row);
        for (uint32_t link = 0; link < WEB_MOST_LINKS && left >= 0; left -= chances[link++]) {
            const double draw = hx_random_unit(targets, list->count);
            const uint64_t rank = (uint64_t)(list->cols * draw * draw * draw * draw);
            spgemm_entries_add(list, row,
                               hx_random_unit(kinds, list->count) < WEB_NEAR_SHARE
                                   ? near_column(list, targets, row, WEB_WINDOW)
                                   : hx_random_below(pages, rank, list->cols),
                               1);
        }
        spgemm_entries_sort_row(list->entries + first, list->count - first);
    }
}

static void add_band(entry_list *list, const uint64_t stream, const uint32_t draws,
                     const uint64_t window)
{
    for (uint32_t row = 0; row < list->rows; row++) {
        for (uint32_t i = 0; i < draws; i++) {
            spgemm_entries_add(list, row, near_column(list, stream, row, window), 1);
        }
        spgemm_entries_sort_row(list->entries + list->count - draws, draws);
    }
}

void spgemm_fill_band(const recipe *matrix, entry_list *list)
{
    add_band(list, hx_random(matrix->seed, STREAM_STRUCTURE), (uint32_t)matrix->last,
             (uint64_t)matrix->last * BAND_WINDOW_PER_DRAW);
}

// A rail's links grow with the root of the size, so the product's entries grow with the size.
void spgemm_fill_circuit(const recipe *matrix, entry_list *list)
{
    add_band(list, hx_random(matrix->seed, STREAM_STRUCTURE), CIRCUIT_DRAWS, CIRCUIT_WINDOW);
    const uint64_t stream = hx_random(matrix->seed, STREAM_VERTICES);
    const uint32_t links = (uint32_t)(4 * sqrt(list->rows));
    for (uint32_t i = 0; i < CIRCUIT_RAILS * links; i++) {
        const uint32_t rail = hx_random_below(stream, i / links, list->rows);
        const uint32_t node = hx_random_below(stream, CIRCUIT_RAILS + i, list->rows);
        spgemm_entries_add(list, rail, node, 1);
        spgemm_entries_add(list, node, rail, 1);
    }
    for (uint32_t row = 0; row < list->rows; row++) {
        spgemm_entries_add(list, row, row, 1);
    }
}
