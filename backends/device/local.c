// Asks a device's compiler how much local memory a kernel may declare, which no query tells.
#include "core/error.h"
#include "front.h"

typedef struct question {
    hx_device *device;
    size_t bytes;
} question;

static void compile_array(void *argument)
{
    const question *asked = argument;
    hx_program *program = hx_program_load(asked->device, "backends/kernels/local_array.cl",
                                          "BYTES=%zu", asked->bytes);
    hx_program_kernel(program, "local_array");
}

bool hx_device_compiles_local(hx_device *device, const size_t bytes)
{
    if (device->refused_local_bytes && bytes >= device->refused_local_bytes) {
        return false;
    }
    error refusal;
    if (error_catch(compile_array, &(question){device, bytes}, &refusal)) {
        if (refusal.no_memory) {
            error_raise(&refusal);
        }
        device->refused_local_bytes = bytes;
        return false;
    }
    return true;
}
