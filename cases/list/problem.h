// A point's input: each node's list, and the same nodes numbered list by list.
#ifndef LIST_PROBLEM_H
#define LIST_PROBLEM_H

#include <harness.h>

// The link that ends a list. Kernels have it from links.cl.
#define LIST_END UINT32_MAX

typedef struct list_input {
    uint32_t nodes;
    uint32_t lists;
    uint32_t longest;        // nodes in the longest list
    uint64_t seed;           // for further data: see list_stream
    const uint32_t *keys;    // node i belongs in list keys[i]
    const uint32_t *grouped; // the keys in ascending order
    const uint32_t *offsets; // list l is grouped[offsets[l]] to grouped[offsets[l + 1] - 1]
} list_input;

// What a point prepares. The two others are built after timing, from the same buffers. They keep
// what a kernel may have been declared for: sorted keys stay sorted, and no list is longer.
typedef struct list_problem {
    const list_input *timed;
    const list_input *mirrored; // the nodes and the lists are both numbered from the other end
    const list_input *moved;    // the same with one node in its neighbour's list
} list_problem;

// The independent random streams of a point.
typedef enum list_stream {
    LIST_STREAM_PLACES,
    LIST_STREAM_VALUES,
    LIST_STREAM_QUERIES,
    LIST_STREAM_MOVED,
} list_stream;

// Keeps `keys`, which are below `lists`.
const list_input *list_input_new(hx_arena *arena, const uint32_t *keys, uint32_t nodes,
                                 uint32_t lists, uint64_t seed);

const void *list_prepare(hx_point *point);

// The fewest bits that tell `count` things apart, and so the doublings that reach `count`.
static inline uint32_t list_log2_up(const uint32_t count)
{
    return count <= 1 ? 0 : 32U - (uint32_t)__builtin_clz(count - 1);
}

// A seeded bijection on the numbers below 2^bits, for 1 to 32 bits.
static inline uint32_t list_shuffle(uint32_t x, const uint32_t bits, const uint64_t seed)
{
    const uint32_t mask = UINT32_MAX >> (32 - bits);
    for (uint32_t round = 0; round < 3; round++) {
        x = (x * 0x9e3779b1U + (uint32_t)(seed >> (16 * round))) & mask;
        x ^= x >> ((bits + 1) / 2);
    }
    return x;
}

#endif
