// How the partition lays nodes out. Host and kernels.
#ifndef LIST_LAYOUT_H
#define LIST_LAYOUT_H

// Quads of nodes that a work item has in a tile.
#define LIST_QUADS_EACH 4U
// Lists are dealt to the buckets this many at a time: a cache line of heads.
#define LIST_LINE 32U

// What a sample of the keys showed.
enum {
    LIST_SKEWED,
    LIST_ORDERED,
    LIST_SPREAD // the partition builds the lists
};

typedef struct list_layout {
    unsigned int nodes;
    unsigned int buckets;    // at most a group's size
    unsigned int reciprocal; // 2^32 / buckets, rounded up
    unsigned int tile_quads; // the room that a tile has, with its stretches' padding
} list_layout;

#endif
