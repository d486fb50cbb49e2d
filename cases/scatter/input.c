// What makes an item valid, the npy layouts, and the case's hooks for --input.
#include "input.h"

#include "shared/npy.h"

#include <inttypes.h>
#include <math.h>

#define FIRST_CAPACITY 1024U

const char *scatter_key_fault(const scatter_list *list, double key)
{
    if (key < 0) {
        return "is negative";
    }
    if (isnan(key)) {
        return "is not a number";
    }
    if (key != floor(key)) {
        return "is fractional; keys are whole numbers";
    }
    if (list->bins != 0 && key >= list->bins) {
        return hx_format(list->arena, "is not below bins=%" PRIu32, list->bins);
    }
    if (key >= SCATTER_MAX_BINS) {
        return hx_format(list->arena, "is past the limit of %" PRIu32 " bins", SCATTER_MAX_BINS);
    }
    return NULL;
}

const char *scatter_value_fault(const scatter_list *list, double value)
{
    if (!isfinite(value)) {
        return "is not a finite number";
    }
    if (list->type->kind == SCATTER_U32 && (value < 0 || value != floor(value))) {
        return "is negative or fractional, which type u32 cannot hold";
    }
    // Half a unit in the last place above the largest number still rounds to it.
    if (fabs(value) > list->type->largest * (1 + list->type->roundoff / 2)) {
        return hx_format(list->arena, "is too large for type %s; try --set type=f64",
                         list->type->name);
    }
    return NULL;
}

static void check_count(const hx_file *file, uint64_t count)
{
    if (count > SCATTER_MAX_ITEMS) {
        hx_file_reject(file, "the file is past the limit of %" PRIu32 " items", SCATTER_MAX_ITEMS);
    }
}

static void start_as_read(scatter_list *list)
{
    list->as_read = hx_resize(list->arena, NULL, list->capacity, sizeof *list->as_read);
    for (uint32_t i = 0; i < list->count; i++) {
        list->as_read[i] = scatter_load(list->type, list->values, i);
    }
}

void scatter_list_add(scatter_list *list, const hx_file *file, double key, double value)
{
    if (list->count == list->capacity) {
        check_count(file, (uint64_t)list->count + 1);
        list->capacity = list->capacity == 0 ? FIRST_CAPACITY : 2 * list->capacity;
        list->keys = hx_resize(list->arena, list->keys, list->capacity, sizeof *list->keys);
        list->values = hx_resize(list->arena, list->values, list->capacity, list->type->bytes);
        if (list->as_read) {
            list->as_read =
                hx_resize(list->arena, list->as_read, list->capacity, sizeof *list->as_read);
        }
    }
    const uint32_t bin = (uint32_t)key;
    list->largest_key = bin > list->largest_key ? bin : list->largest_key;
    list->keys[list->count] = bin;
    scatter_store(list->type, list->values, list->count, value);
    if (!list->as_read && scatter_load(list->type, list->values, list->count) != value) {
        start_as_read(list);
    }
    if (list->as_read) {
        list->as_read[list->count] = value;
    }
    list->count++;
    scatter_sum_add(&list->total, value);
}

// A column of an npy array.
typedef struct column {
    const hx_file *file;
    shared_npy array;
    uint64_t index;
} column;

static uint64_t width_of(const shared_npy *array)
{
    return array->dimensions == 2 ? array->shape[1] : 1;
}

static bool is_single_column(hx_file *file)
{
    shared_npy array;
    return shared_npy_peek(file, &array) && width_of(&array) == 1 &&
           (array.dimensions == 1 || array.dimensions == 2);
}

static column read_column(hx_arena *arena, hx_file *file)
{
    shared_npy header;
    if (shared_npy_peek(file, &header)) {
        if (header.dimensions < 1 || header.dimensions > 2 || width_of(&header) > 2) {
            hx_file_reject(file,
                           "the shape must be (n, 2) for keys and values, or (n,) for either");
        }
        check_count(file, header.shape[0]);
    }
    return (column){.file = file, .array = shared_npy_read(arena, file)};
}

static double read_cell(const scatter_list *list, const column *from, uint64_t row,
                        const char *what, const char *(*fault_of)(const scatter_list *, double))
{
    const double cell =
        shared_npy_element(&from->array, row * width_of(&from->array) + from->index);
    const char *fault = fault_of(list, cell);
    if (fault) {
        hx_file_reject(from->file, "the %s %.17g at index %" PRIu64 " %s", what, cell, row, fault);
    }
    return cell;
}

// `value_file` is NULL where `file` holds both columns.
static void read_npy(scatter_list *list, hx_file *file, hx_file *value_file)
{
    hx_arena *arrays = hx_arena_new(list->arena);
    const column keys = read_column(arrays, file);
    column values = keys;
    if (value_file) {
        if (!is_single_column(value_file)) {
            hx_file_reject(value_file, "after an npy file of keys must come one of values, with "
                                       "the shape (n,)");
        }
        values = read_column(arrays, value_file);
        if (values.array.count != keys.array.count) {
            hx_file_reject(value_file, "there are %" PRIu64 " values for %" PRIu64 " keys",
                           values.array.count, keys.array.count);
        }
    } else if (width_of(&keys.array) == 2) {
        values.index = 1;
    } else {
        hx_file_reject(file, "one column is not enough: give an array of the shape (n, 2), or "
                             "--input KEYS.npy --input VALUES.npy");
    }
    for (uint64_t row = 0; row < keys.array.shape[0]; row++) {
        const double key = read_cell(list, &keys, row, "key", scatter_key_fault);
        const double value = read_cell(list, &values, row, "value", scatter_value_fault);
        scatter_list_add(list, file, key, value);
    }
    hx_arena_free(arrays);
}

static void read_items(scatter_list *list, hx_file *file, hx_file *value_file)
{
    shared_npy header;
    if (shared_npy_peek(file, &header) || hx_file_has_extension(file, ".npy")) {
        read_npy(list, file, value_file);
    } else {
        scatter_read_csv(list, file);
    }
    if (list->count == 0) {
        hx_file_reject(file, "the file holds no items");
    }
}

void scatter_read(const hx_point *point, scatter_problem *problem)
{
    scatter_list list = {
        .arena = hx_point_arena(point),
        .type = problem->type,
        .bins = (uint32_t)hx_point_integer(point, "bins"),
    };
    const char *value_path = hx_point_file(point, 1);
    read_items(&list, hx_file_open(list.arena, hx_point_file(point, 0)),
               value_path ? hx_file_open(list.arena, value_path) : NULL);
    problem->count = list.count;
    problem->bins = list.bins != 0 ? list.bins : list.largest_key + 1;
    problem->keys = list.keys;
    problem->values = list.values;
    problem->as_read = list.as_read;
    problem->total = scatter_sum_value(list.total);
}

static bool recognises(hx_file *file)
{
    shared_npy header;
    if (shared_npy_peek(file, &header)) {
        return !shared_npy_is_grid(&header);
    }
    return hx_file_has_extension(file, ".csv") || hx_file_has_extension(file, ".tsv") ||
           hx_file_has_extension(file, ".txt") || hx_file_has_extension(file, ".npy");
}

// A single column may be the keys or the values, so it is held to the rules of neither.
static void inspect_column(hx_arena *arena, hx_file *file)
{
    const shared_npy array = read_column(arena, file).array;
    scatter_sum total = {0};
    for (uint64_t i = 0; i < array.count; i++) {
        scatter_sum_add(&total, shared_npy_element(&array, i));
    }
    printf("n=%" PRIu64 "\ntotal=%s\n", array.count,
           hx_text_from_number(scatter_sum_value(total)).text);
}

static void inspect(hx_arena *arena, hx_file *file)
{
    if (is_single_column(file)) {
        inspect_column(arena, file);
        return;
    }
    scatter_list list = {.arena = arena, .type = scatter_type_named("f64")};
    read_items(&list, file, NULL);
    uint64_t key_sum = 0;
    for (uint32_t i = 0; i < list.count; i++) {
        key_sum += list.keys[i];
    }
    printf("n=%" PRIu32 "\nbins=%" PRIu32 "\nkey_sum=%" PRIu64 "\ntotal=%s\n", list.count,
           list.largest_key + 1, key_sum, hx_text_from_number(scatter_sum_value(list.total)).text);
}

static size_t files_per_point(const hx_point *point)
{
    hx_arena *arena = hx_arena_new(hx_point_arena(point));
    const bool paired = is_single_column(hx_file_open(arena, hx_point_file(point, 0)));
    hx_arena_free(arena);
    return paired ? 2 : 1;
}

const hx_input scatter_input = {
    .formats = "keys and values as CSV or npy",
    .parameter = "keys",
    .sweep = "bins=",
    .decides = "n,values",
    .recognises = recognises,
    .asked_last = true,
    .inspect = inspect,
    .files_per_point = files_per_point,
};
