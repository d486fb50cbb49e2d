// A device's own limits, against which rows are judged.
#ifndef DRIVER_DEVICE_LIMITS_H
#define DRIVER_DEVICE_LIMITS_H

#include <harness/device.h>

typedef struct device_limits {
    double launch_seconds;      // of an empty kernel, on the device's clock
    double host_launch_seconds; // the same on the host's, until the device is idle
    double copy_bandwidth;      // bytes read plus bytes written a second
} device_limits;

// Uses the device for a trial of its own.
device_limits device_limits_measure(hx_device *device, double budget);

#endif
