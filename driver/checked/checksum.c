// Sums an input on the device, since reading it back would take longer than most rows.
#include "internal.h"

enum {
    GPU_GROUP_SIZE = 256,
    GPU_GROUPS_EACH = 4,
    CPU_STRETCH = 4096, // words
};

uint32_t device_checksum(hx_device *device, const hx_buffer *buffer)
{
    checked_device *own = checked(device);
    if (!own->checksum) {
        hx_program *program = hx_program_load(device, "backends/kernels/checksum.cl", "");
        own->checksum = hx_program_kernel(program, "checksum");
    }
    const uint32_t units = device->info.compute_units;
    const bool gpu = device->info.gpu;
    uint32_t sum = 0;
    if (!own->trial.sum) {
        own->trial.sum = hx_buffer_new(device, sizeof sum);
    }
    device->table->fill(device->context, hx_buffer_native(own->trial.sum), 0, 0, sizeof sum);
    HX_LAUNCH(own->checksum,
              gpu ? hx_shape_groups((uint64_t)units * GPU_GROUPS_EACH, GPU_GROUP_SIZE)
                  : hx_shape_groups(units, 1),
              hx_arg_buffer(buffer), hx_arg_u64((hx_buffer_bytes(buffer) + 3) / sizeof sum),
              hx_arg_u32(gpu ? 1 : CPU_STRETCH), hx_arg_buffer(own->trial.sum));
    hx_buffer_read(own->trial.sum, 0, &sum, sizeof sum);
    return sum;
}
