// Times an empty launch and a large copy.
#include "device_limits.h"

#include "driver/checked/device.h"
#include "timing.h"

#include <harness/trial.h>

static double median_seconds(hx_device *device, const double budget, const hx_work *work)
{
    const timing_rules rules = {device->scope, device, .budget = budget};
    const timing samples = timing_collect(&rules, work);
    return timing_quantile(&samples, 0.5);
}

static void launch_empty(void *kernel)
{
    HX_LAUNCH(kernel, hx_shape_groups(1, 1), hx_arg_u32(0));
}

static void copy(void *argument)
{
    hx_buffer **pair = argument;
    hx_buffer_copy(pair[1], 0, pair[0], 0, hx_buffer_bytes(pair[0]));
}

static double measure_copy(hx_device *device, const double budget)
{
    const hx_device_info *info = hx_device_describe(device);
    size_t bytes = (size_t)1 << (info->gpu ? 30 : 24);
    while (bytes > info->max_buffer_bytes / 8) {
        bytes /= 2;
    }
    hx_buffer *pair[] = {hx_buffer_new(device, bytes), hx_buffer_output(device, bytes)};
    const uint32_t word = 0x9e3779b9U;
    hx_buffer_fill(pair[0], 0, word, bytes);
    const double seconds = median_seconds(device, budget, &(hx_work){.state = pair, .run = copy});
    uint32_t last = 0;
    hx_buffer_read(pair[1], bytes - sizeof last, &last, sizeof last);
    hx_expect_u32("the end of the copy", &word, &last, 1);
    return 2 * (double)bytes / seconds;
}

device_limits device_limits_measure(hx_device *device, const double budget)
{
    device_begin_trial(device);
    device_limits found = {.copy_bandwidth = measure_copy(device, budget)};
    hx_work launch = {
        .state =
            hx_program_kernel(hx_program_load(device, "backends/kernels/empty.cl", ""), "empty"),
        .run = launch_empty,
    };
    found.launch_seconds = median_seconds(device, budget, &launch);
    launch.host_clock = true;
    found.host_launch_seconds = median_seconds(device, budget, &launch);
    device_end_trial(device);
    return found;
}
