// Splits a case's rows by backend and device, and names the devices.
#include "devices.h"

#include <string.h>

grouping group_devices(hx_arena *arena, const hx_table *table)
{
    return group_rows(arena, table, &(strings){(const char *[]){"backend", "device"}, 2});
}

const char *device_label(hx_arena *arena, const hx_table *table, const grouping *devices,
                         const size_t device)
{
    const char *backend = hx_table_text(table, devices->groups[device].members[0], "backend");
    if (!backend[0] || backend[strspn(backend, "abcdefghijklmnopqrstuvwxyz")] != '\0') {
        return hx_format(arena, "device-%zu", device + 1);
    }
    size_t number = 1;
    for (size_t i = 0; i < device; i++) {
        number += hx_table_is(table, devices->groups[i].members[0], "backend", backend);
    }
    return number > 1 ? hx_format(arena, "%s-%zu", backend, number) : backend;
}

const char *device_title(hx_arena *arena, const hx_table *table, const size_t row)
{
    return hx_format(arena, "%s, %s", hx_table_text(table, row, "backend"),
                     hx_table_text(table, row, "device"));
}

const device_rows *rows_by_device(hx_arena *arena, const hx_table *table)
{
    const bool only_host =
        hx_table_rows(hx_table_where(table, "backend", "cpu")) == hx_table_rows(table);
    const grouping all = group_devices(arena, table);
    device_rows *devices = hx_alloc(arena, all.count + 1, sizeof *devices);
    size_t count = 0;
    for (size_t i = 0; i < all.count; i++) {
        const size_t row = all.groups[i].members[0];
        if (only_host || !hx_table_is(table, row, "backend", "cpu")) {
            const hx_table *own =
                hx_table_where(table, "backend", hx_table_text(table, row, "backend"));
            devices[count++] =
                (device_rows){hx_table_where(own, "device", hx_table_text(table, row, "device")),
                              row, device_label(arena, table, &all, i)};
        }
    }
    return devices;
}
