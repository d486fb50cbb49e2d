// The devices that a case's CSV holds.
#ifndef DRIVER_REPORT_DEVICES_H
#define DRIVER_REPORT_DEVICES_H

#include "groups.h"

typedef struct device_rows {
    const hx_table *rows; // NULL ends the list
    size_t first;         // the index of its first row in the whole table
    const char *label;    // see device_label
} device_rows;

// In order of appearance. The host counts as a device only when there is no other.
const device_rows *rows_by_device(hx_arena *arena, const hx_table *table);
// The same as groups of rows, with the host among them.
grouping group_devices(hx_arena *arena, const hx_table *table);
// For names of files and benchmarks: "cuda", then "cuda-2" for a second device of that backend.
const char *device_label(hx_arena *arena, const hx_table *table, const grouping *devices,
                         size_t device);
// "cuda, NVIDIA H100"
const char *device_title(hx_arena *arena, const hx_table *table, size_t row);

#endif
