// The variants that modules add to cases, each as a file with no text.
#ifndef DRIVER_USER_ADDED_H
#define DRIVER_USER_ADDED_H

#include "macros.h"

// Appends those of `known`'s modules that are for a chosen case. Rejects a module that has nothing
// for the run, and a name that is taken.
void added_gather(hx_arena *arena, const catalog *known, const catalog *chosen, file_list *to);

#endif
