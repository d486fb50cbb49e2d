// The interface of the module that holds the CUB baseline.
#ifndef SCATTER_CUB_H
#define SCATTER_CUB_H

#include "../variants.h"

typedef struct scatter_cub_module {
    int version; // CUB_VERSION
    // Returns NULL, or CUDA's message.
    const char *(*add)(const scatter_items *items);
} scatter_cub_module;

#endif
