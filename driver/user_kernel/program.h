// The text that a compiler is given for a user's variant.
#ifndef DRIVER_USER_PROGRAM_H
#define DRIVER_USER_PROGRAM_H

#include "file.h"

// Stands for a macro that the file does not define. A mistake could give -1, but not this.
#define SHAPE_UNDEFINED ((uint64_t)HX_POISON << 32 | HX_POISON)

// What an entry's shaper writes. It takes this, then the entry's scalars as ulong.
typedef struct entry_shape {
    uint64_t items;
    uint64_t setting;
    uint64_t passes[USER_MAX_PASSES][SHAPE_MACROS];
} entry_shape;

// The prelude, the macros and the file. `defines` are the case's.
builder user_program_source(hx_arena *arena, const user_kernel *kernel,
                            const hx_device_info *device, const char *defines);
// The same, and after the file stands each entry's shaper, a kernel that evaluates
// the macros, so that they follow the compiler's rules and errors point at the user's line.
const char *user_program_text(hx_arena *arena, const user_kernel *kernel,
                              const hx_device_info *device, const char *defines);
const char *user_program_shaper(hx_arena *arena, const hx_entry *entry);
// The passes of all entries that the file mentions. Ends with NULL.
const char *const *user_program_kernels(hx_arena *arena, const user_file *file);

#endif
