// Walks the statements outside functions, and keeps what each typedef and struct stands for.
#include "declaration.h"

#include "core/arena.h"
#include "driver/base/map.h"
#include "expression.h"
#include "preprocess.h"

#include <fnmatch.h>
#include <stdio.h>
#include <string.h>

typedef struct reader {
    hx_arena *arena;
    const strings *template_arguments;
    map *numbers; // from a type's name to its place, from 1
    kernel_parameter *types;
    size_t type_count;
    declaration *kernels;
    size_t kernel_count;
    bool helpers_use_atomics;
} reader;

// Those with `lanes` also name vectors, as float does float4.
static const struct {
    const char *names;
    number_type type;
    const char *lanes;
} scalars[] = {
    {"char|int8_t", {'i', 1}, "char"},
    {"uchar|uint8_t|bool", {'u', 1}, "uchar"},
    {"short|int16_t", {'i', 2}, "short"},
    {"ushort|uint16_t", {'u', 2}, "ushort"},
    {"int|int32_t", {'i', 4}, "int"},
    {"uint|uint32_t", {'u', 4}, "uint"},
    {"long|int64_t|ptrdiff_t|intptr_t", {'i', 8}, "long?(long)"},
    {"ulong|uint64_t|size_t|uintptr_t", {'u', 8}, "ulong?(long)"},
    {"?(__)half", {'f', 2}, "?(__)half"},
    {"?(__)nv_bfloat16", {'B', 2}, "?(__)nv_bfloat16"},
    {"float", {'f', 4}, "float"},
    {"double", {'f', 8}, "double"},
};

static const struct {
    const char *name;
    hx_arg_kind kind;
    uint32_t axes;
} handles[] = {
    {"image2d_t", HX_ARG_IMAGE, 2},      {"image3d_t", HX_ARG_IMAGE, 3},
    {"hx_texture2d", HX_ARG_TEXTURE, 2}, {"hx_texture3d", HX_ARG_TEXTURE, 3},
    {"sampler_t", HX_ARG_SAMPLER, 0},    {"cudaTextureObject_t", HX_ARG_TEXTURE, 0},
};

static bool is_among(const token *at, const char *names)
{
    char pattern[256];
    snprintf(pattern, sizeof pattern, "@(%s)", names);
    return fnmatch(pattern, at->text, FNM_EXTMATCH) == 0;
}

static bool is_mark(const token *at, const char *marks)
{
    return at->text[0] && strchr(marks, at->text[0]);
}

static bool read_scalar(hx_arena *arena, kernel_parameter *to, const token *at)
{
    for (size_t i = 0; i < HX_COUNT(scalars); i++) {
        const bool plain = is_among(at, scalars[i].names);
        if (plain || is_among(at, hx_format(arena, "%s@([12348]|16)", scalars[i].lanes))) {
            const char *end = at->text + strlen(at->text);
            const bool says_int = token_is(at, "int") && to->type.kind; // as in `short int`
            to->type = says_int ? to->type : scalars[i].type;
            to->lanes = plain ? 1 : end[-1] == '6' ? 16 : (uint32_t)(end[-1] - '0');
            return true;
        }
    }
    return false;
}

static bool read_named_type(const reader *in, kernel_parameter *to, const token *at)
{
    for (size_t i = 0; i < HX_COUNT(handles); i++) {
        if (token_is(at, handles[i].name)) {
            to->kind = handles[i].kind;
            to->axes = handles[i].axes;
            return true;
        }
    }
    const size_t number = *map_at(in->numbers, at->text);
    if (number && in->types) {
        const bool constant = to->constant;
        *to = in->types[number - 1];
        to->constant = to->constant || constant;
        return true;
    }
    return read_scalar(in->arena, to, at);
}

static kernel_parameter read_type(const reader *in, token *at, const token *end)
{
    kernel_parameter made = {.kind = HX_ARG_VALUE};
    bool local = false;
    bool is_unsigned = false;
    int stars = 0;
    for (; at < end; at++) {
        if (is_mark(at, "*[")) {
            stars += token_is(at, "*") || !token_is(at - 1, "]");
            at = token_is(at, "[") ? token_closing(at) : at;
        } else if (token_is(at, "__attribute__") && token_is(at + 1, "(")) {
            at = token_closing(at + 1);
        } else if (is_among(at, "const|?(__)constant")) {
            made.constant = made.constant || stars == 0;
        } else if (is_among(at, "?(__|hx_)local")) {
            local = true;
        } else if (is_among(at, "?(un)signed")) {
            is_unsigned = token_is(at, "unsigned");
            made.type = made.type.kind ? made.type : (number_type){'i', 4};
            made.lanes = 1;
        } else if (token_is_name(at) && !token_is(at + 1, ":") &&
                   !is_among(at, "?(__)@(global|private|restrict?(__)|read_only)|volatile|struct|"
                                 "__grid_constant__|typedef") &&
                   !read_named_type(in, &made, at)) {
            made.unknown = at->text;
        }
    }
    made.type.kind = (char)(is_unsigned ? 'u' : made.type.kind);
    made.kind = stars ? local ? HX_ARG_LOCAL : HX_ARG_BUFFER : made.kind;
    made.type = stars > 1 ? (number_type){0} : made.type;
    return made;
}

static void name_type(reader *in, const char *name, const kernel_parameter type)
{
    in->types = arena_grow(in->arena, in->types, in->type_count, sizeof *in->types);
    in->types[in->type_count] = type;
    *map_at(in->numbers, name) = ++in->type_count;
}

// The next of these marks outside brackets, or `end`.
static token *find_mark(token *at, token *end, const char *marks)
{
    for (int angles = 0; at < end && (angles > 0 || !is_mark(at, marks)); at++) {
        angles += token_is(at, "<") - token_is(at, ">");
        at = is_mark(at, "([{") ? token_closing(at) : at;
    }
    return at < end ? at : end;
}

// The name is the last word outside brackets, and before a default value.
static kernel_parameter read_named(const reader *in, token *first, token *end)
{
    end = find_mark(first, end, "=");
    token *name = NULL;
    for (token *at = first; at < end; at++) {
        name = at > first && token_is_name(at) && !token_is(at + 1, "(") ? at : name;
        at = is_mark(at, "([") ? token_closing(at) : at;
    }
    const char *text = tokens_text(in->arena, first, end);
    const char *word = name ? name->text : "";
    if (name) {
        name->text = " ";
    }
    kernel_parameter made = read_type(in, first, end);
    if (name) {
        name->text = word;
    }
    made.name = word;
    made.text = text;
    return made;
}

// A struct whose members have one type is an array of that type.
static kernel_parameter read_struct(const reader *in, token *open, token *close)
{
    kernel_parameter made = {.kind = HX_ARG_VALUE};
    for (token *at = open + 1, *end; at < close; at = end + 1) {
        end = find_mark(at, close, ";");
        token *first_end = find_mark(at, end, ",[");
        const kernel_parameter member = read_named(in, at, first_end);
        if (member.kind != HX_ARG_VALUE || !member.type.kind ||
            (made.type.kind && !type_is_like(made.type, member.type))) {
            return (kernel_parameter){.kind = HX_ARG_VALUE};
        }
        made.type = member.type;
    }
    return made;
}

static void read_definition(reader *in, token *first, token *end)
{
    token *open = find_mark(first, end, "{");
    if (open < end) {
        const kernel_parameter type = read_struct(in, open, token_closing(open));
        if (token_is_name(open - 1) && !token_is(open - 1, "struct")) {
            name_type(in, open[-1].text, type);
        }
        if (token_is(first, "typedef")) {
            name_type(in, end[-1].text, type);
        }
    } else if (token_is(first, "typedef")) {
        const kernel_parameter type = read_named(in, first, end);
        name_type(in, type.name, type);
    } else if (token_is(first, "using") && first + 3 < end && token_is(first + 2, "=")) {
        name_type(in, first[1].text, read_type(in, first + 3, end));
    }
}

static void read_template(reader *in, token *at, token *end)
{
    for (size_t i = 0; at < end && !token_is(at, ">"); i++) {
        token *first = at + 1;
        at = find_mark(first, end, ",>");
        token *equals = find_mark(first, at, "=");
        if (i < in->template_arguments->count) {
            const tokens given = tokens_split(in->arena, in->template_arguments->items[i]);
            name_type(in, equals[-1].text,
                      read_type(in, given.items + 1, given.items + given.count - 1));
        } else if (equals < at) {
            name_type(in, equals[-1].text, read_type(in, equals + 1, at));
        }
    }
}

static void read_parameters(const reader *in, declaration *to, token *at, token *close,
                            const bool named)
{
    for (token *end; at < close && !(token_is(at, "void") && at + 1 == close); at = end + 1) {
        end = find_mark(at, close, ",");
        to->parameters =
            arena_grow(in->arena, to->parameters, to->parameter_count, sizeof *to->parameters);
        to->parameters[to->parameter_count++] =
            named ? read_named(in, at, end) : read_type(in, at, end);
    }
}

static bool uses_atomics(const token *at, const token *end)
{
    while (at < end && !(strchr("agl", at->text[0]) &&
                         is_among(at, "atomic*|atom_*|global_add_*|local_add_*"))) {
        at++;
    }
    return at < end;
}

static void read_function(reader *in, token *first, token *name, token *body)
{
    declaration made = {name->text, .first = first, .body = body, .end = token_closing(body)};
    made.atomics = uses_atomics(body, made.end);
    bool kernel = false;
    for (token *at = first; at < body; at++) {
        kernel = kernel || (at < name && is_among(at, "?(__)kernel|__global__"));
        if (token_is(at, "reqd_work_group_size") && token_is(at + 1, "(")) {
            made.group =
                expression_list(in->arena, tokens_text(in->arena, at + 2, token_closing(at + 1)));
        }
    }
    if (!kernel) {
        in->helpers_use_atomics = in->helpers_use_atomics || made.atomics;
        return;
    }
    if (token_is(first, "template")) {
        read_template(in, first + 1, name);
    }
    read_parameters(in, &made, name + 2, token_closing(name + 1), true);
    in->kernels = arena_grow(in->arena, in->kernels, in->kernel_count, sizeof *in->kernels);
    in->kernels[in->kernel_count++] = made;
}

// Returns its last word. The braces of a namespace or of extern "C" end a statement.
static token *read_statement(reader *in, token *first)
{
    token *name = NULL;
    bool defines_struct = false;
    token *at = first;
    for (; at->text[0] && !is_mark(at, ";}"); at++) {
        defines_struct = defines_struct || token_is(at, "struct");
        if (token_is(at, "{") && name) {
            read_function(in, first, name, at);
            return token_closing(at);
        }
        if (token_is(at, "{") && !defines_struct) {
            return at;
        }
        if (token_is(at, "(") && token_is_name(at - 1) && !is_among(at - 1, "__*|alignas")) {
            name = at - 1;
        }
        if (is_mark(at, "({") && !(at = token_closing(at))->text[0]) {
            return at;
        }
    }
    read_definition(in, first, at);
    return at;
}

const declaration *declarations_read(hx_arena *arena, const tokens *words,
                                     const strings *template_arguments)
{
    reader in = {arena, template_arguments, .numbers = map_new(arena)};
    for (token *at = words->items + 1; at->text[0]; at += at->text[0] != '\0') {
        at = read_statement(&in, at);
    }
    in.kernels = arena_grow(arena, in.kernels, in.kernel_count, sizeof *in.kernels);
    in.kernels[in.kernel_count] = (declaration){0};
    for (declaration *each = in.kernels; each->name; each++) {
        each->atomics = each->atomics || in.helpers_use_atomics;
    }
    return in.kernels;
}

declaration declaration_of_types(hx_arena *arena, const char *types)
{
    const reader in = {.arena = arena, .numbers = map_new(arena)};
    const tokens words = tokens_split(arena, types);
    declaration made = {0};
    read_parameters(&in, &made, words.items + 1, words.items + words.count - 1, false);
    return made;
}

size_t declaration_uses(const declaration *kernel, const char *word)
{
    size_t count = 0;
    for (const token *at = kernel->first; at < kernel->end; at++) {
        count += token_is(at, word);
    }
    return count;
}
