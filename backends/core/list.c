// Lists of strings and a string builder.
#include "list.h"

#include "arena.h"

#include <string.h>

void strings_add(hx_arena *arena, strings *list, const char *item)
{
    list->items = arena_grow(arena, list->items, list->count, sizeof *list->items);
    list->items[list->count++] = item;
}

void strings_add_all(hx_arena *arena, strings *list, const strings *more)
{
    for (size_t i = 0; i < more->count; i++) {
        strings_add(arena, list, more->items[i]);
    }
}

size_t strings_find(const strings *list, const char *item)
{
    size_t i = 0;
    while (i < list->count && strcmp(list->items[i], item) != 0) {
        i++;
    }
    return i;
}

bool strings_contain(const strings *list, const char *item)
{
    return strings_find(list, item) < list->count;
}

size_t strings_intern(hx_arena *arena, strings *list, const char *item)
{
    const size_t index = strings_find(list, item);
    if (index == list->count) {
        strings_add(arena, list, item);
    }
    return index;
}

strings strings_split(hx_arena *arena, const char *text, const char separator)
{
    const char separators[] = {separator, '\0'};
    strings list = {0};
    for (char *rest = text ? hx_format(arena, "%s", text) : NULL; rest;) {
        strings_add(arena, &list, strsep(&rest, separators));
    }
    return list;
}

char *strings_join(hx_arena *arena, const strings *list, const char *separator)
{
    builder joined = {.arena = arena};
    builder_add(&joined, "");
    for (size_t i = 0; i < list->count; i++) {
        builder_add(&joined, i ? separator : "");
        builder_add(&joined, list->items[i]);
    }
    return joined.text;
}

char *strings_command(hx_arena *arena, const strings *words)
{
    static const char plain[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"
                                "0123456789_-+=.,:/@%";
    strings quoted = {0};
    for (size_t i = 0; i < words->count; i++) {
        const char *word = words->items[i];
        if (word[0] == '\0' || word[strspn(word, plain)] != '\0') {
            const strings parts = strings_split(arena, word, '\'');
            word = hx_format(arena, "'%s'", strings_join(arena, &parts, "'\\''"));
        }
        strings_add(arena, &quoted, word);
    }
    return strings_join(arena, &quoted, " ");
}

void builder_add_bytes(builder *to, const void *bytes, const size_t count)
{
    if (to->length + count >= to->capacity) {
        to->capacity = (to->length + count) * 2 + 1;
        to->text = hx_resize(to->arena, to->text, to->capacity, 1);
    }
    memcpy(to->text + to->length, bytes, count);
    to->length += count;
    to->text[to->length] = '\0';
}

void builder_add(builder *to, const char *text)
{
    builder_add_bytes(to, text, strlen(text));
}
