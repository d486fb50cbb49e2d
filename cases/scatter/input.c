// The case's hooks for --input.
#include "input.h"

#include "formats/items.h"
#include "shared/npy.h"

#include <inttypes.h>

static void read_items(scatter_list *list, hx_file *file, hx_file *value_file)
{
    if (scatter_is_numpy(file)) {
        scatter_read_numpy(list, file, value_file);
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
    if ((uint64_t)list.bins * list.width > SCATTER_MAX_BINS) {
        hx_reject("bins=%" PRIu32 " times the width of %" PRIu32 " is over the limit of 2^28 sums",
                  list.bins, list.width);
    }
    problem->count = list.count;
    problem->width = list.width;
    problem->type = list.type;
    problem->keys_alone = list.keys_alone;
    problem->bins = list.bins != 0 ? list.bins : list.largest_key + 1;
    problem->keys = list.keys;
    problem->values = list.values;
    problem->as_read = list.as_read;
    problem->total = scatter_sum_value(list.total);
}

static bool recognises(hx_file *file)
{
    return scatter_is_numpy(file) ? scatter_npy_recognises(file) : scatter_csv_recognises(file);
}

// A single column may be the keys or the values, so it is held to the rules of neither.
static void inspect_column(hx_arena *arena, hx_file *file)
{
    const hx_npy array = hx_npy_read(arena, file);
    scatter_sum total = {0};
    for (uint64_t i = 0; i < array.count; i++) {
        scatter_sum_add(&total, hx_npy_element(&array, i));
    }
    printf("n=%" PRIu64 "\ntotal=%s\n", array.count,
           hx_text_from_number(scatter_sum_value(total)).text);
}

static void inspect(hx_arena *arena, hx_file *file)
{
    if (scatter_is_single_column(file)) {
        inspect_column(arena, file);
        return;
    }
    scatter_list list = {.arena = arena, .type = scatter_type_named("f64")};
    read_items(&list, file, NULL);
    uint64_t key_sum = 0;
    uint32_t padded = 0;
    for (uint32_t i = 0; i < list.count; i++) {
        padded += list.keys[i] == SCATTER_PADDING;
        key_sum += list.keys[i] == SCATTER_PADDING ? 0 : list.keys[i];
    }
    printf("n=%" PRIu32 "\nbins=%" PRIu32 "\nkey_sum=%" PRIu64 "\ntotal=%s\n", list.count,
           list.largest_key + 1, key_sum, hx_text_from_number(scatter_sum_value(list.total)).text);
    printf("width=%" PRIu32 "\npadded=%" PRIu32 "\n", list.width, padded);
}

static size_t files_per_point(const hx_point *point)
{
    hx_arena *arena = hx_arena_new(hx_point_arena(point));
    const bool paired = hx_point_file(point, 1) &&
                        scatter_is_single_column(hx_file_open(arena, hx_point_file(point, 0)));
    hx_arena_free(arena);
    return paired ? 2 : 1;
}

const hx_input scatter_input = {
    .formats = "keys and values as CSV, npy or npz",
    .parameter = "keys",
    .sweep = "bins=",
    .decides = "n,values,width,padding",
    .recognises = recognises,
    .asked_last = true,
    .inspect = inspect,
    .files_per_point = files_per_point,
};
