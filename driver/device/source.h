// A kernel's source as the one text that a compiler is given.
#ifndef DRIVER_DEVICE_SOURCE_H
#define DRIVER_DEVICE_SOURCE_H

#include "driver/base/list.h"

// Words such as "REAL=float TILE=4", as #define lines.
void source_add_defines(builder *source, const char *defines);
// Adds the file at `path`, which compilers will call `name`, with its includes expanded. Returns
// the paths of all that it read.
strings source_add_file(builder *source, const char *name, const char *path);
// The same for a file of backends/kernels/.
void source_add_prelude(builder *source, const char *name);
// The name in `#include "name"`, or in `#include <name>` if `bracket` is '<'. Else NULL.
const char *source_included_name(hx_arena *arena, const char *line, char bracket);
// Under HARNESS_DUMP_KERNELS=FOLDER, keeps the text for other compilers and tools.
void source_dump(hx_arena *arena, const char *name, const char *text);

#endif
