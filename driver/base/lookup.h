// Pairs the items of two lists by key: each item is handed out once, in the order of its list.
#ifndef DRIVER_LOOKUP_H
#define DRIVER_LOOKUP_H

#include "core/list.h"

typedef struct lookup lookup;

lookup *lookup_new(hx_arena *arena, const strings *keys);
// Whether an item with that key is left. If so, `position` gets its index in `keys`.
bool lookup_take(lookup *from, const char *key, size_t *position);

#endif
