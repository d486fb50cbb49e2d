// The macros that -D and --set give to users' files.
#ifndef DRIVER_USER_MACROS_H
#define DRIVER_USER_MACROS_H

#include "driver/plan/catalog.h"
#include "driver/plan/request.h"
#include "file.h"

typedef struct file_list {
    user_file **items;
    size_t count;
} file_list;

// Moves each --set of a file's macro to the defines, and rejects a define that no file can use.
void macros_gather(hx_arena *arena, const catalog *chosen, const file_list *files, request *asked);

typedef struct macro_sweep {
    strings names;   // those of the defines that the file uses
    strings *values; // for each, without repeats
    size_t combinations;
} macro_sweep;

macro_sweep macros_for(hx_arena *arena, const user_file *file, const strings *defines);
// A value for each name, with the last varying fastest.
strings macros_combination(hx_arena *arena, const macro_sweep *sweep, size_t index);

#endif
