// The front end above the device table, as the rest of the driver sees it.
#ifndef DRIVER_DEVICE_H
#define DRIVER_DEVICE_H

#include "backends/backend.h"

#include <harness/trial.h>

// A device as listed, before it is opened.
typedef struct device_entry {
    hx_device_info info;
    size_t index; // within its backend
} device_entry;

// Opens a device for the rest of the process.
hx_device *device_open(const device_entry *entry);
hx_device *device_open_table(const backend_table *table, const device_entry *entry);
// hx_device_finish, or nothing for NULL, which stands for the host.
void device_wait(hx_device *device);

// All that is created between these two is released by the second.
void device_begin_trial(hx_device *device);
void device_end_trial(hx_device *device);
// Tells hx_program_load whose files it loads, until the trial ends.
void device_name_case(hx_device *device, const char *name);

// Compiles a whole text, once. `inspected` lists the kernels, if it has them, whose parameters will
// be asked for; it ends with NULL.
hx_program *device_compile(hx_device *device, const char *name, const char *source,
                           const char *const *inspected);
// The types of such a kernel's parameters, as the backend lists them. NULL if there is no kernel.
const char *device_kernel_parameters(const hx_program *program, const char *name);

typedef enum device_poison {
    POISON_NOTHING,
    POISON_OUTPUTS,
    POISON_OUTPUTS_AND_SCRATCH,
} device_poison;

// Before each run: returns scratch to the pool, and poisons.
void device_begin_run(hx_device *device, device_poison poisoned);
// Frees the scratch that is not in use.
void device_trim_pool(hx_device *device);
// Fails if anything was written just outside a buffer.
void device_check_guards(hx_device *device);
// Fails if a buffer of hx_buffer_input was changed.
void device_check_inputs(hx_device *device);

// Writes more memory than the cache holds.
void device_flush_cache(hx_device *device);
// Whether the driver says that power or heat is holding the clocks down.
bool device_throttled(hx_device *device);

void device_timer_start(hx_device *device);
double device_timer_stop(hx_device *device);

// Between these two, each launch is timed alone. The list lasts until the trial ends.
void device_begin_profile(hx_device *device);
const hx_kernel_time *device_end_profile(hx_device *device);

// What compiling cost, in an earlier trial, for the programs that this trial reused.
double device_reused_compile_seconds(const hx_device *device);

#endif
