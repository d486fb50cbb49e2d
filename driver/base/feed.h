// Gives libarchive its bytes from a function that may raise. The error waits until libarchive has
// returned, since a jump through it would leave it in an unknown state.
#ifndef DRIVER_FEED_H
#define DRIVER_FEED_H

#include "core/error.h"

#include <archive.h>

typedef struct feed {
    const char *path; // for messages
    struct archive *archive;
    // Points `*block` at the next bytes and returns their number, which is 0 only at the end.
    size_t (*next)(void *state, const void **block);
    void *state;
    error raised;
} feed;

// Makes `archive`, for the caller to name its formats. The arena frees it.
void feed_start(hx_arena *arena, feed *self);
void feed_open(feed *self);
// After each call of libarchive: raises what `next` raised, or else rejects the file if `failed`.
void feed_check(const feed *self, bool failed);
HX_NORETURN void feed_reject(const feed *self, const char *cause);

#endif
