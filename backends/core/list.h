// A growing list of strings, and a growing string, in an arena.
#ifndef BACKENDS_LIST_H
#define BACKENDS_LIST_H

#include <harness/core.h>

// Starts zeroed. It holds the pointers that it is given, not copies.
typedef struct strings {
    const char **items;
    size_t count;
} strings;

void strings_add(hx_arena *arena, strings *list, const char *item);
void strings_add_all(hx_arena *arena, strings *list, const strings *more);
// Returns the item's index, adding it if it is new.
size_t strings_intern(hx_arena *arena, strings *list, const char *item);
// The item's index, or the list's count.
size_t strings_find(const strings *list, const char *item);
bool strings_contain(const strings *list, const char *item);
// Keeps empty items, so "" gives one. NULL gives none.
strings strings_split(hx_arena *arena, const char *text, char separator);
char *strings_join(hx_arena *arena, const strings *list, const char *separator);
// The words as a line for a POSIX shell, quoted where they need it.
char *strings_command(hx_arena *arena, const strings *words);

// Starts as {.arena = arena}. `text` is NULL until something is added, then NUL-terminated.
typedef struct builder {
    hx_arena *arena;
    char *text;
    size_t length;
    size_t capacity;
} builder;

void builder_add_bytes(builder *to, const void *bytes, size_t count);
void builder_add(builder *to, const char *text);

#endif
