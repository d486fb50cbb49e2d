// Where a case's own files are: among the program's, or beside the source of a loaded one.
#ifndef DRIVER_CASE_FILES_H
#define DRIVER_CASE_FILES_H

#include <harness/core.h>

// Gives a loaded case its folder, an absolute path, until the arena is freed.
void case_files_add(hx_arena *arena, const char *name, const char *folder);
// A loaded case's folder, which holds its NAME-FIGURE.gp. NULL for any other name.
const char *case_folder(const char *name);
// The absolute path of a file such as claims.ini, which need not exist.
const char *case_file(hx_arena *arena, const char *name, const char *file);
// The absolute path of a kernel file that a case names. An absolute path stays; another is looked
// up in a loaded case's folder, and then from the project's root. `name` may be NULL.
const char *case_kernel_path(hx_arena *arena, const char *name, const char *path);
// The same for a message. In a checkout, our own files stay relative to its root.
const char *case_kernel_shown(hx_arena *arena, const char *name, const char *path);

#endif
