// Adding a library to a case as one more variant, from a shared module for --load. The variant is a
// function in the place of a user's kernel: it gets the same arguments, and is checked and timed
// alike. `harness cases CASE` names them. See docs/variants.md.
#ifndef HARNESS_VARIANT_H
#define HARNESS_VARIANT_H

#include "trial.h"

// What the function is given.
typedef struct hx_task hx_task;

// In C++ the fields must be given in this order. The functions may end in hx_skip or hx_fail, or
// throw, which is a failure with the exception's text.
typedef struct hx_added_variant {
    const char *case_name;
    const char *name;
    const char *backend; // "cuda" or "opencl"; NULL if it serves both
    // The timed region. It need not wait for the device.
    void (*run)(hx_task *task);

    // These may be left out.
    const char *supports; // conditions, as in a kernel's SUPPORTS
    const char *settings; // the macros that a case reads from a kernel, as in "MAPPING=MAP_MODULO"
    // Once a trial, as part of `setup_s`, and with no arguments yet. Its result is hx_task_state.
    // To release that, defer it in the trial's arena.
    void *(*set_up)(hx_task *task);
} hx_added_variant;

typedef struct hx_added_variants {
    uint32_t version;  // HX_INTERFACE_VERSION
    size_t item_bytes; // so that hx_added_variant can grow at its end
    size_t count;
    const hx_added_variant *items;
} hx_added_variants;

// Defines the module's variants:
//
//     HX_EXPORT_VARIANTS({.case_name = "scatter", .name = "mine", .backend = "cuda", .run = add});
#define HX_EXPORT_VARIANTS(...)                                                                    \
    static const hx_added_variant hx_added_items[] = {__VA_ARGS__};                                \
    HX_API const hx_added_variants hx_loaded_variants;                                             \
    const hx_added_variants hx_loaded_variants = {HX_INTERFACE_VERSION, sizeof(hx_added_variant),  \
                                                  HX_COUNT(hx_added_items), hx_added_items}

// The CUstream, or a cl_command_queue that is in order. Ask in each call: OpenCL has two, which
// share their context and device.
HX_API void *hx_task_queue(const hx_task *task);
// An argument by its name: the device pointer or the cl_mem, and a scalar's value.
HX_API void *hx_task_buffer(const hx_task *task, const char *name);
HX_API uint64_t hx_task_number(const hx_task *task, const char *name);
// The text of a macro that the case gives to kernels, such as "float" for VALUE.
HX_API const char *hx_task_macro(const hx_task *task, const char *name);
// Device memory until the function returns, not cleared, from the pool that every variant uses.
HX_API void *hx_task_scratch(hx_task *task, size_t bytes);
// The same for an output whose size only the function knows, such as spgemm's `c_columns`.
HX_API void *hx_task_output(hx_task *task, const char *name, size_t bytes);
HX_API void *hx_task_state(const hx_task *task);
// For the point, the device, notes and versions.
HX_API hx_trial *hx_task_trial(const hx_task *task);
// The name of the kernel that this call stands for, in a case that has several.
HX_API const char *hx_task_entry(const hx_task *task);

#endif
