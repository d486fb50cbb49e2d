// Looks for a few values of parameters that select exactly the given points.
#include "places.h"

#include "driver/results/records.h"

enum {
    MOST_VALUES = 4, // of one parameter
    MOST_LISTED = 2, // points that no such values select
};

static const char *value_at(const assessment *all, const size_t point, const char *parameter)
{
    return hx_table_text(all->rows, all->points.groups[point].members[0], parameter);
}

static bool varies(const assessment *all, const char *parameter)
{
    for (size_t point = 1; point < all->points.count; point++) {
        if (!hx_table_is(all->rows, 0, parameter, value_at(all, point, parameter))) {
            return true;
        }
    }
    return false;
}

static const char *varying_values(const assessment *all, const size_t row)
{
    const strings parameters = table_parameters(all->rows);
    strings pairs = {0};
    for (size_t i = 0; i < parameters.count; i++) {
        const char *name = parameters.items[i];
        const char *value = hx_table_text(all->rows, row, name);
        if (value[0] && varies(all, name)) {
            strings_add(all->arena, &pairs, hx_format(all->arena, "%s=%s", name, value));
        }
    }
    return strings_join(all->arena, &pairs, " ");
}

// The parameter's values at the points, or none if they are too many or one is empty.
static strings few_values(const assessment *all, const bool *among, const char *parameter)
{
    strings values = {0};
    for (size_t point = 0; point < all->points.count && values.count <= MOST_VALUES; point++) {
        if (among[point]) {
            strings_intern(all->arena, &values, value_at(all, point, parameter));
        }
    }
    return values.count > MOST_VALUES || strings_contain(&values, "") ? (strings){0} : values;
}

// `values` has a list for each parameter, and an empty one allows any value.
static bool selects_no_other(const assessment *all, const bool *among, const strings *values)
{
    const strings parameters = table_parameters(all->rows);
    for (size_t point = 0; point < all->points.count; point++) {
        bool selected = !among[point];
        for (size_t i = 0; selected && i < parameters.count; i++) {
            selected = values[i].count == 0 ||
                       strings_contain(&values[i], value_at(all, point, parameters.items[i]));
        }
        if (selected) {
            return false;
        }
    }
    return true;
}

static void try_to_spare(const assessment *all, const bool *among, strings *values,
                         const size_t parameter)
{
    const strings kept = values[parameter];
    values[parameter] = (strings){0};
    if (!selects_no_other(all, among, values)) {
        values[parameter] = kept;
    }
}

// Such as "bins=16,256 keys=zipf", with no condition that could be spared. It may be empty.
static const char *selection(const assessment *all, const bool *among)
{
    hx_arena *arena = all->arena;
    const strings parameters = table_parameters(all->rows);
    strings *values = hx_alloc(arena, parameters.count, sizeof *values);
    for (size_t i = 0; i < parameters.count; i++) {
        values[i] = few_values(all, among, parameters.items[i]);
    }
    if (!selects_no_other(all, among, values)) {
        return "";
    }
    // The input's name says most, so it is spared last.
    const hx_input *input = all->study->input;
    const size_t named = input ? strings_find(&parameters, input->parameter) : parameters.count;
    for (size_t i = 0; i < parameters.count; i++) {
        if (i != named) {
            try_to_spare(all, among, values, i);
        }
    }
    if (named < parameters.count) {
        try_to_spare(all, among, values, named);
    }
    strings conditions = {0};
    for (size_t i = 0; i < parameters.count; i++) {
        if (values[i].count) {
            strings_add(arena, &conditions,
                        hx_format(arena, "%s=%s", parameters.items[i],
                                  strings_join(arena, &values[i], ",")));
        }
    }
    return strings_join(arena, &conditions, " ");
}

const char *place_of_row(const assessment *all, const size_t row)
{
    bool *among = hx_alloc(all->arena, all->points.count, sizeof *among);
    among[all->points.group_of[row]] = true;
    const char *selected = selection(all, among);
    return selected[0] ? selected : varying_values(all, row);
}

const char *place_of_points(const assessment *all, const bool *among)
{
    hx_arena *arena = all->arena;
    strings listed = {0};
    size_t count = 0;
    for (size_t point = 0; point < all->points.count; point++) {
        if (among[point] && ++count <= MOST_LISTED) {
            strings_add(arena, &listed, place_of_row(all, all->points.groups[point].members[0]));
        }
    }
    if (count == all->points.count) {
        return count > 1 ? hx_format(arena, "all %zu points", count) : "the one point";
    }
    const char *selected = selection(all, among);
    if (selected[0]) {
        return count > 1 ? hx_format(arena, "%zu points (%s)", count, selected) : selected;
    }
    return count > MOST_LISTED ? hx_format(arena, "%zu points, such as %s", count, listed.items[0])
                               : strings_join(arena, &listed, " and at ");
}
