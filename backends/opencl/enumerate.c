// Finds and describes the OpenCL devices of all platforms.
#include "opencl.h"

#include <stdio.h>
#include <string.h>

enum {
    MAX_PLATFORMS = 16,
    MAX_DEVICES = 64
};

static size_t list_devices(cl_device_id devices[MAX_DEVICES])
{
    opencl_bind();
    cl_platform_id platforms[MAX_PLATFORMS];
    cl_uint platform_count = 0; // not written when there is no driver
    const cl_int status = opencl.clGetPlatformIDs(MAX_PLATFORMS, platforms, &platform_count);
    if (status == CL_PLATFORM_NOT_FOUND_KHR || (status == CL_SUCCESS && platform_count == 0)) {
        opencl_skip_for_no_device(false);
    }
    opencl_check(status, "clGetPlatformIDs");

    cl_uint count = 0;
    for (cl_uint i = 0; i < platform_count && i < MAX_PLATFORMS && count < MAX_DEVICES; i++) {
        const cl_uint room = MAX_DEVICES - count;
        cl_uint found = 0;
        if (opencl.clGetDeviceIDs(platforms[i], CL_DEVICE_TYPE_ALL, room, devices + count,
                                  &found) == CL_SUCCESS) {
            count += found < room ? found : room;
        }
    }
    if (count == 0) {
        opencl_skip_for_no_device(true);
    }
    return count;
}

uint64_t opencl_number(cl_device_id device, const cl_device_info name)
{
    uint64_t value = 0;
    opencl_check(opencl.clGetDeviceInfo(device, name, sizeof value, &value, NULL),
                 "clGetDeviceInfo");
    return value;
}

const char *opencl_text(hx_arena *arena, cl_device_id device, const cl_device_info name)
{
    size_t bytes = 0;
    opencl_check(opencl.clGetDeviceInfo(device, name, 0, NULL, &bytes), "clGetDeviceInfo");
    char *text = hx_alloc(arena, bytes + 1, 1);
    opencl_check(opencl.clGetDeviceInfo(device, name, bytes, text, NULL), "clGetDeviceInfo");
    return text;
}

bool opencl_lists(const char *words, const char *word)
{
    const size_t length = strlen(word);
    for (const char *at = words; (at = strstr(at, word)); at += length) {
        if ((at == words || at[-1] == ' ') && (at[length] == ' ' || at[length] == '\0')) {
            return true;
        }
    }
    return false;
}

// As with the rusticl of Mesa 22, whose events all last a nanosecond.
bool opencl_lacks_timer(cl_device_id device)
{
    return opencl_number(device, CL_DEVICE_PROFILING_TIMER_RESOLUTION) == 0;
}

// OpenCL does not promise it. The GPUs of NVIDIA, AMD and Intel do it, and so do CPUs, but Mesa's
// llvmpipe ends a loop that has gone on for long.
static bool keeps_groups_running(cl_device_id device, const bool gpu, const opencl_dialect *dialect)
{
    const uint64_t vendor = opencl_number(device, CL_DEVICE_VENDOR_ID);
    return gpu ? vendor == 0x10de || vendor == 0x1002 || vendor == 0x8086 : !dialect->llvmpipe;
}

// NVIDIA's driver reports the first-level caches. The last level follows the number of units: the
// data-centre cards since the A100, and all cards since Ada, have several times as much for each.
static size_t nvidia_cache_bytes(const uint32_t ptx, const uint32_t units)
{
    return (size_t)units * (ptx == 80 || ptx >= 89 ? 388 : 72) << 10;
}

hx_device_info opencl_describe(hx_arena *arena, cl_device_id device, const opencl_dialect dialect)
{
    const char *extensions = opencl_text(arena, device, CL_DEVICE_EXTENSIONS);
    const uint32_t ptx = dialect.ptx;
    hx_device_info info = {
        .backend = "opencl",
        // Oclgrind claims to be every type.
        .gpu = (opencl_number(device, CL_DEVICE_TYPE) &
                (CL_DEVICE_TYPE_GPU | CL_DEVICE_TYPE_CPU)) == CL_DEVICE_TYPE_GPU,
        .fp64 = opencl_lists(extensions, "cl_khr_fp64"),
        .atomics64 = opencl_lists(extensions, "cl_khr_int64_base_atomics"),
        .native_subgroups = dialect.lanes == HX_SUBGROUP_SIZE,
        .compute_units = (uint32_t)opencl_number(device, CL_DEVICE_MAX_COMPUTE_UNITS),
        .max_group_size = (uint32_t)opencl_number(device, CL_DEVICE_MAX_WORK_GROUP_SIZE),
        .local_bytes = opencl_number(device, CL_DEVICE_LOCAL_MEM_SIZE),
        .cache_bytes = opencl_number(device, CL_DEVICE_GLOBAL_MEM_CACHE_SIZE),
        .memory_bytes = opencl_number(device, CL_DEVICE_GLOBAL_MEM_SIZE),
        .max_buffer_bytes = opencl_number(device, CL_DEVICE_MAX_MEM_ALLOC_SIZE),
    };
    if (ptx) {
        info.atomics64 = info.larger_arrays = info.many_registers = true;
        info.cache_bytes = nvidia_cache_bytes(ptx, info.compute_units);
        info.native_adds = (hx_native_adds){true, ptx >= 90, true, true};
    } else if (info.gpu) { // a CPU's driver has a loop behind cl_ext_float_atomics
        info.native_adds.f32 = (dialect.f32_adds & OPENCL_GLOBAL_ADD) != 0;
        info.native_adds.f64 = (dialect.f64_adds & OPENCL_GLOBAL_ADD) != 0;
    }
    if (opencl_number(device, CL_DEVICE_IMAGE_SUPPORT)) {
        info.max_texture[0] = (uint32_t)opencl_number(device, CL_DEVICE_IMAGE2D_MAX_HEIGHT);
        info.max_texture[1] = (uint32_t)opencl_number(device, CL_DEVICE_IMAGE3D_MAX_DEPTH);
    }
    snprintf(info.name, sizeof info.name, "%s", opencl_text(arena, device, CL_DEVICE_NAME));
    snprintf(info.driver, sizeof info.driver, "%s, driver %s%s%s",
             opencl_text(arena, device, CL_DEVICE_VERSION),
             opencl_text(arena, device, CL_DRIVER_VERSION), opencl_dialect_summary(arena, &dialect),
             opencl_lacks_timer(device) ? ", timed by the host" : "");
    info.groups_keep_running = keeps_groups_running(device, info.gpu, &dialect);
    return info;
}

size_t opencl_enumerate(hx_device_info *devices, const size_t capacity)
{
    cl_device_id ids[MAX_DEVICES];
    const size_t found = list_devices(ids);
    const size_t count = found < capacity ? found : capacity;
    hx_arena *arena = hx_arena_new(NULL);
    for (size_t i = 0; i < count; i++) {
        devices[i] = opencl_describe(arena, ids[i], opencl_dialect_of(arena, ids[i]));
    }
    hx_arena_free(arena);
    return count;
}

cl_device_id opencl_device(const size_t index)
{
    cl_device_id ids[MAX_DEVICES];
    if (index >= list_devices(ids)) {
        hx_fail("opencl:%zu has disappeared", index);
    }
    return ids[index];
}
