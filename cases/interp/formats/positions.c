// Which columns hold the coordinates, and what is wrong with a row.
#include "positions.h"

#include "shared/heading.h"
#include "shared/npy.h"
#include "shared/rows.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

#define X_NAMES "x|red"
#define Y_NAMES "y|green"
#define Z_NAMES "z|blue"

static const shared_rows_subject subject = {.pair = "a point's coordinates",
                                            .names = X_NAMES "|" Y_NAMES "|" Z_NAMES};

static void add(hx_arena *arena, const hx_file *file, interp_positions *list, const double at[3])
{
    if (list->count == INTERP_MAX_POINTS) {
        hx_file_reject(file, "the points are past the limit of %" PRIu64, INTERP_MAX_POINTS);
    }
    if (!isfinite(at[0]) || !isfinite(at[1]) || !isfinite(at[2])) {
        hx_file_reject(file, "point %zu, counted from 0, has a coordinate that is not finite",
                       list->count);
    }
    if ((list->count & (list->count - 1)) == 0) {
        list->at = hx_resize(arena, list->at, list->count ? 2 * list->count : 1, sizeof *list->at);
    }
    memcpy(list->at[list->count++], at, sizeof *list->at);
}

static void read_array(hx_arena *arena, hx_file *file, hx_npy array, const uint32_t columns,
                       interp_positions *list)
{
    const bool fits =
        array.dimensions == 2 ? array.shape[1] == columns : array.dimensions == 1 && columns == 1;
    if (!fits || array.shape[0] > INTERP_MAX_POINTS) {
        hx_file_reject(file,
                       "the array has the shape %s, but the points of this field need (n, %u), "
                       "with n up to %" PRIu64,
                       hx_npy_shape(arena, &array), columns, INTERP_MAX_POINTS);
    }
    hx_arena *scratch = hx_arena_new(arena);
    array = hx_npy_read(scratch, file);
    for (uint64_t row = 0; row < array.shape[0]; row++) {
        double at[3] = {0};
        for (uint32_t axis = 0; axis < columns; axis++) {
            at[axis] = hx_npy_element(&array, row * columns + axis);
        }
        add(arena, file, list, at);
    }
    hx_arena_free(scratch);
}

static size_t filled_cells(const shared_rows *rows, const shared_cells *row)
{
    size_t count = 0;
    for (size_t column = 0; column < row->count; column++) {
        count += !shared_rows_is_label(rows, column) && shared_cell(row, column)[0] != '\0';
    }
    return count;
}

// Under a heading that names each coordinate, and no further one, other columns may hold anything.
static void read_table(hx_arena *arena, hx_file *file, const uint32_t columns,
                       interp_positions *list)
{
    static const char *const names[3] = {X_NAMES, Y_NAMES, Z_NAMES};
    shared_rows *rows = shared_rows_open(arena, file, &subject);
    bool named = true;
    for (uint32_t axis = 0; axis < 3; axis++) {
        named =
            named && (shared_rows_named(rows, names[axis]) != SHARED_NO_COLUMN) == (axis < columns);
    }
    size_t places[3];
    for (uint32_t axis = 0; axis < 3; axis++) {
        places[axis] =
            named ? shared_rows_named(rows, names[axis]) : shared_rows_column(rows, axis);
    }
    for (const shared_cells *row; (row = shared_rows_next(rows));) {
        if (!named && filled_cells(rows, row) != columns) {
            hx_file_reject(file,
                           "the row has %zu cells, but a point of this field has %u; to read "
                           "some columns of more, head them %.*s",
                           filled_cells(rows, row), columns, (int)(3 * columns - 2), "x, y, z");
        }
        double at[3] = {0};
        for (uint32_t axis = 0; axis < columns && axis < 3; axis++) {
            at[axis] = shared_rows_number(rows, places[axis], "coordinate");
        }
        add(arena, file, list, at);
    }
}

// One number a line. Words are titles until the first number, or until a heading with x.
static void read_column(hx_arena *arena, hx_file *file, interp_positions *list)
{
    shared_cells *cells = shared_cells_new(arena);
    size_t named = SHARED_NO_COLUMN;
    for (const char *line; (line = hx_file_line(file));) {
        if (line[strspn(line, " \t,;")] == '\0' || shared_comment_text(line)) {
            continue;
        }
        shared_cells_split(cells, line, strchr(line, ';') ? ';' : ',');
        const bool headed = named != SHARED_NO_COLUMN;
        double at[3] = {0};
        if ((headed || cells->count == 1) &&
            shared_cell_number(cells, headed ? named : 0, at) == HX_PARSED) {
            add(arena, file, list, at);
        } else if (headed || list->count > 0 ||
                   strspn(shared_cell(cells, 0), "+-.0123456789") > 0) {
            hx_file_reject(file, "'%.40s' is not one plain number", line);
        } else {
            named = shared_cells_find(cells, X_NAMES);
        }
    }
}

interp_positions interp_positions_read(hx_arena *arena, hx_file *file, const uint32_t columns)
{
    interp_positions list = {0};
    hx_npy array;
    if (hx_npy_peek(file, &array)) {
        read_array(arena, file, array, columns, &list);
    } else if (columns > 1 || shared_rows_peek(arena, file, &subject)) {
        read_table(arena, file, columns, &list);
    } else {
        read_column(arena, file, &list);
    }
    if (list.count == 0) {
        hx_file_reject(file, "the file holds no point");
    }
    return list;
}
