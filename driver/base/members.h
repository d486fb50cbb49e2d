// The files of a tar or zip archive, one after another, within the limits on unpacked size. Any
// other file is its own only member. Each function rejects the damage that it meets.
#ifndef DRIVER_MEMBERS_H
#define DRIVER_MEMBERS_H

#include <harness/core.h>

typedef struct members members;

typedef enum container {
    CONTAINER_NONE,
    CONTAINER_TAR,
    CONTAINER_ZIP,
} container;

// The arena closes it.
members *members_open(hx_arena *arena, const char *path);
// Moves to the next regular file and returns its path, which lasts until the next move. NULL at
// the end.
const char *members_next(members *self);
// Returns 0 only at the member's end.
size_t members_read(members *self, void *data, size_t bytes);
// Unpacks up to about `bytes` more of the member into nothing.
void members_discard(members *self, uint64_t bytes);
// Unpacks all that is left into nothing. Returns whether every checksum has now been tested, which
// is not so after members_next has jumped over a zip archive's member.
bool members_finish(members *self);

// These two hold after the first members_next.
container members_container(const members *self);
bool members_are_packed(const members *self);
// Whether the bytes so far are well beyond what real data unpacks to.
bool members_swell(const members *self);

#endif
