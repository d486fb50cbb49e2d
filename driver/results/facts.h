// The keys and values of run.csv, in order.
#ifndef DRIVER_FACTS_H
#define DRIVER_FACTS_H

#include "core/list.h"
#include "driver/base/map.h"

typedef struct fact_list {
    hx_arena *arena;
    strings keys;
    strings values;
    map *positions; // from 1
} fact_list;

fact_list facts_new(hx_arena *arena);
// Returns false, and changes nothing, if the key is already there. Both texts are copied as the
// CSV will hold them.
bool facts_add(fact_list *facts, const char *key, const char *value);
// The value, or "".
const char *facts_get(const fact_list *facts, const char *key);
// A copy without the keys that match an extended glob.
fact_list facts_without(const fact_list *facts, const char *pattern);
// Adds a text to a fingerprint, which is the same on every machine.
uint64_t facts_hash(uint64_t hash, const char *text);
// The records of the facts from number `first` on.
void facts_encode(const fact_list *facts, size_t first, builder *to);

#endif
