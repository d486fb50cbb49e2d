// Where the program's own files are. All are found from the executable, so that a checkout or an
// installed prefix can move.
#ifndef DRIVER_INSTALL_H
#define DRIVER_INSTALL_H

#include "core/list.h"

// The absolute path of the folder with the executable.
const char *install_program_folder(void);
// Whether the program runs where it was built, and not from an installed prefix.
bool install_is_build_tree(void);
// The absolute path of the folder in which pkg-config finds `harness`.
const char *install_pkg_config_folder(hx_arena *arena);
// Where harness-MODULE.so is, if it was built.
void install_module_path(char *path, size_t capacity, const char *module);
// An absolute path under the folder that holds cases/, backends/ and plots/. The environment
// variable HARNESS_DATA names another such folder.
const char *install_data_path(hx_arena *arena, const char *relative);
// For a message: the path of a page such as docs/manual.md, which is absolute unless the current
// folder holds it.
const char *install_doc_path(hx_arena *arena, const char *relative);
// The NAME of each harness-NAME.so.
strings install_modules(hx_arena *arena);
// Why the module was not built, until the next call, or NULL if it was.
const char *install_module_absence(const char *module);

#endif
