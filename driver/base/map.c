// The C library's balanced tree.
#include "map.h"

#include <search.h>
#include <string.h>

typedef struct pair {
    const char *key;
    size_t number;
} pair;

struct map {
    hx_arena *arena;
    void *root;
};

static int compare_keys(const void *left, const void *right)
{
    return strcmp(((const pair *)left)->key, ((const pair *)right)->key);
}

static void leave_to_arena(void *item)
{
    (void)item;
}

static void free_nodes(void *doomed)
{
    tdestroy(((map *)doomed)->root, leave_to_arena);
}

map *map_new(hx_arena *arena)
{
    map *made = hx_alloc(arena, 1, sizeof *made);
    made->arena = arena;
    hx_arena_defer(arena, free_nodes, made);
    return made;
}

size_t *map_at(map *in, const char *key)
{
    pair **found = tfind(&(pair){.key = key}, &in->root, compare_keys);
    if (!found) {
        pair *added = hx_alloc(in->arena, 1, sizeof *added);
        added->key = hx_format(in->arena, "%s", key);
        found = tsearch(added, &in->root, compare_keys);
    }
    if (!found) {
        hx_skip("ran out of host memory");
    }
    return &(*found)->number;
}
