// Goes through a recipe's passes. A name holds from its section on, until another line gives it.
#include "binding.h"

#include "argument.h"
#include "core/hash.h"
#include "device/backend.h"
#include "preprocess.h"

#include <string.h>

static const uint32_t default_groups[3][3] = {{256, 1, 1}, {16, 16, 1}, {8, 8, 4}};

// A macro that is a word, and each word that it can be, count as numbers that differ.
static const variable *with_words(hx_arena *arena, const binding *made, const recipe *from)
{
    const variable *scope = made->names.scope;
    for (size_t i = 0; i < made->own.names.count; i++) {
        const strings *words = &from->passes->numbers.items[i].values;
        const char *name = made->own.names.items[i];
        for (size_t k = 0; !scope_find(made->names.scope, name) && k < words->count; k++) {
            const quantity code = {hash_text(words->items[k]), .whole = true};
            scope_add_number(arena, &scope, words->items[k], code);
            if (strcmp(words->items[k], made->own.values.items[i]) == 0) {
                scope_add_number(arena, &scope, name, code);
            }
        }
    }
    return scope;
}

static void judge_conditions(hx_arena *arena, binding *made, const recipe *from)
{
    const setting *line = &from->require;
    const strings conditions = line->key ? expression_list(arena, line->value) : (strings){0};
    const variable *scope = with_words(arena, made, from);
    for (size_t i = 0; i < conditions.count && !made->at_every_point; i++) {
        const quantity holds = expression_value(line->where, conditions.items[i], scope);
        if (holds.value == 0) {
            made->ruled_out = conditions.items[i];
            made->at_every_point = !holds.varies;
        }
    }
}

// Aliases see none of their own section's, so two of them can swap.
static void add_names(hx_arena *arena, layout *names, const study_pass *pass, const bool first)
{
    for (size_t i = 0; !first && i < pass->numbers.count; i++) {
        const setting *line = &pass->numbers.items[i].line;
        layout_add_number(arena, names, line, line->value);
    }
    for (size_t i = 0; i < pass->array_count; i++) {
        layout_add_array(arena, names, &pass->arrays[i], NULL);
    }
    const variable *before = names->scope;
    for (size_t i = 0; i < pass->aliases.count; i++) {
        const setting *line = &pass->aliases.items[i];
        const variable *array = scope_find(before, line->value);
        if (!array || array->lane_count) {
            setting_reject(line, "no array is named %s here", line->value);
        }
        scope_add(arena, &names->scope, (variable){line->key, line->where, .slot = array->slot});
    }
}

// The function is NAME, perhaps after a namespace and before a template's arguments.
static void find_kernel(hx_arena *arena, bound_pass *pass)
{
    const study_pass *written = pass->written;
    char *name = hx_format(arena, "%s", pass->function ? pass->function : "");
    char *open = strchr(name, '<');
    strings arguments = {0};
    if (open) {
        *open++ = '\0';
        arguments = expression_list(
            arena, hx_format(arena, "%.*s", (int)strlen(open) - (open[0] != '\0'), open));
    }
    const char *wanted = strrchr(name, ':') ? strrchr(name, ':') + 1 : name;
    const tokens words =
        preprocess(arena, written->file, &pass->macros.names, &pass->macros.values);
    const declaration *all = declarations_read(arena, &words, &arguments);
    strings found = {0};
    for (const declaration *each = all; each->name; each++) {
        if (pass->function ? strcmp(each->name, wanted) == 0 : !all[1].name) {
            pass->kernel = each;
            pass->function = pass->function ? pass->function : each->name;
            return;
        }
        strings_add(arena, &found, each->name);
    }
    setting_reject(&written->kernel, "%s has %s%s; %s%s", written->file->path,
                   pass->function ? "no kernel named " : "not just one kernel, so write FILE:NAME",
                   wanted, found.count ? "it has " : "it has none",
                   strings_join(arena, &found, ", "));
}

static void choose_group(hx_arena *arena, bound_pass *pass, const variable *scope)
{
    const setting *line = &pass->written->group;
    const strings sizes = line->key ? expression_list(arena, line->value) : (strings){0};
    if (line->key && sizes.count != pass->dimensions) {
        setting_reject(line,
                       "the group has %zu dimensions, but the launch has %u; to sweep a size, "
                       "give it a name, as in `group = SIZE` and `SIZE = 64, 256`",
                       sizes.count, pass->dimensions);
    }
    const strings *required = &pass->kernel->group;
    pass->any_group = !line->key && required->count == 0;
    for (uint32_t axis = 0; axis < pass->dimensions; axis++) {
        quantity fixed = {.value = default_groups[pass->dimensions - 1][axis]};
        const bool is_fixed =
            axis < required->count && expression_try(required->items[axis], NULL, &fixed);
        const uint64_t size =
            line->key ? expression_count(line->where, sizes.items[axis], scope, 1, INT32_MAX)
                      : expression_count(pass->written->kernel.where, quantity_text(arena, fixed),
                                         NULL, 1, INT32_MAX);
        if (is_fixed && size != fixed.value) {
            setting_reject(line, "%s requires groups of %s", pass->kernel->name,
                           strings_join(arena, required, ", "));
        }
        pass->group[axis] = (uint32_t)size;
    }
}

static void choose_launch(hx_arena *arena, bound_pass *pass, const variable *scope)
{
    const study_pass *written = pass->written;
    const setting *line = written->items.key ? &written->items : &written->groups;
    const strings sizes = expression_list(arena, line->value);
    if (sizes.count > HX_COUNT(pass->items)) {
        setting_reject(line, "a launch has 1 to 3 dimensions, not %zu", sizes.count);
    }
    pass->dimensions = (uint32_t)sizes.count;
    choose_group(arena, pass, scope);
    for (uint32_t axis = 0; axis < pass->dimensions; axis++) {
        const uint64_t most = (uint64_t)INT32_MAX * (written->items.key ? pass->group[axis] : 1);
        pass->items[axis] = expression_count(line->where, sizes.items[axis], scope, 1, most);
    }
    if (written->shared.key && !written->file->cuda) {
        setting_reject(&written->shared, "`shared` is for CUDA; here, give the kernel's `local` "
                                         "parameter as NAME = local[SIZE]");
    }
    if (written->shared.key) {
        pass->shared_bytes =
            expression_count(written->shared.where, written->shared.value, scope, 0, INT32_MAX);
    }
}

static bound_pass bind_pass(hx_arena *arena, binding *made, const recipe *from,
                            const study_pass *written, const layout *first)
{
    bound_pass pass = {.written = written};
    pass.macros = macros_of_file(arena, first, from, &made->own, written->file);
    pass.function = written->function ? macros_expand(arena, &made->own, written->function) : NULL;
    find_kernel(arena, &pass);
    macros_borrow(arena, &pass.macros, first->study, written->file, pass.kernel);
    const size_t count = pass.kernel->parameter_count;
    if (count >= BACKEND_MAX_ARGS) {
        setting_reject(&written->kernel, "a kernel has at most %u parameters",
                       BACKEND_MAX_ARGS - 1);
    }
    pass.arguments = hx_alloc(arena, count, sizeof *pass.arguments);
    bool sampler = false;
    bool image = false;
    for (size_t i = 0; i < count; i++) {
        const kernel_parameter *parameter = &pass.kernel->parameters[i];
        pass.arguments[i] = argument_bind(arena, &made->names, &pass, parameter, !from->name);
        sampler = sampler || parameter->kind == HX_ARG_SAMPLER;
        image = image || parameter->kind == HX_ARG_IMAGE;
    }
    if (sampler && !image) {
        setting_reject(&written->kernel, "%s takes a sampler but no image", pass.kernel->name);
    }
    choose_launch(arena, &pass, made->names.scope);
    return pass;
}

static void require_outputs(const binding *made, const recipe *from)
{
    for (size_t i = 0; i < made->names.study->array_count; i++) {
        const array_slot *array = &made->names.slots[i];
        const array_line *truth = array->shared->truth;
        const bool due =
            truth && (from->name ? truth->kind != ARRAY_ANY : truth->kind == ARRAY_REFERENCE);
        if (due && !array->writable) {
            setting_reject(&truth->line, "%s is an output, but the kernels of %s (%s) take %s",
                           truth->line.key, from->name ? from->name : "the reference",
                           from->passes->where,
                           array->type.kind ? "it only as const" : "no parameter of that name");
        }
    }
}

binding binding_make(hx_arena *arena, const layout *point, const recipe *from,
                     const strings *chosen, const uint32_t compute_units)
{
    binding made = {.names = layout_copy(arena, point)};
    scope_add_number(arena, &made.names.scope, "COMPUTE_UNITS",
                     (quantity){compute_units, .whole = true, .varies = true});
    made.own = macros_choose(arena, &made.names, from, chosen);
    judge_conditions(arena, &made, from);
    if (made.ruled_out) {
        return made;
    }
    const layout first = made.names;
    made.passes = hx_alloc(arena, from->pass_count, sizeof *made.passes);
    for (; made.pass_count < from->pass_count; made.pass_count++) {
        const study_pass *written = &from->passes[made.pass_count];
        add_names(arena, &made.names, written, made.pass_count == 0);
        made.passes[made.pass_count] = bind_pass(arena, &made, from, written, &first);
    }
    require_outputs(&made, from);
    return made;
}

binding binding_of_reference(hx_arena *arena, const layout *point, const uint32_t compute_units)
{
    const recipe *reference = &point->study->reference;
    strings chosen = {0};
    for (size_t i = 0; i < reference->passes->numbers.count; i++) {
        strings_add(arena, &chosen, reference->passes->numbers.items[i].values.items[0]);
    }
    return binding_make(arena, point, reference, &chosen, compute_units);
}
