// Reads the folders that are to be merged, and checks that they are all the shards of one run.
#ifndef DRIVER_GATHER_H
#define DRIVER_GATHER_H

#include "driver/results/raw_run.h"

typedef struct shard_set {
    hx_arena *arena;
    raw_run *shards; // in order; one that was not given has no folder
    uint32_t count;
    const raw_run *first_given;
    size_t faults;
} shard_set;

// Names on stderr each shard that is missing, unfinished, repeated or of another run, and rejects.
shard_set gather_shards(hx_arena *arena, const strings *folders);

#endif
