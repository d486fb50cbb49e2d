// The driver's additions to users' files.
#ifndef DRIVER_FILE_H
#define DRIVER_FILE_H

#include <harness/file.h>

// A file with the name that `path` would give it, and no bytes. It touches no disk.
hx_file *file_from_name(hx_arena *arena, const char *path);
// Whether the path ends in the suffix of a compression, or in .zip or .npz.
bool file_name_says_packed(const char *path);
// Whether `name` is that of a README, a LICENSE, or what a file manager leaves in a folder.
bool file_is_about_others(const char *name);
// After a case has read `path`: if its reader stopped before the last checksum, unpacks the whole
// file into nothing, and rejects it if it is damaged.
void file_check_whole(hx_arena *arena, const char *path);
// Rejects a zip archive that stands for no one file.
void file_require_bytes(const hx_file *file);
// Returns what hx_file_note was last given, or NULL, and forgets it.
const char *file_take_note(hx_file *file);

#endif
