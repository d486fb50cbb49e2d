// Splits C text far enough to tell names from comments and strings. It expands no macro.
#include "tokens.h"

#include "core/arena.h"
#include "core/list.h"

#include <ctype.h>
#include <string.h>

static bool starts_with(const char *text, const char *start)
{
    return strncmp(text, start, strlen(start)) == 0;
}

static bool in_word(const char c)
{
    return isalnum((unsigned char)c) || c == '_';
}

// The first `stop` or line end that no backslash escapes.
static const char *find_unescaped(const char *at, const char stop)
{
    while (*at && *at != stop && *at != '\n') {
        at += at[0] == '\\' && at[1] ? 2 : 1;
    }
    return at;
}

static bool is_opaque_directive(const char *at)
{
    static const char *const names[] = {"include", "line", "error", "warning"};
    const char *name = at + 1 + strspn(at + 1, " \t");
    bool opaque = false;
    for (size_t i = 0; i < HX_COUNT(names); i++) {
        opaque = opaque || starts_with(name, names[i]);
    }
    return opaque;
}

// The end of the blank, comment or string at `at`, which is `at` itself for anything else.
static const char *skip_filler(const char *at, const bool line_start)
{
    if (starts_with(at, "//") || (line_start && *at == '#' && is_opaque_directive(at))) {
        return find_unescaped(at, '\n');
    }
    if (starts_with(at, "/*")) {
        const char *end = strstr(at + 2, "*/");
        return end ? end + 2 : at + strlen(at);
    }
    if (*at == '"' || *at == '\'') {
        const char *end = find_unescaped(at + 1, *at);
        return *end == *at ? end + 1 : end;
    }
    if (starts_with(at, "\\\n")) {
        return at + 2;
    }
    return isspace((unsigned char)*at) ? at + 1 : at;
}

static size_t token_length(const char *at)
{
    const bool number = isdigit((unsigned char)*at);
    size_t length = 0;
    while (in_word(at[length]) || (number && at[length] == '.')) {
        length++;
    }
    return length ? length : *at != '\0';
}

static void add_token(hx_arena *arena, tokens *all, const char *gap, const char *text,
                      const size_t directive)
{
    all->items = arena_grow(arena, all->items, all->count, sizeof *all->items);
    all->items[all->count++] = (token){gap, text, text, directive};
}

tokens tokens_split(hx_arena *arena, const char *text)
{
    tokens all = {0};
    add_token(arena, &all, "", "", 0);
    size_t directives = 0;
    size_t directive = 0;
    bool line_start = true;
    for (size_t length = 1; length > 0; text += length) {
        const char *gap = text;
        for (const char *next; (next = skip_filler(text, line_start)) != text; text = next) {
            if (*text == '\n') {
                line_start = true;
                directive = 0;
            }
        }
        directive = line_start && *text == '#' ? ++directives : directive;
        line_start = false;
        length = token_length(text);
        add_token(arena, &all, hx_format(arena, "%.*s", (int)(text - gap), gap),
                  hx_format(arena, "%.*s", (int)length, text), directive);
    }
    return all;
}

const char *tokens_join(hx_arena *arena, const tokens *all)
{
    builder text = {.arena = arena};
    for (size_t i = 0; i < all->count; i++) {
        builder_add(&text, all->items[i].gap);
        builder_add(&text, all->items[i].output);
    }
    return text.text;
}

bool token_is(const token *at, const char *text)
{
    return strcmp(at->text, text) == 0;
}

bool token_is_name(const token *at)
{
    return in_word(at->text[0]) && !isdigit((unsigned char)at->text[0]);
}

token *token_closing(token *open)
{
    token *at = open;
    for (int depth = 0; at->text[0]; at++) {
        depth += (strchr("([{", at->text[0]) != NULL) - (strchr(")]}", at->text[0]) != NULL);
        if (depth == 0) {
            break;
        }
    }
    return at;
}
