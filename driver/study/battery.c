// A study's kernels need not serve sizes that it does not name. So results are checked at its own
// sizes and at those of [battery], and only the search for races takes smaller ones.
#include "case.h"

#include "core/error.h"
#include "driver/base/count.h"
#include "driver/plan/point.h"
#include "inputs.h"

#include <inttypes.h>
#include <math.h>

enum {
    OTHER_SEEDS = 2,
    SMALL_FILE_ELEMENTS = 4096, // such as a filter's weights, which decide no large size
};

// While the arrays have more numbers than the first, a size shrinks if it is at least the second.
static const uint64_t shrinking[][2] = {{1 << 16, 256}, {1 << 21, 64}};

typedef struct sizing {
    hx_arena *arena;
    const study_file *study;
    const strings *values;
    double elements;
} sizing;

static void count_elements(void *argument)
{
    sizing *self = argument;
    const layout point = layout_at(self->arena, self->study, self->values);
    self->elements = 0;
    for (size_t i = 0; i < point.slot_count; i++) {
        self->elements += (double)point.slots[i].count;
    }
}

// Infinite where the study has no such point.
static double elements_at(hx_arena *arena, const study_file *study, const strings *values)
{
    sizing asked = {hx_arena_new(arena), study, values, 0};
    error caught;
    const bool raised = error_catch(count_elements, &asked, &caught);
    hx_arena_free(asked.arena);
    return raised ? HUGE_VAL : asked.elements;
}

// Takes a power of two off the largest size that makes the arrays smaller, so that it stays a
// multiple of what it was a multiple of, among the powers of two that are left.
static bool shrink_one(hx_arena *arena, const study_file *study, const strings *values,
                       const uint64_t least)
{
    const double before = elements_at(arena, study, values);
    size_t best = values->count;
    const char *shrunk = NULL;
    uint64_t largest = least - 1;
    for (size_t i = 0; i < values->count; i++) {
        const char *kept = values->items[i];
        uint64_t size = 0;
        if (parse_count(kept, &size) && size > largest) {
            const uint64_t step = UINT64_C(1) << (62 - __builtin_clzll(size));
            values->items[i] = hx_format(arena, "%" PRIu64, size - step);
            if (elements_at(arena, study, values) < before) {
                best = i;
                shrunk = values->items[i];
                largest = size;
            }
            values->items[i] = kept;
        }
    }
    if (shrunk) {
        values->items[best] = shrunk;
    }
    return shrunk != NULL;
}

static bool has_large_file(const study_file *study)
{
    for (size_t i = 0; i < study->array_count; i++) {
        const array_line *input = study->arrays[i].input;
        const array_line *truth = study->arrays[i].truth;
        if ((input && input->header.count > SMALL_FILE_ELEMENTS) ||
            (truth && truth->header.count > SMALL_FILE_ELEMENTS)) {
            return true;
        }
    }
    return false;
}

static strings shrink(hx_arena *arena, const study_file *study, const strings *values)
{
    strings small = {0};
    strings_add_all(arena, &small, values);
    for (size_t i = 0; i < HX_COUNT(shrinking) && !has_large_file(study); i++) {
        while (elements_at(arena, study, &small) > (double)shrinking[i][0] &&
               shrink_one(arena, study, &small, shrinking[i][1])) {
        }
    }
    return small;
}

// Puts the lists of [battery] in `all`, and the first of each in `first`.
static void read_own(hx_arena *arena, const study_case *study, const strings *all,
                     const strings *first)
{
    const study_file *file = study->file;
    for (size_t i = 0; i < file->battery.count; i++) {
        const setting *line = &file->battery.items[i];
        const number_line *number = number_lines_find(&file->numbers, line->key);
        if (!number || !number->column) {
            setting_reject(line, "%s is no constant of [arguments]", line->key);
        }
        for (size_t k = 0; k < file->array_count; k++) {
            if (file->arrays[k].truth && file->arrays[k].truth->kind == ARRAY_FILE) {
                setting_reject(line, "at other sizes, only a [reference] knows the truth");
            }
        }
        size_t index = 0;
        while (study->front.parameters[index].name != number->column) {
            index++;
        }
        const strings values = expression_list(arena, line->value);
        for (size_t k = 0; k < values.count; k++) {
            values.items[k] =
                study->front.parameters[index].max
                    ? hx_format(arena, "%" PRIu64,
                                expression_count(line->where, values.items[k], NULL, 0, UINT64_MAX))
                    : quantity_text(arena, expression_value(line->where, values.items[k], NULL));
        }
        all->items[index] = strings_join(arena, &values, ",");
        first->items[index] = values.items[0];
    }
}

static void add_sweep(hx_arena *arena, strings *sweeps, const study_case *study,
                      const strings *values, const bool races)
{
    strings_add(arena, sweeps,
                hx_format(arena, "%s%s", point_label(arena, &study->front, values),
                          races ? " hard=" STUDY_RACES " races=1" : ""));
}

strings battery_sweeps(hx_arena *arena, const study_case *study, const strings *values)
{
    strings sweeps = {0};
    for (int i = 0; i < (inputs_follow_seed(study->file) ? OTHER_SEEDS : 1); i++) {
        add_sweep(arena, &sweeps, study, values, false);
    }
    strings own = {0};
    strings first = {0};
    strings_add_all(arena, &own, values);
    strings_add_all(arena, &first, values);
    if (study->file->battery.count) {
        read_own(arena, study, &own, &first);
        layout_at(arena, study->file, &first);
        add_sweep(arena, &sweeps, study, &own, false);
    }
    const strings small = shrink(arena, study->file, &first);
    add_sweep(arena, &sweeps, study, &small, true);
    return sweeps;
}
