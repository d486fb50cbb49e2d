// Parameter values: their spelling, their limits, and how a case reads them.
#include "point.h"

#include "core/arena.h"
#include "driver/base/count.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

const char *parameter_normalise(hx_arena *arena, const hx_parameter *parameter, const char *value)
{
    if (parameter->max) {
        uint64_t count = 0;
        if (!parse_count(value, &count) || count < parameter->min || count > parameter->max) {
            hx_reject("%s=%s: needs a whole number from %" PRIu64 " to %" PRIu64
                      ", written like 4096, 2^12 or 1e6",
                      parameter->name, value, parameter->min, parameter->max);
        }
        return hx_format(arena, "%" PRIu64, count);
    }
    const strings choices = strings_split(arena, parameter->choices, ',');
    if (parameter->choices && !strings_contain(&choices, value)) {
        hx_reject("%s=%s: the values are %s", parameter->name, value,
                  strings_join(arena, &choices, ", "));
    }
    return value;
}

hx_point point_copy(hx_arena *parent, const hx_point *point)
{
    hx_point copy = *point;
    copy.arena = hx_arena_new(parent);
    copy.values = (strings){0};
    strings_add_all(copy.arena, &copy.values, &point->values);
    return copy;
}

const char *point_label(hx_arena *arena, const hx_case *study, const strings *values)
{
    strings pairs = {0};
    for (size_t i = 0; i < values->count; i++) {
        if (values->items[i][0]) {
            strings_add(arena, &pairs,
                        hx_format(arena, "%s=%s", study->parameters[i].name, values->items[i]));
        }
    }
    return strings_join(arena, &pairs, " ");
}

static size_t parameter_index(const hx_point *point, const char *name)
{
    for (size_t i = 0; i < point->values.count; i++) {
        if (strcmp(point->study->parameters[i].name, name) == 0) {
            return i;
        }
    }
    hx_fail("the case %s declares no parameter %s", point->study->name, name);
}

hx_arena *hx_point_arena(const hx_point *point)
{
    return point->arena;
}

size_t hx_point_index(const hx_point *point)
{
    return point->index;
}

uint64_t hx_point_seed(const hx_point *point)
{
    return point->seed;
}

const char *hx_point_text(const hx_point *point, const char *parameter)
{
    return point->values.items[parameter_index(point, parameter)];
}

uint64_t hx_point_integer(const hx_point *point, const char *parameter)
{
    const char *text = hx_point_text(point, parameter);
    uint64_t value = 0;
    if (text[0] && !parse_count(text, &value)) {
        hx_reject("%s=%s: needs a whole number", parameter, text);
    }
    return value;
}

bool hx_point_is(const hx_point *point, const char *parameter, const char *value)
{
    return strcmp(hx_point_text(point, parameter), value) == 0;
}

const char *hx_point_hard(const hx_point *point)
{
    return point->hard;
}

const char *hx_point_file(const hx_point *point, const size_t index)
{
    return index < point->files.count ? point->files.items[index] : NULL;
}

const char *hx_point_positions(const hx_point *point)
{
    return point->positions;
}

void hx_point_resolve(hx_point *point, const char *parameter, const char *format, ...)
{
    const size_t index = parameter_index(point, parameter);
    va_list arguments;
    va_start(arguments, format);
    point->values.items[index] = arena_vformat(point->arena, format, arguments);
    va_end(arguments);
}

void hx_point_trait(hx_point *point, const char *name, const double value)
{
    strings_add(point->arena, &point->traits, name);
    strings_add(point->arena, &point->traits,
                hx_format(point->arena, "%s", hx_text_from_number(value).text));
}
