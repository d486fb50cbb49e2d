// A file's bytes with gzip, bzip2, xz or zstd undone. Other files pass through unchanged.
#ifndef DRIVER_UNPACK_H
#define DRIVER_UNPACK_H

#include <harness/core.h>

typedef struct unpacker unpacker;

// The arena closes it.
unpacker *unpacker_open(hx_arena *arena, const char *path);
// Points `*block` at the next bytes and returns their number. It rejects damage as it meets it, so
// the file is known to be whole only once this has returned 0.
size_t unpacker_next(unpacker *self, const void **block);

typedef enum packing {
    PACKING_NONE,
    PACKING_QUICK,
    PACKING_SLOW, // bzip2
} packing;

packing unpacker_packing(const unpacker *self);
// The file's own bytes that have been used so far.
uint64_t unpacker_packed_bytes(const unpacker *self);

#endif
