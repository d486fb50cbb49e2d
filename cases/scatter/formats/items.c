// What makes an item valid, and the list of those that have been read.
#include "items.h"

#include <inttypes.h>
#include <math.h>

#define FIRST_CAPACITY 1024U

const char *scatter_key_fault(const scatter_list *list, double key)
{
    if (key == SCATTER_PADDING_AS_READ) {
        return NULL;
    }
    if (key < 0) {
        return "is negative; only -1 marks padding";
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
    if ((key + 1) * list->width > SCATTER_MAX_BINS) {
        return hx_format(list->arena, "is past the limit of %" PRIu32 " bins%s",
                         SCATTER_MAX_BINS / list->width, list->width > 1 ? " at this width" : "");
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

void scatter_check_count(const hx_file *file, uint64_t count)
{
    if (count > SCATTER_MAX_ITEMS) {
        hx_file_reject(file, "the file is past the limit of %" PRIu32 " items, or values in rows",
                       SCATTER_MAX_ITEMS);
    }
}

void scatter_list_count_keys(scatter_list *list)
{
    list->type = scatter_type_named("u32");
    list->width = 1;
    list->keys_alone = true;
}

static void add_value(scatter_list *list, const size_t index, const double value)
{
    scatter_store(list->type, list->values, index, value);
    if (!list->as_read && scatter_load(list->type, list->values, index) != value) {
        list->as_read = hx_resize(list->arena, NULL, (size_t)list->capacity * list->width,
                                  sizeof *list->as_read);
        for (size_t i = 0; i < index; i++) {
            list->as_read[i] = scatter_load(list->type, list->values, i);
        }
    }
    if (list->as_read) {
        list->as_read[index] = value;
    }
    scatter_sum_add(&list->total, value);
}

void scatter_list_add(scatter_list *list, const hx_file *file, const double key, const double *row)
{
    if (list->count == list->capacity) {
        scatter_check_count(file, ((uint64_t)list->count + 1) * list->width);
        list->capacity = list->capacity == 0 ? FIRST_CAPACITY : 2 * list->capacity;
        const size_t room = (size_t)list->capacity * list->width;
        list->keys = hx_resize(list->arena, list->keys, list->capacity, sizeof *list->keys);
        list->values = hx_resize(list->arena, list->values, room, list->type->bytes);
        if (list->as_read) {
            list->as_read = hx_resize(list->arena, list->as_read, room, sizeof *list->as_read);
        }
    }
    const bool padding = key == SCATTER_PADDING_AS_READ;
    list->keys[list->count] = padding ? SCATTER_PADDING : (uint32_t)key;
    list->largest_key = key > list->largest_key ? (uint32_t)key : list->largest_key;
    for (uint32_t column = 0; column < list->width; column++) {
        add_value(list, (size_t)list->count * list->width + column, padding ? 0 : row[column]);
    }
    list->count++;
}
