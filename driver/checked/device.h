// Devices as trials use them: with poison, guard zones, timers and profiles.
#ifndef DRIVER_DEVICE_H
#define DRIVER_DEVICE_H

#include "device/front.h"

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

typedef enum device_poison {
    POISON_NOTHING,
    POISON_OUTPUTS,
    POISON_OUTPUTS_AND_SCRATCH,
} device_poison;

// Before each run: returns scratch to the pool, and poisons.
void device_begin_run(hx_device *device, device_poison poisoned);
// Frees the scratch that is not in use.
void device_trim_pool(hx_device *device);
// What the failures below call it from now on. NULL is no buffer.
void device_name_buffer(const hx_buffer *buffer, const char *name);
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

// Call it before a module is loaded, so that the OpenCL queues that it makes will be known.
void device_watch_queues(void);
// Around code that gives the device its own commands, on any stream or queue. It finds its inputs
// ready, a running timer counts its commands, and later ones follow them.
void device_foreign_begin(hx_device *device);
void device_foreign_end(hx_device *device);
// hx_buffer_scratch for such code.
hx_buffer *device_foreign_scratch(hx_device *device, size_t bytes);

// Between these two, each launch is timed alone. The list lasts until the trial ends.
void device_begin_profile(hx_device *device);
const hx_kernel_time *device_end_profile(hx_device *device);

// What compiling cost for the programs that this trial reused, until now, from earlier ones.
double device_reused_compile_seconds(const hx_device *device);
// The same for all the library's kernels that it has run, whenever they were compiled.
double device_library_setup_seconds(hx_device *device);

#endif
