// Which of a study's names a kernel's file gets as macros.
#ifndef DRIVER_STUDY_MACROS_H
#define DRIVER_STUDY_MACROS_H

#include "declaration.h"
#include "layout.h"

typedef struct macro_list {
    strings names;
    strings values;
} macro_list;

// Whether the file declares a variable or a parameter of that name.
bool macros_declared(const user_file *file, const char *name);
// Evaluates the first pass's numbers, each with its value in `chosen`, and gives them their names.
// Returns them as C spells them. One that is no number, such as a type, stays text.
macro_list macros_choose(hx_arena *arena, layout *names, const recipe *from, const strings *chosen);
// Those of `own` and of [arguments] that the file uses as macros.
macro_list macros_of_file(hx_arena *arena, const layout *names, const recipe *from,
                          const macro_list *own, const user_file *file);
// Adds the macros that other variants give the file and that this kernel does not use, without
// which the file's other kernels would not compile.
void macros_borrow(hx_arena *arena, macro_list *to, const study_file *study, const user_file *file,
                   const declaration *kernel);
// The text with each macro's value in place of its name.
const char *macros_expand(hx_arena *arena, const macro_list *macros, const char *text);

#endif
