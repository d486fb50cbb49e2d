// Numbers take the parameter's type, and so do generated arrays. A file must have it already.
#include "argument.h"

#include <math.h>
#include <string.h>

typedef struct match {
    hx_arena *arena;
    const bound_pass *pass;
    const kernel_parameter *parameter;
    const variable *given;
} match;

static const char *kernel_title(hx_arena *arena, const bound_pass *pass)
{
    return hx_format(arena, "%s (%s)", pass->kernel->name,
                     user_file_locate(arena, pass->written->file, pass->kernel->name));
}

static HX_NORETURN void reject(const match *self, const char *where, const char *cause)
{
    hx_reject("%s: %s takes `%s`, but %s", where ? where : self->pass->written->kernel.where,
              kernel_title(self->arena, self->pass), self->parameter->text, cause);
}

static HX_NORETURN void reject_missing(const match *self, const layout *names)
{
    strings known = {0};
    for (const variable *each = names->scope; each; each = each->earlier) {
        if (each->where && !declaration_uses(self->pass->kernel, each->name) &&
            !strings_contain(&self->pass->macros.names, each->name)) {
            strings_intern(self->arena, &known,
                           hx_format(self->arena, "%s (%s)", each->name, each->where));
        }
    }
    reject(self, NULL,
           hx_format(self->arena, "no line gives `%s`%s%s", self->parameter->name,
                     known.count ? "; it does not take " : "",
                     strings_join(self->arena, &known, ", ")));
}

static hx_arg bind_number(const match *self)
{
    hx_arena *arena = self->arena;
    const kernel_parameter *parameter = self->parameter;
    const variable *given = self->given;
    const bool padded = parameter->lanes == 3 && !self->pass->written->file->cuda;
    hx_arg made = {.kind = HX_ARG_VALUE,
                   .bytes = (size_t)(parameter->lanes + padded) * parameter->type.bytes};
    if (made.bytes == 0 || made.bytes > sizeof made.value) {
        reject(self, NULL, "a study passes no struct, and no vector of over 16 bytes");
    }
    if (given->lane_count != parameter->lanes) {
        reject(self, given->where,
               given->lane_count == 0
                   ? hx_format(arena, "%s is an array", given->name)
                   : hx_format(arena, "%s has %zu lanes; a vector is written vector(X, Y)",
                               given->name, given->lane_count));
    }
    void *bytes = hx_alloc(arena, 1, sizeof made.value);
    for (size_t lane = 0; lane < given->lane_count; lane++) {
        const quantity number = given->lanes[lane];
        if (!type_holds(parameter->type, number.value)) {
            reject(self, given->where,
                   hx_format(arena, "%s is %s, which %s does not hold", given->name,
                             quantity_text(arena, number), type_name(arena, parameter->type)));
        }
        if (type_is_real(parameter->type) && number.truncated) {
            reject(self, given->where,
                   hx_format(arena,
                             "%s divides whole numbers, which drops the fraction; write "
                             "1.0 / n for 1 / n",
                             given->name));
        }
        number_set(parameter->type, bytes, lane, number.value);
    }
    memcpy(made.value, bytes, sizeof made.value);
    return made;
}

static void check_input(const match *self, const array_line *input, const number_type type,
                        const bool reference)
{
    hx_arena *arena = self->arena;
    if (input->kind <= ARRAY_NORMAL && !type_is_real(type)) {
        reject(self, input->line.where,
               hx_format(arena, "%s has fractions; use integers(LOW, END)", input->line.value));
    }
    const number_type stored = type_of_npy(&input->header);
    const bool widens =
        reference && type_is_real(type) == type_is_real(stored) && type.bytes > stored.bytes;
    if (input->kind == ARRAY_FILE && !input->converted && !type_is_like(stored, type) && !widens) {
        reject(self, input->line.where,
               hx_format(arena, "%s holds %s; save it as %s, or write convert(%s)", input->path,
                         type_name(arena, stored), type_name(arena, type), input->line.value));
    }
}

static void take_array(const match *self, array_slot *array, const number_type type,
                       const bool reference)
{
    hx_arena *arena = self->arena;
    if (array->type.kind && array->shared && !type_is_like(array->type, type)) {
        reject(self, NULL,
               hx_format(arena, "an earlier parameter takes %s as %s", array->shared->name,
                         type_name(arena, array->type)));
    }
    array->type = array->type.bytes < type.bytes ? type : array->type;
    if (array->shared && array->shared->input) {
        check_input(self, array->shared->input, type, reference);
    }
    const array_line *truth = array->shared ? array->shared->truth : NULL;
    if (truth && truth->kind == ARRAY_FILE && !truth->converted &&
        type_is_real(type_of_npy(&truth->header)) != type_is_real(type)) {
        reject(self, truth->line.where,
               hx_format(arena, "%s holds %s", truth->path,
                         type_name(arena, type_of_npy(&truth->header))));
    }
}

static void read_sampling(const match *self, hx_texture_spec *spec)
{
    const study_pass *written = self->pass->written;
    if (!written->sampling.key) {
        spec->linear = user_file_mentions(written->file, "CLK_FILTER_LINEAR");
        spec->normalised = user_file_mentions(written->file, "CLK_NORMALIZED_COORDS_TRUE");
        spec->repeat = spec->normalised && user_file_mentions(written->file, "CLK_ADDRESS_REPEAT");
        return;
    }
    char *rest = hx_text_lower(hx_format(self->arena, "%s", written->sampling.value));
    for (const char *word; (word = strtok_r(rest, ", ", &rest));) {
        if (strcmp(word, "linear") == 0) {
            spec->linear = true;
        } else if (strcmp(word, "normalised") == 0 || strcmp(word, "normalized") == 0) {
            spec->normalised = true;
        } else if (strcmp(word, "repeat") == 0) {
            spec->repeat = true;
        } else if (strcmp(word, "nearest") != 0 && strcmp(word, "clamp") != 0) {
            setting_reject(&written->sampling,
                           "'%s' is none of nearest, linear, normalised, clamp "
                           "and repeat",
                           word);
        }
    }
    if (spec->repeat && !spec->normalised) {
        setting_reject(&written->sampling, "only normalised coordinates repeat");
    }
}

static hx_texture_spec bind_texture(const match *self, const array_slot *array)
{
    const uint32_t dimensions = array->dimensions;
    const bool ends_in_four = dimensions > 2 && array->shape[dimensions - 1] == 4;
    const uint32_t axes = self->parameter->axes ? self->parameter->axes : dimensions - ends_in_four;
    if (!array->shared || !array->shared->input || array->shared->truth) {
        reject(self, self->given->where,
               "a texture is an array of [arguments] that stays as it is");
    }
    if (axes < 2 || axes > 3 || (dimensions != axes && !(dimensions == axes + 1 && ends_in_four))) {
        reject(self, array->source->line.where,
               "a texture's shape is [height, width] or [depth, height, width], and then 4 if it "
               "has four channels");
    }
    hx_texture_spec spec = {.channels = dimensions > axes ? 4 : 1};
    for (uint32_t axis = 0; axis < axes; axis++) {
        spec.size[axis] = (uint32_t)fmin((double)array->shape[axes - 1 - axis], UINT32_MAX);
    }
    read_sampling(self, &spec);
    return spec;
}

static void bind_array(const match *self, array_slot *array, bound_argument *to,
                       const bool reference)
{
    const kernel_parameter *parameter = self->parameter;
    const bool local = array->source->kind == ARRAY_LOCAL;
    if (local != (parameter->kind == HX_ARG_LOCAL)) {
        reject(self, self->given->where,
               hx_format(self->arena, "%s is %slocal[SIZE]%s", self->given->name,
                         local ? "" : "no ",
                         self->pass->written->file->cuda ? "; CUDA takes `shared = BYTES`" : ""));
    }
    if (local) {
        to->value = hx_arg_local(array->count * parameter->type.bytes);
    } else if (parameter->kind == HX_ARG_BUFFER) {
        take_array(self, array, parameter->type, reference);
        array->is_buffer = true;
        array->writable = array->writable || !parameter->constant;
    } else {
        to->texture = bind_texture(self, array);
        take_array(self, array, (number_type){'f', sizeof(float)}, reference);
    }
}

bound_argument argument_bind(hx_arena *arena, layout *names, const bound_pass *pass,
                             const kernel_parameter *parameter, const bool reference)
{
    const match self = {arena, pass, parameter, scope_find(names->scope, parameter->name)};
    bound_argument made = {.parameter = parameter};
    if (parameter->unknown) {
        reject(&self, NULL,
               hx_format(arena, "%s is no type that a study can pass, and no macro of this section",
                         parameter->unknown));
    }
    if (parameter->kind == HX_ARG_SAMPLER) {
        return made;
    }
    if (!self.given) {
        reject_missing(&self, names);
    }
    if (parameter->kind == HX_ARG_VALUE) {
        made.value = bind_number(&self);
        return made;
    }
    if (self.given->lane_count) {
        reject(&self, self.given->where, hx_format(arena, "%s is a number", self.given->name));
    }
    if (!parameter->type.kind &&
        (parameter->kind == HX_ARG_BUFFER || parameter->kind == HX_ARG_LOCAL)) {
        reject(&self, NULL, "an array holds numbers of one type");
    }
    made.slot = self.given->slot;
    bind_array(&self, &names->slots[made.slot], &made, reference);
    return made;
}
