// A kernel's source as the one text that a compiler is given.
#ifndef BACKENDS_SOURCE_H
#define BACKENDS_SOURCE_H

#include "core/list.h"

#define SOURCE_MAX_BYTES ((size_t)4 << 20)

// Where kernel files are.
typedef struct source_files {
    const char *root; // of ours
    // A file's text, with LF line ends. It may stop past SOURCE_MAX_BYTES. NULL if there is none.
    char *(*read)(hx_arena *arena, const char *path);
} source_files;

// Words such as "REAL=float TILE=4", as #define lines.
void source_add_defines(builder *source, const char *defines);
// Adds the file at `path`, which compilers will call `name`, with its includes expanded. Returns
// the paths of all that it read.
strings source_add_file(builder *source, const source_files *files, const char *name,
                        const char *path);
// The same for a file of backends/kernels/.
void source_add_prelude(builder *source, const source_files *files, const char *name);
// The defines, the prelude and the file: what hx_program_load compiles.
const char *source_of_program(hx_arena *arena, const source_files *files, const char *name,
                              const char *path, const char *defines);
// The name in `#include "name"`, or in `#include <name>` if `bracket` is '<'. Else NULL.
const char *source_included_name(hx_arena *arena, const char *line, char bracket);
// "FILE:LINE" for a line of a source, from the #line directives above it.
const char *source_locate(hx_arena *arena, const char *source, long wanted);
// Under HARNESS_DUMP_KERNELS=FOLDER, keeps the text for other compilers and tools.
void source_dump(hx_arena *arena, const char *name, const char *text);

#endif
