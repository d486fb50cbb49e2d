// A growing map from text to a number, in an arena. Each operation takes logarithmic time.
#ifndef DRIVER_MAP_H
#define DRIVER_MAP_H

#include <harness/core.h>

typedef struct map map;

map *map_new(hx_arena *arena);
// The key's number, which is 0 for a key that is new. The key is copied.
size_t *map_at(map *in, const char *key);

#endif
