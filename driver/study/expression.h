// The arithmetic of a study file: C's, with ^ for a power. Each function that takes `where`, a
// "FILE:LINE", rejects a fault with that in front.
#ifndef DRIVER_STUDY_EXPRESSION_H
#define DRIVER_STUDY_EXPRESSION_H

#include "core/list.h"

typedef struct quantity {
    long double value; // holds every integer of 64 bits
    bool whole;        // an integer to C
    bool truncated;    // it rests on a division of integers that left a remainder
    bool varies;       // it rests on the point or the device
} quantity;

// A scope is its latest name, which hides an earlier one. NULL is the empty scope.
typedef struct variable {
    const char *name;
    const char *where;
    quantity lanes[4];
    size_t lane_count; // 1 for a number, and 0 for an array
    size_t slot;       // of an array
    const struct variable *earlier;
} variable;

void scope_add(hx_arena *arena, const variable **scope, variable added);
void scope_add_number(hx_arena *arena, const variable **scope, const char *name, quantity number);
// NULL for an unknown name.
const variable *scope_find(const variable *scope, const char *name);

quantity expression_value(const char *where, const char *text, const variable *scope);
// Returns false in place of rejecting.
bool expression_try(const char *text, const variable *scope, quantity *result);
// Also rejects a value that is no whole number from `least` to `most`.
uint64_t expression_count(const char *where, const char *text, const variable *scope,
                          uint64_t least, uint64_t most);
// Cuts at the commas outside brackets, and drops the blanks around each part.
strings expression_list(hx_arena *arena, const char *text);
// Whether the text is "NAME(A, B...)", whose operands it then gives.
bool expression_is_call(hx_arena *arena, const char *text, const char *name, strings *operands);
// The length of the C name at the start of the text.
size_t expression_name_length(const char *text);
// As a constant of C.
const char *quantity_text(hx_arena *arena, quantity number);

#endif
