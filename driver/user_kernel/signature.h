// Compares a compiled kernel's parameters with its entry's.
#ifndef DRIVER_USER_SIGNATURE_H
#define DRIVER_USER_SIGNATURE_H

#include "file.h"

// What a kernel takes after the entry's parameters, in its order: HX_ARG_BUFFER is the scratch.
typedef struct extra_parameters {
    hx_arg_kind kinds[2];
    size_t count;
    bool texture; // it takes one in place of the entry's first parameter,
    bool sampler; // and a sampler after it
} extra_parameters;

// Whether the word is a scalar or vector type.
bool signature_is_type(hx_arena *arena, const char *word);
// `found` is the backend's list of the kernel's types, and `defines` are the case's. Rejects a
// kernel that the entry's arguments do not fit, or that could write to an input.
extra_parameters signature_check(hx_arena *arena, const user_file *file, const hx_entry *entry,
                                 const char *kernel, const char *found, const char *defines);

#endif
