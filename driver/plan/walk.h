// The files below a folder of --input.
#ifndef DRIVER_WALK_H
#define DRIVER_WALK_H

#include "core/list.h"

typedef struct folder_files {
    strings wanted; // paths below the folder, in byte order
    strings beside; // those that only accompany another file, such as a README
} folder_files;

// Follows links, and enters each folder once. Hidden names and the folders of runs are left out.
folder_files walk_folder(hx_arena *arena, const char *root);

#endif
