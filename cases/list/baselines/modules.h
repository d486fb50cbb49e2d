// What the list case's modules export.
#ifndef LIST_MODULES_H
#define LIST_MODULES_H

#include <harness.h>

// One stable sort of `count` pairs by the low `bits` of their keys. Pointers are the device's.
typedef struct list_cub_job {
    const uint32_t *keys;
    const uint32_t *items;
    uint32_t *sorted_keys;
    uint32_t *sorted_items;
    uint32_t count;
    uint32_t bits;
    void *work; // NULL only asks for `work_bytes`
    size_t work_bytes;
    void *stream;
} list_cub_job;

// The symbol list_cub of the module list-cub.
typedef struct list_cub_module {
    uint32_t version; // CUB_VERSION
    // Returns NULL, or the error.
    const char *(*sort)(list_cub_job *job);
} list_cub_module;

// The symbol list_heap of the module list-heap.
typedef struct list_heap_module {
    // Sets the size of the current context's device heap. Returns NULL, or the error.
    const char *(*resize)(size_t bytes);
} list_heap_module;

#endif
