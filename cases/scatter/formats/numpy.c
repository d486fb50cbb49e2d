// Items as NumPy saves them, in npy files or one npz: an array of pairs, or one of keys with or
// without one of their values or rows.
#include "items.h"

#include "shared/cells.h"
#include "shared/npy.h"

#include <inttypes.h>
#include <string.h>

typedef struct source {
    const hx_file *file;
    hx_npy array;
} source;

static uint64_t width_of(const hx_npy *array)
{
    return array->dimensions == 2 ? array->shape[1] : 1;
}

bool scatter_is_single_column(hx_file *file)
{
    hx_npy array;
    return hx_npy_peek(file, &array) && width_of(&array) == 1 &&
           (array.dimensions == 1 || array.dimensions == 2);
}

static source read_source(hx_arena *arena, hx_file *file, const uint64_t widest, const char *shapes)
{
    hx_npy header;
    if (hx_npy_peek(file, &header)) {
        if (header.dimensions < 1 || header.dimensions > 2 || width_of(&header) < 1 ||
            width_of(&header) > widest) {
            hx_file_reject(file, "the shape must be %s, and not %s", shapes,
                           hx_npy_shape(arena, &header));
        }
        scatter_check_count(file, header.shape[0] * (widest > 2 ? width_of(&header) : 1));
    }
    return (source){file, hx_npy_read(arena, file)};
}

static double read_cell(const scatter_list *list, const source *from, const uint64_t row,
                        const uint64_t column, const char *what,
                        const char *(*fault_of)(const scatter_list *, double))
{
    const double cell = hx_npy_element(&from->array, row * width_of(&from->array) + column);
    const char *fault = fault_of(list, cell);
    if (fault) {
        hx_file_reject(from->file, "the %s %.17g at index %" PRIu64 "%s %s", what, cell, row,
                       list->width > 1 && width_of(&from->array) > 1
                           ? hx_format(list->arena, ", column %" PRIu64, column)
                           : "",
                       fault);
    }
    return cell;
}

static source read_values(hx_arena *arena, hx_file *file, const uint64_t keys)
{
    hx_npy header;
    if (!hx_npy_peek(file, &header)) {
        hx_file_reject(file, "after the keys must come an npy array of values or rows");
    }
    const source values = read_source(arena, file, SCATTER_MAX_WIDTH,
                                      "(n,) for values, or (n, width) for rows of up to 4096");
    if (values.array.shape[0] != keys) {
        hx_file_reject(file, "there are %" PRIu64 " %s for %" PRIu64 " keys", values.array.shape[0],
                       width_of(&values.array) > 1 ? "rows" : "values", keys);
    }
    return values;
}

static void read_npy(scatter_list *list, hx_file *file, hx_file *value_file)
{
    hx_arena *arrays = hx_arena_new(list->arena);
    const source keys = read_source(
        arrays, file, 2,
        "(n, 2) for keys and values, or (n,) for the keys, which come before their rows");
    const source values = value_file ? read_values(arrays, value_file, keys.array.shape[0]) : keys;
    list->width = value_file ? (uint32_t)width_of(&values.array) : 1;
    if (!value_file && width_of(&keys.array) == 1) {
        scatter_list_count_keys(list);
    }
    double *row = hx_alloc(arrays, list->width, sizeof *row);
    row[0] = 1;
    for (uint64_t item = 0; item < keys.array.shape[0]; item++) {
        const double key = read_cell(list, &keys, item, 0, "key", scatter_key_fault);
        const bool has_row = !list->keys_alone && key != SCATTER_PADDING_AS_READ;
        for (uint32_t column = 0; has_row && column < list->width; column++) {
            row[column] = read_cell(list, &values, item, value_file ? column : 1, "value",
                                    scatter_value_fault);
        }
        scatter_list_add(list, file, key, row);
    }
    hx_arena_free(arrays);
}

static bool is_npz(const hx_file *file)
{
    for (size_t i = 0; i < hx_file_members(file); i++) {
        const char *dot = strrchr(hx_file_member_path(file, i), '.');
        if (!dot || strcmp(dot, ".npy") != 0) {
            return false;
        }
    }
    return hx_file_members(file) > 0;
}

bool scatter_is_numpy(hx_file *file)
{
    hx_npy header;
    return is_npz(file) || hx_npy_peek(file, &header) || hx_file_has_extension(file, ".npy") ||
           hx_file_has_extension(file, ".npz");
}

static size_t array_named(const hx_file *archive, const char *pattern)
{
    for (size_t i = 0; i < hx_file_members(archive); i++) {
        if (shared_name_matches(basename(hx_file_member_path(archive, i)), pattern)) {
            return i;
        }
    }
    return HX_NPZ_NONE;
}

// Members of an npz file. They are the same one for an array of pairs, or keys alone.
typedef struct choice {
    size_t keys; // HX_NPZ_NONE if there is no choice
    size_t values;
    bool named;
} choice;

static bool holds_floats(hx_arena *arena, const hx_file *archive, const size_t index)
{
    hx_npy header;
    return hx_npy_peek(hx_file_open_member(arena, archive, index), &header) && header.kind == 'f';
}

// Of two arrays, one name settles both. Without one, integers beside floats are the keys, and else
// the first array is.
static choice choose_arrays(hx_arena *arena, const hx_file *archive)
{
    const size_t keys = array_named(archive, "@(" SCATTER_KEY_NAMES ")npy");
    const size_t values = array_named(archive, "@(" SCATTER_VALUE_NAMES ")npy");
    if (keys != HX_NPZ_NONE && values != HX_NPZ_NONE) {
        return (choice){keys, values, true};
    }
    if (hx_file_members(archive) != 2) {
        const bool alone = hx_file_members(archive) == 1;
        return (choice){.keys = alone ? 0 : HX_NPZ_NONE, .named = alone && keys == 0};
    }
    const bool named = keys != HX_NPZ_NONE || values != HX_NPZ_NONE;
    const size_t likely = array_named(archive, "@(" SCATTER_LIKELY_KEY_NAMES ")npy");
    bool swapped = named ? keys == 1 || values == 0 : likely == 1;
    if (!named && likely == HX_NPZ_NONE) {
        swapped = holds_floats(arena, archive, 0) && !holds_floats(arena, archive, 1);
    }
    return (choice){swapped, !swapped, named};
}

static const char *no_choice(hx_arena *arena, const hx_file *archive)
{
    return hx_format(arena,
                     "the file holds %zu arrays, such as %.60s; as items, two must be named 'keys' "
                     "and 'values'",
                     hx_file_members(archive), hx_file_member_path(archive, 0));
}

void scatter_read_numpy(scatter_list *list, hx_file *file, hx_file *value_file)
{
    if (!is_npz(file)) {
        read_npy(list, file, value_file);
        return;
    }
    hx_arena *scratch = hx_arena_new(list->arena);
    const choice chosen = choose_arrays(scratch, file);
    if (chosen.keys == HX_NPZ_NONE) {
        hx_file_reject(file, "%s", no_choice(scratch, file));
    }
    hx_file *keys = hx_file_open_member(scratch, file, chosen.keys);
    const bool two = chosen.keys != chosen.values;
    if (!two && scatter_is_single_column(keys) &&
        array_named(file, "@(" SCATTER_VALUE_NAMES ")npy") == 0) {
        hx_file_reject(file, "the file holds values, but no keys");
    }
    if (two && !scatter_is_single_column(keys)) {
        hx_file_reject(keys, "the keys must have the shape (n,)");
    }
    read_npy(list, keys, two ? hx_file_open_member(scratch, file, chosen.values) : NULL);
    hx_arena_free(scratch);
}

static bool recognises_npz(hx_arena *arena, hx_file *file)
{
    const choice chosen = choose_arrays(arena, file);
    if (chosen.keys == HX_NPZ_NONE) {
        hx_file_note(file, "%s", no_choice(arena, file));
        return false;
    }
    if (chosen.named) {
        return true;
    }
    const bool two = chosen.keys != chosen.values;
    for (size_t i = 0; i < hx_file_members(file); i++) {
        hx_npy header = {0};
        hx_npy_peek(hx_file_open_member(arena, file, i), &header);
        if (header.dimensions < 1 || header.dimensions > 2 || width_of(&header) != (two ? 1 : 2)) {
            hx_file_note(file, "%.60s has the shape %s, so it is not keys or values",
                         hx_file_member_path(file, i), hx_npy_shape(arena, &header));
            return false;
        }
    }
    hx_file_note(file, "taken for the items of scatter, with the keys in %s%.60s",
                 two ? "" : "the first column of ", hx_file_member_path(file, chosen.keys));
    return true;
}

bool scatter_npy_recognises(hx_file *file)
{
    hx_npy header;
    if (is_npz(file)) {
        return recognises_npz(hx_file_arena(file), file);
    }
    if (!hx_npy_peek(file, &header)) {
        return true; // by its name, and the reader says what is wrong
    }
    if (header.dimensions == 2 && width_of(&header) == 2) {
        hx_file_note(file, "taken for the items of scatter: a key and a value in each row");
    }
    return !shared_npy_is_grid(&header);
}
