// The kernels of a file, with the names and types of their parameters.
#ifndef DRIVER_STUDY_DECLARATION_H
#define DRIVER_STUDY_DECLARATION_H

#include "core/list.h"
#include "driver/user_kernel/tokens.h"
#include "numbers.h"

#include <harness/device.h>

typedef struct kernel_parameter {
    const char *name;
    const char *text; // its whole declaration
    hx_arg_kind kind;
    number_type type; // of the value or the elements; none for a struct of several types
    uint32_t lanes;   // of a vector, else 1; 0 for a struct
    uint32_t axes;    // of a texture, or 0 if its type does not tell
    bool constant;
    const char *unknown; // a word in the type that means nothing here, or NULL
} kernel_parameter;

typedef struct declaration {
    const char *name; // NULL ends the list
    kernel_parameter *parameters;
    size_t parameter_count;
    strings group; // the operands of reqd_work_group_size, if it has one
    token *first;  // of its head
    token *body;
    token *end;
    bool atomics; // it, or any function that is no kernel, uses some
} declaration;

// `words` are preprocessed. A template's parameters stand for `template_arguments`.
const declaration *declarations_read(hx_arena *arena, const tokens *words,
                                     const strings *template_arguments);
// For a list of types as a backend gives it, where they have no names.
declaration declaration_of_types(hx_arena *arena, const char *types);
// The places of the word in the kernel's head and body.
size_t declaration_uses(const declaration *kernel, const char *word);

#endif
