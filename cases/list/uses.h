// What is measured on lists once they are built: traversal, ranking and search.
//
// These work on nodes of two words, a link and a value, which a kernel reads with one load.
#ifndef LIST_USES_H
#define LIST_USES_H

#include "variants.h"

#define LIST_NODE_BYTES (2 * sizeof(uint32_t))

// Gives `metric` the median rate, and adds it with its quartiles to the series `rates`.
void list_time_use(hx_trial *trial, const char *metric, const hx_work *work);

// Times traversal and ranking of the lists in `pool`, which are numbered list by list, with
// adjacent and with scattered nodes. Releases the pool's buffers.
void list_time_layouts(hx_trial *trial, const list_pool *pool);

// List ranking by pointer jumping.
typedef struct list_ranker {
    hx_kernel *jump;
    hx_buffer *ranks; // after a run: for each node, LIST_END and the number of nodes after it
    hx_buffer *spare;
    uint32_t nodes;
    uint32_t rounds;
} list_ranker;

list_ranker list_ranker_new(hx_device *device, const list_input *input);
void list_ranker_run(const list_ranker *ranker, const hx_buffer *nodes);

// A skip list for each list, as skiplist.cl lays them out.
typedef struct list_skiplist {
    const list_input *input;
    hx_program *program;
    uint32_t levels;
    uint64_t value_seed;
    hx_buffer *keys;
    hx_buffer *heads;
    hx_buffer *nodes;
} list_skiplist;

// What the skip lists are ordered by. No two numbers have the same value.
static inline uint32_t list_skiplist_value(const list_skiplist *skiplist, const uint32_t node)
{
    return list_shuffle(node, 32, skiplist->value_seed);
}

// Times the same searches in the skip lists, in their bottom level alone, and in sorted arrays.
void list_time_search(hx_trial *trial, const list_skiplist *skiplist);

#endif
