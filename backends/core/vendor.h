// Vendors' libraries are bound at run time, so that one which is absent is a skip.
#ifndef BACKENDS_VENDOR_H
#define BACKENDS_VENDOR_H

#include <harness/core.h>

typedef struct vendor_library {
    const char *file;         // its soname
    const char *folder;       // where the build saw it, which goes before the loader's folders
    const char *const *names; // ends with NULL
    void *functions;          // a struct with a pointer for each name
    bool bound;
} vendor_library;

// For a list of functions, these make the struct's fields and the names. Headers rename some
// functions by macros, so the names are expanded first.
#define VENDOR_FIELD(function) __typeof__(function) *(function);
#define VENDOR_QUOTED(function) #function
#define VENDOR_NAME(function) VENDOR_QUOTED(function),

// Fills the functions, once, from any thread. Skips if the library does not load.
void vendor_bind(vendor_library *library);

#endif
