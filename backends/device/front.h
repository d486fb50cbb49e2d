// The front end's objects, for its two owners: the program's checked devices, and the library.
#ifndef BACKENDS_FRONT_H
#define BACKENDS_FRONT_H

#include "backend.h"

// What the owners do in their own ways. Each puts hx_device and hx_buffer at the head of its own.
typedef struct device_owner {
    hx_buffer *(*buffer_from)(hx_device *device, const void *data, size_t bytes);
    hx_buffer *(*scratch)(hx_device *device, size_t bytes);
    void (*release)(hx_buffer *buffer);
    // The whole text to compile for hx_program_load, in the device's `scope`.
    const char *(*source)(hx_device *device, const char *path, const char *defines);
    // Around each command. `kernel` is NULL for a transfer or a fill. `written` may be NULL.
    void (*before)(hx_device *device, const char *kernel);
    void (*after)(hx_device *device, const char *kernel, hx_buffer *written);
} device_owner;

struct hx_device {
    hx_device_info info;
    const backend_table *table;
    backend_context *context;
    const device_owner *owner;
    hx_arena *arena;          // lasts as long as the device
    hx_program *programs;     // every program compiled so far
    const char *cache_folder; // of compiled programs, or NULL
    // The smallest local array that did not compile, or 0.
    size_t refused_local_bytes;

    // The present trial, or call of the library.
    hx_arena *scope;
    hx_arena *kept_scope; // the same, also while it is empty between them
    uint64_t scopes;      // so far
    // What compiling cost, in earlier scopes, for the programs that this one reused.
    double reused_compile_seconds;
};

struct hx_buffer {
    hx_device *device;
    void *view; // the backend's handle
    size_t bytes;
    uint32_t number; // in order of creation, from 1
    bool released;
};

struct hx_texture {
    void *handle;
};

void device_begin_scope(hx_device *device);
void device_end_scope(hx_device *device);

// Compiles a whole text, once. `inspected` lists the kernels, if it has them, whose parameters will
// be asked for; it ends with NULL.
hx_program *device_compile(hx_device *device, const char *name, const char *source,
                           const char *const *inspected);
// The types of such a kernel's parameters, as the backend lists them. NULL if there is no kernel.
const char *device_kernel_parameters(const hx_program *program, const char *name);

#endif
