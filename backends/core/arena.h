// Additions to the public arena.
#ifndef BACKENDS_ARENA_H
#define BACKENDS_ARENA_H

#include <harness/core.h>

#include <stdarg.h>

__attribute__((format(printf, 2, 0))) char *arena_vformat(hx_arena *arena, const char *format,
                                                          va_list arguments);
// Makes room for one more element in an array of `count`, which only this function has grown.
void *arena_grow(hx_arena *arena, void *array, size_t count, size_t size);
// Frees all that the arena holds, and keeps the arena.
void arena_empty(hx_arena *arena);

#endif
