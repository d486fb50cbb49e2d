// Follows #define, #undef and the conditionals, and expands macros with and without parameters.
#include "preprocess.h"

#include "core/arena.h"
#include "driver/base/map.h"
#include "expression.h"

#include <string.h>

enum {
    MAX_NESTING = 64,
    MAX_WORDS = 1 << 21, // that one file's expansions read and write
};

// What the compilers and our preludes define, as far as a signature can depend on it.
#define OPENCL_C                                                                                   \
    "#define TEXTURE2D(name) hx_texture2d name\n#define TEXTURE3D(name) hx_texture3d name\n"       \
    "#define __OPENCL_VERSION__ 120\n#define cl_khr_fp64 1\n#define HX_FP64\n"                     \
    "#define LOCAL __local\n#define LOCAL_BLOCK __local uint4 *\n"                                 \
    "#define GROUP_SIZE_IS(size) __attribute__((reqd_work_group_size(size, 1, 1)))\n"
#define CUDA_CPP "#define __CUDACC__ 1\n#define __cplusplus 201703\n#define __CUDA_ARCH__ 750\n"

typedef struct macro {
    bool defined;
    bool expanding;
    bool takes_arguments;
    strings parameters;
    const token *body;
    const token *end;
} macro;

typedef struct preprocessor {
    hx_arena *arena;
    const char *path;
    const strings *fixed; // macros that no line can change
    map *numbers;         // from a macro's name to its place, from 1
    macro *macros;
    size_t macro_count;
    size_t words;
    int depth;
    int open;       // conditionals
    int skipped_at; // the conditional whose branch is being skipped, or 0
    bool taken;     // it had its branch already
} preprocessor;

const char *tokens_text(hx_arena *arena, const token *first, const token *end)
{
    builder text = {.arena = arena};
    builder_add(&text, "");
    for (const token *at = first; at < end; at++) {
        builder_add(&text, at > first && at->gap[0] ? " " : "");
        builder_add(&text, at->text);
    }
    return text.text;
}

static void spend(preprocessor *self, const size_t words)
{
    self->words += words;
    if (self->words > MAX_WORDS || self->depth > MAX_NESTING) {
        hx_reject("%s: its macros expand to over %d words, or nest over %d deep", self->path,
                  MAX_WORDS, MAX_NESTING);
    }
}

static void add_word(preprocessor *self, tokens *to, const char *gap, const char *text)
{
    spend(self, 1);
    to->items = arena_grow(self->arena, to->items, to->count, sizeof *to->items);
    to->items[to->count++] = (token){gap, text, text, 0};
}

// It starts with the empty word that every list has.
static tokens new_list(preprocessor *self)
{
    tokens list = {0};
    add_word(self, &list, "", "");
    return list;
}

static macro *find_macro(const preprocessor *self, const token *name)
{
    const size_t number = token_is_name(name) ? *map_at(self->numbers, name->text) : 0;
    return number && self->macros && self->macros[number - 1].defined ? &self->macros[number - 1]
                                                                      : NULL;
}

// The comma or bracket that ends the argument at `at`, or `end`.
static const token *argument_end(const token *at, const token *end, const bool takes_rest)
{
    for (int depth = 0; at < end; at++) {
        if (depth == 0 && (token_is(at, ")") || (token_is(at, ",") && !takes_rest))) {
            break;
        }
        depth += token_is(at, "(") - token_is(at, ")");
    }
    return at;
}

static bool is_paste(const token *at, const macro *within)
{
    return at >= within->body && at + 1 < within->end && token_is(at, "#") && token_is(at + 1, "#");
}

static void append(preprocessor *self, tokens *to, const token *at, const token *end, bool pasted)
{
    for (; at < end; at++, pasted = false) {
        token *last = &to->items[to->count - 1];
        if (pasted && to->count > 1) {
            spend(self, strlen(last->text) + strlen(at->text));
            last->text = hx_format(self->arena, "%s%s", last->text, at->text);
        } else {
            add_word(self, to, at->gap, at->text);
        }
    }
}

// NOLINTBEGIN(misc-no-recursion): bounded by MAX_NESTING
static void expand(preprocessor *self, tokens *to, const token *at, const token *end);

// The arguments lie between the brackets `open` and `close`, which are NULL if it takes none.
static tokens substitute(preprocessor *self, const macro *called, const token *open,
                         const token *close)
{
    tokens body = new_list(self);
    for (const token *at = called->body; at < called->end; at++) {
        const bool pasted = is_paste(at, called) && at + 2 < called->end;
        at += pasted ? 2 : 0;
        const size_t index = strings_find(&called->parameters, at->text);
        if (!open || index == called->parameters.count) {
            append(self, &body, at, at + 1, pasted);
            continue;
        }
        spend(self, (size_t)(close - open));
        const token *first = open + 1;
        for (size_t i = 0; i < index && first < close; i++) {
            first = argument_end(first, close, false) + 1;
        }
        const token *last = argument_end(first, close, token_is(at, "__VA_ARGS__"));
        if (pasted || is_paste(at + 1, called)) {
            append(self, &body, first, last, pasted);
        } else {
            expand(self, &body, first, last);
        }
    }
    return body;
}

static void expand(preprocessor *self, tokens *to, const token *at, const token *end)
{
    self->depth++;
    spend(self, 1);
    for (; at < end; at++) {
        macro *called = find_macro(self, at);
        const token *close = NULL;
        if (called && called->takes_arguments) {
            close = at + 1 < end && token_is(at + 1, "(") ? argument_end(at + 2, end, true) : end;
        }
        if (!called || called->expanding || close == end) {
            add_word(self, to, at->gap, at->text);
            continue;
        }
        const tokens body = substitute(self, called, close ? at + 1 : NULL, close);
        const size_t first = to->count;
        called->expanding = true;
        expand(self, to, body.items + 1, body.items + body.count);
        called->expanding = false;
        if (first < to->count) {
            to->items[first].gap = " ";
        }
        at = close ? close : at;
    }
    self->depth--;
}
// NOLINTEND(misc-no-recursion)

static void define(preprocessor *self, const token *name, const token *end, const bool defined)
{
    if (name >= end || (self->fixed && strings_contain(self->fixed, name->text))) {
        return;
    }
    macro made = {.defined = defined, .body = name + 1, .end = end};
    made.takes_arguments = made.body < end && token_is(made.body, "(") && !made.body->gap[0];
    for (bool open = made.takes_arguments; open && made.body < end; made.body++) {
        open = !token_is(made.body, ")");
        if (token_is_name(made.body) || token_is(made.body, ".")) {
            strings_add(self->arena, &made.parameters,
                        token_is_name(made.body) ? made.body->text : "__VA_ARGS__");
        }
    }
    self->macros = arena_grow(self->arena, self->macros, self->macro_count, sizeof *self->macros);
    self->macros[self->macro_count] = made;
    *map_at(self->numbers, name->text) = ++self->macro_count;
}

static bool holds(preprocessor *self, const token *keyword, const token *end)
{
    if (token_is(keyword, "ifdef") || token_is(keyword, "ifndef")) {
        return (find_macro(self, keyword + 1) != NULL) == token_is(keyword, "ifdef");
    }
    tokens asked = new_list(self);
    for (const token *at = keyword + 1; at < end; at++) {
        const ptrdiff_t bracket = token_is(at + 1, "(");
        if (token_is(at, "defined") && at + 1 + bracket < end) {
            add_word(self, &asked, " ", find_macro(self, at + 1 + bracket) ? "1" : "0");
            at += 1 + 2 * bracket;
        } else {
            add_word(self, &asked, at->gap, at->text);
        }
    }
    tokens words = new_list(self);
    expand(self, &words, asked.items + 1, asked.items + asked.count);
    for (token *at = words.items + 1; at < words.items + words.count; at++) {
        at->text = token_is(at, "true") ? "1" : token_is_name(at) ? "0" : at->text;
    }
    quantity result;
    return token_is(keyword, "else") ||
           (expression_try(tokens_text(self->arena, words.items + 1, words.items + words.count),
                           NULL, &result) &&
            result.value != 0);
}

static void follow(preprocessor *self, const token *keyword, const token *end)
{
    if (strncmp(keyword->text, "if", 2) == 0) {
        self->open++;
        if (!self->skipped_at && !holds(self, keyword, end)) {
            self->skipped_at = self->open;
            self->taken = false;
        }
    } else if (token_is(keyword, "elif") || token_is(keyword, "else")) {
        if (!self->skipped_at) {
            self->skipped_at = self->open;
            self->taken = true;
        } else if (self->skipped_at == self->open && !self->taken && holds(self, keyword, end)) {
            self->skipped_at = 0;
        }
    } else if (token_is(keyword, "endif") && self->open) {
        self->skipped_at = self->skipped_at == self->open ? 0 : self->skipped_at;
        self->open--;
    } else if (!self->skipped_at && (token_is(keyword, "define") || token_is(keyword, "undef"))) {
        define(self, keyword + 1, end, token_is(keyword, "define"));
    }
}

static void read_words(preprocessor *self, tokens *to, const tokens *words)
{
    for (const token *at = words->items + 1, *end = at; at->text[0]; at = end) {
        while (end->text[0] && end->directive == at->directive) {
            end++;
        }
        if (at->directive && at + 1 < end) {
            follow(self, at + 1, end);
        } else if (!at->directive && !self->skipped_at) {
            expand(self, to, at, end);
        }
    }
}

tokens preprocess(hx_arena *arena, const user_file *file, const strings *macros,
                  const strings *values)
{
    preprocessor self = {.arena = arena, .path = file->path, .numbers = map_new(arena)};
    builder head = {.arena = arena};
    builder_add(&head, file->cuda ? CUDA_CPP : OPENCL_C);
    for (size_t i = 0; i < macros->count; i++) {
        builder_add(&head, hx_format(arena, "#define %s %s\n", macros->items[i], values->items[i]));
    }
    const tokens given = tokens_split(arena, head.text);
    tokens words = new_list(&self);
    read_words(&self, &words, &given);
    self.fixed = macros;
    read_words(&self, &words, &file->words);
    add_word(&self, &words, "", "");
    return words;
}
