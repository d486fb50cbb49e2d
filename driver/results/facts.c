// A list of facts with an index, since a collection adds one for each of its files.
#include "facts.h"

#include "records.h"

#include <fnmatch.h>

fact_list facts_new(hx_arena *arena)
{
    return (fact_list){arena, .positions = map_new(arena)};
}

static size_t *position_of(const fact_list *facts, const char *key)
{
    hx_arena *scratch = hx_arena_new(facts->arena);
    size_t *position = map_at(facts->positions, record_clean(scratch, key));
    hx_arena_free(scratch);
    return position;
}

bool facts_add(fact_list *facts, const char *key, const char *value)
{
    size_t *position = position_of(facts, key);
    if (*position) {
        return false;
    }
    strings_add(facts->arena, &facts->keys, record_clean(facts->arena, key));
    strings_add(facts->arena, &facts->values, record_clean(facts->arena, value));
    *position = facts->keys.count;
    return true;
}

const char *facts_get(const fact_list *facts, const char *key)
{
    const size_t position = *position_of(facts, key);
    return position ? facts->values.items[position - 1] : "";
}

fact_list facts_without(const fact_list *facts, const char *pattern)
{
    fact_list kept = facts_new(facts->arena);
    for (size_t i = 0; i < facts->keys.count; i++) {
        if (fnmatch(pattern, facts->keys.items[i], FNM_EXTMATCH) != 0) {
            facts_add(&kept, facts->keys.items[i], facts->values.items[i]);
        }
    }
    return kept;
}

uint64_t facts_hash(uint64_t hash, const char *text)
{
    do {
        hash = hx_random(hash, (unsigned char)*text);
    } while (*text++);
    return hash;
}

void facts_encode(const fact_list *facts, const size_t first, builder *to)
{
    for (size_t i = first; i < facts->keys.count; i++) {
        const char *cells[] = {facts->keys.items[i], facts->values.items[i]};
        record_add(to, &(strings){cells, HX_COUNT(cells)});
    }
}
