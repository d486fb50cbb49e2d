// Generated fractions have the precision of the narrowest of float and double that any kernel
// takes, so that all variants and the reference get the very same numbers.
#include "inputs.h"

#include "array_line.h"
#include "core/hash.h"
#include "driver/base/file.h"

#include <math.h>

typedef struct generator {
    array_kind kind;
    long double first; // operand
    long double second;
    number_type type;
    uint64_t seed;
} generator;

numbers inputs_read(hx_arena *arena, const array_line *file)
{
    hx_arena *scratch = hx_arena_new(arena);
    const hx_npy array = hx_npy_read(scratch, array_line_open(scratch, file));
    file_check_whole(scratch, file->path);
    if (array.count != file->header.count || array.kind != file->header.kind ||
        array.element_bytes != file->header.element_bytes) {
        setting_reject(&file->line, "%s has changed since the run began", file->path);
    }
    void *data = hx_resize(arena, NULL, array.count, array.element_bytes);
    hx_npy_copy(&array, data);
    hx_arena_free(scratch);
    return (numbers){type_of_npy(&array), array.count, data};
}

static generator generator_of(const layout *point, const array_slot *array)
{
    const array_line *source = array->source;
    quantity operands[] = {{.value = 0, .whole = true}, {.value = 1, .whole = true}};
    for (size_t i = 0; i < source->operands.count; i++) {
        operands[i] = expression_value(source->line.where, source->operands.items[i], point->scope);
    }
    generator made = {source->kind, operands[0].value, operands[1].value, {'i', 8}, 0};
    const long double last = made.kind == ARRAY_INTEGERS ? made.second - 1
                             : made.kind == ARRAY_RAMP
                                 ? made.first + made.second * (array->count - 1)
                                 : made.first;
    made.type.kind = made.first < 0 || last < 0 ? 'i' : 'u';
    const bool whole = type_holds(made.type, made.first) && type_holds(made.type, last) &&
                       made.second == floorl(made.second);
    if (made.kind <= ARRAY_NORMAL || !whole) {
        made.type = (number_type){'f', array->shared->single ? 4 : 8};
    }
    if ((made.kind == ARRAY_UNIFORM || made.kind == ARRAY_INTEGERS) && made.first >= made.second) {
        setting_reject(&source->line, "the range from %Lg up to %Lg is empty", made.first,
                       made.second);
    }
    if (made.kind == ARRAY_INTEGERS && !whole) {
        setting_reject(&source->line, "integers needs whole numbers that 64 bits hold");
    }
    if (type_is_real(made.type) && (operands[0].truncated || operands[1].truncated)) {
        setting_reject(&source->line, "a division of whole numbers drops the fraction; write "
                                      "1.0 / n for 1 / n");
    }
    return made;
}

void inputs_check(const layout *point, const array_slot *array)
{
    generator_of(point, array);
}

static long double draw(const generator *from, const size_t index)
{
    const long double span = from->second - from->first;
    const double unit = hx_random_unit(from->seed, index);
    switch (from->kind) {
    case ARRAY_UNIFORM: {
        // Rounding must not reach the end of the range.
        const long double value = from->first + span * unit;
        const long double rounded = from->type.bytes == 4 ? (float)value : (double)value;
        return rounded < from->second ? rounded : from->first;
    }
    case ARRAY_NORMAL:
        return from->first + from->second * sqrt(-2 * log1p(-unit)) *
                                 cos(2 * M_PI * hx_random_unit(~from->seed, index));
    case ARRAY_INTEGERS: {
        const uint64_t word = hx_random(from->seed, index);
        return from->first + (span < 0x1p64L ? word % (uint64_t)span : word);
    }
    case ARRAY_PERMUTATION:
    case ARRAY_RAMP:
        return from->first + from->second * index;
    default:
        return from->first;
    }
}

static void shuffle(uint64_t *values, const size_t count, const uint64_t seed)
{
    for (size_t i = 1; i < count; i++) {
        const size_t other = hx_random(seed, i) % (i + 1);
        const uint64_t kept = values[i];
        values[i] = values[other];
        values[other] = kept;
    }
}

numbers inputs_generate(hx_arena *arena, const layout *point, const array_slot *array,
                        const uint64_t seed)
{
    generator from = generator_of(point, array);
    from.seed = hx_random(seed, hash_text(array->shared->name));
    const size_t count = array->count;
    void *data = hx_resize(arena, NULL, count, from.type.bytes);
#pragma omp parallel for if (count > NUMBERS_FOR_THREADS)
    for (size_t i = 0; i < count; i++) {
        number_set(from.type, data, i, draw(&from, i));
    }
    if (from.kind == ARRAY_PERMUTATION) {
        shuffle(data, count, from.seed);
    }
    return (numbers){from.type, count, data};
}

bool inputs_follow_seed(const study_file *study)
{
    bool seeded = false;
    for (const study_array *each = study->arrays; each < study->arrays + study->array_count;
         each++) {
        if (each->truth && each->truth->kind == ARRAY_FILE) {
            return false;
        }
        seeded = seeded || (each->input && each->input->kind <= ARRAY_PERMUTATION);
    }
    return seeded;
}
