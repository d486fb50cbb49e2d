// What makes an item valid, and the list of those that have been read.
#include "items.h"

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

void scatter_check_count(const hx_file *file, uint64_t count)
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
        scatter_check_count(file, (uint64_t)list->count + 1);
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
