// The driver's additions to users' files.
#ifndef DRIVER_FILE_H
#define DRIVER_FILE_H

#include <harness/file.h>

// A file with the name that `path` would give it, and no bytes. It touches no disk.
hx_file *file_from_name(hx_arena *arena, const char *path);

#endif
