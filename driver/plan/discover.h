// Which devices there are, and which of them a run uses.
#ifndef DRIVER_DISCOVER_H
#define DRIVER_DISCOVER_H

#include "driver/checked/device.h"
#include "request.h"

enum {
    BACKEND_COUNT = 2,
    MAX_BACKEND_DEVICES = 32
};

typedef struct backend_report {
    char name[16];
    char missing[512]; // why it has no device
    char compiler_options[128];
    size_t count;
    hx_device_info devices[MAX_BACKEND_DEVICES];
    bool tells_throttling[MAX_BACKEND_DEVICES];
} backend_report;

typedef struct device_list {
    device_entry *items;
    size_t count;
} device_list;

// Asks each backend in a child process: one that has touched a GPU API cannot fork safely.
const backend_report *discover_backends(hx_arena *arena);
// Applies --device and --require. The list is never empty, and has CUDA's devices first.
device_list discover_select(hx_arena *arena, const backend_report *backends, const request *asked);
// Such as "cuda:0".
const char *device_selector(hx_arena *arena, const device_entry *device);

#endif
