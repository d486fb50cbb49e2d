// The device's timer, and profiles that time each launch alone.
#include "internal.h"

#include <string.h>

void device_timer_start(hx_device *device)
{
    device->table->timer_start(device->context);
    checked(device)->timing = true;
    checked(device)->timed_library_commands = 0;
}

double device_timer_stop(hx_device *device)
{
    checked(device)->timing = false;
    return device->table->timer_stop(device->context);
}

void device_begin_profile(hx_device *device)
{
    checked(device)->trial.profile = hx_alloc(device->scope, 1, sizeof(hx_kernel_time));
}

const hx_kernel_time *device_end_profile(hx_device *device)
{
    const hx_kernel_time *profile = checked(device)->trial.profile;
    checked(device)->trial.profile = NULL;
    return profile;
}

static void add_to_profile(hx_device *device, const char *name, const double seconds)
{
    hx_kernel_time *profile = checked(device)->trial.profile;
    size_t i = 0;
    while (profile[i].kernel && strcmp(profile[i].kernel, name) != 0) {
        i++;
    }
    if (!profile[i].kernel) {
        profile = hx_resize(device->scope, profile, i + 2, sizeof *profile);
        profile[i].kernel = hx_format(device->scope, "%s", name);
        profile[i + 1] = (hx_kernel_time){0};
        checked(device)->trial.profile = profile;
    }
    profile[i].launches++;
    profile[i].seconds += seconds;
}

void profile_before(hx_device *device, const char *kernel)
{
    if (kernel && checked(device)->trial.profile) {
        device_timer_start(device);
    }
}

void profile_after(hx_device *device, const char *kernel)
{
    if (kernel && checked(device)->trial.profile) {
        add_to_profile(device, kernel, device_timer_stop(device));
    }
}
