// The machine that the program runs on: its clock, its description, and other programs.
#ifndef DRIVER_HOST_H
#define DRIVER_HOST_H

#include "core/clock.h"
#include "core/list.h"

const char *host_processor(hx_arena *arena);
// Operating system, processor and core count; no host name.
const char *host_description(hx_arena *arena);

// Writes more memory than the processor's caches hold.
void host_flush_cache(void);

// The names in a folder, in byte order, without the hidden ones. Rejects a folder that it cannot
// read.
strings host_list(hx_arena *arena, const char *folder);
// The size of a file, or 0 if it has none.
size_t host_file_bytes(const char *path);
// In hexadecimal, from sha256sum. Skips if that fails.
const char *host_sha256(hx_arena *arena, const char *path);
// Writes all the bytes to a descriptor. On false, errno says why.
bool host_write(int descriptor, const void *data, size_t bytes);

#define HOST_NOT_FOUND 127

// Runs a program from PATH, without a shell, in `folder` (or here, if NULL). Returns its exit
// status, HOST_NOT_FOUND, or 128 plus a signal. `output` gets its stdout and stderr.
int host_run(hx_arena *arena, const char *folder, const strings *command, const char **output);

#endif
