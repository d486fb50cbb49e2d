// A shared module with a case, variants for other cases, or both.
#ifndef DRIVER_MODULE_H
#define DRIVER_MODULE_H

#include <harness/variant.h>

typedef struct case_module {
    const hx_case *study; // or NULL
    const char *folder;   // absolute: that of its source, or else its own
    const char *path;     // as the user wrote it
    const hx_added_variant *variants;
    size_t variant_count;
} case_module;

// Rejects a file that is no such module, or is one for another version of the interface.
case_module module_load(hx_arena *arena, const char *path);
// The absolute path of the module that a case came from, or NULL for a built-in one.
const char *module_path(hx_arena *arena, const hx_case *study);
// Rejects a name that a case's rows and files cannot have. `context` starts the message.
void module_check_name(const char *context, const char *name);

#endif
