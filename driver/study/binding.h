// A variant, or the reference, with its macros chosen at one point: what each kernel is given.
// Making one needs no device, and finds every mismatch of name or type.
#ifndef DRIVER_STUDY_BINDING_H
#define DRIVER_STUDY_BINDING_H

#include "macros.h"

typedef struct bound_argument {
    const kernel_parameter *parameter;
    size_t slot;             // of an array
    hx_arg value;            // of a number, or of local memory
    hx_texture_spec texture; // of a texture or an image
} bound_argument;

typedef struct bound_pass {
    const study_pass *written;
    const char *function; // with a template's arguments
    macro_list macros;
    const declaration *kernel;
    bound_argument *arguments; // one for each parameter
    uint32_t dimensions;
    uint64_t items[3]; // or groups, if the pass counts those
    uint32_t group[3];
    bool any_group; // nobody has chosen it, so it may shrink to fit the kernel
    uint64_t shared_bytes;
} bound_pass;

typedef struct binding {
    layout names;
    macro_list own;        // the first pass's numbers
    const char *ruled_out; // the condition that fails, or NULL; if so, there are no passes
    bool at_every_point;   // it fails
    bound_pass *passes;
    size_t pass_count;
} binding;

// `chosen` has a value for each number of the first pass.
binding binding_make(hx_arena *arena, const layout *point, const recipe *from,
                     const strings *chosen, uint32_t compute_units);
binding binding_of_reference(hx_arena *arena, const layout *point, uint32_t compute_units);

#endif
