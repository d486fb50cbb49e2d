// Types are compared by what they hold, so int passes for uint, and float * for float4 *.
#include "signature.h"

#include <ctype.h>
#include <string.h>

typedef struct parameter {
    hx_arg_kind kind;
    bool constant;
    bool vector;
    const char *element; // NULL for a struct, or a typedef that OpenCL does not resolve
} parameter;

typedef struct checker {
    hx_arena *arena;
    const user_file *file;
    const hx_entry *entry;
    const char *kernel;
} checker;

static void read_word(parameter *type, const char *word)
{
    static const char *const elements[] = {"char", "short", "int",   "long",
                                           "half", "float", "double"};
    type->constant = type->constant || strcmp(word, "const") == 0 || strcmp(word, "constant") == 0;
    if (strcmp(word, "local") == 0 || strcmp(word, "hx_local") == 0) {
        type->kind = HX_ARG_LOCAL;
    }
    type->vector = type->vector || strcmp(word, "hx_vector") == 0;
    word += *word == 'u';
    for (size_t i = 0; i < HX_COUNT(elements); i++) {
        const size_t length = strlen(elements[i]);
        if (strncmp(word, elements[i], length) == 0 &&
            !word[length + strspn(word + length, "0123456789")]) {
            type->element = elements[i];
            type->vector = type->vector || isdigit((unsigned char)word[length]);
        }
    }
}

static parameter read_type(hx_arena *arena, const char *text)
{
    parameter type = {.kind = strchr(text, '*') ? HX_ARG_BUFFER : HX_ARG_VALUE};
    for (const token *at = tokens_split(arena, text).items + 1; at->text[0]; at++) {
        read_word(&type, at->text);
    }
    return type;
}

bool signature_is_type(hx_arena *arena, const char *word)
{
    return read_type(arena, word).element != NULL;
}

// Splits at the commas outside a template's brackets.
static strings split_types(hx_arena *arena, const char *list)
{
    strings types = {0};
    while (*list) {
        size_t length = 0;
        for (int depth = 0; list[length] && (depth > 0 || list[length] != ','); length++) {
            depth += (list[length] == '<') - (list[length] == '>');
        }
        strings_add(arena, &types, hx_format(arena, "%.*s", (int)length, list));
        list += length + strspn(list + length, ", ");
    }
    return types;
}

static const char *with_macros_expanded(hx_arena *arena, const char *text, const char *defines)
{
    const tokens words = tokens_split(arena, text);
    const char *spaced = hx_format(arena, " %s", defines);
    for (token *at = words.items + 1; at->text[0]; at++) {
        const char *define = strstr(spaced, hx_format(arena, " %s=", at->text));
        if (define) {
            const char *value = strchr(define, '=') + 1;
            at->output = hx_format(arena, "%.*s", (int)strcspn(value, " "), value);
        }
    }
    return tokens_join(arena, &words);
}

static HX_NORETURN void reject(const checker *self, const char *fault)
{
    hx_reject("%s: %s %s. The case needs\n  %s",
              user_file_locate(self->arena, self->file, self->kernel), self->kernel, fault,
              contract_signature(self->arena, self->entry, self->file->cuda));
}

static void check_parameter(const checker *self, const size_t index, const char *wanted_text,
                            const char *found_text)
{
    const parameter wanted = read_type(self->arena, wanted_text);
    const parameter found = read_type(self->arena, found_text);
    const char *fault = NULL;
    if (found.kind != wanted.kind || (found.element && found.element != wanted.element) ||
        (found.kind == HX_ARG_VALUE && found.vector)) {
        fault = hx_format(
            self->arena, "here it must be `%s`",
            wanted_text + (self->file->cuda && strchr(wanted_text, '*') ? strlen("global ") : 0));
    } else if (wanted.constant && !found.constant) {
        fault = "it must point to const, since every run reads the same input";
    }
    if (fault) {
        reject(self, hx_format(self->arena, "has `%s` as parameter %zu, but %s", found_text,
                               index + 1, fault));
    }
}

// A cudaTextureObject_t is a 64-bit integer.
static void take_texture(const checker *self, const char *defines, strings *types,
                         extra_parameters *extras)
{
    if (!strstr(defines, "HX_IMAGE=") || types->count == 0) {
        return;
    }
    const char *first = types->items[0];
    const parameter type = read_type(self->arena, first);
    extras->sampler = strstr(first, "image2d") || strstr(first, "image3d");
    extras->texture = extras->sampler || (type.kind == HX_ARG_VALUE && strstr(first, "long long"));
    if (!extras->sampler) {
        return;
    }
    const char *image = with_macros_expanded(self->arena, "HX_IMAGE", defines);
    if (!strstr(first, strstr(image, "image3d") ? "image3d" : "image2d")) {
        reject(self, hx_format(self->arena, "has `%s` as parameter 1, but here the image is an %s",
                               first, image));
    }
    if (types->count < 2 || read_type(self->arena, types->items[1]).kind != HX_ARG_VALUE) {
        reject(self, "takes an image, so a sampler_t must follow it");
    }
    *types = (strings){types->items + 1, types->count - 1};
}

extra_parameters signature_check(hx_arena *arena, const user_file *file, const hx_entry *entry,
                                 const char *kernel, const char *found, const char *defines)
{
    const checker self = {arena, file, entry, kernel};
    const strings wanted = contract_parameters(arena, entry);
    strings types = split_types(arena, found);
    extra_parameters extras = {0};
    take_texture(&self, defines, &types, &extras);
    if (types.count < wanted.count) {
        reject(&self, hx_format(arena, "has %zu parameters, not %zu", types.count, wanted.count));
    }
    for (size_t i = extras.texture; i < wanted.count; i++) {
        check_parameter(&self, i, with_macros_expanded(arena, wanted.items[i], defines),
                        types.items[i]);
    }
    for (size_t i = wanted.count; i < types.count; i++) {
        const hx_arg_kind kind = read_type(arena, types.items[i]).kind;
        if (kind == HX_ARG_VALUE || extras.count == 2 ||
            (extras.count == 1 && extras.kinds[0] == kind)) {
            reject(&self, hx_format(arena,
                                    "has `%s` as parameter %zu, but only one pointer to scratch "
                                    "and one to local memory may follow the first %zu",
                                    types.items[i], i + 1, wanted.count));
        }
        extras.kinds[extras.count++] = kind;
    }
    return extras;
}
