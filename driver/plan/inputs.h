// The files of --input: which case takes each, and what its rows call it.
#ifndef DRIVER_INPUTS_H
#define DRIVER_INPUTS_H

#include "catalog.h"

typedef struct input_files {
    strings paths;
    strings names; // without extensions, unless two files would then share a name
} input_files;

// One entry for each chosen case. A folder among `paths` stands for the inputs below it. Rejects a
// named file that is absent or that no case takes.
const input_files *inputs_assign(hx_arena *arena, const catalog *chosen, const strings *paths);

#endif
