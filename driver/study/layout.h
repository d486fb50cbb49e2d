// A study at one point: the value of each name, and the size of each array.
#ifndef DRIVER_STUDY_LAYOUT_H
#define DRIVER_STUDY_LAYOUT_H

#include "expression.h"
#include "file.h"
#include "numbers.h"

// An array with its size. The study's come first, in its order, and a variant's own follow.
typedef struct array_slot {
    const array_line *source;  // its input, or else its truth
    const study_array *shared; // NULL for a variant's own
    uint32_t dimensions;
    uint64_t shape[HX_NPY_MAX_DIMENSIONS];
    uint64_t count;
    // From the kernels that take it.
    number_type type;
    bool is_buffer; // and not only a texture
    bool writable;
} array_slot;

typedef struct layout {
    const study_file *study;
    const variable *scope;
    array_slot *slots;
    size_t slot_count;
} layout;

// `values` has one for each of the study's parameters.
layout layout_at(hx_arena *arena, const study_file *study, const strings *values);
layout layout_copy(hx_arena *arena, const layout *from);
// Evaluates a number or a vector(...), and gives it the line's name.
void layout_add_number(hx_arena *arena, layout *to, const setting *line, const char *value);
void layout_add_array(hx_arena *arena, layout *to, const array_line *source,
                      const study_array *shared);
// Such as "image[479, 12]".
const char *layout_element(hx_arena *arena, const array_slot *array, uint64_t index);

#endif
