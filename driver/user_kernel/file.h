// A user's kernel file, read once when the run is planned, and one variant of it.
#ifndef DRIVER_USER_FILE_H
#define DRIVER_USER_FILE_H

#include "contract.h"
#include "tokens.h"

#include <harness/variant.h>

typedef struct user_file {
    const char *path; // as the user wrote it
    bool cuda;        // CUDA C++, else OpenCL C
    const char *text; // with its includes expanded
    tokens words;     // of that text
    strings parts;    // its path and those of the includes
    const hx_contract *contract;
    const char *supports;          // conditions on the points at which it runs
    const hx_added_variant *added; // for a module's variant, whose text is empty; else NULL
} user_file;

// The `config` of a user's variant.
typedef struct user_kernel {
    const user_file *file;
    strings macros; // that -D gives it
    strings values;
    strings columns; // the macros that have one in CASE.csv
} user_kernel;

// Leaves `contract` NULL.
user_file *user_file_read(hx_arena *arena, const char *path);
bool user_file_mentions(const user_file *file, const char *name);
bool user_file_declares(const user_file *file, const char *kernel);
// Whether the name looks like one of its macros: on a preprocessor line, or in capitals.
bool user_file_has_macro(const user_file *file, const char *name);
// Whether the kernel's declaration has reqd_work_group_size.
bool user_file_fixes_group(const user_file *file, const char *kernel);
// Whether a compare-and-swap is a whole statement, so that nothing follows from its failure.
bool user_file_ignores_a_swap(const user_file *file);
// Says that the file lacks the entry, and which kernels it has.
HX_NORETURN void user_file_reject_missing(hx_arena *arena, const user_file *file,
                                          const hx_entry *entry);
// "FILE:LINE" of one of its words.
const char *user_file_place(hx_arena *arena, const user_file *file, const token *word);
// That of the kernel's declaration or the macro's first #define. NULL if it has none.
const char *user_file_find(hx_arena *arena, const user_file *file, const char *name);
// The same, or else the file's path.
const char *user_file_locate(hx_arena *arena, const user_file *file, const char *name);

#endif
