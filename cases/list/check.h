// The host's walk of a set of linked lists.
#ifndef LIST_CHECK_H
#define LIST_CHECK_H

#include "problem.h"

typedef struct list_links {
    const char *what; // names the structure in messages
    uint32_t nodes;
    uint32_t lists;
    const uint32_t *heads; // each list's first node, or LIST_END
    const uint32_t *next;  // node i's link is next[i << next_shift]
    const uint32_t *keys;  // node i belongs in list keys[i << key_shift]
    uint32_t next_shift;
    uint32_t key_shift;
} list_links;

// Calls hx_fail, with the first fault, unless the heads lead to each node exactly once, in its own
// list, and every list ends. The links may hold anything.
void list_check(hx_arena *arena, const list_links *links);

#endif
