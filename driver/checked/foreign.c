// Lends a checked device to code that gives it commands of its own, on any stream or queue.
#include "driver/base/install.h"
#include "internal.h"
#include "queues.h"

#include <dlfcn.h>
#include <limits.h>
#include <string.h>

// If the module does not load, hx_module_symbol will say why to the variant that needs it.
void device_watch_queues(void)
{
    char path[2 * PATH_MAX];
    install_module_path(path, sizeof path, "queues");
    dlopen(path, RTLD_NOW | RTLD_GLOBAL);
}

// Under the timer the device was idle when the run began.
void device_foreign_begin(hx_device *device)
{
    if (!checked(device)->timing) {
        hx_device_finish(device);
    }
    device->table->foreign_begin(device->context);
}

void device_foreign_end(hx_device *device)
{
    if (strcmp(device->info.backend, "opencl") == 0) {
        static const queue_watch *watch;
        watch = watch ? watch : hx_module_symbol("queues", "watched_queues");
        const int status = watch->finish_others(hx_device_native_queue(device));
        if (status != 0) {
            hx_fail("a queue of the module's own: OpenCL error %d", status);
        }
    }
    device->table->foreign_end(device->context);
}

// A new buffer is poisoned by a command that another stream would not wait for.
hx_buffer *device_foreign_scratch(hx_device *device, const size_t bytes)
{
    const uint32_t made = checked(device)->trial.buffers_made;
    hx_buffer *buffer = hx_buffer_scratch(device, bytes);
    if (checked(device)->trial.buffers_made != made) {
        hx_device_finish(device);
    }
    return buffer;
}
