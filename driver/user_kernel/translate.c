// Macros cannot stand for the address spaces: CUDA's own attributes use `global` and `constant`,
// and `local` means __shared__ on an array but nothing on a pointer.
#include "translate.h"

#include "core/list.h"

#include <string.h>

typedef struct translator {
    hx_arena *arena;
    strings members;     // every name within a struct or union, which is then no swizzle
    int parentheses;     // that are open outside preprocessor lines
    int braces;          // the same
    bool in_kernel_head; // between `kernel` and its body
    const char *opening; // what that body starts with
} translator;

static bool is_one_of(const token *at, const char *marks)
{
    return at->text[0] && strchr(marks, at->text[0]);
}

// With or without the two underscores.
static bool is_qualifier(const token *at, const char *name)
{
    return strcmp(at->text + (strncmp(at->text, "__", 2) == 0 ? 2 : 0), name) == 0;
}

static strings find_members(hx_arena *arena, const tokens *words)
{
    strings members = {0};
    for (token *at = words->items + 1; at->text[0]; at++) {
        if (token_is(at, "struct") || token_is(at, "union")) {
            token *open = token_is_name(at + 1) ? at + 2 : at + 1;
            const token *end = token_is(open, "{") ? token_closing(open) : open;
            for (; open < end; open++) {
                strings_intern(arena, &members, open->text);
            }
        }
    }
    return members;
}

// After `#define SHARED __local`, SHARED is read as that word, since its meaning depends on its
// place.
static void expand_aliases(const tokens *words)
{
    for (token *word = words->items + 1; word->text[0]; word++) {
        if ((is_qualifier(word, "local") || is_qualifier(word, "kernel") ||
             is_qualifier(word, "constant")) &&
            word->directive && token_is_name(word - 1) && token_is(word - 2, "define") &&
            word[1].directive != word->directive) {
            for (token *at = word; at->text[0]; at++) {
                at->text = !at->directive && token_is(at, word[-1].text) ? word->text : at->text;
            }
        }
    }
}

// Whether the declaration or cast that has this qualifier is of a pointer.
static bool qualifies_pointer(token *qualifier)
{
    token *at = qualifier + 1;
    while (at->text[0] && at->directive == qualifier->directive && !is_one_of(at, "*[;=,){")) {
        const bool attribute = token_is(at, "(") && !token_is(at + 1, "*");
        at = attribute ? token_closing(at) : at;
        at += at->text[0] != '\0';
    }
    return token_is(at, "*");
}

// CUDA passes no pointer to shared memory, so the body makes one: see hx_local.
static void translate_local_parameter(translator *self, token *qualifier)
{
    token *first = qualifier;
    while (!is_one_of(first - 1, "(,")) {
        first--;
    }
    token *name = qualifier;
    while (name[1].text[0] && !is_one_of(name + 1, ",)[")) {
        name++;
    }
    const bool array = token_is(name + 1, "[");
    const token *end = array ? token_closing(name + 1) : name;
    for (token *bracket = name + 1; bracket <= end; bracket++) {
        bracket->output = "";
    }
    qualifier->output = "";
    first->output = hx_format(self->arena, "hx_local<%s", first->output);
    name->output = hx_format(self->arena, "%s> hx_block_%s", array ? "*" : "", name->text);
    self->opening = hx_format(self->arena, "%s auto %s = hx_block_%s.pointer();", self->opening,
                              name->text, name->text);
}

static void translate_qualifier(translator *self, token *at)
{
    const bool parameter = !at->directive && self->parentheses > 0;
    if (is_qualifier(at, "kernel")) {
        at->output = "__global__";
        self->in_kernel_head = !at->directive;
    } else if (is_qualifier(at, "global") || is_qualifier(at, "private")) {
        at->output = "";
    } else if (is_qualifier(at, "local") && parameter && self->in_kernel_head) {
        translate_local_parameter(self, at);
    } else if (is_qualifier(at, "local")) {
        at->output = parameter || qualifies_pointer(at) ? "" : "__shared__";
    } else if (is_qualifier(at, "constant")) {
        const bool global = !parameter && self->braces == 0 && !qualifies_pointer(at);
        const bool said = token_is(at - 1, "const") || token_is(at + 1, "const") ||
                          (token_is_name(at + 1) && token_is(at + 2, "const"));
        at->output =
            hx_format(self->arena, "%s%s", global ? "__constant__" : "", said ? "" : " const");
    }
}

static bool is_vector_type(const char *name)
{
    static const char *const elements[] = {"char", "short", "int", "long", "float", "double"};
    name += *name == 'u';
    for (size_t i = 0; i < HX_COUNT(elements); i++) {
        const size_t length = strlen(elements[i]);
        if (strncmp(name, elements[i], length) == 0) {
            return name[length] >= '2' && name[length] <= '4' && !name[length + 1];
        }
    }
    return false;
}

static bool holds_list(token *open)
{
    const token *end = token_closing(open);
    for (token *at = open + 1; at < end; at++) {
        if (token_is(at, ",")) {
            return true;
        }
        at = is_one_of(at, "([{") ? token_closing(at) : at;
    }
    return false;
}

// (float4)(a, b, c, d) would be a cast of d, and C++ has no (pair){a, b}. Both lose the parentheses
// around their type, which makes them calls of its constructor.
static void translate_literal(token *open)
{
    token *type = token_is(open + 1, "struct") || token_is(open + 1, "union") ? open + 2 : open + 1;
    if (!token_is_name(type) || !token_is(type + 1, ")")) {
        return;
    }
    const bool argument =
        token_is(open - 1, ")") || (token_is_name(open - 1) && !token_is(open - 1, "return"));
    const bool list = token_is(type + 2, "{") || (token_is(type + 2, "(") && holds_list(type + 2));
    if (list && (is_vector_type(type->text) || !argument)) {
        for (token *at = open; at < type; at++) {
            at->output = " ";
        }
        type[1].output = "";
    }
}

// .zyx becomes .hx_pick<0x321>(): a digit for each lane, from 1. A comma would split a macro's
// argument.
static void translate_swizzle(const translator *self, token *at)
{
    static const char *const halves[] = {"lo", "hi", "even", "odd"};
    if (!token_is(at - 1, ".") || strings_contain(&self->members, at->text)) {
        return;
    }
    for (size_t i = 0; i < HX_COUNT(halves); i++) {
        if (token_is(at, halves[i])) {
            at->output = hx_format(self->arena, "hx_%s()", at->text);
        }
    }
    const bool numbered = at->text[0] == 's' || at->text[0] == 'S';
    const char *lanes = numbered ? "0123" : "xyzw";
    char *digits = hx_format(self->arena, "%s", at->text + numbered);
    const size_t count = strlen(digits);
    if (count == 0 || count > 4 || strspn(digits, lanes) != count) {
        return;
    }
    for (char *digit = digits; *digit; digit++) {
        *digit = (char)('1' + (strchr(lanes, *digit) - lanes));
    }
    at->output = count == 1 ? hx_format(self->arena, "%c", "xyzw"[digits[0] - '1'])
                            : hx_format(self->arena, "hx_pick<0x%s>()", digits);
}

// Names that mean something else in CUDA C++.
static void translate_taken(const translator *self, token *at)
{
    static const char *const only_in_cpp[] = {
        "and",       "catch", "class", "delete",   "explicit", "export",    "friend", "mutable",
        "namespace", "new",   "not",   "operator", "or",       "protected", "public", "template",
        "this",      "throw", "try",   "typename", "using",    "virtual",   "xor",
    };
    if (is_vector_type(at->text)) {
        at->output = hx_format(self->arena, "hx_%s", at->text);
    }
    for (size_t i = 0; i < HX_COUNT(only_in_cpp); i++) {
        if (token_is(at, only_in_cpp[i])) {
            at->output = hx_format(self->arena, "%s_", at->text);
        }
    }
}

static void follow_nesting(translator *self, token *at)
{
    self->parentheses += token_is(at, "(") - token_is(at, ")");
    self->braces += token_is(at, "{") - token_is(at, "}");
    if (is_one_of(at, "{;")) {
        if (self->in_kernel_head && token_is(at, "{")) {
            at->output = hx_format(self->arena, "{%s", self->opening);
        }
        self->in_kernel_head = false;
        self->opening = "";
    }
}

void translate_for_cuda(hx_arena *arena, const tokens *words)
{
    expand_aliases(words);
    translator self = {.arena = arena, .members = find_members(arena, words), .opening = ""};
    for (token *at = words->items + 1; at->text[0]; at++) {
        if (!at->directive) {
            follow_nesting(&self, at);
        }
        if (token_is(at, "(")) {
            translate_literal(at);
        } else if (token_is_name(at)) {
            translate_qualifier(&self, at);
            translate_swizzle(&self, at);
            translate_taken(&self, at);
        }
    }
}
