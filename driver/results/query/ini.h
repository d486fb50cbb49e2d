// The files in which a case keeps its claims and advice: [sections] of `key = value` lines.
#ifndef DRIVER_INI_H
#define DRIVER_INI_H

#include "core/list.h"

typedef struct ini_section {
    const char *name;  // NULL ends the list
    const char *where; // "PATH:LINE" of its heading
    strings keys;
    strings values;
    strings places; // "PATH:LINE" of each key
} ini_section;

// `keys` lists those that are allowed, separated by commas. Lines that start with # are comments,
// and an indented line that is no known `key =` continues the value above it.
// With NULL, any key is allowed and keeps its case, a # or ; at the start of a word begins a
// comment, and a line continues a value if it is indented further than its key, and is no `key =
// value`.
const ini_section *ini_read(hx_arena *arena, const char *path, const char *keys);
const char *ini_value(const ini_section *section, const char *key, const char *otherwise);
// Calls `function`, and rejects what it rejects with the section's place in front.
void ini_blame(const ini_section *section, void (*function)(void *), void *argument);

#endif
