// Kernel files as the program finds them: on disk, so that an edit needs no build.
#ifndef DRIVER_SOURCES_H
#define DRIVER_SOURCES_H

#include "device/source.h"

const source_files *sources_on_disk(hx_arena *arena);

#endif
