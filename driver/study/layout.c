// Files come first, since their shapes are known; then the numbers in order; then the other arrays.
#include "layout.h"

#include "core/arena.h"

#include <inttypes.h>
#include <string.h>

#define MAX_ELEMENTS (UINT64_C(1) << 40)

static array_slot measure(const variable *scope, const array_line *source)
{
    array_slot made = {.source = source, .count = 1};
    const bool file = source->kind == ARRAY_FILE;
    made.dimensions = file ? source->header.dimensions : (uint32_t)source->extents.count;
    for (uint32_t axis = 0; axis < made.dimensions; axis++) {
        made.shape[axis] = file ? source->header.shape[axis]
                                : expression_count(source->line.where, source->extents.items[axis],
                                                   scope, 1, MAX_ELEMENTS);
        if (made.shape[axis] > MAX_ELEMENTS / made.count) {
            setting_reject(&source->line, "%s has more than 2^40 numbers", source->line.key);
        }
        made.count *= made.shape[axis];
    }
    return made;
}

static void name_sizes(hx_arena *arena, layout *to, const array_slot *array)
{
    const char *name = array->source->line.key;
    scope_add_number(arena, &to->scope, hx_format(arena, "%s.size", name),
                     (quantity){array->count, .whole = true, .varies = true});
    for (uint32_t axis = 0; axis < array->dimensions; axis++) {
        scope_add_number(arena, &to->scope, hx_format(arena, "%s.shape[%u]", name, axis),
                         (quantity){array->shape[axis], .whole = true, .varies = true});
    }
}

void layout_add_array(hx_arena *arena, layout *to, const array_line *source,
                      const study_array *shared)
{
    array_slot made = measure(to->scope, source);
    made.shared = shared;
    name_sizes(arena, to, &made);
    scope_add(arena, &to->scope,
              (variable){source->line.key, source->line.where, .slot = to->slot_count});
    to->slots = hx_resize(arena, to->slots, to->slot_count + 1, sizeof made);
    to->slots[to->slot_count++] = made;
}

void layout_add_number(hx_arena *arena, layout *to, const setting *line, const char *value)
{
    variable made = {.name = line->key, .where = line->where};
    strings lanes = {&value, 1};
    if (expression_is_call(arena, value, "vector", &lanes) && lanes.count > HX_COUNT(made.lanes)) {
        setting_reject(line, "a vector has at most %zu lanes", HX_COUNT(made.lanes));
    }
    for (; made.lane_count < lanes.count; made.lane_count++) {
        made.lanes[made.lane_count] =
            expression_value(line->where, lanes.items[made.lane_count], to->scope);
    }
    scope_add(arena, &to->scope, made);
}

static const array_line *source_of(const study_array *array)
{
    return array->input ? array->input : array->truth;
}

static void check_truth(const layout *made, const array_slot *array)
{
    const array_line *truth = array->shared->truth;
    if (truth && (truth->kind == ARRAY_FILE || truth->extents.count)) {
        const uint64_t count = measure(made->scope, truth).count;
        if (count != array->count) {
            setting_reject(&truth->line, "%s has %" PRIu64 " numbers here, but %" PRIu64 " at %s",
                           truth->line.key, count, array->count, array->source->line.where);
        }
    }
}

layout layout_at(hx_arena *arena, const study_file *study, const strings *values)
{
    layout made = {.study = study};
    for (size_t i = 0; i < study->array_count; i++) {
        if (source_of(&study->arrays[i])->kind == ARRAY_FILE) {
            const array_slot array = measure(NULL, source_of(&study->arrays[i]));
            name_sizes(arena, &made, &array);
        }
    }
    // The parameters are constants, so any line can use them.
    for (size_t i = 0, next = 0; i < study->numbers.count; i++) {
        const setting *line = &study->numbers.items[i].line;
        if (study->numbers.items[i].column) {
            quantity value = expression_value(line->where, values->items[next++], NULL);
            value.varies = true;
            scope_add(arena, &made.scope,
                      (variable){line->key, line->where, {value}, .lane_count = 1});
        }
    }
    for (size_t i = 0; i < study->numbers.count; i++) {
        const number_line *number = &study->numbers.items[i];
        if (!number->column) {
            layout_add_number(arena, &made, &number->line, number->line.value);
        }
    }
    for (size_t i = 0; i < study->array_count; i++) {
        layout_add_array(arena, &made, source_of(&study->arrays[i]), &study->arrays[i]);
        check_truth(&made, &made.slots[i]);
    }
    return made;
}

layout layout_copy(hx_arena *arena, const layout *from)
{
    layout copy = *from;
    copy.slots = hx_alloc(arena, from->slot_count, sizeof *copy.slots);
    memcpy(copy.slots, from->slots, from->slot_count * sizeof *copy.slots);
    return copy;
}

const char *layout_element(hx_arena *arena, const array_slot *array, uint64_t index)
{
    const char *indices = "";
    for (uint32_t axis = array->dimensions; axis-- > 1; index /= array->shape[axis]) {
        indices = hx_format(arena, ", %" PRIu64 "%s", index % array->shape[axis], indices);
    }
    return hx_format(arena, "%s[%" PRIu64 "%s]", array->source->line.key, index, indices);
}
